"""The sentences here are model-written."""

import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import structs

import luchs
from luchs_corpus import grammar
from luchs_corpus.errors import StoreError
from luchs_corpus.parsing.parse import ROOT, Parse
from luchs_corpus.parsing.scheme import LABELS
from luchs_extractor.triples.model import FILE, SHIPPED, load_triple_model
from luchs_extractor.triples.patterns import Patterns
from luchs_extractor.triples.triple import spell

METHODS = [(engine, recipe) for engine in ("parse", "pos") for recipe in ("default", "paper")]


def found(text, **options):
    """As "subject | relation | object | arguments (context)"."""
    return [
        " | ".join([each.subject, each.relation, each.object, *each.arguments])
        + f" ({each.context})" * bool(each.context)
        for each in luchs.triples(text=text, **options)
    ]


@pytest.mark.parametrize("engine", ["parse", "pos"])
@pytest.mark.parametrize(
    ("text", "triples"),
    [
        ("Marie Curie was born in Warsaw in 1867.", ["Marie Curie | was born in | Warsaw | in 1867"]),
        ("The king of Spain did not win the race.", ["The king of Spain | did not win | the race"]),
        ("The team never played in Rome.", ["The team | never played in | Rome"]),
        ("The shop sells apples and pears.", ["The shop | sells | apples", "The shop | sells | pears"]),
        ("The shop sells apples or pears.", ["The shop | sells | apples or pears"]),
        ("The town lies between Leeds and York.", ["The town | lies between | Leeds and York"]),
        ("The firm refused to sell the factory.", ["The firm | refused to sell | the factory"]),
        ("In 1990, the club won the cup.", ["the club | won | the cup | In 1990"]),
        ("The paint is non-toxic.", ["The paint | is | non-toxic"]),
        ("According to the report, the firm lost money.", ["the firm | lost | money (According to the report)"]),
        ("If the team wins the game, it will get a prize.", ["it | will get | a prize (If the team wins the game)"]),
        ("Did the team win the cup?", []),
        ("Allegedly, the mayor took the money.", ["the mayor | took | the money (Allegedly)"]),
        ("The mayor allegedly took the money.", ["The mayor | allegedly took | the money"]),
        ("She has no brothers and sisters.", ["She | has | no brothers and sisters"]),
        ("No cats and dogs live in the house.", ["No cats and dogs | live in | the house"]),
        ("He left without money and food.", ["He | left without | money and food"]),
        ("Tom and Ann own 50% of the firm.", ["Tom and Ann | own | 50% of the firm"]),
        ("He either took the money or lost it.", []),
        ("The bill would ban cars, forcing people to use buses.", ["The bill | would ban | cars"]),
        ("The king, according to legend, killed a dragon.", ["The king | killed | a dragon (according to legend)"]),
        ("Were he the king, he would free the slaves.", ["he | would free | the slaves (Were he the king)"]),
        (
            "When it wins the cup, the town will hold a party.",
            ["the town | will hold | a party (When it wins the cup)"],
        ),
        ("In case the team wins, we bought a flag.", ["we | bought | a flag (In case the team wins)"]),
    ],
)
def test_both_engines_keep_what_is_said_and_who_says_it(engine, text, triples):
    assert found(text, engine=engine) == triples


@pytest.mark.parametrize("engine", ["parse", "pos"])
def test_reported_speech_keeps_its_speaker(engine):
    assert "He | took | it (the police said)" in found("He took it, the police said.", engine=engine)
    [triple] = [each for each in found("The police claimed that he took it.", engine=engine) if each.startswith("he")]
    assert triple.startswith("he | took | it (The police claimed")


@pytest.mark.parametrize("engine", ["parse", "pos"])
def test_a_quotation_with_no_speaker_has_its_marks_for_context(engine):
    text = 'Tom left Rome. “The sun is a lamp. Cats rule the world.” Ann visited Paris with "Bob". "Dogs eat grass."'
    triples = list(luchs.triples(text=text, engine=engine))
    contexts = {each.subject: each.context for each in triples}
    assert contexts == {"Tom": None, "The sun": "“ ”", "Cats": "“ ”", "Ann": None, "Dogs": '" "'}
    for triple in triples:
        assert_exact(triple, text)


