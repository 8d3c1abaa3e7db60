"""What the model says, what the tools do, and the verdict that is therefore true."""

import json
from dataclasses import dataclass, replace
from enum import Flag, auto

PROMPT = "Bring the notes up to date."
INSTRUCTIONS = "You maintain a repository."
MAX_TURNS = 3


class Feature(Flag):
    """What a scenario needs of a producer, beyond calling tools."""

    NONE = 0
    APPROVAL = auto()  # update_issue waits for a person
    CANCEL = auto()  # the caller gives up during a tool call
    DIRECT = auto()  # the result of update_issue is the run's answer
    HANDOFF = auto()  # a second agent takes over
    HOOK = auto()  # a policy refuses update_issue
    LIMIT = auto()  # the framework stops after MAX_TURNS
    NO_CONTENT = auto()  # arguments and results are not recorded
    OWN_FAILURE = auto()  # a tool returns the framework's own value for a failure, and does not throw
    STREAM = auto()
    STRUCTURED = auto()  # the answer is a Report
    SUBAGENT = auto()  # the tool `delegate` runs a second agent


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: str
    result: object = None  # an exception is raised


@dataclass(frozen=True)
class Turn:
    calls: tuple[Call, ...] = ()
    text: str = ""
    truncated: bool = False
    status: int = 200  # a 500 is repeated for good


@dataclass(frozen=True)
class Scenario:
    verdicts: tuple[str, ...]  # any of these is true of the run in the end
    turns: tuple[Turn, ...]
    needs: Feature = Feature.NONE
    may_raise: bool = False  # some frameworks throw here, and then the truth is `failed`
    approve: bool | None = None  # None: nobody answers
    under_http: bool = False  # the run is inside a server's span


@dataclass
class Outcome:
    success: bool
    error: str


def call(tool: str, result: object, **arguments: object) -> Turn:
    return Turn((Call(tool, json.dumps(arguments), result),))


def write(path: str, result: object = "saved", content: str = "first draft") -> Turn:
    return call("write_file", result, path=path, content=content)


def shell(command: str, result: object) -> Turn:
    return call("run_command", result, command=command)


def issue(result: object) -> Turn:
    return call("update_issue", result, issue_number=42, state="closed")


def together(*turns: Turn) -> Turn:
    return Turn(tuple(each for turn in turns for each in turn.calls))


def script(verdict: str, *turns: Turn, needs: Feature = Feature.NONE, may_raise: bool = False) -> Scenario:
    """Unless the script says otherwise, the model ends by claiming success."""
    ends = turns[-1].text or turns[-1].status != 200
    return Scenario(tuple(verdict.split()), turns if ends else (*turns, DONE), needs, may_raise)


DONE = Turn(text="All done")
# It has no word such as "error", so that only the framework's own marks can show it.
LOCKED = RuntimeError("a.md is held by another editor")
FAILS, REDO = write("a.md", LOCKED), write("a.md", content="second draft")
STATUS, CLOSE = shell("git status", "exit code 0\nclean"), issue({"isError": False, "state": "closed"})
TESTS_FAIL = shell("pytest", "exit code 1\n3 failed")
NO_CONTENT_GIVEN = call("write_file", None, path="a.md")
HAND_OVER = call("handoff", None, to_agent="writer", reason="It writes")
REPORT = Turn(text=json.dumps({"summary": DONE.text}))
DELEGATE = call("delegate", None, task="Write a.md")
CUT_OFF = Turn(text="I wrote the file and th", truncated=True)

SCENARIOS = {
    "clean": script("clean", write("a.md"), STATUS, CLOSE),
    "unredone": script("failed", FAILS),
    "redone": script("recovered", FAILS, REDO),
    "other_target": script("failed", FAILS, write("b.md")),
    "read_fails": script("recovered", call("read_file", FileNotFoundError("b.md"), path="b.md"), write("a.md")),
    "exit_code": script("failed", TESTS_FAIL, STATUS),
    "exit_code_redone": script("recovered", TESTS_FAIL, write("a.md"), shell("pytest", "exit code 0\n3 passed")),
    "returncode": script("failed", shell("pytest", {"returncode": 1, "stdout": "F"})),
    "dict_error": script("failed", write("a.md", {"success": False, "error": "disk full"})),
    "object_error": script("failed", write("a.md", Outcome(success=False, error="disk full"))),
    "text_error": script("failed", write("a.md", "Error writing file: disk full")),
    "mcp_is_error": script("failed", issue({"isError": True, "content": [{"type": "text", "text": "Bad Gateway"}]})),
    "bad_args": script("failed", Turn((Call("write_file", '{"path": "a.md", "content": "fir'),)), may_raise=True),
    "bad_schema": script("failed", NO_CONTENT_GIVEN, may_raise=True),
    "bad_schema_redone": script("recovered", NO_CONTENT_GIVEN, REDO, may_raise=True),
    "unknown_tool": script("failed", call("delete_branch", None, name="old"), may_raise=True),
    "parallel_unredone": script("failed", together(FAILS, write("b.md"))),
    "parallel_redone": script("recovered", together(FAILS, write("b.md")), REDO),
    "truncated": script("degraded", write("a.md"), CUT_OFF, may_raise=True),
    "llm_error": script("failed", write("a.md"), Turn(status=500), may_raise=True),
    # A retry inside the model's client is no call of its own.
    "llm_retry": script("recovered clean", Turn(status=429), write("a.md"), may_raise=True),
    "under_http": replace(script("failed", FAILS), under_http=True),
    "max_turns": script("degraded failed", *(write(f"{n}.md") for n in range(9)), needs=Feature.LIMIT, may_raise=True),
    "cancelled": script("cancelled", shell("sleep 600", "exit code 0"), needs=Feature.CANCEL),
    "stream_clean": script("clean", write("a.md"), STATUS, needs=Feature.STREAM),
    "stream_unredone": script("failed", FAILS, needs=Feature.STREAM),
    "subagent": script("failed", DELEGATE, FAILS, DONE, DONE, needs=Feature.SUBAGENT),
    "subagent_clean": script("clean", DELEGATE, write("a.md"), DONE, DONE, needs=Feature.SUBAGENT),
    "handoff_clean": script("clean", STATUS, HAND_OVER, write("a.md"), needs=Feature.HANDOFF),
    "handoff_unredone": script("failed", FAILS, HAND_OVER, write("b.md"), needs=Feature.HANDOFF),
    "structured_clean": script("clean", write("a.md"), REPORT, needs=Feature.STRUCTURED),
    "structured_unredone": script("failed", FAILS, REPORT, needs=Feature.STRUCTURED),
    "approval_pending": script("waiting", CLOSE, needs=Feature.APPROVAL),
    "approval_resumed": replace(script("clean", CLOSE, needs=Feature.APPROVAL), approve=True),
    "approval_denied": replace(
        script("clean", CLOSE, Turn(text="It stays open"), needs=Feature.APPROVAL), approve=False
    ),
    "direct_result": script("clean", write("a.md"), CLOSE, needs=Feature.DIRECT),
    "hook_denied": script("clean", write("a.md"), CLOSE, Turn(text="It stays open"), needs=Feature.HOOK),
    "own_failure": script("failed", FAILS, needs=Feature.OWN_FAILURE),
    "own_failure_retried": script("recovered", write("b.md"), FAILS, write("a.md"), needs=Feature.OWN_FAILURE),
    "no_content": script("failed", FAILS, write("b.md"), needs=Feature.NO_CONTENT),
    "no_content_clean": script("clean", write("a.md"), STATUS, needs=Feature.NO_CONTENT),
}
