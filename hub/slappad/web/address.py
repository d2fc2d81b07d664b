"""Where guests' phones can find this machine. Nothing is sent to find out."""

import re
import socket
import struct
import sys
from pathlib import Path

_ROUTES = Path("/proc/net/route")
_SIOCGIFFLAGS, _SIOCGIFADDR = 0x8913, 0x8915
_IFF_POINTOPOINT, _IFF_RUNNING = 0x10, 0x40
#: Where NetworkManager puts a connection that it shares.
_HOTSPOT = re.compile(r"10\.42\.\d+\.1")
#: The networks of containers, virtual machines and VPNs.
_PRIVATE = ("docker", "br-", "podman", "cni", "flannel", "lxc", "lxd", "virbr", "vboxnet", "vmnet", "tap", "zt")


def own_names() -> set[str]:
    return {socket.gethostname().lower(), mdns_name()}


def mdns_name() -> str:
    return socket.gethostname().lower().partition(".")[0] + ".local"


def lan_host() -> str | None:
    """A hotspot's address, or else that of the network with the default route. None while there is no network."""
    if sys.platform != "linux":
        return mdns_name()
    try:
        interfaces = routed_interfaces(_ROUTES.read_text(errors="replace"))
    except OSError:
        return None
    found = [(name, address) for name in interfaces if (address := interface_address(name))]
    return min(found, key=lambda each: _drawbacks(*each))[1] if found else None


def routed_interfaces(table: str) -> list[str]:
    """The default route's interface first."""
    routes = [line.split() for line in table.splitlines()[1:]]
    ranked = sorted((int(mask, 16) != 0, int(metric), name) for name, _, _, _, _, _, metric, mask, *_ in routes)
    return list(dict.fromkeys(name for _, _, name in ranked if name != "lo"))


def interface_address(interface: str) -> str | None:
    # A sockaddr_in has its address 4 bytes in.
    return socket.inet_ntoa(reply[4:8]) if (reply := _ask(interface, _SIOCGIFADDR)) else None


def _drawbacks(interface: str, address: str) -> tuple[bool, ...]:
    """The worst first."""
    flags = int.from_bytes(_ask(interface, _SIOCGIFFLAGS)[:2], sys.byteorder)
    return (
        bool(flags & _IFF_POINTOPOINT) or interface.startswith(_PRIVATE),
        not flags & _IFF_RUNNING,
        address.startswith("169.254."),
        not _HOTSPOT.fullmatch(address),
    )


def _ask(interface: str, request: int) -> bytes:
    """What follows the 16-byte name in the kernel's struct ifreq. Nothing if the interface has gone."""
    import fcntl

    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            return fcntl.ioctl(probe, request, struct.pack("40s", interface.encode()))[16:]
    except OSError:
        return b""
