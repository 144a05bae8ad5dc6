"""Models with dependency features, by the real spaCy."""

import os
import subprocess
import sys
from collections import Counter

import pytest

import luchs
from luchs_corpus.parsing import MODEL_VARIABLE, Parser
from luchs_corpus.records import Record
from luchs_corpus.tokens import word_keys
from luchs_extractor.document_features import KINDS
from luchs_extractor.documents import Documents
from luchs_extractor.roles import Role
from luchs_trainer import parsing
from samples import EXAMPLES, made_up_records, refusal, run, write_jsonl
from workers import worker

RECORDS, UNSEEN = EXAMPLES / "records.jsonl", EXAMPLES / "unseen.jsonl"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parsed") / "model"
    luchs.train(RECORDS, folder, parser="spacy", holdout=0.2, jobs=1)
    return folder


def parsed(*texts):
    return Documents([Record(id="1", text=text) for text in texts]).parse("spacy")


def test_each_token_gets_the_role_of_the_parsers_word():
    documents = parsed("", "😀  It rained.\nAnn wasn't\u00a0born in  New York.", "word, " * 500)
    roles = {documents.spelling(token, token + 1): role for token, role in enumerate(documents.roles)}
    assert roles["New"] == Role("york born", "nn of york", "prep_in of born")
    assert (roles["wasn"].link, roles["t"].link, roles["born"].link) == ("auxpass of born", "neg of born", "root")
    assert roles["word"] == Role()


def test_the_classifier_sees_the_true_objects_of_be():
    documents = parsed("Ann Lee is a very famous football player and coach from Peru. She is a star.", "Bob was shot.")
    bag = KINDS["paper"][2].bag(documents)
    assert bag.keys.tolist() == word_keys(["football", "player", "coach"]).tolist()


@pytest.mark.parametrize("recipe", ["default", "paper"])
def test_only_the_parse_tells_a_value_whose_verb_is_far_away(recipe, tmp_path):
    def record(number):
        years = {"opened": 1800 + number * 7 % 90, "closed": 1800 + (number * 11 + 3) % 90}
        verbs = sorted(years, reverse=number % 2 == 0)
        text = " ".join(
            f"The mill {verb} its great old wooden doors to the big local farm trade in {years[verb]}."
            for verb in verbs
        )
        return {"id": str(number), "text": text, "attributes": {"opened": years["opened"]}}

    records, unseen = list(map(record, range(40))), list(map(record, range(50, 60)))
    wanted, found = {(each["id"], each["attributes"]["opened"]) for each in unseen}, {}
    for parser in None, "spacy":
        model = luchs.train(records, tmp_path / str(parser), recipe=recipe, parser=parser, jobs=1)
        found[parser] = {(fact.id, fact.value) for fact in model.extract(unseen)}
    assert found["spacy"] == wanted != found[None]
    features = {each.feature for each in model.inspect("record", "opened").features}
    assert features & {"below 'opened'", "in a phrase that is 'prep_in of opened'"}


def test_training_parses_each_sentence_once_and_only_openings_of_other_classes(monkeypatch, tmp_path):
    seen, parse = Counter(), Parser.parse
    monkeypatch.setattr(Parser, "parse", lambda parser, sentences: seen.update(sentences) or parse(parser, sentences))
    monkeypatch.setattr(parsing, "RECORDS_PER_PARSE", 7)
    monkeypatch.setattr("luchs_trainer.stages.RECORDS_PER_FIT", 1)
    mills = [each | {"categories": ["Mills"]} for each in made_up_records()]
    luchs.train([*mills, *made_up_records("barn")], tmp_path / "model", classes="mill", parser="spacy", jobs=1)
    assert Counter("mill" in sentence for sentence in seen.elements()) == {True: 90, False: 30}


def test_every_use_of_the_model_works(model, tmp_path):
    loaded = luchs.load(model)
    assert "Nepal" in [fact.value for fact in loaded.extract(UNSEEN)]
    assert next(loaded.classify(text="Mount Ash is a mountain in Peru.")).class_ == "mountain"
    assert not list(loaded.extract(text=" ?"))
    luchs.evaluate(RECORDS, loaded, report=tmp_path / "report.html", predict_class=True, jobs=1)
    assert luchs.ontology(loaded)


def test_workers_train_the_same_model(model, broker, tmp_path):
    with worker("--jobs", 2):
        done = run("train", RECORDS, "--model", tmp_path / "model", "--parser", "spacy", "--holdout", 0.2, "--queue")
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "model/model.json").read_bytes() == (model / "model.json").read_bytes()


@pytest.mark.parametrize("command", [["extract", UNSEEN], ["classify", UNSEEN], ["evaluate", RECORDS], ["ontology"]])
def test_a_missing_parser_is_explained(model, command, tmp_path):
    message = refusal(*command, "--model", model, env=os.environ | {MODEL_VARIABLE: str(tmp_path)})
    assert "trained with --parser spacy" in message
    assert "luchs parser download spacy" in message


def test_a_bad_parser_is_refused_before_training(tmp_path, monkeypatch):
    with pytest.raises(luchs.LuchsError, match="no parser 'spicy'"):
        luchs.TrainRequest(inputs=RECORDS, model="model", parser="spicy")
    monkeypatch.setenv(MODEL_VARIABLE, str(tmp_path))
    with pytest.raises(luchs.LuchsError, match="luchs parser download spacy"):
        luchs.train(RECORDS, tmp_path / "model", parser="spacy")
    assert not list(tmp_path.iterdir())


def test_no_parser_is_imported_unless_it_has_to_parse(model, tmp_path):
    code = """if True:
        import sys, luchs
        assert list(luchs.train(sys.argv[1], sys.argv[2], jobs=1).extract(sys.argv[1]))
        assert luchs.load(sys.argv[3]).inspect("mountain", "country").features
        assert not {"spacy", "stanza", "torch"} & set(sys.modules)
    """
    records = write_jsonl(tmp_path / "records.jsonl", made_up_records())
    subprocess.run([sys.executable, "-c", code, records, tmp_path / "model", model], check=True)
