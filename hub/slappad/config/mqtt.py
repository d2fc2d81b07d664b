"""The `[mqtt]` section. No message about it quotes the broker or the password, since either may hold a secret."""

import re
from collections.abc import Mapping
from ipaddress import IPv6Address
from typing import Any

from pydantic import ConfigDict, SecretStr, field_validator, model_validator

from slappad.schema import LONGEST_NAME, Model, Text, fold_word

_LONGEST_PASSWORD = 4096
_BROKER = r"(?ai)(mqtts?://)?(?:((?:[\w-]{1,63}\.){0,9}[\w-]{1,63}\.?)|\[([0-9a-f:.]{2,45})\])(?::(\d{1,5}))?/?"


def _is_ipv6(text: str) -> bool:
    try:
        IPv6Address(text)
    except ValueError:
        return False
    return True


class MqttSettings(Model):
    model_config = ConfigDict(hide_input_in_errors=True)

    #: Turns MQTT on: "pi.local", "10.0.0.5:1884" or "mqtts://[fd00::5]".
    broker: str | None = None
    #: Its name in topics. Left out, the computer's.
    table: str | None = None
    #: On the broker.
    username: Text | None = None
    #: Nothing prints it.
    password: SecretStr | None = None
    #: Encrypts, and checks the broker's certificate. `mqtts://` or `ca_file` does too.
    tls: bool = False
    #: The full path of the signing authority's PEM file.
    ca_file: Text | None = None

    @property
    def encrypted(self) -> bool:
        return self.tls or self.ca_file is not None or (self.broker or "").lower().startswith("mqtts://")

    @property
    def address(self) -> tuple[str, int]:
        """The broker's host and port."""
        parts = re.fullmatch(_BROKER, self.broker or "")
        if parts is None:
            raise ValueError("no broker is named")
        return parts[2] or parts[3], int(parts[4] or (8883 if self.encrypted else 1883))

    @model_validator(mode="before")
    @classmethod
    def _no_port(cls, data: Any) -> Any:
        if isinstance(data, Mapping) and any(fold_word(str(key)) == "port" for key in data):
            raise ValueError('the port goes after the broker, as in broker = "pi.local:1883"')
        return data

    @field_validator("broker", mode="before")
    @classmethod
    def _host_and_port(cls, broker: Any) -> Any:
        if broker is None:
            return None
        if isinstance(broker, str) and "@" in broker:
            raise ValueError("give the username and password as keys of their own, and only the host here")
        parts = re.fullmatch(_BROKER, broker.strip()) if isinstance(broker, str) else None
        if parts is None or not 0 < int(parts[4] or 1) < 65536 or (parts[3] and not _is_ipv6(parts[3])):
            raise ValueError('should be a host in quotes, with its port if need be, such as "pi.local:1883"')
        return parts[0]

    @field_validator("table")
    @classmethod
    def _topic_level(cls, table: str | None) -> str | None:
        if table is not None and not re.fullmatch(rf"\w[\w .'-]{{0,{LONGEST_NAME - 1}}}", table := table.strip()):
            raise ValueError(f'should be 1 to {LONGEST_NAME} letters, digits, spaces or dashes, such as "kitchen"')
        return table

    @field_validator("password", mode="before")
    @classmethod
    def _text(cls, password: Any) -> Any:
        if not isinstance(password, str | SecretStr | None) or len(password or "") > _LONGEST_PASSWORD:
            raise ValueError(f"should be text in quotes, of at most {_LONGEST_PASSWORD:,} characters")
        return password

    @model_validator(mode="after")
    def _whose_password(self) -> "MqttSettings":
        if self.password is not None and self.username is None:
            raise ValueError("a password needs a username")
        return self
