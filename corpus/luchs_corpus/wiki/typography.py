"""The last steps to plain text, once templates and links are gone: tags, quote marks, entities and punctuation."""

import html
import re

from luchs_corpus import english

_NEEDS_WORK = re.compile(r"[^\w ]|__")
_EXTERNAL_LINK = re.compile(r"\[(?:https?:|ftp:)?//[^\s\[\]]*+([^\[\]]*+)\]")
_BLOCK_TAG = re.compile(r"</?(?:br|p|div|li|[uod]l|d[dt]|hr|t[dhr]|blockquote|center|poem)\b[^<>]*+>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][a-zA-Z0-9]*+(?:\s*/?|\s[^<>=]*+=[^<>]*+)>")
_STRAY_MARKUP = re.compile(r"\{\{+|\}\}+|\[\[+|\]\]+|__[A-Z]+__")
_QUOTES = re.compile(r"(''+)")
_ENTITY = re.compile(r"&#?\w{1,10};")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\ufeff]")

# What is left where a template or a reference went, in the order of mending.
_GAP = re.compile(r"[(\[][ ,;:)\]]|[ ,;:][,;:.)]")
_MENDS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (rf"\b(?i:{'|'.join(sorted(english.PRONUNCIATION_WORDS))}):? ?(?=[,;)])", ""),
        (rf"(?<=\()[ ,](?:{'|'.join(sorted(english.CONJUNCTIONS))}) ?(?=[,;)])", ""),
        (r"(?<=[(;,]) ?\w+(?: \w+)?: ?(?=[,;)])", ""),
        (r"([,;:])(?: ?[,;])+", r"\1"),
        (r"\([ ,;:]+", "("),
        (r" ?[,;:]? ?\)", ")"),
        (r" ?(?:\(\)|\[ ?\])", ""),
        (r" ?[,;]? ?\.(?= |$)", "."),
        (r" ([,;])", r"\1"),
    ]
]


def plain(text: str) -> str:
    if not _NEEDS_WORK.search(text):
        return " ".join(text.split())
    if "[" in text:
        text = _EXTERNAL_LINK.sub(lambda link: link[1].lstrip(), text)
    if "<" in text:
        text = _TAG.sub("", _BLOCK_TAG.sub(" ", text))
    text = _STRAY_MARKUP.sub("", text)
    if "''" in text:
        text = _without_emphasis(text)
    text = unescape(text)
    if not text.isascii():
        text = _INVISIBLE.sub("", text)
    return _mended(" ".join(text.split()))


def unescape(text: str) -> str:
    """Unlike a browser, MediaWiki wants the semicolon: "R&reg" stays."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def _without_emphasis(text: str) -> str:
    """Two quote marks switch italics, three bold and five both; MediaWiki shows any that are left over."""
    pieces = _QUOTES.split(text)
    runs = [len(run) for run in pieces[1::2]]
    pieces[1::2] = ["'" * (1 if run == 4 else run - 5) for run in runs]
    italics, bolds = sum(run == 2 or run >= 5 for run in runs), sum(run >= 3 for run in runs)
    if italics % 2 and bolds % 2:  # then one "bold" is an apostrophe beside italics: ''Britannica'''s, l'''Iliade''
        after_words = [2 * index + 1 for index, run in enumerate(runs) if run == 3 and pieces[2 * index][-1:].strip()]
        after_letters = [place for place in after_words if len(pieces[place - 1][-2:].strip()) == 1]
        for place in (after_letters or after_words)[:1]:
            pieces[place] = "'"
    return "".join(pieces)


def _mended(text: str) -> str:
    if _GAP.search(text):
        for pattern, replacement in _MENDS:
            text = pattern.sub(replacement, text)
    return text.lstrip(" ,;:")
