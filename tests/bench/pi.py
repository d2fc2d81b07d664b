"""`latency`'s races on one emulated Cortex-A53, which the hub shares with the players and the viewers."""

import json
import os
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

from tests.bench.latency import REQUIRED_MS, Race, play, spread
from tests.bench.row import Row

MACHINE = "one emulated Cortex-A53 at 500 million instructions a second, Python 3.13"
VIEWERS = 5
VERDICT_MS, PANEL_MS = 7.3, 36
_PROJECT = Path(__file__).parents[2]


def measure(races=500) -> list[Row]:
    command = [_PROJECT / "tests/rig/pi", f"python3 -m tests.bench.pi {races}"]
    said = subprocess.check_output(command, cwd=_PROJECT, env=os.environ | {"PI_SECONDS": "7200"}, text=True)
    played = [Race(**json.loads(line)) for line in said.splitlines() if line.startswith("{")]
    judged_p99, judged = spread([race.judged_ns - race.first_ns for race in played if race.judged_ns])
    sent_p99, sent = spread([race.sent_ns - race.first_ns for race in played if race.sent_ns])
    lost = races - sum(not race.why_lost() for race in played)
    return [
        Row(
            f"**On a Pi's processor:** first edge to verdict, with the panel and {VIEWERS} viewers",
            f"{judged}; {lost} of {races} races lost",
            f"proof, hold-back and tie window: {REQUIRED_MS:g} ms",
            f"p99 under {VERDICT_MS} ms, none lost",
            not lost and judged_p99 < VERDICT_MS,
        ),
        Row(
            "To that verdict's last byte on the panel's bus", sent, "", f"p99 under {PANEL_MS} ms", sent_p99 < PANEL_MS
        ),
    ]


if __name__ == "__main__":
    # In the guest. The first hub leaves the bytecode that an installation would have.
    play(VIEWERS, 1)
    for race in play(VIEWERS, int(sys.argv[1]))[0]:
        print(json.dumps(asdict(race)))