@pytest.mark.parametrize(
    ("text", "triple"),
    [
        ("Ada Lovelace, a mathematician, lived in London.", "Ada Lovelace | is | a mathematician"),
        ("Ada Lovelace, a mathematician, lived in London.", "Ada Lovelace | lived in | London"),
        ("She met the poet, who lived in Rome.", "the poet | lived in | Rome"),
        ("He sold the house that he built in 1990.", "he | built | the house | in 1990"),
        ("Jaws is a film directed by Spielberg.", "Jaws | directed by | Spielberg"),
        ("The film was shot in Ely and shown in Leeds.", "The film | was shown in | Leeds"),
        ("She did not write or direct the film.", "She | did not direct | the film"),
        ("Tom and Ann visited Rome.", "Ann | visited | Rome"),
        ("She co-wrote the song.", "She | co-wrote | the song"),
        ("The town is no longer the capital.", "The town | is no longer | the capital"),
        ("He rarely visits Rome or eats pasta.", "He | rarely eats | pasta"),
        ("Not all birds eat seeds.", "Not all birds | eat | seeds"),
        ("Not only did he win the race, but he also broke the record.", "he | Not only did win | the race"),
        ("He has yet to win a race.", "He | has yet to win | a race"),
        ("He bought a car instead of a house.", "He | bought | a car"),
        ("He called Tom his “blood brother,” and left.", "He | called | Tom | his “blood brother,”"),
        ("The idea that he killed the queen spread in Rome.", "he | killed | the queen (The idea)"),
    ],
)
def test_the_parse_engine_follows_clauses_and_coordination(text, triple):
    assert triple in found(text)


@pytest.mark.parametrize("engine", ["parse", "pos"])
@pytest.mark.parametrize(
    ("text", "verb"),
    [
        ("He left without paying the bill.", "paying"),
        ("They asked him to sell the house.", "sell"),
        ("He asked whether the team won the cup.", "won"),
        ("She doubts that the team won the cup.", "won"),
        ("He denied that he took the money.", "took"),
        ("The claim that the team won the cup is false.", "won"),
        ("It is not true that the team won the cup.", "won"),
        ("Had the team won the cup, the town would have celebrated.", "won"),
        ("He did not buy the car or sell the house.", "sell"),
        ("Neither Tom nor Ann won the prize.", "won"),
        ("Nobody thinks the team won the cup.", "won"),
        ("Tom dreamed he won the race.", "won"),
        ("The team won the cup, he lied.", "won"),
        ("Officials denied reports the mayor took the money.", "took"),
        ("He did not find a book that explains the war.", "explains"),
        ("He never visited Rome or saw the Pope.", "saw"),
        ("He was said to have killed the king and stolen the crown.", "stolen"),
        ("Rather than sell the house, he rented a flat.", "sell"),
        ("As long as he pays the rent, he keeps the flat.", "pays"),
        ("At no time did he visit Rome.", "visit"),
        ("Not once has the team won the cup.", "won"),
        ("He bought a car, not a house.", "is"),
    ],
)
def test_what_is_denied_or_supposed_is_never_given_as_a_bare_fact(engine, text, verb):
    for each in luchs.triples(text=text, engine=engine, min_confidence=0):
        is_negated = grammar.NEGATIONS & set(f"{each.subject} {each.relation}".lower().split())
        assert verb not in each.relation.split() or each.context or is_negated, each


@pytest.mark.parametrize("engine", ["parse", "pos"])
def test_the_paper_gives_base_phrases_and_expanded_paths(engine):
    assert "Dan | was not born in | Berkeley" in found("Dan was not born in Berkeley.", engine=engine, recipe="paper")


def assert_exact(triple, text):
    offsets = triple.offsets
    assert text[slice(*offsets.sentence)] == triple.sentence
    parts = [triple.subject, triple.relation, triple.object, triple.context or "", *triple.arguments]
    places = [offsets.subject, offsets.relation, offsets.object, offsets.context, *offsets.arguments]
    spelt = [" ".join(text[start:end] for start, end in spans) for spans in places]
    assert [spelt[0], spelt[1] or "is", *spelt[2:]] == parts
    assert 0 <= triple.confidence <= 1


