"""The collapsed scheme, on model-written parses and on any tree; and offsets, with the real spaCy."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from luchs_corpus.errors import InputError, SettingError
from luchs_corpus.parsing import LONGEST_SENTENCE, MODEL_VARIABLE, load_parser
from luchs_corpus.parsing.parse import ROOT, Parse
from luchs_corpus.parsing.scheme import from_spacy, from_universal
from luchs_corpus.parsing.treebank import read_treebank
from parses import ODD_SENTENCES, assert_exact, assert_tree, edges_of, parse_of

# Each: Universal Dependencies, spaCy's labels, and the edges that both must give.
CASES = {
    "a preposition": (
        "Ann/NNP/3/nsubj:pass was/VBD/3/aux:pass born/VBN/0/root in/IN/5/case Rome/NNP/3/obl",
        "Ann/NNP/3/nsubjpass was/VBD/3/auxpass born/VBN/0/ROOT in/IN/3/prep Rome/NNP/4/pobj",
        "nsubjpass(born,ann) auxpass(born,was) root(born) case(rome,in) prep_in(born,rome)",
    ),
    "a copula, denied": (
        "It/PRP/5/nsubj is/VBZ/5/cop not/RB/5/advmod a/DT/5/det town/NN/0/root ././5/punct",
        "It/PRP/2/nsubj is/VBZ/0/ROOT not/RB/2/neg a/DT/5/det town/NN/2/attr ././2/punct",
        "nsubj(is,it) root(is) neg(is,not) det(town,a) attr(is,town) punct(is,.)",
    ),
    "a copula with a preposition": (
        "It/PRP/4/nsubj is/VBZ/4/cop in/IN/4/case Peru/NNP/0/root",
        "It/PRP/2/nsubj is/VBZ/0/ROOT in/IN/2/prep Peru/NNP/3/pobj",
        "nsubj(is,it) root(is) case(peru,in) prep_in(is,peru)",
    ),
    "three conjuncts": (
        "tea/NN/0/root ,/,/3/punct milk/NN/1/conj or/CC/5/cc rum/NN/1/conj",
        "tea/NN/0/ROOT ,/,/1/punct milk/NN/1/conj or/CC/3/cc rum/NN/3/conj",
        "root(tea) conj(tea,milk) cc(rum,or) conj_or(tea,rum)",
    ),
    "a name of three words": (
        "Ann/NNP/4/nsubj Lee/NNP/1/flat Ray/NNP/1/flat sang/VBD/0/root",
        "Ann/NNP/3/compound Lee/NNP/3/compound Ray/NNP/4/nsubj sang/VBD/0/ROOT",
        "nn(ray,ann) nn(ray,lee) nsubj(sang,ray) root(sang)",
    ),
    "two prepositions": (
        "ran/VBD/0/root out/IN/4/case of/IN/4/case town/NN/1/obl",
        "ran/VBD/0/ROOT out/IN/1/prep of/IN/2/prep town/NN/3/pobj",
        "root(ran) case(town,out) case(town,of) prep_out_of(ran,town)",
    ),
    "a gerund": (
        "won/VBD/0/root by/IN/4/mark quietly/RB/4/advmod waiting/VBG/1/advcl",
        "won/VBD/0/ROOT by/IN/1/prep quietly/RB/4/advmod waiting/VBG/2/pcomp",
        "root(won) case(waiting,by) advmod(waiting,quietly) prep_by(won,waiting)",
    ),
    "there is": (
        "There/EX/2/expl is/VBZ/0/root hope/NN/2/nsubj",
        "There/EX/2/expl is/VBZ/0/ROOT hope/NN/2/attr",
        "expl(is,there) root(is) attr(is,hope)",
    ),
    "an infinitive": (
        "tried/VBD/0/root to/TO/3/mark win/VB/1/xcomp",
        "tried/VBD/0/ROOT to/TO/3/aux win/VB/1/xcomp",
        "root(tried) aux(win,to) xcomp(tried,win)",
    ),
    "a date and a sum": (
        "paid/VBD/0/root $/$/1/obj 5/CD/2/nummod on/IN/6/case May/NNP/6/compound 2/CD/1/obl",
        "paid/VBD/0/ROOT $/$/3/nmod 5/CD/1/dobj on/IN/1/prep May/NNP/4/pobj 2/CD/5/nummod",
        "root(paid) nn(5,$) dobj(paid,5) case(may,on) prep_on(paid,may) num(may,2)",
    ),
    "a bare infinitive": (
        "let/VB/0/root me/PRP/1/obj know/VB/1/xcomp",
        "let/VB/0/ROOT me/PRP/3/nsubj know/VB/1/ccomp",
        "root(let) nsubj(know,me) ccomp(let,know)",
    ),
    "a possessive": (
        "Ann/NNP/3/nmod:poss 's/POS/1/case book/NN/0/root",
        "Ann/NNP/3/poss 's/POS/1/case book/NN/0/ROOT",
        "poss(book,ann) case(ann,'s) root(book)",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_both_kinds_of_labels_give_the_same_edges(case):
    universal, spacy, wanted = CASES[case]
    for parse in from_universal(parse_of(universal)), from_spacy(parse_of(spacy)):
        assert [edge for edge in edges_of(parse) if not edge.endswith(",,)")] == wanted.split()


UNIVERSAL = """nsubj nsubj:pass obj iobj obl obl:agent nmod nmod:poss case mark cop aux expl flat fixed compound conj cc
    advmod advcl acl acl:relcl xcomp ccomp punct amod nummod goeswith unheard:of"""
SPACY = "nsubj dobj dative prep agent pobj pcomp attr conj cc preconj aux compound nmod advmod punct unheard"


@st.composite
def trees(draw, labels):
    size = draw(st.integers(1, 10))
    order, words = draw(st.permutations(range(size))), [""] * size
    for place, word in enumerate(order):
        head = order[draw(st.integers(0, place - 1))] if place else ROOT
        spelling = draw(st.sampled_from(["there", "not", "to", "is", "it", "may", "X"]))
        tag = draw(st.sampled_from(["NN", "NNP", "VB", "VBG", "JJ", "IN", "TO", "POS", "WDT", "CD", "$", "."]))
        # Even the root may have any label: a weak parser does such things.
        words[word] = f"{spelling}/{tag}/{head + 1}/{draw(st.sampled_from(labels.split()))}"
    return " ".join(words)


@pytest.mark.parametrize(("convert", "labels"), [(from_universal, UNIVERSAL), (from_spacy, SPACY)], ids=["ud", "spacy"])
@given(data=st.data())
def test_any_tree_stays_a_tree(convert, labels, data):
    for _ in range(5):
        assert_tree(convert(parse_of(data.draw(trees(labels)))))


@given(ODD_SENTENCES)
def test_offsets_are_exact(sentences):
    for parse, sentence in zip(load_parser("spacy").parse(sentences), sentences, strict=True):
        assert_exact(parse, sentence)


def test_a_sentence_gives_one_tree_and_an_overlong_one_none():
    sentences = ["Ann was born in Rome. She sang. Bob did not.", "word " * LONGEST_SENTENCE, " \n"]
    three, overlong, blank = load_parser("spacy").parse(sentences)
    assert_tree(three)
    assert "prep_in(born,rome)" in edges_of(three)
    assert (overlong, blank) == (Parse(sentences[1]), Parse(sentences[2]))


def test_a_folder_without_a_model_says_how_to_get_one(monkeypatch, tmp_path):
    monkeypatch.setenv(MODEL_VARIABLE, str(tmp_path))
    with pytest.raises(SettingError, match=f"{tmp_path}, which is no spacy model.*luchs parser download spacy"):
        load_parser("spacy")


def conllu(folder, *rows):
    lines = ["# text = I can't", *("\t".join(row.split()) for row in rows)]
    (folder / "bank.conllu").write_text("\n".join(lines) + "\n\n")
    return folder / "bank.conllu"


I, CA = "1 I I PRON PRP _ 2 nsubj _ _", "2 ca can AUX MD _ 0 root _ _"  # noqa: E741


def test_a_treebank_is_read_by_word(tmp_path):
    [parse] = read_treebank(conllu(tmp_path, I, "2-3 can't _ _ _ _ _ _ _ _", CA, "3 n't not PART RB _ 2 advmod _ _"))
    assert edges_of(parse) == ["nsubj(ca,i)", "root(ca)", "neg(ca,n't)"]


@pytest.mark.parametrize("head", ["3", "9", "-2", "_"])
def test_a_treebank_must_hold_trees(tmp_path, head):
    with pytest.raises(InputError, match="is not CoNLL-U"):
        list(read_treebank(conllu(tmp_path, I, CA, f"3 n't not PART RB _ {head} advmod _ _")))
