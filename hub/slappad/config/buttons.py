"""The names of buttons on USB devices, such as "buzz2.red", "key.a" and "0079:0006#2.button1"."""

import re
from typing import NamedTuple, Self

from slappad.schema import quote, suggest

BUZZ, KEYBOARD = "buzz", "key"
HANDSETS = 4
#: In the order of their codes, which start again for each handset.
COLOURS = ("red", "yellow", "green", "orange", "blue")
#: The kernel's codes for a joystick's buttons, a gamepad's, and any that a device has beyond those.
JOYSTICK_CODES, GAMEPAD_CODES, MORE_CODES = range(0x120, 0x130), range(0x130, 0x13F), range(0x2C0, 0x2E8)
CODES = range(1, 0x300)

_ROWS = {
    2: "1 2 3 4 5 6 7 8 9 0",
    15: "tab q w e r t y u i o p",
    28: "enter leftctrl a s d f g h j k l",
    42: "leftshift backslash z x c v b n m comma dot slash rightshift",
    56: "leftalt space",
    103: "up pageup left right end down pagedown",
    GAMEPAD_CODES[0]: "south east btn-c north west btn-z l1 r1 l2 r2 select start mode l3 r3",
}
_CODE_OF = {name: code for first, row in _ROWS.items() for code, name in enumerate(row.split(), first)} | {
    f"button{number}": code for number, code in enumerate((*JOYSTICK_CODES, *MORE_CODES), 1)
}
_NAME_OF = {code: name for name, code in _CODE_OF.items()}
_SPELLING = re.compile(r"(?:buzz([1-9]\d?)|(key)|([0-9a-f]{4}:[0-9a-f]{4})(?:#([1-9]\d?))?)\.([\w-]+)", re.ASCII)


class DeviceName(NamedTuple):
    #: `BUZZ`, `KEYBOARD` for any keyboard, or a maker's and a product's ids.
    model: str
    #: Which of the devices of that model, from 1, in the order of their sockets.
    nth: int = 1

    def __str__(self) -> str:
        return self.model + (f"#{self.nth}" if self.nth > 1 else "")


class UsbButton(NamedTuple):
    device: DeviceName
    #: As the kernel reports it.
    code: int

    @classmethod
    def parse(cls, value: object) -> Self:
        spelt = _SPELLING.fullmatch(value.strip().lower()) if isinstance(value, str) else None
        if spelt is None:
            raise ValueError(
                f'{quote(value)} is not a USB button. Write one such as "buzz1.red" or "key.a", '
                "leave the pads out, or have `slappad setup` learn them"
            )
        handset, keyboard, ids, nth, button = spelt.groups()
        if handset:
            if button not in COLOURS:
                raise ValueError(f"a Buzz! handset has no {quote(button)} button. {suggest(button, COLOURS)}")
            sets_before, index = divmod(int(handset) - 1, HANDSETS)
            code = MORE_CODES[index * len(COLOURS) + COLOURS.index(button)]
            return cls(DeviceName(BUZZ, sets_before + 1), code)
        numbered = re.fullmatch(r"code(\d{1,3})", button)
        code = int(numbered[1]) if numbered else _CODE_OF.get(button, 0)
        if code not in CODES:
            raise ValueError(f"{quote(button)} is no button's name. `slappad setup` learns any button")
        return cls(DeviceName(keyboard or ids, int(nth or 1)), code)

    @property
    def handset(self) -> int | None:
        """Which of its Buzz! set's it is on, from 1."""
        return MORE_CODES.index(self.code) // len(COLOURS) + 1 if self.device.model == BUZZ else None

    def __str__(self) -> str:
        if self.handset:
            colour = COLOURS[MORE_CODES.index(self.code) % len(COLOURS)]
            return f"{BUZZ}{(self.device.nth - 1) * HANDSETS + self.handset}.{colour}"
        return f"{self.device}.{_NAME_OF.get(self.code, f'code{self.code}')}"
