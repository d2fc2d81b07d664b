"""`make install` on a bare Debian under real systemd: an evening, the upgrade from 1.1, the hotspot and the TV."""

import json
import re
import shlex
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
import zxingcpp

from slappad.appliance.install import POLKIT_PATH
from slappad.appliance.out_of_order import GOODBYE
from slappad.appliance.signs import HOTSPOT_PATH
from slappad.display.trouble import render_trouble
from slappad.table.scene import Wifi
from tests.rig.debian import Debian, Disk
from tests.rig.header import MS, tap

pytestmark = pytest.mark.systemd

RELEASE_1_1 = "98c8693"
VENV, DATA = "/home/pi/.local/lib/slappad", "/home/pi/.local/share/slappad"
RED, BLUE, RED_FLIP, BLUE_FLIP = 17, 27, 22, 23
PHONE = f"env PYTHONPATH=/opt/project {VENV}/bin/python -m tests.rig.host_phone"
#: The guest has no I2C. A .pth file gives whatever systemd starts an emulated panel, whose glass is a file.
PANEL = (
    "import os, sys; os.environ.get('SYSTEMD_EXEC_PID') == str(os.getpid()) and (sys.path.append('/opt/project'), "
    "__import__('tests.appliance.panelled').appliance.panelled.plug_in('/var/lib/slappad/glass'))"
)
SHORT_GAMES = "\n[slamwich]\ntime_limit_s = 30"
LOGIND = "busctl call org.freedesktop.login1 /org/freedesktop/login1 org.freedesktop.login1.Manager"
SYSTEM = "cat /boot/firmware/config.txt; id -Gn pi; apt-mark showmanual; find /etc /usr/local -name '*slappad*'"


def unpack(guest, name):
    guest.shell(f"mkdir -p slappad; rm -rf slappad/*; tar -C slappad -xf /opt/shared/{name}.tar", "pi")


def spare_bytecode(guest):
    """Compiling every library takes minutes under emulation. The first test does it."""
    guest.shell("echo 'compile = false' >>/etc/pip.conf")


def make(guest, target, options=""):
    said = guest.shell(f"cd slappad; make {target} ARGS='{options}'", "pi")
    print(said)
    return said


def changes(said):
    return re.findall(r"^  - (.*)", said, re.MULTILINE)


def plug_in_panel(guest, venv):
    guest.shell(f"cd {venv}/lib/python3.*/site-packages; echo {shlex.quote(PANEL)} >panel.pth", "pi")


def wait_until(guest, condition):
    guest.shell(f"for try in $(seq 300); do {condition} && exit; sleep 1; done; journalctl -n 60 >&2; exit 1")


def count(guest, word):
    return int(guest.shell(f"cat {DATA}/records/*.jsonl 2>/dev/null | grep -c '\"{word}\"' || true"))


def begin_a_game(guest):
    flips = count(guest, "flip")
    guest.play(tap(RED, hold_ns=80 * MS) + tap(BLUE, 1000 * MS, 80 * MS))
    wait_until(guest, f"[ $(cat {DATA}/records/*.jsonl | grep -c '\"flip\"') -gt {flips} ]")


def play_to_the_end(guest):
    """Both flip and Blue slaps, until time is up."""
    wins = count(guest, "win")
    for _ in range(60):
        guest.play(tap(RED_FLIP, 0, 80 * MS) + tap(BLUE_FLIP, 600 * MS, 80 * MS) + tap(BLUE, 1200 * MS, 80 * MS))
        if count(guest, "win") > wins:
            return
    pytest.fail("the game did not end")


def shut_down_by_pads(guest):
    """From the title: 3, 1, 4, 1, 5, and twice more when asked."""
    steps, ns = [], 0
    for slaps in (3, 1, 4, 1, 5, 2):
        steps += [step for index in range(slaps) for step in tap(RED, ns + index * 400 * MS, 80 * MS)]
        ns += (slaps * 400 + 2400) * MS
    guest.play(steps)


