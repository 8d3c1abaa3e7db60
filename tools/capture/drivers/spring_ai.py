import dataclasses
import json
import subprocess
import sys

from scenarios import INSTRUCTIONS, PROMPT, Feature, Scenario
from tools import perform

JAVA = subprocess.Popen(
    ["java", "-XX:TieredStopAtLevel=1", "-jar", f"{sys.prefix}/java/agent.jar"],
    stdin=subprocess.PIPE,
    stdout=subprocess.PIPE,
    text=True,
)


def tell(**message: object) -> None:
    print(json.dumps(message, default=dataclasses.asdict), file=JAVA.stdin, flush=True)


def run(scenario: Scenario) -> None:
    stream, direct = Feature.STREAM in scenario.needs, Feature.DIRECT in scenario.needs
    tell(instructions=INSTRUCTIONS, prompt=PROMPT, stream=stream, direct=direct, underHttp=scenario.under_http)
    assert JAVA.stdout
    while "tool" in (message := json.loads(JAVA.stdout.readline())):
        try:
            tell(result=perform(message["tool"], **message["arguments"]))
        except Exception as error:
            tell(error=str(error))
    if message["raised"]:
        raise RuntimeError("the Java program threw")
