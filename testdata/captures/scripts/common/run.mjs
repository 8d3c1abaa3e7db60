// Usage, from a framework's folder: node ../common/run.mjs OUT_DIR [VARIANT] [SET|SCENARIO...]
// Runs ./capture.mjs once per scenario, each in a fresh process with a bare
// environment, and writes what it exported to OUT_DIR/<scenario>.otlp.jsonl.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { startMock } from './mock.mjs';
import { scenarios, sets } from './scenarios.mjs';

const SKIPPED = 3;
const [outDir, variant = 'default', ...only] = process.argv.slice(2);
const names = (only.length ? only : ['basic']).flatMap((name) => (sets[name] ? Object.keys(sets[name]) : name));
const unknown = names.find((name) => !scenarios[name]);
if (unknown) throw new Error(`no set or scenario is called ${unknown}`);
const scrub = (line) => line.replaceAll(process.cwd(), '/app').replaceAll(dirname(process.cwd()), '/app');

mkdirSync(outDir, { recursive: true });
for (const name of names) {
  const mock = await startMock(scenarios[name]);
  process.stdout.write(`${name}: `);
  const child = spawn(process.execPath, ['capture.mjs'], {
    stdio: 'inherit',
    timeout: 60_000,
    env: { SCENARIO: name, VARIANT: variant, FOLDER: basename(outDir), MOCK_URL: mock.url },
  });
  const [code] = await once(child, 'exit');
  mock.close();
  if (code === 0) writeFileSync(join(outDir, `${name}.otlp.jsonl`), mock.exports.map((line) => `${scrub(line)}\n`).join(''));
  else if (code !== SKIPPED) process.exitCode = 1;
  console.log(`  exit=${code} model=[${mock.modelCalls}] exports=${mock.exports.length}`);
}
