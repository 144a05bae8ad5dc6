from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from luchs_corpus.sentences import WINDOW, sentence_ends
from luchs_corpus.tokens import tokenise, word_keys

PIECES = [*"aA1.,!?\"'()“” \n\r\t\u00a0\u2009\u3000\u00ad\u0301😀。日", "Mr.", ". ", "\n\n", "\ud800", "İ", "ß"]
texts = st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | st.text(max_size=40)


def spelt(text):
    tokens = tokenise([text])
    words = [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]
    return [words[start:end] for start, end in pairwise(tokens.bounds)]


def test_sentences_and_tokens():
    assert spelt("Dr. Ré paid $1,300.50 (cash). 😀 Fine,1 more!") == [
        ["Dr", ".", "Ré", "paid", "$", "1,300.50", "(", "cash", ")", "."],
        ["😀", "Fine", ",", "1", "more", "!"],
    ]


@pytest.mark.parametrize(
    ("one", "other"), [("Poznań", "POZNAN"), ("é", "e\u0301"), ("Rat\u00adhaus", "rathaus"), ("–", "-")]
)
def test_a_word_is_the_same_in_any_case_and_accents(one, other):
    first, second, different = word_keys([one, other, "else"])
    assert first == second != different


def test_shapes_and_numbers():
    tokens = tokenise(["Paris NATO 1950 1,300.25 170cm x"])
    assert [int(shape).to_bytes(8).lstrip(b"\0") for shape in tokens.shapes] == b"Xx XX dddd d,ddd.dd dddx x".split()
    np.testing.assert_allclose(tokens.numbers, [np.nan, np.nan, 1950, 1300.25, 170, np.nan])


@given(st.lists(texts, max_size=4))
def test_tokens_cover_every_letter_once_and_do_not_depend_on_the_batch(batch):
    tokens = tokenise(batch)
    assert all(np.diff(tokens.bounds) > 0)
    for number, text in enumerate(batch):
        own, alone = tokens.select(np.flatnonzero(tokens.texts == number)), tokenise([text])
        for field in ("bounds", "starts", "ends", "words", "shapes"):
            assert getattr(own, field).tolist() == getattr(alone, field).tolist()
        covered = "".join(text[start:end] for start, end in zip(own.starts, own.ends, strict=True))
        assert list(filter(str.isalnum, covered)) == list(filter(str.isalnum, text))


def test_a_wide_space_before_a_full_stop():
    assert list(sentence_ends("A\u00a0."))[-1] == 3


def test_windows_do_not_cut_sentences():
    sentence = "The river runs past the old mill. "
    count = 3 * WINDOW // len(sentence)
    assert list(sentence_ends(sentence * count)) == [len(sentence) * (n + 1) for n in range(count)]


def test_text_with_no_full_stop_is_cut_at_spaces():
    assert list(sentence_ends("word " * 1000)) == [2000, 4000, 5000]


def test_a_wrapped_line_does_not_end_a_sentence():
    assert len(spelt("He was born in\nNew York. She was not.")) == 2
