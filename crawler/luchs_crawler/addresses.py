"""The address rule: a private address is reached only under a name and port that the operator gave."""

from collections.abc import Collection
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from luchs_corpus.errors import SettingError
from luchs_crawler.urls import endpoint_of, web_url

Endpoint = tuple[str, int]

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
_PROTOCOL_ASSIGNMENTS = ip_network("192.0.0.0/24")  # which older Pythons call global


def may_connect(endpoint: Endpoint, address: str, trusted: Collection[Endpoint]) -> bool:
    """Whether a request for `endpoint` may go to `address`, which is what its name resolved to."""
    return endpoint in trusted or _is_public(ip_address(address))


def allowed_endpoints(setting: str) -> set[Endpoint]:
    """Those of LUCHS_CRAWL_ALLOW: `host:port`, a URL, or a bare host for its ports 80 and 443."""
    endpoints = set()
    for entry in setting.replace(",", " ").split():
        for spelling in [entry] if "://" in entry else [f"http://{entry}", f"https://{entry}"]:
            url = web_url(spelling)
            if not url or ("://" not in entry and "/" in entry):
                raise SettingError(
                    f"LUCHS_CRAWL_ALLOW cannot hold '{entry}'. Name each host and port, as in wiki.internal:8080."
                )
            endpoints.add(endpoint_of(url))
    return endpoints


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv4Address):
        return address.is_global and not address.is_multicast and address not in _PROTOCOL_ASSIGNMENTS
    if address in _NAT64:
        return _is_public(IPv4Address(address.packed[-4:]))
    if wrapped := address.ipv4_mapped or address.sixtofour:
        return _is_public(wrapped)
    return address.is_global and address in _GLOBAL_UNICAST