def may(guest, action, user="pi", as_the_kiosk=True):
    """logind's word on whether this may be done with no password."""
    join = "echo $$ > /sys/fs/cgroup/system.slice/slappad.service/cgroup.procs;" * as_the_kiosk
    answer = guest.shell(f"{join} exec setpriv --reuid {user} {LOGIND} Can{action}")
    return {'s "yes"': True, 's "challenge"': False}[answer]


def test_from_a_bare_system_to_an_evening_that_the_host_shuts_down_and_back(tmp_path):
    disk = Disk(tmp_path, "bookworm")
    disk.share_clone("today")
    with Debian(disk) as guest:
        unpack(guest, "today")
        bare = guest.shell(SYSTEM)
        assert len(changes(make(guest, "install", "--dry-run"))) == 8
        assert guest.shell(SYSTEM) == bare

        # As with no network.
        guest.shell("mv /srv/debs /srv/away")
        failure = guest.shell("cd slappad; ! make install 2>&1", "pi")
        assert re.search(r"apt-get .*failed: .*python3-venv.*Check the Pi's network", failure), failure
        guest.shell("mv /srv/away /srv/debs; ! command -v gcc")
        said = make(guest, "install")
        assert said.count("reboot") == 1
        (pin,) = re.findall(r"PIN: +(\d+)", said)
        assert "/dev/i2c-1" in guest.shell("journalctl -u slappad")
        guest.shell(f"echo '{SHORT_GAMES}' >>.config/slappad/settings.toml", "pi")
        plug_in_panel(guest, VENV)
        guest.start("reboot")
        guest.last_words()

    with Debian(disk) as guest:
        wait_until(guest, "systemctl is-active slappad")
        said = make(guest, "install")
        assert changes(said) == ["Start the kiosk"]
        assert "reboot" not in said
        assert re.search(r"^ok +install ", guest.shell("slappad doctor || true", "pi"), re.MULTILINE)
        status = guest.shell("cat /proc/$(systemctl show -P MainPID slappad)/status")
        for line in ("Uid:\t1000\t1000", "NoNewPrivs:\t1", "CapBnd:\t0000000000000000"):
            assert line in status
        inside = "nsenter --mount --target $(systemctl show -P MainPID slappad) --setuid 1000"
        writable = guest.shell(f"{inside} find /home/pi -type d -writable -prune")
        assert sorted(writable.split()) == ["/home/pi/.config/slappad", DATA]

        assert may(guest, "PowerOff")
        assert not may(guest, "Reboot")
        assert not may(guest, "PowerOff", as_the_kiosk=False)
        assert not may(guest, "PowerOff", user="nobody")

        # As after an upgrade from a release that wrote no rule.
        guest.shell(f"mv {POLKIT_PATH} /root/rule; systemctl restart polkit")
        wrong_pin, *_, refusal = guest.shell(f"{PHONE} 000000 {pin}").splitlines()
        assert wrong_pin == "refused 403 401"
        assert "not allowed" in refusal
        assert "slappad kiosk install" in refusal
        guest.shell("slappad kiosk install", "pi")

        begin_a_game(guest)
        guest.play(tap(BLUE, hold_ns=80 * MS))
        guest.start("sh", "-c", f"exec {PHONE} {pin} > /var/lib/slappad/phone")
        assert "reboot: Power down" in guest.last_words()

    assert disk.was_unmounted()
    state = disk.copy_of("/var/lib/slappad")
    assert (state / "phone").read_text() == "off\n"
    glass = (state / "glass").read_bytes()
    assert glass in [render_trouble(GOODBYE._replace(beat=beat)).tobytes() for beat in range(8)]
    data = disk.copy_of(DATA)
    (record,) = data.glob("records/*.jsonl")
    replay = subprocess.check_output([sys.executable, "-m", "slappad", "replay", record, "--json"], text=True)
    hits = [line["pad"] for line in map(json.loads, replay.splitlines()) if line["event"] == "hit"]
    assert hits == ["2.slap"]
    assert not any(log.stat().st_size for log in data.glob("scores*-wal"))
    with closing(sqlite3.connect(f"file:{data}/scores.sqlite3?mode=rw", uri=True)) as scores:
        assert scores.execute("PRAGMA integrity_check").fetchall() == [("ok",)]

    with Debian(disk) as guest:
        wait_until(guest, "systemctl is-active slappad")
        log = guest.shell("journalctl -u slappad -b -1")
        assert "slappad.service: Deactivated successfully" in log
        assert "Traceback" not in log
        assert "Got notification message" not in log
        guest.play(tap(RED, hold_ns=80 * MS) + tap(BLUE, 1000 * MS, 80 * MS))
        play_to_the_end(guest)
        make(guest, "uninstall")
        assert guest.shell("systemctl show -P ActiveState -P LoadState slappad").split() == ["not-found", "inactive"]
        assert guest.shell(f"{SYSTEM}; ! test -e {VENV}") == bare
        assert record.name in guest.shell(f"ls {DATA}/records")


