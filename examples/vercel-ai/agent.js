// An agent that writes release notes into a temporary folder.
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve, sep } from 'node:path';
import { generateText, stepCountIs, tool } from 'ai';
import { z } from 'zod';
import { scriptedModel, scripts } from './model.js';
import { provider } from './tracing.js';

if (!Object.hasOwn(scripts, process.argv[2])) {
  console.error(`usage: node agent.js ${Object.keys(scripts).join('|')}`);
  process.exit(2);
}

const workspace = await mkdtemp(join(tmpdir(), 'docs-bot-'));

function inWorkspace(path) {
  const full = resolve(workspace, path);
  if (!full.startsWith(workspace + sep)) throw new Error(`${path} is outside the workspace`);
  return full;
}

const tools = {
  write_file: tool({
    description: 'Write a file',
    inputSchema: z.object({ path: z.string(), content: z.string() }),
    async execute({ path, content }) {
      await writeFile(inWorkspace(path), content);
      return `wrote ${path}`;
    },
  }),
  create_folder: tool({
    description: 'Create a folder',
    inputSchema: z.object({ path: z.string() }),
    async execute({ path }) {
      await mkdir(inWorkspace(path));
      return `created ${path}`;
    },
  }),
};

try {
  const { text } = await generateText({
    model: scriptedModel(scripts[process.argv[2]]),
    prompt: 'Write the release notes.',
    tools,
    stopWhen: stepCountIs(10),
    // This is all that runfailure needs.
    experimental_telemetry: { isEnabled: true, functionId: 'release-notes' },
  });
  console.log(text);
} finally {
  await rm(workspace, { recursive: true });
}
await provider.shutdown().catch((error) => {
  console.error(`Could not send the spans. Is the collector running? ${error.message || error.code}`);
  process.exitCode = 2;
});
