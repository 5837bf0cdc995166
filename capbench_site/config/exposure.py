"""How the server is reached: its public address, its proxies and single sign-on."""

import os
import re
from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Network, ip_network
from urllib.parse import urlsplit

from capbench_site.config.environment import env_list
from capbench_site.core.errors import UserError

LOOPBACK = ("127.0.0.1", "::1")
NEWCOMER_ROLES = ("none", "guest", "viewer", "reviewer", "curator")

HEALTH_PATH = "/health/"
_URL = re.compile(r"(?ai)(https?)://([a-z0-9.-]+|\[[0-9a-f:]+\])(:\d{1,5})?((?:/\w[\w.~-]*)*)/?")


@dataclass(frozen=True)
class Exposure:
    url: str = ""  # scheme and host, as browsers send it in `Origin`
    proxies: tuple[IPv4Network | IPv6Network, ...] = ()
    sso_header: str = ""
    sso_role: str = "viewer"
    sso_sign_out: str = ""
    sso_groups_header: str = ""
    path: str = ""  # such as "/capbench"

    @classmethod
    def from_env(cls) -> "Exposure":
        url, path = _address(_text("CAPBENCH_URL"))
        proxies = env_list("CAPBENCH_TRUSTED_PROXIES")
        header = _header("CAPBENCH_SSO_HEADER", "X-Forwarded-User")
        groups = _header("CAPBENCH_SSO_GROUPS_HEADER", "X-Forwarded-Groups")
        role = _text("CAPBENCH_SSO_ROLE").lower() or "viewer"
        if role not in NEWCOMER_ROLES:
            raise UserError(f"CAPBENCH_SSO_ROLE is one of {', '.join(NEWCOMER_ROLES)}.")
        networks = tuple(map(_network, proxies or (LOOPBACK if url else ())))
        if header and not (proxies and all(network.prefixlen for network in networks)):
            raise UserError(
                "CAPBENCH_SSO_HEADER needs the proxy's own address in CAPBENCH_TRUSTED_PROXIES: "
                "whoever connects from there can be anyone."
            )
        return cls(url, networks, header, role, _text("CAPBENCH_SSO_SIGN_OUT_URL"), groups, path)

    @property
    def tls(self) -> bool:
        return self.url.startswith("https:")

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    @property
    def host_names(self) -> list[str]:
        return [re.sub(r":\d+$", "", self.host)] if self.url else []


def _text(name: str) -> str:
    return os.environ.get(name, "").strip()


def _header(name: str, example: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9-]*", header := _text(name)):
        raise UserError(f"{name} is a header's name, such as {example}.")
    return header


def _address(url: str) -> tuple[str, str]:
    """Its origin and its path."""
    if not url:
        return "", ""
    if not (found := _URL.fullmatch(url)):
        raise UserError(
            "CAPBENCH_URL is the address that people open, such as https://capbench.example.com "
            "or https://example.com/capbench."
        )
    scheme, host, port = (part.lower() for part in found.groups("")[:3])
    port = "" if port == (":443" if scheme == "https" else ":80") else port
    return f"{scheme}://{host}{port}", found[4]


def _network(text: str) -> IPv4Network | IPv6Network:
    try:
        return ip_network(text, strict=False)
    except ValueError:
        raise UserError(
            f"CAPBENCH_TRUSTED_PROXIES holds {text!r}. "
            "It takes addresses and networks, such as 10.0.0.5 or 10.0.0.0/24."
        ) from None
