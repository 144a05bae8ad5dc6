"""An article's class and attributes, from its infobox."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from luchs_corpus import english
from luchs_corpus.wiki.cleaner import Cleaner, Links, without_disambiguator
from luchs_corpus.wiki.markup import TEMPLATE, Template, parse_template, split_template
from luchs_corpus.wiki.outline import HEADING

MIN_UNNAMED_BOX_ATTRIBUTES = 5
"""A template before the prose that fills this many is an infobox, whatever it is called."""

_FILE_OR_STYLE = re.compile(r"\.(?:jpe?g|png|svg|gif|tiff?|ogg)$|^\d+ ?px$|^#[0-9a-f]{6}$", re.IGNORECASE)
_BARE_TEMPLATE = re.compile(r"\{\{([^\W\d_][^{}|:]*)\}\}")
_ASIDE = re.compile(r"\([^()]*\)")


class Infobox(Struct):
    class_: str | None = None
    attributes: dict[str, list[str]] = {}
    synonyms: dict[str, list[str]] = {}


@lru_cache(maxsize=4096)
def infobox_class(template_name: str) -> str | None:
    """The class that a template gives, if its name is an infobox's."""
    match = english.INFOBOX_NAME.match(template_name)
    if not match:
        return None
    if match["alias"]:
        return english.INFOBOX_ALIASES[match["alias"]]
    return english.INFOBOX_PART.sub("", match["after"] or match["before"] or "").strip() or template_name


def read_infobox(wikitext: str, cleaner: Cleaner) -> Infobox:
    """The first infobox of the lead, with its other parts. One in a later section is about something else."""
    infobox = Infobox()
    seen = set()  # the same template again is a second subject, not a further part
    for match in _lead_templates(wikitext):
        name, arguments = split_template(match[0])
        if class_ := infobox_class(name):
            if infobox.class_ is None or (class_ == infobox.class_ and name not in seen):
                infobox.class_ = class_
                _fill(infobox, parse_template(name, arguments), cleaner)
            seen.add(name)
    return infobox if infobox.class_ else _unnamed_box(wikitext, cleaner)


def _lead_templates(wikitext: str) -> Iterator[re.Match[str]]:
    end_of_last = 0
    for match in TEMPLATE.finditer(wikitext):
        heading = HEADING.search(wikitext, end_of_last, match.start())
        if heading and wikitext[: heading.start()].strip():
            return
        yield match
        end_of_last = match.end()


def _unnamed_box(wikitext: str, cleaner: Cleaner) -> Infobox:
    """A box such as {{Film}}, whose name redirects to an infobox's or is in another language."""
    end_of_last = 0
    for match in TEMPLATE.finditer(wikitext):
        if cleaner.text(wikitext[end_of_last : match.start()]):
            break
        end_of_last = match.end()
        name, arguments = split_template(match[0])
        if arguments.count("\n") >= MIN_UNNAMED_BOX_ATTRIBUTES and not english.SILENT_TEMPLATE.match(name):
            infobox = Infobox(name)
            _fill(infobox, parse_template(name, arguments), cleaner)
            if len(infobox.attributes) >= MIN_UNNAMED_BOX_ATTRIBUTES:
                return infobox
    return Infobox()


def _fill(infobox: Infobox, template: Template, cleaner: Cleaner) -> None:
    for parameter, source in template.named.items():
        if source and (attribute := _attribute_name(parameter)) and attribute not in infobox.attributes:
            links: Links = {}
            if values := _values(source, cleaner, links):
                infobox.attributes[attribute] = values
                _add_synonyms(infobox, links)
    for source in (*template.named.values(), *template.unnamed):
        for match in TEMPLATE.finditer(source) if "{{" in source else ():
            name, arguments = split_template(match[0])
            if infobox_class(name):
                _fill(infobox, parse_template(name, arguments), cleaner)


@lru_cache(maxsize=16384)
def _attribute_name(parameter: str) -> str | None:
    name = "_".join(parameter.lower().split())
    return None if english.LAYOUT_PARAMETER.search(name) else name


def _values(source: str, cleaner: Cleaner, links: Links) -> list[str]:
    items = cleaner.items(source, links)
    if not items and (bare := _BARE_TEMPLATE.fullmatch(source)):  # {{France}} shows a flag and that name
        name = bare[1].strip()
        return [name] if name[0].isupper() and not english.SILENT_TEMPLATE.match(name.lower()) else []
    if len(items) > 1:  # "(1990–95)" on a line of its own is about the value above
        items = [item for item in items if not _ASIDE.fullmatch(item) and not item.endswith(":")]
    return list(dict.fromkeys(value for item in items if _is_value(value := item.rstrip(" ,;"))))


def _is_value(text: str) -> bool:
    return any(map(str.isalnum, text)) and text.lower() not in english.EMPTY_VALUES and not _FILE_OR_STYLE.search(text)


def _add_synonyms(infobox: Infobox, links: Links) -> None:
    for label, title in links.items():
        name = without_disambiguator(title)
        if label and name.lower() != label.lower() and name not in infobox.synonyms.setdefault(label, []):
            infobox.synonyms[label].append(name)
