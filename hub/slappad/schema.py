"""The base of everything that people type: forgiving about case, strict about meaning."""

import re
import reprlib
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from difflib import get_close_matches
from enum import Enum
from typing import Annotated, Any, Literal, Self, get_args, get_origin

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from slappad.errors import UserError, encodable, printable

LONGEST_NAME = 40
_SHORTEST_WAIT_MS = 100
_HALF_A_CHARACTER = "has half of a character, such as a broken emoji. Type it again"
_TIME_MS = {
    **dict.fromkeys(("us", "µs", "μs"), "0.001"),
    **dict.fromkeys(("ms", "msec", "millisecond"), "1"),
    **dict.fromkeys(("s", "sec", "second"), "1000"),
    **dict.fromkeys(("m", "min", "minute"), "60000"),
    **dict.fromkeys(("h", "hr", "hour"), "3600000"),
}
#: Each unit's size, beside the others that measure the same thing.
_SCALES = (_TIME_MS, {"hz": "1", "khz": "1e3", "mhz": "1e6"}, {"kb": "1", "mb": "1e3", "gb": "1e6"})
_QUANTITY = re.compile(r"([0-9]{1,9}(?:\.[0-9]{0,9})?|\.[0-9]{1,9})\s*([^\W\d_]*)")


def _name(text: str) -> str:
    # An accent can be saved as one character or two, and both must find the same scores.
    name = unicodedata.normalize("NFC", text.strip())
    if not 1 <= len(name) <= LONGEST_NAME:
        raise ValueError(f"a name has 1 to {LONGEST_NAME} characters")
    return name


def _text(text: str) -> str:
    if not text.strip():
        raise ValueError("is empty. Fill it in, or remove the line")
    if printable(text) != text:
        raise ValueError(f"{quote(text)} has a control character. Put text that has a backslash in 'single quotes'")
    return text.strip()


def _wait_or_never(ms: float) -> float:
    if 0 < ms < _SHORTEST_WAIT_MS:
        raise ValueError(f"should be at least {_SHORTEST_WAIT_MS}, or 0 for never")
    return ms


# The length constraint makes pydantic refuse lone surrogates, which no file or database could hold.
Name = Annotated[str, Field(min_length=0), AfterValidator(_name)]
#: Names a file or a device.
Text = Annotated[str, Field(max_length=1000), AfterValidator(_text)]
Millis = Annotated[float, Field(ge=0, le=600_000)]
#: A wait after which the hub acts by itself. The minimum keeps an unattended game from spinning.
Wait = Annotated[float, Field(ge=_SHORTEST_WAIT_MS, le=600_000)]
WaitOrNever = Annotated[Millis, AfterValidator(_wait_or_never)]
Handicap = Annotated[float, Field(ge=0, le=2000)]


class _UnknownKey(ValueError):
    def __init__(self, key: str, known: Iterable[str]) -> None:
        super().__init__(encodable(key))
        self.key, self.known = key, known


class _WrongValue(ValueError):
    def __init__(self, key: str, reason: str) -> None:
        super().__init__(reason)
        self.key = key


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        tidy = fold_keys(data)
        fields = cls.model_fields
        for key, value in tidy.items():
            if key not in fields:
                raise _UnknownKey(key, fields)
            kinds = _kinds(fields[key].annotation)
            if isinstance(value, bool) and bool not in kinds:
                choices = ", ".join(map(quote, _choices(fields[key].annotation)))
                raise ValueError(f"{key} cannot be {str(value).lower()}" + (choices and f". Use one of: {choices}"))
            if isinstance(value, str) and not value.isascii() and encodable(value) != value:
                raise _WrongValue(key, f"{quote(value)} {_HALF_A_CHARACTER}")
            if isinstance(value, str) and (Literal in kinds or Enum in kinds):
                tidy[key] = _choice(fold_word(value), fields[key].annotation)
        return tidy

    @classmethod
    def parse(cls, data: object, where: str, context: Mapping[str, object] | None = None) -> Self:
        """Validate, or raise one message that starts with `where` and names the key."""
        try:
            return cls.model_validate(data, context=context)
        except ValidationError as error:
            raise UserError(f"{where}: {_explain(error.errors()[0], cls)}") from None


def fold_keys(data: Mapping[Any, Any]) -> dict[str, Any]:
    folded: dict[str, Any] = {}
    for key, value in data.items():
        name = fold_key(str(key))
        if name in folded:
            raise ValueError(f"{quote(name)} is given twice. Remove one")
        folded[name] = value
    return folded


def fold_key(text: str) -> str:
    return fold_word(text).replace("-", "_")


