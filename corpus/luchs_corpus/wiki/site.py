"""What a dump says about its wiki: the names of its namespaces and the addresses of its pages."""

import re
from pathlib import Path
from urllib.parse import quote
from xml.etree import ElementTree

from msgspec import Struct

from luchs_corpus.errors import InputError
from luchs_corpus.wiki.compression import damaged

ARTICLE, FILE, TEMPLATE, CATEGORY = 0, 6, 10, 14
CANONICAL_NAMESPACES = {
    "media": -2, "special": -1, "talk": 1, "user": 2, "project": 4, "file": FILE, "image": FILE,
    "mediawiki": 8, "template": TEMPLATE, "help": 12, "category": CATEGORY,
}  # fmt: skip
"""These work in every language."""

_ROOT = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^<>]*>\s*)?(?:<!--[^<>]*-->\s*)*<mediawiki[\s>/]")
_DATABASE = re.compile(r"(\w+?)(wiki|wiktionary|wik[a-z]+)")


class Site(Struct, frozen=True):
    namespaces: dict[str, int] = {}
    """By their local names, in lower case."""
    address: str = ""
    """What stands before the title in a page's URL."""

    def split(self, title: str) -> tuple[int, str]:
        """A title's namespace, and its name there."""
        prefix, colon, name = title.partition(":")
        if colon:
            prefix = prefix.strip().lower().replace("_", " ")
            if namespace := self.namespaces.get(prefix) or CANONICAL_NAMESPACES.get(prefix):
                return namespace, name.strip()
        return ARTICLE, title

    def url(self, title: str) -> str:
        return self.address + quote(title.replace(" ", "_"), safe="/:,()") if self.address else ""


def page_name(text: str) -> str:
    """The one spelling of the page that a link leads to."""
    name = " ".join(text.partition("#")[0].replace("_", " ").split())
    return name[:1].upper() + name[1:]


def check_root(path: Path, opening: bytes) -> None:
    if not opening.strip():
        raise InputError(f"{path} is empty. Download the dump again.")
    if b"<!DOCTYPE mediawiki" in opening:
        raise InputError(f"{path} declares a DTD, which dumps never do. Remove its <!DOCTYPE>, or export it again.")
    if not _ROOT.match(opening):
        raise InputError(
            f"{path} is not a MediaWiki dump: it does not begin with <mediawiki> in UTF-8. "
            "Give a pages-articles file from dumps.wikimedia.org, or a Special:Export file."
        )


def read_site(path: Path, header: bytes) -> Site:
    """`header` is all that stands before the first page."""
    check_root(path, header)
    try:
        root = ElementTree.fromstring(header + b"</mediawiki>")
        names = root.iterfind(".//{*}namespace")
        namespaces = {name.text.lower(): int(name.get("key", "")) for name in names if name.text}
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise damaged(path, f"corrupt: its <siteinfo> cannot be read ({error})") from None
    address = _address(root.findtext(".//{*}base", ""), root.findtext(".//{*}dbname", ""))
    return Site(namespaces, address)


def _address(main_page: str, database: str) -> str:
    if main_page:
        return main_page[: max(main_page.rfind("/"), main_page.rfind("=")) + 1]
    if match := _DATABASE.fullmatch(database):
        language, project = match.groups()
        return f"https://{language.replace('_', '-')}.{'wikipedia' if project == 'wiki' else project}.org/wiki/"
    return ""
