"""Installs real agent frameworks, runs them against the scripted model, and scores their verdicts."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

import score
from producers import PRODUCERS
from scenarios import SCENARIOS, Feature

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
# Each framework allows its own range of these.
SHARED = ["opentelemetry-sdk<1.47", "opentelemetry-exporter-otlp-proto-http<1.47", "pydantic<3"]
# Namespaces of its own: only loopback is reachable, and no process outlives the capture.
ISOLATED = ["unshare", "--map-root-user", "--net", "--pid", "--kill-child", "--mount-proc"]
ISOLATED += ["sh", "-c", 'ip link set lo up && exec env -i "$@"', "sh"]
NO_USAGE_REPORTS = [
    "DO_NOT_TRACK=1",
    "AGNO_TELEMETRY=false",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
    "CREWAI_DISABLE_TELEMETRY=true",
    "CREWAI_TRACING_ENABLED=false",
    "HF_HUB_DISABLE_TELEMETRY=1",
    "MLFLOW_DISABLE_TELEMETRY=true",
]


def install(name: str, work: Path) -> Path:
    venv, packages = work / "venvs" / name, PRODUCERS[name].packages.split()
    subprocess.run(["uv", "venv", "-q", "--allow-existing", "--python", sys.executable, venv], check=True)
    subprocess.run(["uv", "pip", "install", "-q", "--python", venv, *packages, *SHARED], check=True)
    if (pom := HERE / name / "pom.xml").exists():
        subprocess.run(["mvn", "-q", "-B", "-f", pom, f"-Dcapture.build={venv}/java", "package"], check=True)
    return venv / "bin/python"


def capture(name: str, scenarios: list[str], work: Path) -> None:
    python, folder, home = install(name, work), work / name, work / "homes" / name
    folder.mkdir(exist_ok=True)
    for each in scenarios:
        for stale in folder.glob(f"{each}.*"):
            stale.unlink()
    path = ":".join([*(str(Path(java).parent) for java in [shutil.which("java")] if java), "/usr/bin", "/bin"])
    environment = [f"HOME={home}", f"TMPDIR={home}", f"PATH={path}", "LANG=C.UTF-8", *NO_USAGE_REPORTS]
    with (folder / "output.txt").open("w") as output:
        # Content is switched for a whole process.
        for hidden in (False, True):
            if group := [each for each in scenarios if (Feature.NO_CONTENT in SCENARIOS[each].needs) == hidden]:
                shutil.rmtree(home, ignore_errors=True)
                home.mkdir(parents=True)
                command = [*ISOLATED, *environment, str(python), str(HERE / "capture.py"), name, str(folder), *group]
                subprocess.run(command, cwd=home, stdin=subprocess.DEVNULL, stdout=output, stderr=output, timeout=900)


def keep(name: str, work: Path) -> None:
    """Replaces the captures that are golden tests."""
    for kept in (ROOT / "testdata/live" / name).glob("*.jsonl"):
        if (made := work / name / kept.name).exists():
            shutil.copy(made, kept)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("producers", nargs="*", metavar="PRODUCER", help=f"default: all of {', '.join(PRODUCERS)}")
    parser.add_argument("--scenario", action="append", choices=SCENARIOS, metavar="NAME", help="only this one")
    parser.add_argument("--score", action="store_true", help="judge the last captures again, and run nothing")
    parser.add_argument("--keep", action="store_true", help="replace the captures in testdata/live")
    parser.add_argument("--work", type=Path, default=ROOT / "_build/capture", help="for environments and captures")
    options = parser.parse_args()
    work = options.work.resolve()
    if unknown := set(options.producers) - set(PRODUCERS):
        parser.error(f"no producer {', '.join(sorted(unknown))}; there are {', '.join(PRODUCERS)}")

    results = {}
    for name in options.producers or PRODUCERS:
        scenarios = [
            each for each in options.scenario or SCENARIOS if SCENARIOS[each].needs in PRODUCERS[name].features
        ]
        if not options.score:
            print(f"Capturing {name}", file=sys.stderr)
            try:
                capture(name, scenarios, work)
            except subprocess.CalledProcessError as error:
                sys.exit(f"Could not install {name}: {error.cmd[0]} says why above")
            except subprocess.TimeoutExpired:
                sys.exit(f"{name} did not finish: see {work / name / 'output.txt'}")
        if options.keep:
            keep(name, work)
        results[name] = [
            score.judge(ROOT / "bin/runfailure", work / name, each, PRODUCERS[name].joins_resumes) for each in scenarios
        ]
    return score.report(results)


if __name__ == "__main__":
    sys.exit(main())
