"""`slappad kiosk unit`, `install` and `uninstall`."""

import sys
from typing import Annotated

import typer

from slappad.cli.console import ConfigOption, say

UserOption = Annotated[
    str | None, typer.Option("--user", metavar="NAME", help="Who the kiosk runs as, if it is not you.")
]
HotspotOption = Annotated[
    bool | None, typer.Option("--hotspot/--no-hotspot", help="Make a Wi-Fi of its own whenever no known one is there.")
]
TvOption = Annotated[bool | None, typer.Option("--tv/--no-tv", help="Show the TV page on this computer's HDMI.")]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Say what would change, and change nothing.")]


def unit(config: ConfigOption = None, user: UserOption = None) -> None:
    """Print the systemd unit that runs the kiosk."""
    from slappad.appliance.service import describe
    from slappad.appliance.unit import unit_text

    sys.stdout.buffer.write(unit_text(describe(config, user)).encode())
    sys.stdout.flush()


def install(
    config: ConfigOption = None,
    user: UserOption = None,
    hotspot: HotspotOption = None,
    tv: TvOption = None,
    dry_run: DryRunOption = False,
) -> None:
    """Start the kiosk now and at every boot. Asks for your sudo password."""
    from slappad.appliance import install as installer
    from slappad.appliance.service import describe

    installer.install(describe(config, user), hotspot, tv, dry_run, say)


def uninstall(dry_run: DryRunOption = False) -> None:
    """Stop the kiosk, and undo what install did. The program, settings and scores stay."""
    from slappad.appliance import install as installer

    installer.uninstall(dry_run, say=say)
