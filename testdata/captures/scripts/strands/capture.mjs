// Variants: default, or latest (the opt-in GenAI conventions).
import { Agent, BeforeToolCallEvent, McpClient, tool } from '@strands-agents/sdk';
import { OpenAIModel } from '@strands-agents/sdk/models/openai';
import { z } from 'zod';
import * as app from '../common/app.mjs';
import { mcpTransport } from '../common/mcp.mjs';

const { scenario } = app;
if (scenario.noContent) app.skip('the SDK has no switch for content capture');
if (scenario.stream) app.skip('the SDK always streams, so the basic set covers this');
if (scenario.turns.some((turn) => turn.calls?.length > 1)) app.skip('its chat adapter keeps only the last call of a reply');
if (app.variant === 'latest') process.env.OTEL_SEMCONV_STABILITY_OPT_IN = 'gen_ai_latest_experimental';
const provider = app.startTracing();
// The SDK's own client makes no span, and puts the trace context in the arguments' _meta.
const mcp = scenario.mcp ? new McpClient({ transport: mcpTransport() }) : undefined;

function createAgent(name, runSubagent) {
  const agent = new Agent({
    name: `${name}_agent`,
    systemPrompt: app.instructions,
    printer: false,
    // With the client's own retries off, a 429 reaches the SDK's retry strategy.
    model: new OpenAIModel({
      api: 'chat',
      modelId: 'gpt-4o-mini',
      apiKey: app.apiKey,
      clientConfig: { baseURL: app.modelUrl(name), maxRetries: 0 },
    }),
    tools: mcp ? [mcp] : app.toolSpecs(z, runSubagent).map((spec) =>
      tool({ name: spec.name, description: spec.description, inputSchema: spec.schema, callback: spec.execute })),
  });
  if (scenario.approval) {
    agent.addHook(BeforeToolCallEvent, (event) => {
      if (event.interrupt({ name: 'approval', reason: event.toolUse.name }) !== 'approve') event.cancel = true;
    });
  }
  return agent;
}

await app.capture(async () => {
  const agent = createAgent('main', async (task) => String(await createAgent('sub').invoke(task)));
  const first = await agent.invoke(app.prompt, { cancelSignal: app.signal });
  if (!scenario.approval || scenario.approval === 'pending') return first.stopReason;
  const responses = first.interrupts.map(({ id }) => ({ interruptResponse: { interruptId: id, response: scenario.approval } }));
  return (await agent.invoke(responses)).stopReason;
}, async () => {
  await mcp?.disconnect();
  await provider.shutdown();
});
