"""Phones give way to a race."""

from types import SimpleNamespace

from slappad.web.party.updates import PageUpdates
from tests.web.client import on_a_loop, until


@on_a_loop
async def test_a_page_waits_while_the_table_is_busy_but_not_for_ever():
    story, state = [], {"position": 1}
    updates = PageUpdates(is_busy=lambda: story.append("busy") or True)
    with updates.follow(SimpleNamespace(offer=lambda message: story.append(message.kind)), lambda: {"you": {**state}}):
        state["position"] = 2
        updates.changed()
        assert story == ["you"]
        await until(lambda: story.count("you") == 2)
    assert story[:5] == ["you", "busy", "busy", "busy", "you"]
