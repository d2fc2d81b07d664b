"""Lends the host's page what only commands can do. Each loads on first use, as most evenings need neither."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from slappad.config import Settings, default_path
from slappad.outputs import Checked
from slappad.table.equipment import Equipment


@dataclass(frozen=True)
class FileUpkeep:
    """An `Upkeep`. With no `path`, the settings are in the user's own file, which need not exist yet."""

    path: Path | None
    settings: Settings
    equipment: Equipment

    def save(self, values: Sequence[tuple[str, str, object]]) -> None:
        from slappad.setup.edit import Change, with_values
        from slappad.setup.run import rewrite

        path = self.path or default_path()
        rewrite(path, lambda text: with_values(text, str(path), [Change(*each) for each in values]))

    def examine(self) -> list[Checked]:
        from slappad.doctor import findings

        found = findings(self.settings, self.equipment)
        return [Checked(topic, finding.state.lower(), finding.text) for topic, finding in found]
