// An MCP server on standard input and output, traced as its own service. The first call of its one tool fails.
import { setTimeout as sleep } from 'node:timers/promises';
import { require, startTracing } from './app.mjs';
import { traceToolCall } from './mcp.mjs';

const { propagation, ROOT_CONTEXT, SpanKind } = require('@opentelemetry/api');
const { Server } = require('@modelcontextprotocol/sdk/server/index.js');
const { StdioServerTransport } = require('@modelcontextprotocol/sdk/server/stdio.js');
const { CallToolRequestSchema, ListToolsRequestSchema } = require('@modelcontextprotocol/sdk/types.js');

const provider = startTracing(undefined, 'issues-mcp');
const server = new Server({ name: 'issues', version: '1.0.0' }, { capabilities: { tools: {} } });
const inputSchema = {
  type: 'object',
  properties: { issue_number: { type: 'number' }, state: { type: 'string' } },
  required: ['issue_number', 'state'],
};
let calls = 0;

async function updateIssue({ issue_number, state }) {
  await sleep(10);
  if (calls++ === 0) return { isError: true, content: [{ type: 'text', text: '502 Bad Gateway' }] };
  return { content: [{ type: 'text', text: `issue ${issue_number} is ${state}` }] };
}

server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [{ name: 'update_issue', description: 'Update an issue', inputSchema }] }));
server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
  const parent = propagation.extract(ROOT_CONTEXT, params._meta ?? params.arguments._meta ?? {});
  return traceToolCall(SpanKind.SERVER, params, parent, () => updateIssue(params.arguments));
});
process.stdin.on('end', () => provider.shutdown());
await server.connect(new StdioServerTransport());
