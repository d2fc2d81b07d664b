"""Whatever is in the file, the reader gives settings that can be shown and read back, or one short message."""

import tomllib

import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st

from slappad.config import parse
from slappad.config.show import as_toml
from slappad.errors import UserError
from slappad.textfile import decode
from tests.config.samples import SAVED_AS, VERSION_1

TEXT = VERSION_1.read_text("utf-8")
SAMPLE = tomllib.loads(TEXT)
KEYS = {name: list(keys[0] if name == "player" else keys) for name, keys in SAMPLE.items() if name != "version"}
WORDS = st.sampled_from(["board", "piezo", "HIGH", "GPIO4", "BOARD7", "GP3", "party", "slow", "spi", "0x3c", "1e9"])
SCALARS = st.integers(-1, 30) | WORDS | st.booleans() | st.integers() | st.floats() | st.text() | st.datetimes()
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(st.sampled_from(["pin", "sensor", "x"]), inner),
    max_leaves=6,
)


def outcome(data):
    try:
        result = parse(decode(data, "f.toml"), "f.toml")
    except UserError as error:
        assert str(error).startswith("f.toml")
        assert len(str(error)) < 400
        return None
    shown = list(as_toml(result))
    again = parse("\n".join(shown))
    assert (again.wires, again.names, list(as_toml(again))) == (result.wires, result.names, shown)
    return result


@st.composite
def documents(draw):
    document = {}
    for name in draw(st.lists(st.sampled_from(list(KEYS)), max_size=2)):
        table = st.dictionaries(st.sampled_from(KEYS[name]), SCALARS | VALUES, max_size=2)
        document[name] = draw(st.lists(table, max_size=3) if name == "player" else table)
    return document


@given(st.binary() | st.text("\"'#=[]{}.,\\\n aT0x\u00a0").map(str.encode))
@settings(max_examples=300)
def test_any_bytes(data):
    outcome(data)


@given(st.sampled_from(list(SAVED_AS)), st.integers(0, 10_000), st.integers(0, 20), st.binary(max_size=4))
@settings(max_examples=200)
def test_a_damaged_file(way, where, lost, junk):
    data = SAVED_AS[way](TEXT)
    where %= len(data)
    outcome(data[:where] + junk + data[where + lost :])


@given(documents() | st.dictionaries(st.sampled_from(list(SAMPLE)) | st.text(), VALUES, max_size=2))
@settings(max_examples=400)
def test_any_toml_shaped_data(document):
    outcome(tomlkit.dumps(document).encode())


@given(st.text(min_size=1, max_size=10).filter(str.strip))
def test_any_name_is_accepted_and_shown_as_plain_text(name):
    escaped = "".join(f"\\U{ord(char):08X}" for char in name)
    result = outcome(f'[[player]]\nname = "{escaped}"'.encode())
    assert result is not None
    assert not any(char < " " or "\x7f" <= char <= "\x9f" for line in as_toml(result) for char in line)
