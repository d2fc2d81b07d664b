"""From a race's first edge to its verdict, in the real command, while it drives a panel and serves TV viewers.

The players act on what the panel has been sent, as people do. So however busy the machine, every slap is a good one,
and a race with no verdict is the hub's doing.
"""

import asyncio
import json
import os
import re
import statistics
import sys
import time
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass

import aiohttp

from slappad.config.sections import PadsSettings
from slappad.games.slamwich.cards import pattern
from slappad.referee.referee import PROOF_NS
from slappad.referee.signals import Sensor
from slappad.units import MS, SECOND
from tests.bench.process import hub, line_with, memory_mb
from tests.bench.row import Row

FLOOR_MS = 10
#: A game with little waiting in it. The pads' settings are the defaults: with six players, each pad has time to rest.
SETTINGS = f"""
[pads]
source = "gpiod"
[slamwich]
preset = "party"
time_limit_s = 7200
munchers = false
flip_guard_ms = 0
reaction_floor_ms = {FLOOR_MS}
verdict_ms = 200
""" + "".join(f"[[player]]\npads = [{pin}, {pin + 6}]\n" for pin in range(4, 10))
SLAP, FLIP = "pad1", "pad2"
#: A press must prove itself, and then outlast the hold-back and the tie window.
REQUIRED_MS = PadsSettings().hold_back_ms + PadsSettings().button_tie_ms + PROOF_NS[Sensor.BUTTON] / MS
HOLD_NS, REST_NS = 20 * MS, 200 * MS
#: After this, a hit is taken to have done nothing.
PATIENCE_S = 3


@dataclass
class Race:
    first_ns: int
    #: When the verdict was handed to the outputs, and when the last byte of its picture left.
    judged_ns: int | None = None
    sent_ns: int | None = None
    #: Why the hub refused the first slap, if it did.
    refusal: str | None = None

    def why_lost(self):
        if self.sent_ns:
            return None
        if self.judged_ns:
            return "the panel skipped the verdict"
        return f"refused, as {self.refusal}" if self.refusal else f"no answer in {PATIENCE_S} s"


class Players:
    def __init__(self, process):
        self.races = []
        self._process = process
        self._panel = {"card": -1, "resting": True, "verdict": False, "turn": 1, "counts": []}
        self._news = asyncio.Event()
        self._rested_ns = defaultdict(int)

    async def listen(self):
        lines, pipe = asyncio.StreamReader(), os.fdopen(os.dup(self._process.stdout.fileno()), "rb")
        connect = asyncio.get_running_loop().connect_read_pipe
        transport, _ = await connect(lambda: asyncio.StreamReaderProtocol(lines), pipe)
        try:
            async for line in lines:
                if report := re.fullmatch(rb"([a-z]+) (\d+) ?(.*)\n", line):
                    self._hear(report[1].decode(), int(report[2]), json.loads(report[3] or "null"))
                    self._news.set()
            raise RuntimeError("the hub has stopped")
        finally:
            transport.close()

    def _hear(self, what, ns, detail):
        if what == "panel":
            self._panel = detail
        race = self.races[-1] if self.races else Race(0)
        if what == "verdict":
            race.judged_ns = race.judged_ns or ns
        elif what == "refused":
            race.refusal = race.refusal or detail
        elif what == "panel" and detail["verdict"] and race.judged_ns and ns > race.judged_ns:
            race.sent_ns = race.sent_ns or ns

    async def _until(self, condition):
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE_S):
                while not condition():
                    self._news.clear()
                    await self._news.wait()

    async def _rest(self, *pads):
        await asyncio.sleep((max(self._rested_ns[pad] for pad in pads) - time.monotonic_ns()) / SECOND)

    def _edge(self, pad, down):
        ns = time.monotonic_ns()
        os.write(self._process.stdin.fileno(), f"{pad[0]} {pad[1]} {down} {ns}\n".encode())
        self._rested_ns[pad] = ns + down * HOLD_NS + REST_NS
        return ns

    def _press(self, pad):
        ns = self._edge(pad, 1)
        asyncio.get_running_loop().call_later(HOLD_NS / SECOND, self._edge, pad, 0)
        return ns

    async def _flip(self):
        await self._until(lambda: self._panel["turn"] and not self._panel["verdict"])
        pad, card = (self._panel["turn"] or 1, FLIP), self._panel["card"]
        await self._rest(pad)
        self._press(pad)
        await self._until(lambda: self._panel["card"] > card)

    async def join(self, pads):
        """At a kiosk, whose menus then choose by themselves."""
        for pad in pads:
            await asyncio.sleep(0.3)
            self._press(pad)
        async with asyncio.timeout(60):
            while not self._panel["counts"]:
                await self._until(lambda: self._panel["counts"])

    async def race(self, mid_frame):
        while self._panel["resting"] or not pattern(self._panel["top"]):
            await self._flip()
        panel = self._panel
        # The two with the fewest cards race, so that nobody runs out.
        counts = sorted((count, seat) for seat, count in enumerate(panel["counts"], 1) if seat not in panel["locked"])
        first, second = [(seat, SLAP) for _, seat in counts[:2]]
        await asyncio.sleep(FLOOR_MS / 1000)
        await self._rest(first, second, (panel["turn"], FLIP))
        if mid_frame and panel["turn"]:
            # A slap this soon after a covering flip is good, and that flip's picture must not hold up its verdict.
            self._press((panel["turn"], FLIP))
            await asyncio.sleep(0.001)
        self.races.append(race := Race(self._press(first)))
        await asyncio.sleep(0.001)
        self._press(second)
        await self._until(lambda: race.sent_ns)


