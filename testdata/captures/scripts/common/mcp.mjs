// The client's side of MCP, and the span that both sides make. The MCP SDK has no
// tracing of its own, so the spans follow OpenTelemetry's conventions for MCP.
import { fileURLToPath } from 'node:url';
import { require } from './app.mjs';

const { context, propagation, trace, SpanKind, SpanStatusCode } = require('@opentelemetry/api');

/** Runs `call` in a span of the given kind. */
export function traceToolCall(kind, params, parent, call) {
  const attributes = {
    'mcp.method.name': 'tools/call',
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.name': params.name,
    'gen_ai.tool.call.arguments': JSON.stringify(params.arguments),
    'network.transport': 'pipe',
  };
  return trace.getTracer('demo-mcp').startActiveSpan(`tools/call ${params.name}`, { kind, attributes }, parent, async (span) => {
    const result = await call();
    if (result.isError) span.setAttribute('error.type', 'tool_error').setStatus({ code: SpanStatusCode.ERROR });
    else span.setAttribute('gen_ai.tool.call.result', JSON.stringify(result));
    span.end();
    return result;
  });
}

/** A transport that starts mcp-server.mjs as a child process. */
export function mcpTransport() {
  const { StdioClientTransport } = require('@modelcontextprotocol/sdk/client/stdio.js');
  const server = fileURLToPath(new URL('mcp-server.mjs', import.meta.url));
  return new StdioClientTransport({ command: process.execPath, args: [server], env: { ...process.env } });
}

/** A connected client whose tool calls make a span and carry its context in `params._meta`. */
export async function connectMcp() {
  const { Client } = require('@modelcontextprotocol/sdk/client/index.js');
  class TracedClient extends Client {
    callTool(params, ...rest) {
      return traceToolCall(SpanKind.CLIENT, params, context.active(), () => {
        const _meta = { ...params._meta };
        propagation.inject(context.active(), _meta);
        return super.callTool({ ...params, _meta }, ...rest);
      });
    }
  }
  const client = new TracedClient({ name: 'demo-agent', version: '1.0.0' });
  await client.connect(mcpTransport());
  return client;
}
