"""An article's class and attributes, from its infobox."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from luchs_corpus import english
from luchs_corpus.wiki.cleaner import Cleaner, Links, without_disambiguator
from luchs_corpus.wiki.markup import TEMPLATE, Template, lines, parse_template, split_template, template_name
from luchs_corpus.wiki.outline import HEADING

MIN_UNNAMED_BOX_ATTRIBUTES = 5
"""A template before the prose that fills this many is an infobox, whatever it is called."""
MAX_SYNONYMS = 10

_FILE_OR_STYLE = re.compile(r"\.(?:jpe?g|png|svg|gif|tiff?|ogg)$|^\d+ ?px$|^#[0-9a-f]{6}$", re.IGNORECASE)
_PIPED_TARGET = re.compile(r"^[^|]*[\w)]\|(?=\w)")
_ASIDE = re.compile(r"\([^()]*\)")


class Infobox(Struct):
    class_: str | None = None
    attributes: dict[str, list[str]] = {}
    synonyms: dict[str, list[str]] = {}


@lru_cache(maxsize=4096)
def infobox_class(name: str) -> str | None:
    """The class that a template gives, if its name is an infobox's."""
    match = english.INFOBOX_NAME.match(name)
    if not match:
        return None
    if match["alias"]:
        return english.INFOBOX_ALIASES[match["alias"]]
    return english.INFOBOX_PART.sub("", match["after"] or match["before"] or "").strip() or name


def read_infobox(wikitext: str, cleaner: Cleaner) -> Infobox:
    """The first infobox of the lead, with its other parts. One in a later section is about something else."""
    infobox = Infobox()
    seen = set()
    for match in _lead_templates(wikitext):
        name, arguments = split_template(match[0])
        class_ = infobox_class(name)
        if not class_ or infobox.class_ not in (None, class_):
            continue
        template = parse_template(name, arguments)
        if row := _row(template):
            template.named = row
        elif name in seen:  # the same box again is about a second subject
            continue
        seen.add(name)
        names_its_class = name in english.INFOBOXES_NAMING_THEIR_CLASS and template.unnamed
        infobox.class_ = template_name(template.unnamed[0]) or class_ if names_its_class else class_
        _fill(infobox, template, cleaner)
    _name_species(infobox.attributes)
    return infobox if infobox.class_ else _unnamed_box(wikitext, cleaner)


def _row(template: Template) -> dict[str, str]:
    """Some boxes take a template a row: {{Taxobox | famille | Felidae}}."""
    match template.unnamed:
        case [name, value] if name.isalpha() and value and not template.named:
            return {name: value}
    return {}


def _name_species(attributes: dict[str, list[str]]) -> None:
    for name, parts in english.SPECIES_NAMES.items():
        words = [attributes[part][0] for part in parts if part in attributes]
        if len(words) == len(parts) and all(map(str.isalpha, words)) and words[-1].islower():
            attributes.setdefault(name, [" ".join(words)])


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
        if any(map(cleaner.text, lines("\n" + wikitext[end_of_last : match.start()]))):
            break
        end_of_last = match.end()
        name, arguments = split_template(match[0])
        if match[0].count("\n") >= MIN_UNNAMED_BOX_ATTRIBUTES and not english.SILENT_TEMPLATE.match(name):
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
    if "{{!}}" in source:  # the box makes a link of "target{{!}}label"
        items = [_PIPED_TARGET.sub("", item) for item in items]
    if len(items) > 1:  # "(1990–95)" on a line of its own is about the value above
        items = [item for item in items if not _ASIDE.fullmatch(item) and not item.endswith(":")]
    return list(dict.fromkeys(value for item in items if _is_value(value := item.removeprefix("* ").rstrip(" ,;"))))


def _is_value(text: str) -> bool:
    return any(map(str.isalnum, text)) and text.lower() not in english.EMPTY_VALUES and not _FILE_OR_STYLE.search(text)


def _add_synonyms(infobox: Infobox, links: Links) -> None:
    for label, title in links.items():
        name = without_disambiguator(title)
        if label and name.lower() != label.lower():
            names = infobox.synonyms.setdefault(label, [])
            if name not in names and len(names) < MAX_SYNONYMS:
                names.append(name)
