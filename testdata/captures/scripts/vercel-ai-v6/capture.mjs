import { createOpenAI } from '@ai-sdk/openai';
import { generateText, jsonSchema, stepCountIs, streamText, tool } from 'ai';
import { z } from 'zod';
import * as app from '../common/app.mjs';
import { connectMcp } from '../common/mcp.mjs';

const { scenario } = app;
const provider = app.startTracing();
const mcp = scenario.mcp ? await connectMcp() : undefined;
const mcpTools = (await mcp?.listTools())?.tools.map(({ name, description, inputSchema }) => [
  name,
  tool({ description, inputSchema: jsonSchema(inputSchema), execute: (args) => mcp.callTool({ name, arguments: args }) }),
]);

function generate(agent, messages, runSubagent) {
  const tools = mcpTools ?? app.toolSpecs(z, runSubagent).map((spec) => [
    spec.name,
    tool({ description: spec.description, inputSchema: spec.schema, needsApproval: spec.needsApproval, execute: spec.execute }),
  ]);
  return (scenario.stream ? streamText : generateText)({
    model: createOpenAI({ baseURL: app.modelUrl(agent), apiKey: app.apiKey }).chat('gpt-4o-mini'),
    system: app.instructions,
    messages,
    tools: Object.fromEntries(tools),
    stopWhen: stepCountIs(10),
    maxRetries: scenario.retries ?? 0,
    abortSignal: app.signal,
    experimental_telemetry: {
      isEnabled: true,
      functionId: `${agent}_agent`,
      recordInputs: !scenario.noContent,
      recordOutputs: !scenario.noContent,
    },
  });
}

await app.capture(async () => {
  const runSubagent = async (task) => (await generate('sub', [{ role: 'user', content: task }])).text;
  const messages = [{ role: 'user', content: app.prompt }];
  const first = await generate('main', messages, runSubagent);
  if (!scenario.approval || scenario.approval === 'pending') return first.text;

  const { approvalId } = first.content.find((part) => part.type === 'tool-approval-request');
  const answer = { type: 'tool-approval-response', approvalId, approved: scenario.approval === 'approve' };
  return (await generate('main', [...messages, ...first.response.messages, { role: 'tool', content: [answer] }])).text;
}, async () => {
  await mcp?.close();
  await provider.shutdown();
});
