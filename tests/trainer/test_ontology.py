import random

import numpy as np
import pytest

import luchs
from luchs_extractor.model import LoadedModel
from luchs_extractor.reports import MatchedSentence
from luchs_trainer.ontology import likeness, matrix, transfer_matrix
from luchs_trainer.ontology.attributes import Attribute, attributes_of
from luchs_trainer.ontology.transfer import Trials, transfer_scores
from samples import TOWNS, made_up_records

# What each class calls its dates of birth and of death, its town, and a number.
SCHEMAS = {
    "poet": ("birth_date", "death_date", "town", None),
    "judge": ("birthDate", "deathdate", "town", None),
    "rower": ("dateofbirth", "date_of_death", "home", None),
    "actor": ("born", "died", None, "town"),
}


def people(class_):
    rng = random.Random(class_)
    for number in range(24):
        birth, death = (
            f"{rng.randint(1, 28)} {rng.choice(['March', 'May', 'June'])} {rng.randint(1800, 1900)}" for _ in range(2)
        )
        town, prizes = rng.choice(TOWNS), str(rng.randint(300, 900))
        text = f"This {class_} was born on {birth}. She lived in {town}. Her prizes were {prizes}. She died {death}."
        values = zip(SCHEMAS[class_], (birth, death, town, prizes), strict=True)
        yield {"id": f"{class_}{number}", "class": class_, "text": text, "attributes": {n: v for n, v in values if n}}


@pytest.fixture(scope="module", params=["default", "paper"])
def model(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("ontology") / "model"
    luchs.train([each for class_ in SCHEMAS for each in people(class_)], folder, recipe=request.param, jobs=1)
    return LoadedModel(folder)


def attribute(name="", gaussian=None):
    return Attribute("thing", name, 10, [], ["100"], gaussian)


def test_synonyms_meet_while_opposites_and_homonyms_stay_apart(model):
    clusters = {frozenset((m.class_, m.attribute) for m in each.members) for each in luchs.ontology(model.folder)}
    meanings = zip(*SCHEMAS.values(), strict=True)
    assert clusters == {frozenset(pair for pair in zip(SCHEMAS, names, strict=True) if pair[1]) for names in meanings}


def test_a_cluster_has_its_commonest_name_and_no_other_has_it(model):
    clusters = luchs.ontology(model.folder)
    assert [len(each.members) for each in clusters] == [4, 4, 3, 1]
    assert {each.name for each in clusters[:2]} <= {"birth_date", "birthDate", "death_date", "deathdate"}
    assert [each.name for each in clusters[2:]] == ["town", "town (actor)"]


def test_the_matrix_is_bright_within_clusters(model):
    transfer = transfer_matrix(model)
    members = [(each.name, (m.class_, m.attribute)) for each in luchs.ontology(model.folder) for m in each.members]
    assert list(zip(transfer.clusters, transfer.attributes, strict=True)) == members
    together = np.equal.outer(*[np.array(transfer.clusters, object)] * 2)
    assert transfer.scores[together].min() > 0.9 and transfer.scores[~together].mean() < 0.3


def test_the_matrix_shows_a_few_members_of_the_largest_clusters(model, monkeypatch):
    monkeypatch.setattr(matrix, "ATTRIBUTES_SHOWN", 5)
    monkeypatch.setattr(matrix, "MEMBERS_SHOWN", 2)
    transfer = transfer_matrix(model)
    first, second, third, _ = (each.name for each in luchs.ontology(model.folder))
    assert transfer.clusters == [first, first, second, second, third] and transfer.scores.shape == (5, 5)


def test_transfer_is_token_f1_where_it_is_wanted(model):
    born = next(each for each in attributes_of(model) if each.name == "born")
    sentence = "This actor was born on 3 May 1850."
    sets = [[MatchedSentence("a", text, sentence)] for text in ["3 May 1850", "1850", "actor", "May 1850"]]
    scores = transfer_scores(model, [born], sets, np.array([[True, True, True, False]]))
    assert scores.tolist() == [[1, 0.5, 0, 0]]


def test_a_value_is_placed_at_its_own_mention():
    trials = Trials([[MatchedSentence("a", "Ely", "Ely Mill is in Ely.", start=15)]], "paper")
    assert np.flatnonzero(trials.in_value).tolist() == [4]


def test_the_model_keeps_where_a_matched_sentence_stood(model):
    died = next(each for each in attributes_of(model) if each.name == "died")
    assert {(each.rank, each.start) for each in died.sentences} == {(3, len("She died "))}


@pytest.mark.parametrize("recipe", ["default", "paper"])
def test_a_model_with_one_attribute(tmp_path, recipe):
    trained = luchs.train(made_up_records(), tmp_path / "model", recipe=recipe, attributes=["town"], jobs=1)
    assert [(each.name, len(each.members)) for each in luchs.ontology(trained)] == [("town", 1)]
    transfer = transfer_matrix(LoadedModel(tmp_path / "model"))
    assert (transfer.attributes, transfer.clusters, transfer.scores.tolist()) == ([("mill", "town")], ["town"], [[1]])


@pytest.mark.parametrize(
    ("name", "letters"),
    [("birthPlace", "birthplace"), ("Birth place2", "birthplace"), ("Größe", "grösse"), ("1990", "1990"), ("?", "?")],
)
def test_names_are_compared_by_their_letters(name, letters):
    assert attribute(name).letters == letters


def test_numbers_are_alike_when_their_gaussians_overlap():
    gaussians = [(500, 200), (550, 250), (1e6, 1e5), (7, 0), (np.nan, np.nan)]
    values = likeness.of_values([attribute(gaussian={"mean": mean, "deviation": sd}) for mean, sd in gaussians])
    alike = likeness.cosines(values, [[number] for number in range(len(gaussians))])
    assert alike[0, 1] > 0.95 and alike[0, 2] < 0.8 and np.isfinite(alike).all()
