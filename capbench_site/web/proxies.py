"""Believing forwarded headers from the configured proxies alone.

The web server passes every header on, and they are judged here.
"""

import logging
import re
from ipaddress import IPv4Address, IPv6Address, ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from capbench_site.config.exposure import HEALTH_PATH
from capbench_site.web.error_pages import refuse

log = logging.getLogger("capbench_site.proxies")  # the name that operators filter on

VIA_PROXY = "capbench.via_proxy"  # a key of `request.META` that no header can spell
PROTOCOL = "HTTP_X_FORWARDED_PROTO"
_WITH_PORT = re.compile(r"\[(.+)\](?::\d+)?|([\d.]+):\d+")


class ProxyMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        meta, exposure = request.META, settings.EXPOSURE
        peer = address_in(meta.get("REMOTE_ADDR", ""))
        protocol = meta.pop(PROTOCOL, "").rpartition(",")[2].strip().lower()
        if request.path_info == HEALTH_PATH:
            meta["HTTP_HOST"] = "localhost"  # a load balancer asks by whatever address it has
        elif peer and _is_proxy(peer):
            meta[VIA_PROXY] = True
            meta["REMOTE_ADDR"] = str(_client(meta.get("HTTP_X_FORWARDED_FOR", ""), peer))
            meta[PROTOCOL] = protocol or ("https" if exposure.tls else "http")
        elif exposure.tls and protocol == "https":
            # Redirecting it to HTTPS would go round for ever.
            log.warning("A request came through %s, which CAPBENCH_TRUSTED_PROXIES lacks.", peer)
            reason = "This came through a proxy that is not in CAPBENCH_TRUSTED_PROXIES."
            return refuse(request, 400, reason)
        return None


def address_in(text: str) -> IPv4Address | IPv6Address | None:
    found = _WITH_PORT.fullmatch(text := text.strip())
    try:
        address = ip_address((found[1] or found[2]) if found else text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _is_proxy(address: IPv4Address | IPv6Address) -> bool:
    return any(address in network for network in settings.EXPOSURE.proxies)


def _client(forwarded_for: str, peer: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """The nearest hop that is not our proxy. What stands before it, the client may have made up."""
    for hop in map(address_in, reversed(forwarded_for.split(","))):
        if hop is None or not _is_proxy(peer):
            break
        peer = hop
    return peer
