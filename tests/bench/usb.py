"""Races on USB pads behind the kernel's HID drivers, judged by `Pads` and by reading evdev in order.

The rig has no USB bus, so when each press gets into a report is modelled: at the device's next poll, after its delay.
"""

import json
import signal
from collections import Counter, defaultdict
from random import Random
from typing import NamedTuple

from tests.bench.row import Row
from tests.rig.guest import Guest
from tests.rig.header import MS

POLL_NS, HELD_NS, APART_NS = 8 * MS, 64 * MS, 400 * MS
FAIR = (0.45, 0.55)
OURS = """
import json
from slappad import Pads

with Pads(source="usb", window=0.15) as pads:
    print("ready", flush=True)
    for race in pads:
        print(json.dumps([race.winner.player, race.tie]), flush=True)
"""
#: The first press that it reads wins.
PEER = """
import json, os, select, struct
from pathlib import Path

events = {(path / "device/phys").read_text(): path.name for path in Path("/sys/class/input").glob("event*")}
fds = [os.open(f"/dev/input/{events[phys]}", os.O_RDONLY) for phys in sorted(events) if "usb" in phys]
print("ready", flush=True)
won_s = 0
while True:
    for fd in select.select(fds, [], [])[0]:
        for seconds, microseconds, kind, code, value in struct.iter_unpack("llHHi", os.read(fd, 2400)):
            if (kind, value) == (1, 1) and (now_s := seconds + microseconds / 1e6) > won_s + 0.2:
                won_s = now_s
                print(json.dumps([(code - 0x2C0) // 5 + 1 if code >= 0x2C0 else fds.index(fd) + 1, False]), flush=True)
"""


class Kit(NamedTuple):
    title: str
    kind: str
    #: Each player's socket and button.
    buttons: tuple[tuple[int, int], ...]
    races: int
    #: Half of the races are closer than the first, to have ties enough, and the rest than the second.
    gaps_ms: tuple[float, float]
    delay_ms: tuple[float, float] = (0, 0)


KITS = (
    Kit("a Buzz! set", "Buzz", ((1, 1), (1, 6), (1, 11), (1, 16)), 4000, (2, 20)),
    Kit("two gamepads", "Gamepad", ((1, 1), (2, 1)), 1000, (8, 24)),
    Kit('two "Zero Delay" encoders', "Encoder", ((1, 1), (2, 1)), 1000, (40, 80), (0.2, 42)),
)


def plan(kit, chance):
    """Each race's players in true order, and the reports."""
    races, reports = [], defaultdict(lambda: ([], []))
    for race in range(kit.races):
        races.append(players := chance.sample(range(1, len(kit.buttons) + 1), 2))
        phases = {socket: chance.randrange(POLL_NS) for socket, _ in kit.buttons}
        for player, after_ms in zip(players, (0, chance.uniform(0, kit.gaps_ms[race % 2])), strict=True):
            socket, button = kit.buttons[player - 1]
            ns = (race + 1) * APART_NS + round((after_ms + chance.uniform(*kit.delay_ms)) * MS)
            polled_ns = ns + (phases[socket] - ns) % POLL_NS
            reports[polled_ns, socket][0].append(button)
            reports[polled_ns + HELD_NS, socket][1].append(button)
    return races, [(*when, *buttons) for when, buttons in sorted(reports.items())]


def verdicts(guest, program, reports, count):
    judge = guest.start("python3", "-c", program)
    assert judge.line(timeout=None) == "ready"
    guest.ask("report_usb", [*reports, (reports[-1][0] + APART_NS, reports[-1][1], (), ())], timeout=3600)
    judge.signal(signal.SIGTERM)
    lines = judge.wait(timeout=None).lines
    assert len(lines) == count, f"{len(lines)} verdicts on {count} races"
    return list(map(json.loads, lines))


def rows(kit, races, ours, peers):
    def wrong(given, tie):
        return sum(winner != race[0] and tied == tie for race, (winner, tied) in zip(races, given, strict=True))

    ties = [index for index, (_, tie) in enumerate(ours) if tie]
    entered = Counter(player for index in ties for player in races[index])

    def shares(given):
        won = Counter(given[index][0] for index in ties)
        return [won[player] / entered[player] for player in sorted(entered)]

    def percent(given):
        return ", ".join(f"{share:.0%}" for share in shares(given))

    what = f"**In {kit.races:,} close races on {kit.title}:** wrong winners not called a tie"
    peer, unmarked = "evdev in read order", wrong(ours, False)
    yield Row(what, f"{unmarked:,}", f"{peer}: {wrong(peers, False):,}", "0", unmarked == 0)
    what = f"Each player's share of their ties ({len(ties):,} races; {wrong(ours, True):,} drawn for the later press)"
    fair = all(FAIR[0] <= share <= FAIR[1] for share in shares(ours))
    yield Row(what, percent(ours), f"{peer}, in the same races: {percent(peers)}", "45 to 55%", fair)


def measure(kits=KITS) -> list[Row]:
    measured = []
    with Guest(skip_idle_time=True) as guest:
        for kit in kits:
            guest.ask("reset")
            for socket in dict(kit.buttons):
                guest.ask("plug_usb", kit.kind, socket)
            races, reports = plan(kit, Random(1))
            measured += rows(kit, races, *(verdicts(guest, each, reports, kit.races) for each in (OURS, PEER)))
    return measured
