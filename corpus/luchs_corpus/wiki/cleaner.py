"""A piece of wikitext, as a reader of the page would see it."""

import re
from functools import partial

from luchs_corpus import english
from luchs_corpus.wiki.guesses import show_unknown
from luchs_corpus.wiki.markup import LINK, TEMPLATE, parse_template, split_template
from luchs_corpus.wiki.site import ARTICLE, CATEGORY, FILE, Site, page_name
from luchs_corpus.wiki.templates import show_known
from luchs_corpus.wiki.typography import plain, unescape

Links = dict[str, str]
"""Anchors, each with the title that it leads to."""

_CONTEXT = 60
_LINK_AND_TRAIL = re.compile(rf"({LINK.pattern})([a-z]*)")
_OTHER_WIKI = re.compile(r"(?:[a-z]{2,3}(?:-[a-z]+)*|simple|[Ww]ikt|[Ww]ik[a-z]+|[Cc]ommons|[a-z]):(?! )")
_DISAMBIGUATOR = re.compile(r" \([^()]*\)$")
_ITEM_BREAK = re.compile(r"\n[*#:;]*|^[*#:;]+(?!\d)|</?(?:br|li|p|hr|div)\b[^<>]*>|[•·] ", re.IGNORECASE)


def without_disambiguator(title: str) -> str:
    return _DISAMBIGUATOR.sub("", title)


class Cleaner:
    """Cleans the pieces of one page."""

    def __init__(self, site: Site, title: str) -> None:
        self.site = site
        self.title = title

    def text(self, wikitext: str, links: Links | None = None) -> str:
        """One line of plain text. Its links are added to `links`."""
        return plain(self._show_links(self.show_templates(wikitext), links))

    def items(self, wikitext: str, links: Links | None = None) -> list[str]:
        """The same, cut at line breaks and bullets."""
        pieces = _ITEM_BREAK.split(self._show_links(self.show_templates(wikitext), links))
        return [item for piece in pieces if (item := plain(piece))]

    def show_templates(self, wikitext: str) -> str:
        return TEMPLATE.sub(self._show_template, wikitext) if "{{" in wikitext else wikitext

    def _show_template(self, match: re.Match[str]) -> str:
        name, arguments = split_template(match[0])
        if (fixed := english.FIXED_TEMPLATES.get(name)) is not None:
            return fixed
        if name in english.TITLE_TEMPLATES:
            return without_disambiguator(self.title)
        if english.SILENT_TEMPLATE.match(name) or english.INFOBOX_NAME.match(name):
            return ""
        template = parse_template(name, arguments)
        template.unnamed = [self.show_templates(argument) for argument in template.unnamed]
        template.named = {key: self.show_templates(argument) for key, argument in template.named.items()}
        if (shown := show_known(template)) is not None:
            return shown
        if "\n" in match[0]:  # laid out as a box
            return ""
        start, end = match.span()
        before, after = match.string[max(start - 2, 0) : start], match.string[end : end + _CONTEXT]
        return show_unknown(template, match[0][2:-2].strip(), before, after)

    def _show_links(self, wikitext: str, links: Links | None) -> str:
        return _LINK_AND_TRAIL.sub(partial(self._show_link, links), wikitext) if "[[" in wikitext else wikitext

    def _show_link(self, links: Links | None, match: re.Match[str]) -> str:
        link, trail = match.groups()
        target, _, label = link[2:-2].partition("|")
        is_article = True
        if ":" in target:
            namespace, _ = self.site.split(target.lstrip(": "))
            is_abroad = _OTHER_WIKI.match(target.lstrip(": "))
            if not target.startswith(":") and (namespace in (FILE, CATEGORY) or (is_abroad and not label)):
                return str(trail)
            target, is_article = target.lstrip(": "), namespace == ARTICLE and not is_abroad
        anchor: str = (self._show_links(label, None).rpartition("|")[2].strip() or target.strip()) + trail
        if links is not None and is_article and (title := page_name(unescape(target))):
            links.setdefault(plain(anchor), title)
        return anchor
