import grp
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from slappad.appliance.service import describe
from slappad.appliance.unit import HOTSPOT_UNIT, read_unit, tv_unit, unit_text
from slappad.errors import UserError
from tests import needs
from tests.appliance.pi import become_root, python_in

pytestmark = pytest.mark.usefixtures("home")


def keys(text):
    return dict(line.split("=", 1) for line in text.splitlines() if "=" in line and not line.startswith("#"))


def verify(text, tmp_path):
    """What systemd makes of the unit. It only warns of some mistakes, so a warning fails too."""
    (path := tmp_path / "slappad.service").write_text(text)
    check = [needs.program("systemd-analyze"), "verify", "--recursive-errors=no", path]
    done = subprocess.run(check, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return subprocess.run(check, capture_output=True, text=True, env=os.environ | {"SYSTEMD_LOG_LEVEL": "debug"}).stdout


def test_the_unit_passes_systemds_own_check_and_hides_no_device(home, tmp_path):
    text = unit_text(describe(None, None))
    understood = verify(text, tmp_path)
    for line in ("Type: notify", "Restart: always", "User: pi", "PrivateDevices: no", "ProtectSystem: strict"):
        assert line in understood
    assert "DevicePolicy: auto" in understood
    assert "DeviceAllow" not in understood
    unit = keys(text)
    assert unit["ExecStart"] == f"{home}/slappad/.venv/bin/python -P -m slappad kiosk"
    assert (unit["StartLimitIntervalSec"], unit["WatchdogSec"], unit["ProtectHome"]) == ("0", "20", "read-only")


def test_the_check_can_fail(tmp_path):
    with pytest.raises(AssertionError, match="Restrat"):
        verify(unit_text(describe(None, None)).replace("Restart=", "Restrat="), tmp_path)


@pytest.mark.parametrize("name", ["my games", "100%n", "$HOME", "Zoë ; {x}"])
def test_systemd_reads_odd_paths_as_they_are(home, tmp_path, monkeypatch, name):
    python_in(home / name, monkeypatch)
    (folder := home / name / 'a "b" \\c').mkdir()
    (settings := home / name / "it's.toml").write_text(f"store.folder = '{folder}'")
    text = unit_text(describe(settings, None))
    understood = verify(text, tmp_path)
    _, command_line = [line.split(": ", 1)[1] for line in understood.splitlines() if "Command Line:" in line]
    words = [word.replace("\\$", "$") for word in shlex.split(command_line)]
    assert words == [sys.executable, "-P", "-m", "slappad", "kiosk", "--config", str(settings)]
    assert f"ReadWritePaths: -{folder}\n" in understood
    assert keys(text)["ExecStart"].startswith(":") == ("$" in name)
    again = read_unit(text)
    assert (again.python, again.config, again.user.pw_name) == (Path(sys.executable), settings, "pi")


def test_a_relative_settings_file_is_given_by_its_full_path(home, monkeypatch):
    (home / "party.toml").touch()
    monkeypatch.chdir(home)
    assert keys(unit_text(describe(Path("party.toml"), None)))["ExecStart"].endswith(f"--config {home}/party.toml")


@pytest.mark.parametrize(("groups", "line"), [(["spi", "audio", "sudo"], "spi audio"), ([], None)])
def test_only_groups_that_exist_are_named(monkeypatch, groups, line):
    monkeypatch.setattr(grp, "getgrnam", {name: grp.struct_group((name, "x", 1, [])) for name in groups}.__getitem__)
    assert keys(unit_text(describe(None, None))).get("SupplementaryGroups") == line


def test_the_kiosk_keeps_its_scores_where_its_user_looks_for_them(home, monkeypatch):
    (home / "data/slappad").mkdir(parents=True)
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
    unit = keys(unit_text(describe(None, None)))
    assert (unit["Environment"], unit["ReadWritePaths"]) == (f"XDG_DATA_HOME={home}/data", f"-{home}/data/slappad")


def test_a_data_folder_that_is_not_there_yet_is_made_and_nothing_above_it_is_opened(home):
    unit = keys(unit_text(describe(None, None)))
    assert unit["ReadWritePaths"] == f"-{home}/.local/share/slappad"
    assert unit["ExecStartPre"].endswith(f"--reuid=pi --regid=1000 --init-groups mkdir -p {home}/.local/share/slappad")


def test_a_user_with_no_home_is_opened_only_the_data_folder():
    assert keys(unit_text(describe(None, "nobody")))["ReadWritePaths"] == "-/nonexistent/.local/share/slappad"


def test_the_settings_are_writable_only_in_their_own_folder(home):
    (folder := home / ".config/slappad").mkdir(parents=True)
    (elsewhere := home / "party.toml").touch()
    data = f"-{home}/.local/share/slappad"
    assert keys(unit_text(describe(None, None)))["ReadWritePaths"] == f"{data} -{folder}"
    assert keys(unit_text(describe(elsewhere, None)))["ReadWritePaths"] == data


def test_the_other_units_pass_systemds_own_check(tmp_path):
    assert "User: pi" in verify(tv_unit("pi"), tmp_path)
    verify(HOTSPOT_UNIT.replace("nmcli", "true"), tmp_path)


def test_under_sudo_the_settings_are_the_users_own(home, tmp_path, monkeypatch):
    (home / ".config/slappad").mkdir(parents=True)
    (home / ".config/slappad/settings.toml").write_text('store.folder = "~/party"')
    become_root(monkeypatch, tmp_path, "pi")
    service = describe(None, None)
    assert (service.user.pw_name, service.folder) == ("pi", home / "party")
    assert os.environ["HOME"] == str(tmp_path / "root")


def test_root_alone_still_gets_an_unprivileged_unit(tmp_path, monkeypatch):
    become_root(monkeypatch, tmp_path)
    assert "DynamicUser: yes" in verify(unit_text(describe(None, None)), tmp_path)


@pytest.mark.parametrize(
    ("file", "text", "user", "message"),
    [
        ("a.toml", "", "root", "does not run as root"),
        ("a.toml", "", "ghost", 'no user "ghost"'),
        ("a.toml", 'store.folder = "party"', None, "full path"),
        ("a.toml", "colour = 1", None, 'unknown key "colour"'),
        ("a\nUser=root", "", None, "control characters"),
    ],
)
def test_what_could_not_work_is_refused(home, file, text, user, message):
    (home / file).write_text(text)
    with pytest.raises(UserError, match=message):
        unit_text(describe(home / file, user))


def test_a_program_path_that_systemd_would_refuse_is_refused(home, monkeypatch):
    python_in(home / "Al's", monkeypatch)
    with pytest.raises(UserError, match="quote"):
        unit_text(describe(None, None))
