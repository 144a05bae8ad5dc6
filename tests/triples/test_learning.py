import json

import pytest

import luchs
from dumps import page, write_dump
from luchs_corpus.inputs import Sources
from luchs_corpus.parsing import load_parser
from luchs_corpus.shards import ReadOptions
from luchs_corpus.spool import Spool
from luchs_extractor.triples.model import FILE, load_triple_model
from luchs_trainer.triples.examples import Article, articles_of, examples_of
from samples import EXAMPLES, made_up_records


def matched(title, text, synonyms=(), **attributes):
    """The subject's and the value's head of each of the matcher's paths."""
    record = luchs.Record(
        id="1", title=title, text=text, attributes={name: [each] for name, each in attributes.items()}
    )
    examples = examples_of(load_parser("spacy"), [Article(record, list(synonyms))])
    return [(each.parse.words[path[0]], each.parse.words[path[-1]]) for each in examples for path in each.paths]


@pytest.mark.parametrize(
    ("sentence", "subject"),
    [
        ("It says that the college, Kings and KC Leeds envy Kings Hall, which opened in 1861.", "hall"),
        ("It says that the college and Kings envy KC, which opened in 1861.", "kc"),
        ("It says that the college envies Kings, which opened in 1861.", "kings"),
        ("It says that the college opened in 1861.", "college"),
        ("It opened in 1861.", "it"),
        ("She left in 1861.", None),
    ],
)
def test_the_subject_is_found_by_the_surest_kind_of_name(sentence, subject):
    text = f"Kings Hall is a college. It is old. Its doors are red. {sentence}"
    assert matched("Kings Hall (Leeds)", text, ["KC"], opened="1861") == [(subject, "1861")] * bool(subject)


def test_a_name_with_punctuation_matches_only_by_its_beginning():
    assert matched("Amherst, Mass", "Amherst was settled in 1703.", settled="1703") == [("amherst", "1703")]
    assert matched("Amherst, Mass", "Mass was settled in 1703.", settled="1703") == []


def test_the_three_rules_for_sentences():
    assert matched("Ann", "Ann lives in Leeds.", home="Leeds") == [("ann", "leeds")]
    assert matched("Ann", "Ann lives in Leeds. Ann likes Leeds.", home="Leeds") == []
    assert matched("Ann", "Ann joined the Leeds choir.", home="Leeds") == []
    assert matched("Ann", "Ann met a man who lives in Leeds.", home="Leeds") == [("ann", "leeds")]
    assert matched("Ann", "Ann met a man who knows a woman who lives in Leeds.", home="Leeds") == []


def test_synonyms_are_redirects_and_the_anchors_of_links(tmp_path):
    pages = [
        page("Kings Hall", "{{Infobox college|opened=1861}}It opened in 1861."),
        page("KC", redirect="Kings Hall"),
        page("Leeds", "Leeds has [[Kings Hall|the old hall]], or [[KC|the Kings]]."),
    ]
    spool = Spool(tmp_path / "spool")
    spool.fill(Sources([write_dump(tmp_path / "dump.xml", pages)]).shards(ReadOptions()), jobs=1)
    assert [each.synonyms for each in articles_of(spool, 100)] == [["KC", "the Kings", "the old hall"]]


def test_what_is_learnt_from_the_sample_finds_triples_and_is_the_same_on_any_number_of_cores(tmp_path):
    for jobs in (1, 2):
        luchs.train_triples(EXAMPLES / "records.jsonl", tmp_path / str(jobs), jobs=jobs)
    assert (tmp_path / "1" / FILE).read_bytes() == (tmp_path / "2" / FILE).read_bytes()
    assert load_triple_model(tmp_path / "1").core_paths.scores["<nsubjpass V >prep N"] > 0.5
    for engine in ("parse", "pos"):
        for recipe in ("default", "paper"):
            options = {"model": tmp_path / "1", "engine": engine, "recipe": recipe}
            [triple] = luchs.triples(text="Curie was born in Warsaw.", **options)
            assert (triple.subject, triple.relation, triple.object) == ("Curie", "was born in", "Warsaw")


def test_mistakes_are_named_and_leave_no_model(tmp_path):
    with pytest.raises(luchs.LuchsError, match="Nothing to learn: 0 sentences"):
        luchs.train_triples([each | {"text": "Nothing."} for each in made_up_records()], tmp_path / "m", jobs=1)
    with pytest.raises(luchs.LuchsError, match="not CoNLL-U"):
        luchs.train_triples(made_up_records(), tmp_path / "m", treebank=EXAMPLES / "rivers.csv")
    with pytest.raises(luchs.LuchsError, match="no model of triples"):
        luchs.triples(text="A", model=tmp_path / "m")
    for name, content, cause in [("a", "{", "is damaged"), ("b", json.dumps({"format_version": 9}), "version 9")]:
        (tmp_path / name).mkdir()
        (tmp_path / name / FILE).write_text(content)
        with pytest.raises(luchs.LuchsError, match=cause):
            luchs.triples(text="A", model=tmp_path / name)
