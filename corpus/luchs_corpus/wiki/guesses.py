"""What an unknown template shows, guessed from its place: words where a word could stand, and elsewhere nothing."""

import re

from luchs_corpus.wiki.markup import Template
from luchs_corpus.wiki.templates import join_parts, measure

MAX_WORD_ARGUMENTS = 4

_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:-\w+)?")
_ROMAN_NUMERAL = re.compile(r"[IVX]+")
_NUMBER_AS_NAME = re.compile(r"(?:\d+[a-z]{1,3}|[IVX]+(?:e|er|re)?)(?: \w+)?")
_IMAGE_SIZE = re.compile(r"\d+ ?px")


def show_unknown(template: Template, spelling: str, before: str, after: str) -> str:
    """`spelling` is all between the braces; `before` and `after` are a little of the text on either side."""
    if not template.unnamed and not template.named:
        return spelling if _shows_its_name(spelling, before, after) else ""
    if before.endswith((".", ",", ";", ". ", "]]")) or before[-1:].isalnum():  # where a footnote goes
        return ""
    words = [word for word in template.unnamed if word and not _IMAGE_SIZE.fullmatch(word)]
    if not words:
        return measure(template)
    if words[0][0].isdigit():
        return join_parts(words)
    if len(words) > MAX_WORD_ARGUMENTS:
        return ""
    if _ROMAN_NUMERAL.fullmatch(words[0]):
        return "".join(words[:2])
    word = words[1] if len(words) > 1 and _LANGUAGE_CODE.fullmatch(words[0]) else words[0]
    return "" if word in after else word  # an icon repeats the words beside it


def _shows_its_name(name: str, before: str, after: str) -> bool:
    """As in "2{{e}}", "{{XIXe siècle}}" and "Paris, {{France}}"."""
    if name.islower() and len(name) <= 3 and before.endswith(tuple("0123456789IVX")):
        return True
    is_whole_phrase = (not before or before.endswith((", ", ">"))) and after[:1] in ("", "<", ")")
    return bool(_NUMBER_AS_NAME.fullmatch(name)) or (is_whole_phrase and (name.istitle() or name.isupper()))
