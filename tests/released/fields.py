"""The fields that other programs read: on the pages' sockets, and from each `--json`.

Run on a release, it prints the file that later ones are held to.
"""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from slappad import config
from slappad.engine.view import GameView
from slappad.pads.monitor import Monitor
from slappad.pads.source import Batch
from slappad.pads.wording import as_json
from slappad.records.record import read_record
from slappad.records.replay import Replay
from slappad.referee.signals import Edge, Loss, Muted, Pad
from slappad.scores.keeper import ScoreKeeper
from slappad.table import scene
from slappad.table.news import GameResult, PlayerResult
from slappad.table.scene import Scores, Sound
from slappad.units import MS, SECOND
from tests.web.client import hear, site
from tests.web.fake import PLAYERS

RECORDS = sorted(Path(__file__).with_name("records").glob("*.jsonl"))
STANDING = scene.Standing("Ada", 3, 2, 301.5, 402.5, 1)
BODIES = (
    scene.Blank(),
    scene.Title("slappad", "Slap to play"),
    scene.Join((1,), 5),
    scene.Menu("Game", (scene.Option("Spit", "Race"),), 0, 5),
    scene.Lesson("slamwich", "Slap a pair", "Two in a row", ("egg", "egg")),
    scene.Leaderboard("Tonight", (STANDING,)),
    scene.Invite("http://192.0.2.1/tv"),
    scene.Paused("Get ready", countdown=3),
    scene.GameOver(1, (55, 0)),
)
_TYPES = {bool: "boolean", int: "number", float: "number", str: "text", type(None): "null"}


def paths(value, path):
    """Such as "scene game.body.counts[]: number"."""
    if isinstance(value, dict):
        yield f"{path}: object"
        for key, item in value.items():
            yield from paths(item, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from paths(item, f"{path}[]")
    else:
        yield f"{path}: {_TYPES[type(value)]}"


def _scenes():
    yield from ((scene.Scene(body, PLAYERS), []) for body in BODIES)
    for path in RECORDS:
        replay, last = Replay(read_record(path)), None
        for item in replay.run():
            view: GameView = replay.match.game.view(item.ns)
            sounds = [Sound(item.cue, item.about)] if getattr(item, "cue", None) else []
            if view != last:
                yield scene.Scene(last := view, PLAYERS, showing=scene.Showing(1, 1)), sounds


async def _socket_messages():
    async with site() as served, served.simulator() as simulator, served.tv() as tv:
        heard = []

        async def listen(socket):
            async for message in socket:
                heard.append(message.json())

        await simulator.send_json({"no": "such"})
        heard.append(await hear(simulator, "error"))
        served.hub.scores = Scores((STANDING,), (STANDING,))
        async with served.simulator() as page:
            listeners = [asyncio.create_task(listen(socket)) for socket in (page, tv)]
            for shown, sounds in _scenes():
                before = len(heard)
                served.web.present(shown, sounds)
                served.web.frame(shown, bytes(1024))
                while not any(message["type"] == "frame" for message in heard[before:]):
                    await asyncio.sleep(0)
            while not any(message["type"] == "beat" for message in heard):
                await asyncio.sleep(0.05)
            for listener in listeners:
                listener.cancel()
        return heard


def socket():
    return {
        path
        for message in asyncio.run(_socket_messages())
        for path in paths(message, " ".join(filter(None, (message["type"], message.get("kind")))))
    }


def _printed(*arguments, **environment):
    command = [sys.executable, "-m", "slappad", *map(str, arguments), "--json"]
    printed = subprocess.run(command, capture_output=True, check=True, env=os.environ | environment).stdout
    return [json.loads(line) for line in printed.splitlines()]


def _fields(lines):
    return {path for line in lines for path in paths(line, line.get("event", "row"))}


def replay():
    return _fields(line for path in RECORDS for line in _printed("replay", path))


def simulate():
    return _fields(_printed("simulate", "spit", "--games", 1, "--rule", "preset=party"))


def scores():
    with tempfile.TemporaryDirectory() as data:
        keeper = ScoreKeeper(Path(data, "slappad"), lambda scores: None, lambda fault: None)
        keeper.open()
        keeper.add(GameResult("1", "spit", (PlayerResult("Ada", False, True, (300.5,), 1),)), lambda: None)
        keeper.close()
        return _fields(_printed("scores", XDG_DATA_HOME=data))


def pads():
    settings = config.parse("")
    signals = [Edge(Pad(1, "pad1"), MS, True), Loss(9 * MS, 10 * MS), Muted(Pad(2, "pad1"), 20 * MS)]
    reports = Monitor(settings, software_stamps=False).feed(Batch(signals, SECOND, "Pad board unplugged"))
    return _fields(json.loads(json.dumps(as_json(report, settings))) for report in reports)


OUTPUTS = {output.__name__: output for output in (socket, replay, simulate, scores, pads)}

if __name__ == "__main__":
    print(json.dumps({name: sorted(output()) for name, output in OUTPUTS.items()}, indent=0))
