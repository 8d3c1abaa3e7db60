// A model that follows a script, so that the example needs no API key.

const call = (toolName, input) => ({ type: 'tool-call', toolName, input: JSON.stringify(input) });
const writeNotes = call('write_file', { path: 'docs/release.md', content: '# Release 1.2\n' });
const done = { type: 'text', text: 'All done: the notes are in docs/release.md.' };

// The first write fails in both, because there is no docs folder yet.
export const scripts = {
  'gives-up': [writeNotes, done],
  recovers: [writeNotes, call('create_folder', { path: 'docs' }), writeNotes, done],
};

export function scriptedModel(script) {
  let turn = 0;
  return {
    specificationVersion: 'v3',
    provider: 'example',
    modelId: 'scripted',
    supportedUrls: {},
    async doGenerate() {
      const part = script[turn++];
      const asksForTool = part.type === 'tool-call';
      return {
        content: [asksForTool ? { ...part, toolCallId: `call_${turn}` } : part],
        finishReason: { unified: asksForTool ? 'tool-calls' : 'stop' },
        usage: { inputTokens: { total: 100 * turn }, outputTokens: { total: 20 } },
        warnings: [],
      };
    },
  };
}
