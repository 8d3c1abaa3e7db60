// The framework-neutral half of each capture.mjs: tools, tracer provider and run wrapper.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { scenarios } from './scenarios.mjs';

// Resolve packages from the framework's folder, not from this one.
export const require = createRequire(join(process.cwd(), 'package.json'));
const { context, propagation, trace, SpanKind } = require('@opentelemetry/api');

export const name = process.env.SCENARIO;
export const variant = process.env.VARIANT;
export const scenario = scenarios[name];
export const mockUrl = process.env.MOCK_URL;
export const otlpUrl = `${mockUrl}/v1/traces`;
export const modelUrl = (agent) => `${mockUrl}/${agent}/v1`;
export const apiKey = 'dummy-key';
export const instructions = 'You maintain a repository.';
export const prompt = 'Do the task.';
export const sessionId = `conversation-${process.env.FOLDER}-${name}`;

// Nothing may leave for anywhere but the mock.
const realFetch = globalThis.fetch;
globalThis.fetch = (input, init) => {
  const url = String(input.url ?? input);
  if (url.startsWith(`${mockUrl}/`)) return realFetch(input, init);
  console.log(`blocked request to ${url}`);
  return Promise.reject(new Error('only the mock server may be called'));
};

const abort = new AbortController();
export const signal = abort.signal;

const executed = [];
let writes = 0;
let testRuns = 0;

const behaviour = {
  write_file({ path }) {
    if (scenario.firstWriteFails && writes++ === 0) throw new Error(`EACCES: permission denied, open '${path}'`);
    return `wrote ${path}`;
  },
  async run_command({ command }) {
    if (command === 'sleep 600') {
      setTimeout(() => abort.abort(), 50);
      await sleep(600_000, undefined, { signal });
    }
    if (command === 'pnpm test') return testRuns++ === 0 ? 'exit code 1\n3 failed' : 'exit code 0\nall passed';
    return 'exit code 0\nclean';
  },
  update_issue({ issue_number, state }) {
    const text = scenario.issueIsError ? '502 Bad Gateway' : `issue ${issue_number} is ${state}`;
    return { isError: Boolean(scenario.issueIsError), content: [{ type: 'text', text }] };
  },
};

/** The tools of one agent. Given `runSubagent`, the subagent scenario also gets a delegate tool. */
export function toolSpecs(z, runSubagent) {
  const spec = (name, description, shape, run = behaviour[name]) => ({
    name,
    description,
    schema: z.object(shape),
    needsApproval: name === 'update_issue' && Boolean(scenario.approval),
    async execute(args) {
      executed.push(name);
      await sleep(scenario.toolMs?.[args.path] ?? 10);
      return run(args);
    },
  });
  const specs = [
    spec('write_file', 'Write a file', { path: z.string(), content: z.string() }),
    spec('run_command', 'Run a shell command', { command: z.string() }),
    spec('update_issue', 'Update an issue', { issue_number: z.number(), state: z.string() }),
  ];
  if (runSubagent && scenario.subTurns) {
    specs.push(spec('delegate', 'Hand a task to another agent', { task: z.string() }, ({ task }) => runSubagent(task)));
  }
  return specs;
}

/** An OTLP/JSON exporter on a single socket, so that requests arrive in the order sent. */
export function createExporter() {
  const { OTLPTraceExporter } = require('@opentelemetry/exporter-trace-otlp-http');
  return new OTLPTraceExporter({ url: otlpUrl, concurrencyLimit: 1000, httpAgentOptions: { keepAlive: true, maxSockets: 1 } });
}

export function startTracing(spanProcessor, service = 'demo-agent') {
  const { NodeTracerProvider, SimpleSpanProcessor } = require('@opentelemetry/sdk-trace-node');
  const { resourceFromAttributes } = require('@opentelemetry/resources');
  const provider = new NodeTracerProvider({
    resource: resourceFromAttributes({ 'service.name': service }),
    spanProcessors: [spanProcessor ?? new SimpleSpanProcessor(createExporter())],
  });
  provider.register();
  return provider;
}

export function skip(reason) {
  console.log(`skipped (${reason})`);
  process.exit(3);
}

function underServerSpan(run) {
  const remote = propagation.extract(context.active(), {
    traceparent: `00-${crypto.randomUUID().replaceAll('-', '')}-00f067aa0ba902b7-01`,
  });
  const attributes = { 'http.request.method': 'POST', 'http.route': '/chat', 'url.path': '/chat', 'url.scheme': 'http' };
  return trace.getTracer('demo-http').startActiveSpan('POST /chat', { kind: SpanKind.SERVER, attributes }, remote, async (span) => {
    try {
      return await run();
    } finally {
      span.setAttribute('http.response.status_code', 200).end();
    }
  });
}

/** Runs the agent, prints what really happened, flushes and exits. */
export async function capture(run, shutdown) {
  let outcome;
  try {
    outcome = `returned ${JSON.stringify(await (scenario.underHttp ? underServerSpan(run) : run()))}`;
  } catch (error) {
    outcome = `threw ${error.name}: ${error.message}`;
  }
  await sleep(300); // some frameworks end spans from background callbacks
  await shutdown();
  process.stdout.write(`${outcome.slice(0, 200)} tools=[${executed}]`);
  process.exit(0);
}