@pytest.mark.parametrize(("engine", "recipe"), METHODS)
def test_offsets_are_exact(engine, recipe):
    text = "😀 İ said so.\r\n\r\n  Zoe\u0308 Roy  was\u00a0born in\tİzmir in 1990. “The firm”, Tom said, sells tea."
    triples = list(luchs.triples(text=text, engine=engine, recipe=recipe, min_confidence=0))
    assert any("İzmir" in each.object for each in triples)
    for triple in triples:
        assert_exact(triple, text)


@settings(max_examples=300)
@given(st.integers(1, 14), st.randoms(use_true_random=True), st.sampled_from(METHODS))
def test_any_tree_gives_exact_triples_and_no_crash(size, rng, method):
    words = rng.choices("who that not if said and or of is - ( , according when will x no".split(), k=size)  # noqa: SIM905
    tags = rng.choices("NN NNP VBD VBD VBN VB IN , WP WP$ CC TO DT RB JJ `` -RRB-".split(), k=size)  # noqa: SIM905
    order = rng.sample(range(size), size)
    heads, labels = [ROOT] * size, ["root"] * size
    for place, word in enumerate(order[1:], 1):
        heads[word], labels[word] = rng.choice(order[:place]), rng.choice([*LABELS[1:], *["nsubj", "dobj"] * 8])
    text = " ".join(words)
    starts, ends = map(list, zip(*(each.span() for each in re.finditer(r"\S+", text)), strict=True))
    parse, model = Parse(text, starts, ends, tags, heads, labels), load_triple_model()
    for _, draft in model.drafts([parse], *method):
        if triple := spell(draft, parse, "id", 0, model.confidence(draft, parse, *method)):
            assert_exact(triple, text)


@pytest.mark.parametrize(("engine", "recipe"), METHODS)
def test_what_is_no_prose_gives_next_to_nothing(engine, recipe):
    rng = random.Random(0)
    table = "Year Team Goals Apps " + " ".join(f"{1990 + n} Leeds United {rng.randrange(30)} ({n})" for n in range(30))
    endless = " and ".join(["the cat sat on the mat"] * 750)
    for text in ["Early life", "See also:", "in the house of", "...", "(" * 900, "a-" * 450, table, endless]:
        for lines in (False, True):
            assert len(found(text, engine=engine, recipe=recipe, lines=lines)) <= 3, text[:50]
    tally = luchs.Tally()
    assert found(endless, engine=engine, recipe=recipe, lines=True, tally=tally) == []
    assert tally.skipped == {"a sentence of over 1,000 characters": 1}


def test_the_learnt_patterns_drive_extraction(tmp_path):
    model, text = load_triple_model(), "The club won the cup. The club was founded in 1890."

    def without(half, pattern):
        kept = {name: number for name, number in getattr(model.clauses, half).frequencies.items() if name != pattern}
        structs.replace(model, clauses=structs.replace(model.clauses, **{half: Patterns(kept)})).save(tmp_path / half)
        return found(text, model=tmp_path / half)

    assert without("subjects", ">nsubjpass N") == ["The club | won | the cup"]
    assert without("arguments", ">dobj N") == ["The club | was founded in | 1890"]


def test_the_shipped_model_is_small_and_holds_no_words():
    model = load_triple_model()
    assert (SHIPPED / FILE).stat().st_size < 1_000_000
    for patterns in (model.core_paths, model.clauses.subjects, model.clauses.arguments):
        parts = {part.lstrip("<>") for pattern in patterns.frequencies for part in pattern.split()}
        assert parts <= {*LABELS, "N", "V", "J", "RB", "X"}


def test_a_model_that_lacks_a_part_is_called_damaged(tmp_path):
    structs.replace(load_triple_model(), calibrations={}).save(tmp_path)
    with pytest.raises(StoreError, match="damaged: it has nothing for `parse`"):
        found("Tom won the cup.", model=tmp_path)


def test_a_score_is_the_normalised_logarithm_of_a_frequency():
    assert Patterns({"a": 100, "b": 10, "c": 1}).scores == pytest.approx({"a": 1, "b": 0.5})
