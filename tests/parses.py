"""Parses in a short notation, and what must hold of any parser's."""

from hypothesis import strategies as st

from luchs_corpus.parsing.parse import ROOT, Parse
from luchs_corpus.parsing.scheme import LABELS

_PIECES = ["Ann", "wasn't", "cannot", "in", "Zoe\u0308", "\u0301", "İß", "😀", "👩\u200d🔬", "1,5", ".", "(", "中文"]
_GAPS = [" ", " ", "  ", "\t", "\n\n", "\r\n", "\xa0", "\u2003", "\u2028", "\x1c", "\x85", "\u200b", "\ufeff", "\0"]
ODD_SENTENCES = st.lists(st.lists(st.sampled_from(_PIECES + _GAPS), max_size=14).map("".join), max_size=4)


def parse_of(written):
    """From "word/TAG/head/label ...", with heads counted from 1."""
    words, tags, heads, labels = zip(*(each.split("/") for each in written.split()), strict=True)
    starts = [sum(len(word) + 1 for word in words[:number]) for number in range(len(words))]
    ends = [start + len(word) for start, word in zip(starts, words, strict=True)]
    return Parse(" ".join(words), starts, ends, list(tags), [int(head) - 1 for head in heads], list(labels))


def edges_of(parse):
    return [
        f"{parse.edge(word)}({'' if head == ROOT else parse.words[head] + ','}{parse.words[word]})"
        for word, head in enumerate(parse.heads)
    ]


def assert_tree(parse):
    assert parse.heads.count(ROOT) == 1
    assert sorted(parse.subtree(parse.heads.index(ROOT))) == list(range(len(parse.starts)))
    assert set(parse.labels) <= set(LABELS)


def assert_exact(parse, sentence):
    """The words are in order, have no white space at their ends, and spell all the rest of the sentence."""
    words = [sentence[start:end] for start, end in zip(parse.starts, parse.ends, strict=True)]
    assert parse.text == sentence
    assert parse.starts == sorted(parse.starts)
    assert all(word and word == word.strip() for word in words)
    assert "".join("".join(words).split()) == "".join(sentence.split())
    if words:
        assert_tree(parse)
