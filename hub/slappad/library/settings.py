"""The settings that a program gives, and the pin factory that it has."""

import os
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from slappad import config
from slappad.config import Settings
from slappad.errors import UserError
from slappad.pads.factories import mock_in_use, takes_a_factory

#: A settings file's path, or its sections. None is the user's own file or, if there is none, the defaults.
SettingsLike = str | PathLike[str] | Mapping[str, Any] | Settings | None


def settings_from(given: SettingsLike) -> Settings:
    if isinstance(given, Settings):
        return given
    if isinstance(given, Mapping):
        return config.from_sections(given)
    if isinstance(given, str) and "\n" in given:
        raise UserError("settings takes a file's path or a dict, not a file's text. `tomllib.loads` makes the dict.")
    if given is None or isinstance(given, str | PathLike):
        return config.load(None if given is None else Path(given))
    raise UserError(f"settings takes a file's path or a dict of its sections, not {type(given).__name__}.")


def with_factory(settings: Settings, given: Any) -> tuple[Settings, Any]:
    """The program's own pin factory if there is one to use, and settings that use it."""
    can_use = takes_a_factory(settings)
    if given is not None:
        from gpiozero import Factory

        if not isinstance(given, Factory):
            raise UserError("pin_factory must be one of gpiozero's pin factories, such as MockFactory().")
        if not can_use:
            raise UserError(f'the source "{settings.pads.source}" uses no pin_factory. Leave one of them out.')
    elif can_use and os.environ.get("GPIOZERO_PIN_FACTORY", "").lower() == "mock":
        from gpiozero import Device

        # gpiozero itself waits for its first device.
        Device.ensure_pin_factory()
    factory = given or (mock_in_use(settings) if can_use else None)
    if factory:
        settings = settings.with_source("gpiozero")
    return settings, factory
