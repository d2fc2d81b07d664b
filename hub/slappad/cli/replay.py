"""`slappad replay`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from slappad.cli.console import JsonOption, say, say_json
from slappad.engine.events import Event
from slappad.records.record import read_so_far
from slappad.records.replay import Replay
from slappad.records.story import story
from slappad.referee.signals import Hit
from slappad.table import news

app = typer.Typer()
log = logging.getLogger("slappad")


@app.command()
def replay(
    file: Annotated[Path, typer.Argument(help="A game's record.", show_default=False)], as_json: JsonOption = False
) -> None:
    """Run a record again, and tell what happened and why."""
    record = read_so_far(file)
    rerun = Replay(record)
    if not as_json:
        for line in story(rerun, record.end_ns):
            say(line)
        return
    for item in rerun.run():
        if isinstance(item, Hit | Event):
            say_json(news.as_json(item))
    if difference := rerun.difference:
        now = difference.now.to_json() if difference.now else None
        say_json({"event": "differs", "line": difference.line, "recorded": difference.recorded, "now": now})
    say_json(news.as_json(news.GameEnded(record.end_ns, rerun.match.state())))
