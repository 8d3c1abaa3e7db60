"""Takes vendors' prompts, source lines of stack traces, paths and host names out of captures."""

import argparse
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from scenarios import INSTRUCTIONS, PROMPT

VENDOR_TEXT = "[vendor text]"
ABOUT_THE_MACHINE = re.compile(r"(host|os|user|organization)\.|process\.(?!exit)|mlflow\.(user|source\.)")
# A trace may be inside JSON inside JSON, so a line ends in a newline or in an escape of any depth.
SOURCE_LINES = re.compile(
    r"(?P<frame>File \\*\"[^\"\n]*\", line \d+(?:, in [\w<>.]+)?)"
    r"(?:(?:\n {4}| *\n +\| {5})[^\n]*|\\+n {4}(?:(?!\\+n)[^\n])*(?=\\+n))+"
)
PATHS = re.compile(r"(?:/[\w.@+-]+)+/(?:site-packages|lib/python3\.\d+(?!\d|/site)|tools/capture|_build/capture)\b")
PORT = re.compile(r"(?<=127\.0\.0\.1:)\d+")


def vendor_prompts(requests: Iterable[dict[str, Any]]) -> list[str]:
    """What a framework itself wrote to the model: in system prompts, around the task, and about its own tools."""
    found: set[str] = set()
    for request in requests:
        messages = request.get("messages") or request.get("input") or []
        ours = [m for m in messages if m.get("role") in ("system", "developer")]
        ours += [m for m in messages if m.get("role") == "user"][:1]
        found.update(
            texts([ours, *(request.get(key) for key in ("system", "instructions", "systemInstruction", "tools"))])
        )
    # Spans also hold the lines that a prompt was put together from.
    lines = {line for text in found for line in text.splitlines()}
    prose = (text.strip() for text in found | lines if len(text) > len(INSTRUCTIONS + PROMPT))
    return sorted(prose, key=len, reverse=True)


def texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, (list, dict)):
        for each in value.values() if isinstance(value, dict) else value:
            yield from texts(each)


def spellings(text: str) -> Iterator[str]:
    """The text as it is, and inside one or two layers of JSON or a Python repr."""
    once = [json.dumps(text)[1:-1], json.dumps(text, ensure_ascii=False)[1:-1], repr(text)[1:-1]]
    yield from (text, *once, *(json.dumps(each, ensure_ascii=False)[1:-1] for each in once))


def scrubbed(value: object, prompts: list[str]) -> object:
    if isinstance(value, list):
        kept = (each for each in value if not (isinstance(each, dict) and ABOUT_THE_MACHINE.match(each.get("key", ""))))
        return [scrubbed(each, prompts) for each in kept]
    if isinstance(value, dict):
        return {key: scrubbed(each, prompts) for key, each in value.items()}
    if not isinstance(value, str):
        return value
    for prompt in prompts:
        value = value.replace(prompt, VENDOR_TEXT)
    return PORT.sub("8000", PATHS.sub("/app", SOURCE_LINES.sub(r"\g<frame>", value)))


def write(path: Path, requests: list[dict[str, Any]], prompts: list[str]) -> None:
    spelled = [each for prompt in prompts for each in spellings(prompt)]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        "".join(json.dumps(scrubbed(request, spelled), separators=(",", ":")) + "\n" for request in requests)
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prompt", action="append", default=[], help="a vendor's text to take out")
    parser.add_argument("folder", type=Path, help="where the copies go")
    parser.add_argument("files", type=Path, nargs="+", help="OTLP/JSON, one request a line")
    options = parser.parse_args()
    for file in options.files:
        write(options.folder / file.name, [json.loads(line) for line in file.read_text().splitlines()], options.prompt)
