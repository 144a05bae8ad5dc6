"""What a site's robots.txt permits, after RFC 9309."""

from protego import Protego

ROBOT_NAME = "Luchs"
BYTES_READ = 512 * 1024


class Robots:
    """With no content, everything is permitted."""

    def __init__(self, origin: str, content: bytes = b"") -> None:
        self._rules = Protego.parse(content[:BYTES_READ].decode("utf-8-sig", "replace"))
        self.delay = self._rules.crawl_delay(ROBOT_NAME) or 0.0
        self.sitemaps = list(self._rules.sitemaps) or [f"{origin}/sitemap.xml"]

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, ROBOT_NAME)


def means_no_rules(status: int) -> bool:
    """A client error says that there is no robots.txt. Any other failure leaves the rules unknown, so nothing goes."""
    return 400 <= status < 500 and status not in (408, 429)
