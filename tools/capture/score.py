"""Compares what `runfailure check` says of a capture with what was scripted."""

import json
import subprocess
from collections import Counter
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from producers import PRODUCERS
from scenarios import SCENARIOS, Feature

ALL_CLEAR = {"clean", "recovered"}
# A scenario that ends early by design.
CUT_SHORT = Feature.APPROVAL | Feature.CANCEL | Feature.LIMIT


class Grade(Enum):
    EXACT = "exact"
    UNKNOWN = "unknown"
    WRONG = "wrong"
    CLEARED = "falsely cleared"
    BROKEN = "off script"  # the capture says nothing of runfailure


@dataclass(frozen=True)
class Result:
    scenario: str
    grade: Grade
    detail: str


def judge(runfailure: Path, folder: Path, name: str, joins_resumes: bool) -> Result:
    scenario, outcome = SCENARIOS[name], folder / f"{name}.json"
    facts = json.loads(outcome.read_text()) if outcome.exists() else None
    stopped_early = facts and facts["turns_left"] and not scenario.needs & CUT_SHORT
    if not facts or ((facts["raised"] or stopped_early) and not scenario.may_raise):
        return Result(name, Grade.BROKEN, f"see {folder / 'output.txt'}")
    truth = {"failed"} if facts["raised"] else set(scenario.verdicts)

    files = sorted(folder.glob(f"{name}.*.jsonl"))
    output = subprocess.run([runfailure, "check", "--format", "json", *files], input="", capture_output=True, text=True)
    reports = sorted(map(json.loads, output.stdout.splitlines()), key=lambda report: report["run"]["start"])
    verdicts = [report["verdict"] for report in reports]
    # With no conversation id, a resume is a run of its own.
    if not joins_resumes and scenario.approve is not None and verdicts[:-1] == ["waiting"]:
        verdicts = verdicts[1:]

    if len(verdicts) == 1 and verdicts[0] in truth:
        grade = Grade.EXACT
    elif not verdicts or (ALL_CLEAR & set(verdicts) and not truth & (ALL_CLEAR | set(verdicts))):
        grade = Grade.CLEARED
    else:
        grade = Grade.UNKNOWN if "unknown" in verdicts and set(verdicts) <= truth | {"unknown"} else Grade.WRONG
    said = ", ".join(f"{report['verdict']}/{report['reason']}" for report in reports) or output.stderr.strip()
    return Result(name, grade, f"{said}; true: {' or '.join(sorted(truth))}")


def report(results: dict[str, list[Result]]) -> int:
    """Prints what is not exact, and a table. The exit code is 1 for a broken capture or an avoidable all-clear."""
    rows = [["Producer", "Captures", *(grade.value.capitalize() for grade in Grade)], ["---"] * (2 + len(Grade))]
    failed = False
    for producer, each in results.items():
        for result in each:
            blind = result.scenario in PRODUCERS[producer].blind
            failed |= result.grade is Grade.BROKEN or (result.grade is Grade.CLEARED and not blind)
            if result.grade is not Grade.EXACT:
                print(
                    f"{producer}/{result.scenario}: {result.grade.value}: {result.detail}",
                    *["(not in the spans)"] * blind,
                )
        counts = Counter(result.grade for result in each)
        rows.append([producer, str(len(each)), *(str(counts[grade]) for grade in Grade)])
    print("", *(f"| {' | '.join(row)} |" for row in rows), sep="\n")
    return failed