def test_a_1_1_kiosk_is_upgraded_with_its_settings_scores_and_open_game_and_shut_down_by_pads(tmp_path):
    disk = Disk(tmp_path, "bookworm")
    disk.share_clone("today")
    disk.share_clone("1.1", RELEASE_1_1)
    settings = "# Ours\n[display]\ndriver = 'none'\n[[player]]\nname = 'Ann'\n[[player]]\nname = 'Bo'"
    settings += SHORT_GAMES
    with Debian(disk) as guest:
        # As 1.1's manual has it, on a system with Raspberry Pi OS's group for the pins.
        unpack(guest, "1.1")
        spare_bytecode(guest)
        guest.shell("apt-get update; apt-get install -y --no-install-recommends python3-venv polkitd")
        guest.shell("groupadd --system gpio; chgrp gpio /dev/gpiochip0; chmod g+rw /dev/gpiochip0")
        guest.shell(
            f"echo {shlex.quote(settings)} >party.toml; cd slappad; python3 -m venv --system-site-packages .venv", "pi"
        )
        guest.shell("cd slappad; .venv/bin/pip install .; .venv/bin/slappad kiosk install --config ~/party.toml", "pi")
        begin_a_game(guest)
        play_to_the_end(guest)
        wait_until(guest, "runuser -l pi -c 'slappad/.venv/bin/slappad scores --config party.toml' | grep Ann")
        begin_a_game(guest)
        guest.shell("systemctl stop slappad")
        games = "slappad scores --config party.toml --csv | grep all-time,Ann | cut -d, -f3"

        unpack(guest, "today")
        said = make(guest, "install")
        assert "/home/pi/slappad/.venv" in changes(said)[1]
        assert guest.shell("cat party.toml", "pi") == settings
        assert "--config /home/pi/party.toml" in guest.shell("systemctl show -P ExecStart slappad")
        assert "ratscrew" in guest.shell("slappad check --config party.toml", "pi").lower()
        assert guest.shell(games, "pi") == "1"
        guest.play(tap(RED, hold_ns=80 * MS) + tap(BLUE, 1000 * MS, 80 * MS))
        play_to_the_end(guest)
        assert len(guest.shell(f"ls {DATA}/records/*.jsonl").split()) == 2

        guest.shell("sleep 60")
        shut_down_by_pads(guest)
        assert "reboot: Power down" in guest.last_words()

    with Debian(disk) as guest:
        guest.shell("slappad kiosk uninstall", "pi")
        assert guest.shell("find /etc -name '*slappad*'") == ""
        assert guest.shell(games, "pi") == "2"
        assert "Traceback" not in guest.shell("journalctl -u slappad")


def radio_elsewhere(guest, name, radio):
    """Moves a radio out of NetworkManager's sight, and returns how to run a command beside it."""
    guest.shell(f"ip netns add {name}; iw phy phy{radio} set netns name {name}")
    return f"ip netns exec {name}"


