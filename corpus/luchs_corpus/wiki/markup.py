"""The structure of wikitext: what is hidden, where templates and lines end, and a template's arguments.

Nesting is matched by regular expressions unrolled to a fixed depth. They never backtrack, and an opening that
is never closed gives up once it meets that many others, so time stays linear on any input.
"""

import re
from collections.abc import Iterator

from msgspec import Struct

MAX_TEMPLATE_DEPTH = 12
MAX_LINK_DEPTH = 3


def _nested(pattern: str, depth: int) -> str:
    """`pattern`, where SELF stands for the pattern again."""
    return pattern.replace("SELF", _nested(pattern, depth - 1) if depth > 1 else "(?!)")


_TEMPLATE = _nested(r"\{\{(?>(?:[^{}]++|SELF|\{(?!\{)|\}(?!\}))*)\}\}", MAX_TEMPLATE_DEPTH)
_LINK = _nested(r"\[\[(?>(?:[^\[\]]++|SELF|\[[^\[\]]*+\](?=[^\]]|\]\])|\[(?!\[)|\](?!\]))*)\]\]", MAX_LINK_DEPTH)
TEMPLATE = re.compile(_TEMPLATE)
LINK = re.compile(_LINK)
_LINE = re.compile(rf"\n((?>(?:[^{{\[\n]++|{_TEMPLATE}|{_LINK}|[{{\[])*))")
_ARGUMENT = re.compile(rf"\|(?:([^=|{{\[<]*+)(=))?((?>(?:[^{{\[|]++|{_TEMPLATE}|{_LINK}|[{{\[])*))")

_HIDDEN_TAGS = (
    "ref|references|gallery|math|timeline|imagemap|score|syntaxhighlight|source|pre|graph|mapframe|includeonly|"
    "templatedata|hiero|table"
)
# An element gives up at the next one of its kind, so an unclosed <ref> does not swallow the prose after it.
_HIDDEN = re.compile(
    rf"<(?:!--(?s:.*?)(?:-->|\Z)|(?i:({_HIDDEN_TAGS}|nowiki)\b(?:[^<>]*+(?<=/)>|[^<>]*+>"
    r"((?>(?:[^<]++|<(?!/?\1\b))*))</\1\s*>)))"
)
_PARAMETER = re.compile(r"\{\{\{[^{}|]*+\|?([^{}]*+)\}\}\}")
_ESCAPES = {ord(character): f"&#{ord(character)};" for character in "{}[]|<>'=*_"}


class Template(Struct, gc=False):
    name: str
    unnamed: list[str]
    named: dict[str, str]


def visible(wikitext: str) -> str:
    """Without comments, references, galleries and formulas, and with a line break at either end."""
    wikitext = _HIDDEN.sub(_escaped_if_literal, wikitext)
    wikitext = _PARAMETER.sub(r"\1", wikitext)
    return f"\n{wikitext}\n"


def _escaped_if_literal(element: re.Match[str]) -> str:
    return element[2].translate(_ESCAPES) if element[2] and element[1].lower() == "nowiki" else ""


def lines(wikitext: str) -> Iterator[str]:
    """The lines of visible wikitext, lazily. A line goes on for as long as a template or a link does."""
    return (line[1] for line in _LINE.finditer(wikitext))


def template_name(text: str) -> str:
    return " ".join(text.replace("_", " ").lower().split())


def split_template(source: str) -> tuple[str, str]:
    """The name and the unparsed arguments of "{{name|a|b=c}}" or "{{function:a|b}}"."""
    inner = source[2:-2]
    name = inner.partition("|")[0].partition(":")[0]
    arguments = inner[len(name) + 1 :]
    if (name := template_name(name)) in ("template", "subst", "safesubst"):
        name, _, arguments = arguments.partition("|")
        name = template_name(name)
    return name, arguments


def parse_template(name: str, arguments: str) -> Template:
    template = Template(name, [], {})
    for key, equals, value in _ARGUMENT.findall("|" + arguments) if arguments else ():
        key = key.strip()
        if equals and key != str(len(template.unnamed) + 1):
            template.named[key] = value.strip()
        else:
            template.unnamed.append(value.strip())
    return template
