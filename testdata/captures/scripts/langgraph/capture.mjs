// One LangGraph agent (StateGraph + ToolNode) under three instrumentations,
// chosen by variant: openinference, traceloop, traceloop_workflow or langfuse.
import * as callbackManagerModule from '@langchain/core/callbacks/manager';
import { awaitAllCallbacks } from '@langchain/core/callbacks/promises';
import { tool } from '@langchain/core/tools';
import { Command, interrupt, MemorySaver, MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { ToolNode, toolsCondition } from '@langchain/langgraph/prebuilt';
import { loadMcpTools } from '@langchain/mcp-adapters';
import { ChatOpenAI } from '@langchain/openai';
import { z } from 'zod';
import * as app from '../common/app.mjs';
import { connectMcp } from '../common/mcp.mjs';

const { scenario } = app;
const hide = Boolean(scenario.noContent);

const instrumentations = {
  async openinference() {
    const provider = app.startTracing();
    const { LangChainInstrumentation } = await import('@arizeai/openinference-instrumentation-langchain');
    new LangChainInstrumentation({ traceConfig: { hideInputs: hide, hideOutputs: hide } }).manuallyInstrument(callbackManagerModule);
    return { provider };
  },
  async traceloop(spanProcessor) {
    const provider = app.startTracing(spanProcessor);
    const { LangChainInstrumentation } = await import('@traceloop/instrumentation-langchain');
    new LangChainInstrumentation({ traceContent: !hide }).manuallyInstrument({ callbackManagerModule });
    return { provider };
  },
  async traceloop_workflow() {
    const traceloop = await import('@traceloop/node-server-sdk');
    const options = { baseUrl: app.mockUrl, apiKey: app.apiKey, exporter: app.createExporter(), disableBatch: true };
    // Configuration only: the tracer provider is ours, and prompt sync is off.
    traceloop.initialize({ ...options, tracingEnabled: false, traceloopSyncEnabled: false, traceContent: !hide, silenceInitializationMessage: true });
    const { provider } = await instrumentations.traceloop(traceloop.createSpanProcessor(options));
    const workflow = { name: 'main_agent', associationProperties: { thread_id: app.sessionId } };
    return { provider, wrap: (run) => traceloop.withWorkflow(workflow, run) };
  },
  async langfuse() {
    const { LangfuseSpanProcessor } = await import('@langfuse/otel');
    const { CallbackHandler } = await import('@langfuse/langchain');
    const provider = app.startTracing(new LangfuseSpanProcessor({
      exporter: app.createExporter(),
      baseUrl: app.mockUrl,
      publicKey: app.apiKey,
      secretKey: app.apiKey,
      exportMode: 'immediate',
      mask: hide ? () => '[masked]' : undefined,
    }));
    return { provider, callbacks: [new CallbackHandler({ sessionId: app.sessionId })] };
  },
};
const { provider, callbacks, wrap = (run) => run() } = await instrumentations[app.variant]();
const mcp = scenario.mcp ? await connectMcp() : undefined;
const mcpTools = mcp && await loadMcpTools('issues', mcp);

function buildGraph(agent, runSubagent) {
  const tools = mcpTools ?? app.toolSpecs(z, runSubagent).map((spec) => tool(
    (args) => (spec.needsApproval && !interrupt({ tool: spec.name, args }).approved ? 'The user denied this action.' : spec.execute(args)),
    { name: spec.name, description: spec.description, schema: spec.schema },
  ));
  const model = new ChatOpenAI({
    model: 'gpt-4o-mini',
    apiKey: app.apiKey,
    maxRetries: scenario.retries ?? 0,
    configuration: { baseURL: app.modelUrl(agent) },
  }).bindTools(tools);
  return new StateGraph(MessagesAnnotation)
    .addNode('agent', async ({ messages }) => ({ messages: [await model.invoke([['system', app.instructions], ...messages])] }))
    .addNode('tools', new ToolNode(tools))
    .addEdge(START, 'agent')
    .addConditionalEdges('agent', toolsCondition)
    .addEdge('tools', 'agent')
    .compile({ checkpointer: agent === 'main' ? new MemorySaver() : undefined });
}

const ask = (content) => ({ messages: [{ role: 'user', content }] });
const answer = (state) => (state.__interrupt__ ? 'interrupted' : state.messages.at(-1).content);

await app.capture(async () => {
  const graph = buildGraph('main', async (task) => answer(await buildGraph('sub').invoke(ask(task))));
  const config = { configurable: { thread_id: app.sessionId }, signal: app.signal, callbacks };
  if (scenario.stream) {
    const tokens = await Array.fromAsync(await graph.stream(ask(app.prompt), { ...config, streamMode: 'messages' }));
    return `${tokens.length} chunks`;
  }
  const invoke = (input) => wrap(() => graph.invoke(input, config));
  const first = await invoke(ask(app.prompt));
  if (!scenario.approval || scenario.approval === 'pending') return answer(first);
  return answer(await invoke(new Command({ resume: { approved: scenario.approval === 'approve' } })));
}, async () => {
  await mcp?.close();
  await awaitAllCallbacks();
  await provider.shutdown();
});
