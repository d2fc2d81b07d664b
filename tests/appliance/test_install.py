"""The installer's decisions, on a pretend Pi. tests/rig/test_systemd.py runs it on a real system."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from slappad import config
from slappad.appliance import __main__ as from_a_clone
from slappad.cli import unit as command
from slappad.doctor import extras
from slappad.doctor.finding import State
from slappad.errors import UserError
from tests.appliance.pi import CONFIG_TXT, become_root

PYTHON = sys.executable
BOOT, UNIT = "boot/firmware/config.txt", "etc/systemd/system/slappad.service"
SETTINGS = "home/pi/.config/slappad/settings.toml"


def doctor():
    return [(finding.state, finding.text) for finding in extras.installation(config.parse(""))]


def test_one_command_says_what_it_will_change_and_leaves_a_kiosk_that_phones_can_reach(pi, home, capfd):
    command.install()
    said = capfd.readouterr().out
    announced, done = re.findall(r"^  - (.*)", said, re.M), re.findall(r"^\[\d/7\] (.*) \.\.\.", said, re.M)
    assert announced == done
    assert announced[0] == "Install the system's packages: avahi-daemon python3-spidev"
    assert said.count("reboot") == 1

    command.unit()
    assert pi.read(UNIT) == capfd.readouterr().out
    assert f"ReadWritePaths=-{home}/.local/share/slappad -{home}/.config/slappad\n" in pi.read(UNIT)
    assert "SupplementaryGroups=gpio i2c spi dialout audio input\n" in pi.read(UNIT)
    for rule in ('ENV{ID_MM_DEVICE_IGNORE}="1"', "::buzz", 'GROUP="gpio"'):
        assert rule in pi.read("etc/udev/rules.d/70-slappad.rules")
    polkit = pi.read("etc/polkit-1/rules.d/60-slappad.rules")
    assert 'subject.user == "pi"' in polkit
    assert re.findall(r"org\.freedesktop\.login1\.([\w-]+)", polkit) == ["power-off", "power-off-multiple-sessions"]
    assert {(pi.root / path).stat().st_mode & 0o777 for path in pi.files("etc") if "wants" not in path} == {0o644}
    assert pi.read(BOOT).startswith(CONFIG_TXT)
    assert "[all]\ndtparam=i2c_arm=on\ndtparam=i2c_arm_baudrate=400000\n" in pi.read(BOOT)
    assert "[pi4]\ncore_freq_min=500\n[all]\n" in pi.read(BOOT)

    settings = config.load()
    assert (settings.tv.network, settings.kiosk.guest_names) == (True, True)
    assert f"PIN:  {settings.kiosk.host_pin.get_secret_value()}\n" in said
    assert (pi.root / SETTINGS).stat().st_mode & 0o777 == 0o600
    assert pi.ran("systemctl")[-1] == "systemctl restart slappad.service"


def test_a_second_run_keeps_the_options_and_only_starts_the_kiosk_again(pi, capfd):
    command.install(hotspot=True, tv=True)
    (pi.root / "run/slappad-restart").unlink()
    before, _ = pi.files("boot", "etc", "home"), capfd.readouterr()
    command.install()
    said = capfd.readouterr().out
    assert (
        re.findall(r"^  - (.*)", said, re.M),
        "reboot" in said,
        config.load().kiosk.host_pin.get_secret_value() in said,
    ) == (
        ["Start the kiosk"],
        False,
        False,
    )
    assert "{}, password {}".format(*pi.read("etc/slappad/hotspot").split()) in said
    assert pi.files("boot", "etc", "home") == before
    command.install(tv=False)
    assert sorted(path.name for path in (pi.root / UNIT).parent.glob("*.service")) == [
        "slappad-hotspot.service",
        "slappad.service",
    ]


def test_a_dry_run_changes_nothing_and_asks_for_no_password(pi, capfd):
    before = pi.files("boot", "etc", "groups", "home", "run")
    command.install(hotspot=True, tv=True, dry_run=True)
    assert len(re.findall(r"^  - ", capfd.readouterr().out, re.M)) == 9
    assert (pi.files("boot", "etc", "groups", "home", "run"), pi.ran("sudo")) == (before, [])
    command.install()
    before = pi.files()
    command.uninstall(dry_run=True)
    assert "Stop the kiosk" in capfd.readouterr().out
    assert pi.files() == before


def test_undoing_takes_away_all_that_was_added_and_nothing_else(pi, home):
    before = pi.files()
    command.install(hotspot=True, tv=True)
    (scores := home / ".local/share/slappad/scores.sqlite3").touch()
    pi.put(BOOT, pi.read(BOOT) + "hdmi_safe=1\n")
    for _ in range(2):
        command.uninstall()
    assert pi.files() == before | {BOOT: f"{CONFIG_TXT}hdmi_safe=1\n".encode()}
    assert scores.exists() and (pi.root / SETTINGS).exists()
    (given_up,) = pi.ran("apt-mark auto")
    assert "chromium" in given_up and "polkitd" not in given_up


@pytest.mark.parametrize("program", ["apt-get", "gpasswd", "systemctl", "udevadm"])
def test_a_failed_step_says_why_and_a_second_run_finishes(pi, program):
    before = pi.files()
    pi.stand_in(program, "echo No space left on device. >&2; exit 1")
    with pytest.raises(UserError, match=rf"{program} .*failed: No space left on device\. .*run this again"):
        command.install()
    pi.stand_in(program)
    command.install()
    (pi.root / "run/slappad-restart").unlink()
    assert [state for state, _ in doctor()] == [State.OK]
    command.uninstall()
    assert pi.files() == before


def test_a_kiosk_that_does_not_start_points_to_its_log(pi):
    pi.stand_in("systemctl", 'if [ "$1" = restart ]; then echo Job failed. >&2; exit 1; fi')
    with pytest.raises(UserError, match=r"Job failed.*journalctl -u slappad"):
        command.install()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda pi: (pi.bin / "systemctl").unlink(), "systemctl was not found"),
        (lambda pi: pi.stand_in("sudo", "echo pi is not in the sudoers file >&2; exit 1"), "not in the sudoers file"),
        (lambda pi: pi.put("proc/meminfo", "MemTotal:   427000 kB\n"), "416 MB of memory.*needs 1 GB"),
        (lambda pi: pi.stand_in("systemctl", "echo active"), "a desktop has the screen"),
        (lambda pi: pi.put("sys/class/ieee80211/phy0/rfkill0/soft", "1\n"), "do_wifi_country"),
        (lambda pi: (pi.root / "sys/class").rename(pi.root / "sys/gone"), "no Wi-Fi radio"),
        (lambda pi: pi.put("etc/slappad/hotspot", "party\nshort\n"), "8 to 63"),
        (lambda pi: pi.put(SETTINGS, "colour = 1"), 'unknown key "colour"'),
    ],
)
def test_an_install_that_cannot_work_changes_nothing(pi, spoil, cause):
    spoil(pi)
    before = pi.files()
    with pytest.raises(UserError, match=cause):
        command.install(hotspot=True, tv=True)
    assert pi.files() == before


def test_under_sudo_the_users_files_are_made_by_the_user_and_root_alone_is_refused(pi, home, tmp_path, monkeypatch):
    become_root(monkeypatch, tmp_path)
    with pytest.raises(UserError, match="does not run as root"):
        command.install()
    monkeypatch.setenv("SUDO_USER", "pi")
    command.install()
    folder, settings = pi.ran("sudo")
    assert folder == f"sudo -H -u pi mkdir -p {home}/.local/share/slappad"
    assert settings.startswith("sudo -H -u pi ") and str(pi.root / SETTINGS) in settings


@pytest.mark.parametrize(
    ("display", "lines"), [('bus = "spi"', ["dtparam=spi=on"]), ('driver = "none"', []), ("i2c_port = 3", [])]
)
def test_only_the_bus_that_the_panel_is_on_takes_any_pins(pi, display, lines):
    command.install()
    pi.put(SETTINGS, f"[display]\n{display}")
    command.install()
    assert re.findall(r"dtparam=(?:spi|i2c).*", pi.read(BOOT)) == lines


def test_a_core_speed_that_was_chosen_is_left_alone(pi):
    pi.put(BOOT, "core_freq=250")
    command.install()
    assert re.findall(r"core_freq.*", pi.read(BOOT)) == ["core_freq=250"]


def test_what_the_settings_say_already_is_kept_with_its_comments(pi):
    pi.put(SETTINGS, "# Ours\n[TV]\nnetwork = false  # private\n")
    pi.put("home/pi/.local/share/slappad/records/1.jsonl", "")
    command.install()
    assert pi.read(SETTINGS).startswith("# Ours\n[TV]\nnetwork = false  # private\n")
    assert not config.load().kiosk.guest_names


def test_the_doctor_reads_the_same_steps(pi):
    assert doctor() == []
    command.install(hotspot=True)
    assert doctor() == [(State.WARNING, "the panel's bus waits for a restart. Run `sudo reboot`.")]
    pi.put(BOOT, CONFIG_TXT)
    pi.put("sys/class/ieee80211/phy0/rfkill0/soft", "1\n")
    asked = len(pi.ran("sudo"))
    bus, radio, _ = (text for _, text in doctor())
    assert re.fullmatch(r"still to do: Turn on the panel's bus.*Run `slappad kiosk install`\.", bus)
    assert "do_wifi_country" in radio
    assert len(pi.ran("sudo")) == asked


@pytest.fixture
def make(pi, home, monkeypatch):
    """`make`, with a Python that only pretends to make an environment and to run pip."""
    pi.put(home / "clone/pyproject.toml", "1.2")
    pi.stand_in("python", '[ "$2" != venv ] || { mkdir -p $4/bin; touch $4/pyvenv.cfg; ln -s $0 $4/bin/; }')
    (pi.root / "usr/local/bin").mkdir(parents=True)

    def hand_over(python, words):
        monkeypatch.setattr(sys, "executable", str(python))
        from_a_clone.main(words[words.index("slappad.appliance") + 1 :])

    def make(target, *options):
        monkeypatch.setattr(sys, "executable", str(pi.bin / "python"))
        from_a_clone.main([target, str(home / "clone"), *options])

    monkeypatch.setattr(os, "execv", hand_over)
    return make


def test_make_installs_the_program_again_only_when_the_clone_has_changed_and_can_remove_it(pi, home, make):
    venv, link = home / ".local/lib/slappad", pi.root / "usr/local/bin/slappad"
    make("install", "--dry-run")
    assert not pi.ran("sudo") and not venv.exists()
    make("install", "--tv")
    make("install")
    assert pi.ran("python -m pip install")[0].endswith(f"--prefer-binary {home}/clone[mqtt]")
    assert (len(pi.ran("python -m pip install")), link.readlink()) == (1, venv / "bin/slappad")
    assert f"ExecStart={venv}/bin/python " in pi.read(UNIT)
    pi.stand_in("python", "echo pip 25")
    pi.put(home / "clone/hub/slappad/new.py", "")
    make("install")
    assert (len(pi.ran("python -m pip install")), len(pi.ran("python -m venv"))) == (2, 1)
    make("uninstall")
    assert not venv.exists() and not link.is_symlink()


def test_make_upgrades_a_1_1_kiosk_in_its_own_environment_with_its_settings_and_data(pi, home, make):
    pi.stand_in("python", "echo pip 23")
    pi.put(home / "old/pyvenv.cfg", "")
    (home / "old/bin").symlink_to(pi.bin)
    pi.put(home / "my party.toml", "# Ours\n")
    start = f'ExecStart={home}/old/bin/python -P -m slappad kiosk --config "{home}/my party.toml"\n'
    pi.put(UNIT, f"[Service]\n{start}User=pi\nEnvironment=XDG_DATA_HOME={home}/data\n")
    make("install")
    assert start in pi.read(UNIT)
    assert f"ReadWritePaths=-{home}/data/slappad\n" in pi.read(UNIT)
    assert (home / "my party.toml").read_text() == "# Ours\n"
    make("uninstall")
    assert (home / "old/pyvenv.cfg").exists()


def test_the_first_steps_need_only_the_standard_library(tmp_path):
    trial = (
        "import pwd, sys; from pathlib import Path; from slappad.appliance import __main__, machine, service;"
        f"machine.ROOT = Path({str(tmp_path)!r}); service._user = lambda name: pwd.getpwnam('nobody');"
        "__main__.main(['install', '.', '--tv', '--dry-run'])"
    )
    environment = {"PYTHONPATH": str(Path(from_a_clone.__file__).parents[2]), "PATH": str(tmp_path)}
    done = subprocess.run(
        [PYTHON, "-S", "-X", "importtime", "-c", trial], env=environment, capture_output=True, text=True
    )
    assert "nothing has changed" in done.stdout, done.stderr
    loaded = set(re.findall(r"\| +(\w+)", done.stderr))
    assert not loaded & {"pydantic", "platformdirs", "tomlkit", "typer", "PIL"}
