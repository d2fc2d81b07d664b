"""The address for the QR code, asked of the real kernel in a network namespace that leads nowhere."""

import subprocess
import sys

import pytest

from tests import needs

ASK = "from slappad.web.address import lan_host; print(lan_host())"


def link(name, address, default_metric=None, plugged="up"):
    steps = [f"link add {name} type veth peer name far-{name}", f"addr add {address} dev {name}", f"link set {name} up"]
    steps.append(f"link set far-{name} {plugged}")
    return steps + [f"route add default dev {name} metric {default_metric}"] * (default_metric is not None)


CABLE = link("eth0", "192.0.2.7/24", 100)
WIFI = link("wlan0", "198.51.100.7/24", 600)
HOTSPOT = link("wlan0", "10.42.0.1/24")
NETWORKS = {
    "nothing": ([], "None"),
    "a cable and Wi-Fi": (WIFI + CABLE, "192.0.2.7"),
    "a hotspot with a cable in": (CABLE + HOTSPOT, "10.42.0.1"),
    "a cable that was pulled out": (link("eth0", "192.0.2.7/24", 100, "down") + WIFI, "198.51.100.7"),
    "a cable that was given no address": (link("eth0", "169.254.3.4/16", 100) + WIFI, "198.51.100.7"),
    "a VPN with the default route": (link("tap0", "203.0.113.7/24", 50) + WIFI, "198.51.100.7"),
    "containers on the hotspot's range": (link("cni0", "10.42.0.1/24") + CABLE, "192.0.2.7"),
    "containers and no router": (link("docker0", "172.17.0.1/16") + link("eth0", "192.0.2.7/24"), "192.0.2.7"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems give their name")
@pytest.mark.parametrize("network", NETWORKS)
def test_the_address_is_the_one_that_guests_can_reach(network):
    steps, expected = NETWORKS[network]
    apart = [needs.program("unshare"), "--map-root-user", "--net"]
    if subprocess.run([*apart, "true"], capture_output=True).returncode:
        pytest.skip("this system allows no network namespaces")
    # The kernel takes up to a second to mark a link as running, unless it is asked about that link.
    script = "".join(f"$0 {step} && " for step in steps) + 'for n in eth0 wlan0; do $0 link show $n >&2; done; "$@"'
    command = [*apart, "sh", "-c", script, needs.program("ip"), sys.executable, "-c", ASK]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout.strip() == expected, done.stderr
