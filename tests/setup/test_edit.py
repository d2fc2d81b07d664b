from hypothesis import given
from hypothesis import strategies as st

from slappad.config import Wire, parse
from slappad.config.syntax import comments
from slappad.engine.rules import MAIN_ROLES
from slappad.referee.signals import Sensor, WiredPad
from slappad.setup.edit import edited

BLOCKS = [
    "[Pads] # p\nSensor = 'piezo'\n",
    "# about A\n[[player]]\nname = 'A' # a\n",
    "[[PLAYER]]\nPads = [\n  # first\n  20, # b\n  { pin = 21, active = 'high' } # c\n]\nled = 26\n",
    "[[player]]\npads = 'GPIO19'\n# led = 3\n",
    "\n# the screen\n[display]\ncards = 1\n",
    "[tv]\n\n\n",
]


def wires(players, pads, sensor=Sensor.BUTTON):
    return tuple(
        Wire(WiredPad(place, role), 4 + 2 * place + index, sensor, False)
        for place in range(1, players + 1)
        for index, role in enumerate(MAIN_ROLES[:pads])
    )


def test_a_comment_stays_with_the_heading_below_it():
    text = '[pads]\nactive = "low"\n\n# us\n[[player]]\nname = "A"\n\n# screen\n[display]\n'
    assert edited(text, "", wires(2, 1), {"crosstalk_ms": 7}) == (
        '[pads]\nactive = "low"\ncrosstalk_ms = 7\n\n# us\n[[player]]\nname = "A"\npads = [6]\n\n'
        "[[player]]\npads = [8]\n\n# screen\n[display]\n"
    )


@given(
    st.lists(st.sampled_from(BLOCKS), unique=True),
    st.booleans(),
    st.builds(wires, st.integers(3, 6), st.integers(1, 2), st.sampled_from(Sensor)),
)
def test_any_order_of_sections(blocks, last_newline, learnt):
    text = "".join(blocks) if last_newline else "".join(blocks).rstrip()
    result = edited(text, "", learnt, {"crosstalk_ms": 7})
    assert (parse(result).wires, parse(result).pads.crosstalk_ms) == (learnt, 7)
    assert sorted(comments(result)) == sorted(comments(text))