def fold_word(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().lower().replace("_", "-").replace(" ", "-")


def suggest(word: str, known: Iterable[str]) -> str:
    choices = list(known)
    close = get_close_matches(word[:80].lower(), choices, n=1)
    return f'Did you mean "{close[0]}"?' if close else f"Use one of: {', '.join(choices)}"


def plain_number(key: str, text: str) -> str | None:
    """What to write for `text` under `key`, such as "200" for "0.2 s" under "handicap_ms". None if that is unclear."""
    # A comma before three digits sets off thousands, and any other is a decimal point.
    text = re.sub(r"^([1-9]\d{0,2})[, ](?=\d{3}(?![\d,]))", r"\1", text.strip())
    typed = _QUANTITY.fullmatch(text.replace(",", ".").lower())
    if typed is None:
        return None
    number, wanted = Decimal(typed[1]), re.split(r"[-_.]", key.lower())[-1]
    # "5 flips" under "mash_ban_flips" needs no converting.
    if typed[2] not in ("", wanted, wanted.removesuffix("s")):
        scale = next((scale for scale in _SCALES if wanted in scale), {})
        size = scale.get(typed[2]) or scale.get(typed[2].removesuffix("s"))
        if size is None:
            return None
        number = number * Decimal(size) / Decimal(scale[wanted])
    return f"{number.normalize():f}"


def quote(value: object) -> str:
    """A value as a message shows it, however long or deeply nested it is."""
    try:
        text = f'"{value}"' if isinstance(value, str) else _shallow(value)
    except ValueError:
        text = "a number with thousands of digits"
    text = encodable(text)
    return text if len(text) <= 60 else text[:57] + "..."


def _shallow(value: object) -> str:
    if isinstance(value, list | tuple | dict):
        return reprlib.repr(value)
    if value is None:
        return "null"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _kinds(annotation: Any) -> set[object]:
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return {Enum}
    if get_origin(annotation) is Literal:
        return {Literal}
    parts = (part for part in get_args(annotation) if isinstance(part, type) or get_origin(part))
    return {get_origin(annotation) or annotation}.union(*map(_kinds, parts))


def _choices(annotation: Any) -> list[str]:
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return [str(member.value) for member in annotation]
    if get_origin(annotation) is Literal:
        return list(map(str, get_args(annotation)))
    return [choice for part in get_args(annotation) for choice in _choices(part)]


def _choice(word: str, annotation: Any) -> str:
    """Punctuation does not matter: "RPi.GPIO" is "rpi-gpio", and "SSD 1306" is "ssd1306"."""

    def bare(text: str) -> str:
        return fold_word(text).replace("-", "").replace(".", "")

    choices = _choices(annotation)
    return word if word in choices else next((choice for choice in choices if bare(choice) == bare(word)), word)


_SHAPES = {
    "model_type": "should be a table of keys and values",
    "dict_type": "should be a table of keys and values",
    "tuple_type": "should be a list",
    "missing": "is missing",
}
_TYPES = {
    **dict.fromkeys(("int_type", "int_parsing", "int_parsing_size", "int_from_float"), "should be a whole number"),
    **dict.fromkeys(("float_type", "float_parsing"), "should be a number"),
    **dict.fromkeys(("bool_type", "bool_parsing"), "should be true or false"),
    "string_type": "should be text in quotes",
}


def _explain(error: ErrorDetails, root: type[Model]) -> str:
    path = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in error["loc"]).lstrip(".")
    kind, cause = error["type"], error.get("ctx", {}).get("error")
    if isinstance(cause, _UnknownKey):
        homes = " or ".join(_sections_with(cause.key, root))
        remedy = f"It belongs under {homes}" if homes else suggest(cause.key, cause.known)
        reason = f"unknown key {quote(cause.key)}. {remedy}"
    elif isinstance(cause, _WrongValue):
        path, reason = f"{path}.{cause.key}".lstrip("."), str(cause)
    elif kind == "value_error":
        reason = str(cause)
    elif kind in _SHAPES:
        reason = _SHAPES[kind]
    elif kind in ("too_long", "too_short"):
        reason = error["msg"].removeprefix("Tuple ").replace(" after validation", "")
    elif kind == "string_unicode":
        reason = f"{quote(error['input'])} {_HALF_A_CHARACTER}"
    else:
        wanted = _TYPES.get(kind) or error["msg"].removeprefix("Input ").removeprefix("String ")
        reason = f"{wanted}, not {quote(error['input'])}"
        number = plain_number(path, str(error["input"])) if kind in ("int_parsing", "float_parsing") else None
        if number and (kind == "float_parsing" or number.isdigit()):
            reason += f". Write {number}"
    return (f"{path}: " if path else "") + reason + ("" if reason.endswith(("?", ".")) else ".")


def _sections_with(key: str, root: type[Model]) -> Iterator[str]:
    for name, field in root.model_fields.items():
        for kind in _kinds(field.annotation):
            if isinstance(kind, type) and issubclass(kind, Model) and key in kind.model_fields:
                yield f"[[{name}]]" if get_origin(field.annotation) is tuple else f"[{name}]"
