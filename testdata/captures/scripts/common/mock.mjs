// One loopback server: a scripted model (OpenAI chat completions and Gemini
// generateContent) and an OTLP/JSON sink.
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';

function sendJson(res, status, body, headers = {}) {
  res.writeHead(status, { 'content-type': 'application/json', ...headers });
  res.end(JSON.stringify(body));
}

const pieces = (text) => text.match(/.{1,6}/gs) ?? [];

/** A message as the deltas of a stream, with text and arguments a few characters at a time. */
function* deltas({ role, content, tool_calls = [] }) {
  yield { role };
  for (const piece of pieces(content ?? '')) yield { content: piece };
  for (const call of tool_calls) {
    yield { tool_calls: [{ ...call, function: { name: call.function.name, arguments: '' } }] };
    for (const piece of pieces(call.function.arguments)) yield { tool_calls: [{ index: call.index, function: { arguments: piece } }] };
  }
}

function sendOpenAI(res, request, turn, n) {
  const toolCalls = turn.calls?.map((call, index) => ({
    index,
    id: index ? `call_${n}_${index}` : `call_${n}`,
    type: 'function',
    function: { name: call.name, arguments: call.raw ?? JSON.stringify(call.args) },
  }));
  const message = { role: 'assistant', content: turn.text ?? null, tool_calls: toolCalls };
  const finish_reason = turn.calls ? 'tool_calls' : turn.length ? 'length' : 'stop';
  const head = { id: `chatcmpl-${n}`, created: 1790000000, model: request.model };
  const usage = { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 };
  if (!request.stream) {
    return sendJson(res, 200, { ...head, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage });
  }
  res.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const chunk of [
    ...deltas(message).map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
    { choices: [{ index: 0, delta: {}, finish_reason }] },
    { choices: [], usage },
  ]) res.write(`data: ${JSON.stringify({ ...head, object: 'chat.completion.chunk', ...chunk })}\n\n`);
  res.end('data: [DONE]\n\n');
}

function sendGemini(res, turn) {
  // Gemini sends arguments as an object, so broken JSON arrives as a finish reason.
  const call = turn.calls?.[0];
  const part = call ? { functionCall: { name: call.name, args: call.args } } : { text: turn.text };
  const candidate = call?.raw
    ? { finishReason: 'MALFORMED_FUNCTION_CALL', finishMessage: `Malformed function call: ${call.name}(${call.raw}` }
    : { content: { role: 'model', parts: [part] }, finishReason: turn.length ? 'MAX_TOKENS' : 'STOP' };
  sendJson(res, 200, {
    candidates: [candidate],
    usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 20, totalTokenCount: 120 },
  });
}

export async function startMock(scenario) {
  const queues = { main: [...scenario.turns], sub: [...(scenario.subTurns ?? [])] };
  const exports = [];
  const modelCalls = [];
  const server = createServer(async (req, res) => {
    const raw = await buffer(req);
    const body = String(req.headers['content-encoding'] === 'gzip' ? gunzipSync(raw) : raw);
    if (req.url.endsWith('/v1/traces')) {
      exports.push(body);
      return sendJson(res, 200, {});
    }
    const queue = queues[req.url.split('/')[1]];
    if (!queue) return sendJson(res, 404, {});
    const turn = queue[0]?.forever ? queue[0] : queue.shift() ?? { status: 400 };
    const n = modelCalls.push(turn.status ?? 200);
    await sleep(15);
    if (turn.status) {
      const message = { 429: 'Rate limit reached', 500: 'Internal server error' }[turn.status] ?? 'Script exhausted';
      const error = turn.status === 429 ? { type: 'requests', code: 'rate_limit_exceeded' } : { type: 'server_error' };
      return sendJson(res, turn.status, { error: { message, ...error } }, { 'retry-after': '1' });
    }
    if (req.url.includes(':generateContent')) return sendGemini(res, turn);
    sendOpenAI(res, JSON.parse(body), turn, n);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return { url: `http://127.0.0.1:${server.address().port}`, exports, modelCalls, close: () => server.close() };
}