def wpa(guest, there, radio, network):
    guest.shell(f"echo {shlex.quote(f'network={{{network}}}')} >/run/{radio}.conf")
    guest.shell(f"{there} wpa_supplicant -B -P /run/{radio}.pid -i {radio} -c /run/{radio}.conf")


def test_on_trixie_the_hotspot_yields_to_known_wifi_and_the_tv_shows_how_to_join(tmp_path):
    disk = Disk(tmp_path, "trixie")
    disk.share_clone("today")
    radio_is = "nmcli -g DEVICE,STATE,CONNECTION device | grep -x wlan0:connected:"
    with Debian(disk, with_a_screen=True) as guest:
        unpack(guest, "today")
        spare_bytecode(guest)
        assert "no Wi-Fi radio" in guest.shell("cd slappad; ! make install ARGS=--hotspot 2>&1", "pi")
        guest.shell("modprobe mac80211_hwsim radios=3; udevadm settle")
        router, phone = radio_elsewhere(guest, "router", 1), radio_elsewhere(guest, "phone", 2)
        home = '\nssid="home"\npsk="our password"\nmode=2\nfrequency=2412\nkey_mgmt=WPA-PSK\nproto=RSN\npairwise=CCMP\n'
        wpa(guest, router, "wlan1", home)
        guest.shell(
            "nmcli connection add type wifi con-name home ssid home wifi-sec.key-mgmt wpa-psk "
            "wifi-sec.psk 'our password' ipv4.method manual ipv4.addresses 192.168.7.2/24 ipv6.method disabled"
        )
        wait_until(guest, f"{radio_is}home")
        soon = "/run/systemd/system/slappad-hotspot.service.d"
        guest.shell(f"mkdir -p {soon}; printf '[Service]\\nEnvironment=LOOK_AFTER_S=20' >{soon}/soon.conf")

        ((name, password),) = re.findall(r"hotspot: +(.*), password (.*)", make(guest, "install", "--hotspot"))
        guest.shell(f"sleep 30; {radio_is}home; ! test -e {HOTSPOT_PATH}")

        guest.shell("kill $(cat /run/wlan1.pid)")
        wpa(guest, phone, "wlan2", f'\nssid="{name}"\npsk="{password}"\n')
        wait_until(guest, f"{phone} iw dev wlan2 link | grep 'SSID: {name}'")
        guest.shell(f"{phone} ip address add 10.42.0.9/24 dev wlan2; grep -a dhcp-range=10.42.0. /proc/[0-9]*/cmdline")
        fetch = "import urllib.request as r; print(r.urlopen('http://10.42.0.1:8766/join').status)"
        wait_until(guest, f'{phone} python3 -c "{fetch}" | grep -x 200')

        # A guest keeps it up, even when the home network is back.
        wpa(guest, router, "wlan1", home)
        guest.shell(f"sleep 45; {radio_is}slappad-hotspot")

        guest.shell("slappad kiosk install --tv", "pi")
        codes = {Wifi(name, password).code, "http://10.42.0.1:8766/join"}
        for _ in range(120):
            guest.shell("sleep 5")
            if not (codes := codes - {code.text for code in zxingcpp.read_barcodes(guest.photograph())}):
                break
        assert not codes, guest.shell("journalctl -t slappad-tv -n 60")

        # With no panel, the cards count as seen only because the TV has them.
        begin_a_game(guest)

        guest.shell("systemctl stop slappad-tv; kill $(cat /run/wlan2.pid)")
        wait_until(guest, "! grep -qsx 'cage\\|chromium' /proc/[0-9]*/comm")
        wait_until(guest, f"{radio_is}home")
        make(guest, "uninstall")
        assert guest.shell("find /etc -name '*slappad*'") == ""
        assert "slappad" not in guest.shell("nmcli -g NAME connection")
