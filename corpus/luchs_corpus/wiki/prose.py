"""An article's opening sentences. Cleaning stops as soon as there are enough."""

from collections.abc import Iterator
from itertools import islice

from luchs_corpus import english
from luchs_corpus.sentences import sentence_ends
from luchs_corpus.wiki.cleaner import Cleaner, Links
from luchs_corpus.wiki.markup import LINK, TEMPLATE, lines
from luchs_corpus.wiki.outline import heading_of

_NOT_PROSE = ("*", "#", ":", ";", "|", "!", "=", "----")
_TABLE_INDENT = ": \t"
_MAX_LINK_GAP = 5000


def read_prose(wikitext: str, cleaner: Cleaner, sentences: int | None) -> tuple[str, Links]:
    """The text, a paragraph a line, and its links."""
    kept: list[str] = []
    links: Links = {}
    for source in _paragraphs(wikitext):
        found: Links = {}
        paragraph = cleaner.text(source, found)
        if not any(map(str.isalpha, paragraph)):
            continue
        if sentences is not None:
            ends = [0, *islice(sentence_ends(paragraph), sentences)]
            paragraph = paragraph[: ends[-1]].rstrip()
            sentences -= len(ends) - 1
        kept.append(paragraph)
        for anchor in _anchors_within(paragraph, found):
            links.setdefault(anchor, found[anchor])
        if sentences == 0:
            break
    return "\n".join(kept), links


def _anchors_within(text: str, links: Links) -> Iterator[str]:
    """Each is looked for only a little way past the one before, which keeps time linear."""
    place = 0
    for anchor in filter(None, links):
        if (found := text.find(anchor, place, place + _MAX_LINK_GAP)) >= 0:
            place = found
            yield anchor


def _paragraphs(wikitext: str) -> Iterator[str]:
    paragraph: list[str] = []
    for line in _prose_lines(wikitext):
        if line:
            paragraph.append(line)
        elif paragraph:
            yield " ".join(paragraph)
            paragraph = []
    yield " ".join(paragraph)


def _prose_lines(wikitext: str) -> Iterator[str]:
    """Each line, or "" for one that is not prose."""
    open_tables = 0
    for line in lines(wikitext):
        line = line.strip()
        if (heading := heading_of(line)) is not None:
            if heading.lower() in english.CLOSING_HEADINGS:
                return
            open_tables = 0  # one that a template closes must not take the rest of the page
        elif line.lstrip(_TABLE_INDENT).startswith("{|"):
            open_tables += 1
        elif open_tables and line.startswith("|}"):
            open_tables -= 1
            line = line[2:].lstrip()
        yield "" if open_tables or line.startswith(_NOT_PROSE) or _is_only_templates(line) else line


def _is_only_templates(line: str) -> bool:
    """A notice or a box, perhaps beside a picture; or the first line of one that is never closed."""
    if not line.startswith("{{"):
        return False
    rest = LINK.sub("", TEMPLATE.sub("", line)).strip()
    return not rest or rest.startswith("{{")
