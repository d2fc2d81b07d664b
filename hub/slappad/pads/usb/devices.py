"""What is plugged in. It is all read from sysfs, which needs no permission and disturbs nothing."""

import re
import struct
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from slappad.config.buttons import BUZZ, GAMEPAD_CODES, JOYSTICK_CODES, KEYBOARD, DeviceName
from slappad.errors import printable

INPUTS = Path("/sys/class/input")
NODES = Path("/dev/input")
#: A Buzz! set's, and what is assumed of a device that does not say.
USUAL_INTERVAL_MS = 8
#: How much the delay of these varies, however fast they are polled. From github.com/misteraddons/inputlatency.
SLOW_MS = {"0079:0006": 42}
NOTHING_PLUGGED_IN = "no USB pads were found. Plug in a Buzz! set, arcade encoders, gamepads or a keyboard."

_BUZZ_IDS = ("054c:0002", "054c:1000")
_HOME_ROW = frozenset(range(30, 39))
#: A mouse's or a tablet's. One with many buttons runs on into a joystick's codes.
_POINTER_CODES = frozenset((0x110, 0x140, 0x14A))
#: The host polls on a frame's boundary, but the kernel may get to the report a little later.
_JITTER_MS = 0.5


@dataclass(frozen=True, slots=True)
class InputDevice:
    node: Path
    #: Its folder in sysfs.
    folder: Path
    product: str
    ids: str
    #: Where it is plugged in, which is all that tells twins apart.
    socket: str
    codes: frozenset[int]

    @property
    def model(self) -> str:
        return BUZZ if self.ids in _BUZZ_IDS else self.ids

    @property
    def is_keyboard(self) -> bool:
        return self.codes >= _HOME_ROW

    @property
    def buttons(self) -> list[int]:
        """In order, if it is an encoder or a gamepad."""
        if self.model == BUZZ or self.is_keyboard or self.codes & _POINTER_CODES:
            return []
        return [code for code in (*JOYSTICK_CODES, *GAMEPAD_CODES) if code in self.codes]

    @property
    def interval_ms(self) -> float:
        """How often it is polled."""
        for endpoint in sorted(self.folder.glob("device/../ep_8*")) or sorted(self.folder.glob("device/ep_8*")):
            with suppress(OSError, ValueError):
                text = (endpoint / "interval").read_text().strip()
                if interval := int(text[:-2]) / (1000 if text.endswith("us") else 1):
                    return interval
        return USUAL_INTERVAL_MS

    def is_a(self, model: str) -> bool:
        return self.is_keyboard if model == KEYBOARD else self.model == model

    def __str__(self) -> str:
        return "the Buzz! set" if self.model == BUZZ else f'"{self.product}"'


def plugged_in() -> list[InputDevice]:
    """Everything that has buttons, in the order of the sockets."""
    found = []
    for event in INPUTS.glob("event*"):
        # It may be on its way in or out.
        with suppress(OSError, ValueError):
            found.append(_read(event))
    # The parts of one device share its socket, and are numbered in the order in which it lists them.
    found.sort(key=lambda device: (_naturally(device.socket), _naturally(device.folder.name)))
    return [device for device in found if device.codes]


def by_name(devices: Iterable[InputDevice]) -> dict[DeviceName, InputDevice]:
    counts: Counter[str] = Counter()
    names = {}
    for device in devices:
        counts[device.model] += 1
        names[DeviceName(device.model, counts[device.model])] = device
    return names


def called(name: DeviceName, devices: list[InputDevice]) -> list[InputDevice]:
    """The one device of that name, or every keyboard, or none."""
    alike = [device for device in devices if device.is_a(name.model)]
    return alike if name.model == KEYBOARD else alike[name.nth - 1 : name.nth]


def tie_ms(devices: list[InputDevice]) -> float:
    """Presses whose stamps are closer than this may have come in either order."""
    longest = max((max(each.interval_ms, SLOW_MS.get(each.ids, 0)) for each in devices), default=USUAL_INTERVAL_MS)
    if len(devices) > 1:
        return longest + _JITTER_MS
    # One device's reports are in true order, so two in a row must not tie.
    return max(longest - _JITTER_MS, longest / 2)


def _read(event: Path) -> InputDevice:
    folder = (event / "device").resolve()

    def text(name: str) -> str:
        return (folder / name).read_text(errors="replace").strip()

    word_bits = 8 * struct.calcsize("L")
    words = reversed(text("capabilities/key").split())
    bits = sum(int(word, 16) << index * word_bits for index, word in enumerate(words))
    return InputDevice(
        NODES / event.name,
        folder,
        printable(" ".join(text("name").split())),
        f"{text('id/vendor')}:{text('id/product')}",
        # Bluetooth devices share their adapter's `phys`.
        printable(f"{text('phys')} {text('uniq')}".strip()),
        frozenset(code for code in range(bits.bit_length()) if bits >> code & 1),
    )


def _naturally(text: str) -> list[str]:
    """So that socket 2 comes before socket 10."""
    return [part.zfill(8) if part.isdigit() else part for part in re.split(r"(\d+)", text)]
