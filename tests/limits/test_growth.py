"""Within the limits, cost follows size. Each input is large enough that a quadratic scan would break the cap."""

import json

import pytest

from dumps import page, write_dump
from limits.capped import run
from luchs_corpus.sentences import LONGEST_SENTENCE
from reading import json_lines, write
from samples import EXAMPLES

RECORDS = [json.loads(line) for line in (EXAMPLES / "records.jsonl").read_text().splitlines()]
PROSE = " ".join(record["text"] for record in RECORDS)
ACCENTS = "\u0301\u0316"


def repeated(unit, size):
    return unit * (size // len(unit))


@pytest.fixture(scope="module")
def model(sample_model):
    """With its kernels compiled, which no cap allows for."""
    run("audit", EXAMPLES / "records.jsonl", "--model", sample_model, seconds=300, megabytes=4000).lines()
    return sample_model


@pytest.mark.slow
@pytest.mark.parametrize("opening", ["It is ", "{{Infobox river|name="])
def test_wikitext_that_is_never_closed(tmp_path, opening):
    units = [
        "{{",
        "[[",
        "{{a|",
        "[[a|",
        "<ref>",
        "<ref ",
        "<b ",
        "[http://",
        "'''a",
        "(,",
        "= ",
        "\n{|",
        "\n*",
        "&",
        "a",
    ]
    pages = [page("Inn", opening + repeated(unit, 200_000) + "}}") for unit in units]
    assert len(run("read", write_dump(tmp_path / "a.xml", pages), "--sentences", "all", seconds=30).lines()) == len(
        units
    )


def test_a_long_run_of_accents_in_a_list(tmp_path):
    lists = json_lines({"items": ["Oslo", "Rome", "Riga", "Bern", "a" + repeated(ACCENTS, 500_000)]})
    assert run("lists", "add", write(tmp_path / "a.jsonl", lists), "--index", tmp_path / "index").status == 0


@pytest.mark.slow
def test_a_long_run_of_accents_in_a_file_of_seeds(tmp_path, sample_index):
    seeds = write(tmp_path / "a.txt", "Nepal\na" + repeated(ACCENTS, 500_000))
    assert run("expand", "--seeds", seeds, "--index", sample_index.location).lines()


def test_a_long_url_to_crawl_is_refused_unread(tmp_path):
    urls = write(tmp_path / "urls.txt", "http://a" + repeated(ACCENTS, 500_000) + ".test/")
    run("crawl", "--urls", urls, "--index", tmp_path / "index").refusal()


@pytest.mark.slow
def test_a_table_of_thousands_of_doubtful_columns(tmp_path):
    names = [f"size {number}" for number in range(50_000)]
    done = run("read", write(tmp_path / "a.csv", f"text,{','.join(names)}\nIt is.{',1.200' * len(names)}\n"))
    assert list(done.lines()[0]["attributes"]) == names
    assert "50,000 columns in all" in done.messages and len(done.messages) < 10_000


def test_a_sentence_without_end_is_cut(tmp_path, model):
    record = RECORDS[0] | {"text": repeated(RECORDS[0]["text"].replace(".", ""), 300_000)}
    facts = run("extract", write(tmp_path / "a.jsonl", json_lines(record)), "--model", model, megabytes=1500).lines()
    assert facts and all(LONGEST_SENTENCE / 2 < len(fact["sentence"]) <= LONGEST_SENTENCE for fact in facts)


@pytest.mark.slow
def test_long_runs_of_one_character(tmp_path, model):
    units = ["a", "1", ".", " ", "\n", "(", "1,", "A ", '"a ', ACCENTS]
    records = [RECORDS[0] | {"text": f"It is {repeated(unit, 100_000)} long."} for unit in units]
    run(
        "audit", write(tmp_path / "a.jsonl", json_lines(*records)), "--model", model, seconds=30, megabytes=2500
    ).lines()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "size"),
    [(["extract", "--format", "html"], 10**7), (["audit"], 10**7), (["triples", "--engine", "pos"], 5 * 10**5)],
    ids=["extract", "audit", "triples"],
)
def test_ten_times_the_document_costs_at_most_twelve_times_as_much(tmp_path, model, command, size):
    def cost(size):
        path = write(tmp_path / "a.jsonl", json_lines(RECORDS[0] | {"text": repeated(PROSE, size)}))
        done = run(*command, path, *["--model", model] * (command[0] != "triples"), seconds=60, megabytes=3000)
        assert done.status == 0, done.messages
        return done

    small, large = cost(size // 10), cost(size)
    assert large.seconds < 12 * small.seconds and large.megabytes < 12 * small.megabytes