async def _watch(session, url):
    async with session.ws_connect(f"{url}tv/socket") as socket:
        async for _ in socket:
            pass


async def _play(process, viewers, races):
    url, players = re.search(r"http://\S+", line_with(process, "http"))[0], Players(process)
    async with aiohttp.ClientSession() as session, asyncio.TaskGroup() as group:
        tasks = [group.create_task(job) for job in (players.listen(), *(_watch(session, url) for _ in range(viewers)))]
        await asyncio.sleep(1)
        for index in range(races):
            await players.race(mid_frame=index % 2)
        for task in tasks:
            task.cancel()
    return players.races


def spread(waits_ns):
    """The 99th percentile in milliseconds, and it and the median in words."""
    p99 = statistics.quantiles(waits_ns, n=100, method="inclusive")[-1] / MS
    return p99, f"p99 {p99:.1f} ms, median {statistics.median(waits_ns) / MS:.1f} ms"


def play(viewers, count):
    """The races, and the hub's peak memory."""
    with hub(SETTINGS, "play", "--port", "0") as process:
        return asyncio.run(_play(process, viewers, count)), memory_mb(process.pid)


def _rows(viewers, count):
    races, peak = play(viewers, count)
    p99, judged = spread([race.judged_ns - race.first_ns for race in races if race.judged_ns])
    _, sent = spread([race.sent_ns - race.first_ns for race in races if race.sent_ns])
    lost = Counter(why for race in races if (why := race.why_lost()))
    reasons = "".join(f"; {times}: {why}" for why, times in lost.most_common())
    has_target = viewers <= 5
    return [
        Row(
            f"First edge to verdict, with the panel and {viewers} viewers",
            f"{judged}; {lost.total()} of {count} races lost{reasons}; {peak:.0f} MB",
            f"proof, hold-back and tie window: {REQUIRED_MS:g} ms",
            "p99 within 3 ms, none lost" if has_target else "none lost",
            not lost and (p99 <= REQUIRED_MS + 3 or not has_target),
            {"slappad": p99, "required": REQUIRED_MS} if has_target else {},
            "ms, p99",
        ),
        Row(
            f"First edge to that verdict's last byte on the panel's bus, {viewers} viewers", sent, "", "reported", None
        ),
    ]


def measure(races=500) -> list[Row]:
    return [row for viewers in (5, 50) for row in _rows(viewers, races)]


if __name__ == "__main__":
    print(*measure(*map(int, sys.argv[1:])), sep="\n")
