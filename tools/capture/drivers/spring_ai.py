import dataclasses
import json
import subprocess
import sys

from scenarios import INSTRUCTIONS, MAX_TURNS, PROMPT, Feature, Scenario
from tools import perform

JAVA = subprocess.Popen(
    ["java", "-XX:TieredStopAtLevel=1", f"-DMAX_TURNS={MAX_TURNS}", "-jar", f"{sys.prefix}/java/agent.jar"],
    stdin=subprocess.PIPE,
    stdout=subprocess.PIPE,
    text=True,
)


def tell(**message: object) -> None:
    print(json.dumps(message, default=dataclasses.asdict), file=JAVA.stdin, flush=True)


def run(scenario: Scenario) -> None:
    needs = [feature.name for feature in Feature if feature in scenario.needs]
    tell(instructions=INSTRUCTIONS, prompt=PROMPT, needs=needs, underHttp=scenario.under_http)
    assert JAVA.stdout
    while "tool" in (message := json.loads(JAVA.stdout.readline())):
        try:
            tell(result=perform(message["tool"], **message["arguments"]))
        except Exception as error:
            tell(error=str(error))
    if message["raised"]:
        raise RuntimeError("the Java program threw")
