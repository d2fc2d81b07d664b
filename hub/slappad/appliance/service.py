"""Who runs the kiosk, and from which files."""

import os
import pwd
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from slappad.errors import UserError

# `make install` loads this module before the settings' libraries are there.
if TYPE_CHECKING:
    from slappad.config import Settings

STATE_FOLDER = Path("/var/lib/slappad")
_FOLDER_VARIABLES = ("XDG_CONFIG_HOME", "XDG_DATA_HOME")


@dataclass(frozen=True, slots=True)
class Service:
    """The kiosk runs as a person, so it can read their virtual environment and shares their settings and scores."""

    #: None if there is only root to go by.
    user: pwd.struct_passwd | None
    python: Path
    config: Path | None
    folder: Path
    environment: dict[str, str]

    @property
    def settings_path(self) -> Path:
        return self.config or self._settings_folder / "settings.toml"

    @property
    def saves_settings(self) -> bool:
        """Only in slappad's own folder. Any other may hold things that the kiosk has no business writing."""
        return self.settings_path.parent == self._settings_folder and os.path.lexists(self._settings_folder)

    @property
    def _settings_folder(self) -> Path:
        home = self.user.pw_dir if self.user else STATE_FOLDER
        return Path(self.environment.get("XDG_CONFIG_HOME") or f"{home}/.config", "slappad")


def outline(config: Path | None, user_name: str | None, environment: dict[str, str] | None = None) -> Service:
    """All but the folder, which is the settings' to name. `environment` is that of a unit which is there already."""
    user = _user(user_name)
    if user is None:
        environment = {"XDG_DATA_HOME": str(STATE_FOLDER.parent)}
    elif environment is None:
        is_me = user.pw_uid == os.geteuid()
        environment = {name: os.environ[name] for name in _FOLDER_VARIABLES if is_me and os.environ.get(name)}
    # Not resolved: a virtual environment's python is a link, and only its own path finds the packages.
    return Service(user, Path(sys.executable), config and config.resolve(), STATE_FOLDER, environment)


def describe(config: Path | None, user_name: str | None, environment: dict[str, str] | None = None) -> Service:
    """Reads the settings as the kiosk will, so that a mistake shows now and not at the party."""
    from slappad.config import data_folder

    service = outline(config, user_name, environment)
    settings = settings_of(service)
    with _as_the_kiosk(service):
        folder = data_folder(settings)
    if not folder.is_absolute():
        raise UserError(f'store.folder: the kiosk starts in another folder, so "{folder}" must be a full path')
    return replace(service, folder=folder) if service.user else service


def settings_of(service: Service) -> "Settings":
    from slappad.config import load

    with _as_the_kiosk(service):
        return load(service.config)


def _user(name: str | None) -> pwd.struct_passwd | None:
    wanted = name or (os.environ.get("SUDO_USER") if os.geteuid() == 0 else None)
    try:
        user = pwd.getpwnam(wanted) if wanted else pwd.getpwuid(os.geteuid())
    except KeyError:
        raise UserError(f'there is no user "{wanted or os.geteuid()}". Name one with --user') from None
    if user.pw_uid == 0 and name:
        raise UserError("the kiosk does not run as root. Name an ordinary user with --user")
    return user if user.pw_uid else None


@contextmanager
def _as_the_kiosk(service: Service) -> Iterator[None]:
    """Under sudo, "~" and the default folders are the user's and not root's."""
    wanted = {name: service.environment.get(name, "") for name in _FOLDER_VARIABLES}
    if service.user and service.user.pw_uid != os.geteuid():
        wanted["HOME"] = service.user.pw_dir
    before = {name: os.environ.get(name, "") for name, value in wanted.items() if os.environ.get(name, "") != value}
    _set_variables({name: wanted[name] for name in before})
    try:
        yield
    finally:
        _set_variables(before)


def _set_variables(values: dict[str, str]) -> None:
    for name, value in values.items():
        if value:
            os.environ[name] = value
        else:
            del os.environ[name]
