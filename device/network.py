"""The addresses at which other devices reach the tray."""

import fcntl
import socket
from ipaddress import ip_address

GET_ADDRESS = 0x8915  # Linux's SIOCGIFADDR
EVERYWHERE = ("0.0.0.0", "::", "*")


def own_addresses() -> list[str]:
    """Each interface's IPv4 address, Wi-Fi first, since that is where tablets are. Nothing is sent."""
    addresses = []
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
        for _, name in sorted(socket.if_nameindex(), key=lambda found: not found[1].startswith("wl")):
            try:
                answer = fcntl.ioctl(handle, GET_ADDRESS, name.encode().ljust(40, b"\0"))
            except OSError:  # It has no address.
                continue
            addresses.append(socket.inet_ntoa(answer[20:24]))
    return [address for address in addresses if not ip_address(address).is_loopback]


def base_url(host: str, port: int) -> str:
    """Where a tablet finds a tray that listens on `host`: a number, since not all of them know .local."""
    if host in EVERYWHERE:
        host = next(iter(own_addresses()), "127.0.0.1")
    return f"http://{f'[{host}]' if ':' in host else host}{'' if port == 80 else f':{port}'}"
