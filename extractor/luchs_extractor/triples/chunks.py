"""A tagged sentence as chunks: each noun phrase is one, and so is every other word."""

import re

from msgspec import Struct

from luchs_corpus import grammar
from luchs_corpus.parsing.parse import Parse
from luchs_extractor.triples.triple import Words

_LETTERS = {
    **dict.fromkeys(["NN", "NNS", "NNP", "NNPS", "FW"], "N"),
    **dict.fromkeys(["DT", "PDT", "PRP$"], "D"),
    **dict.fromkeys(["JJ", "JJR", "JJS"], "J"),
    **dict.fromkeys(["RB", "RBR", "RBS"], "R"),
    **dict.fromkeys(["VBD", "VBP", "VBZ"], "V"),
    **dict.fromkeys(["``", "''"], "q"),
    **{"VB": "b", "VBG": "g", "VBN": "n", "MD": "M", "TO": "T", "RP": "t", "CC": "&", "CD": "C", "$": "$"},
    **{
        "PRP": "P",
        "POS": "S",
        "HYPH": "-",
        "SYM": "-",
        ",": ",",
        ":": ":",
        ".": ":",
        "WDT": "W",
        "WP": "W",
        "WRB": "W",
    },
}
_OF_IN = dict.fromkeys(grammar.SUBORDINATORS, "K") | {grammar.PARTITIVE: "o"}
NOUN_PHRASE = "N"
_BASE = (
    r"(?:D+(?:R*[Jgnq]|-.)*)?(?:[NC$JS]|(?<=[NCJ])-.|(?<=J)[,&](?=J)|(?<=[JS])[gn]|(?<=N)q(?=N))*(?:[NC]|(?<=[NC]-)\w)"
)
_BASE_PHRASES = re.compile(rf"(?=[PDNC$JS])(P|{_BASE})|(.)")
_WHOLE_PHRASES = re.compile(
    rf"(?=[PDNC$JS])(P|{_BASE}(?:(?:o(?:[RI](?=[C$]))?|-){_BASE})*|(?<![^,:q])D(?=[VM]))|(R*J+|.)"
)


class Chunks(Struct):
    parse: Parse
    bounds: list[int]
    """Chunk c is the words from `bounds[c]` to `bounds[c + 1]`."""
    letters: str
    """One for each chunk: N for a noun phrase, J for an adjective, V for a finite verb, K for "if" or "that"."""

    def words(self, start: int, end: int) -> Words:
        return list(range(self.bounds[start], self.bounds[end]))


def chunks_of(parse: Parse, whole: bool) -> Chunks:
    """With `whole`, "the king of Spain" is one phrase, and so is "very old"."""
    pairs = zip(parse.words, parse.tags, strict=True)
    letters = "".join([_OF_IN.get(word, "I") if tag == "IN" else _LETTERS.get(tag, "x") for word, tag in pairs])
    bounds, kinds = [0], ""
    for noun, other in (_WHOLE_PHRASES if whole else _BASE_PHRASES).findall(letters):
        bounds.append(bounds[-1] + len(noun or other))
        kinds += NOUN_PHRASE if noun else other[-1]
    return Chunks(parse, bounds, kinds.replace("o", "I"))
