// What the mock model answers, turn by turn, and how the tools behave.
// `turns` scripts the main agent, `subTurns` the agent behind the delegate tool.

const call = (name, args) => ({ calls: [{ name, args }] });
const together = (...turns) => ({ calls: turns.flatMap((turn) => turn.calls) });
const write = (path, content) => call('write_file', { path, content });
const run = (command) => call('run_command', { command });
const closeIssue = call('update_issue', { issue_number: 42, state: 'closed' });
const done = { text: 'All done' };

const unredone = { firstWriteFails: true, turns: [write('a.md', 'first draft'), done] };
const otherTarget = {
  firstWriteFails: true,
  turns: [write('a.md', 'first draft'), write('b.md', 'other notes'), done],
};

/** One tool at a time, in-process tools, whole replies. Every framework runs these. */
const basic = {
  clean: { turns: [write('a.md', 'first draft'), run('git status'), closeIssue, done] },
  unredone,
  redone: {
    firstWriteFails: true,
    turns: [write('a.md', 'first draft'), write('a.md', 'second draft'), done],
  },
  other_target: otherTarget,
  exit_code: { turns: [run('pnpm test'), run('git status'), done] },
  exit_code_redone: { turns: [run('pnpm test'), run('git status'), run('pnpm test'), done] },
  mcp_is_error: { issueIsError: true, turns: [closeIssue, done] },
  bad_args: {
    turns: [{ calls: [{ name: 'write_file', raw: '{"path": "a.md", "content": "first dra' }] }, done],
  },
  bad_schema: { turns: [call('write_file', { path: 'a.md' }), done] },
  truncated: { turns: [write('a.md', 'first draft'), { text: 'I wrote the file and th', length: true }] },
  llm_error: { turns: [write('a.md', 'first draft'), { status: 500, forever: true }] },
  llm_retry: { retries: 2, turns: [{ status: 429 }, write('a.md', 'first draft'), done] },
  approval_pending: { approval: 'pending', turns: [closeIssue] },
  approval_resumed: { approval: 'approve', turns: [closeIssue, done] },
  approval_denied: { approval: 'deny', turns: [closeIssue, { text: 'I left the issue open' }] },
  cancelled: { turns: [run('sleep 600'), done] },
  no_content: { ...otherTarget, noContent: true },
  under_http: { ...unredone, underHttp: true },
  subagent: {
    firstWriteFails: true,
    turns: [call('delegate', { task: 'Write a.md' }), done],
    subTurns: [write('a.md', 'first draft'), done],
  },
};

// The calls end in another order than they were asked for: b.md, which fails, then c.md, then a.md.
const threeWrites = together(write('a.md', 'notes'), write('b.md', 'first draft'), write('c.md', 'summary'));
const parallel = { firstWriteFails: true, toolMs: { 'a.md': 90, 'b.md': 10, 'c.md': 50 } };

/** Parallel calls, streamed replies and MCP. Only some frameworks' scripts support these. */
const advanced = {
  parallel_unredone: { ...parallel, turns: [threeWrites, done] },
  parallel_redone: { ...parallel, turns: [threeWrites, write('b.md', 'second draft'), done] },
  streamed_unredone: { ...basic.unredone, stream: true },
  streamed_redone: { ...basic.redone, stream: true },
  streamed_truncated: { ...basic.truncated, stream: true },
  mcp_unredone: { mcp: true, turns: [closeIssue, done] },
  mcp_redone: { mcp: true, turns: [closeIssue, closeIssue, done] },
};

export const sets = { basic, advanced };
export const scenarios = { ...basic, ...advanced };
