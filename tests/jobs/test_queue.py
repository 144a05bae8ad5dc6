import json
import os
import time
from base64 import b64decode
from pathlib import Path

import pytest
from msgspec import structs
from redis import Redis

import luchs
from dumps import page, write_dump
from luchs.jobs import upkeep, working
from luchs.jobs.pieces import PLAN, Piece, Pieces
from luchs.settings import home
from luchs_corpus.errors import ConflictError, InputError, NotFoundError, SettingError, UnavailableError
from luchs_corpus.steps import Stage, Step
from samples import EXAMPLES, json_lines, made_up_records, refusal, run, write_jsonl
from servers import free_port
from serving import eventually
from workers import worker


@pytest.fixture
def queue(broker):
    return luchs.open_queue()


@pytest.fixture
def extraction(sample_model):
    return luchs.ExtractRequest(inputs=EXAMPLES / "unseen.jsonl", model=sample_model)


def succeeded(queue, request):
    job = queue.wait(queue.submit(request).id, timeout=300)
    assert (job.state, job.errors) == ("succeeded", [])
    return job


def test_a_queued_run_gives_the_model_and_the_facts_of_a_local_one(queue, sample_index, sample_model, tmp_path):
    records, unseen, model = EXAMPLES / "records.jsonl", EXAMPLES / "unseen.jsonl", tmp_path / "model"
    with worker("--jobs", 2):
        trained = run("train", records, "--model", model, "--index", sample_index.location, "--queue")
        assert trained.returncode == 0, trained.stderr
        assert "Records read: 72, classes learnt: 3, extractors learnt: 12." in trained.stderr
        assert (model / "model.json").read_bytes() == (sample_model / "model.json").read_bytes()
        for arguments, stdin in [
            ([unseen], None),
            ([unseen, "--format", "csv", "--min-confidence", 0.9], None),
            ([unseen, "--format", "table"], None),
            (["--text", "Mount Ash is a mountain in Peru. It rises to 4,100 m.", "--assume-class", "mountain"], None),
            (["-"], unseen.read_text()),
        ]:
            local, queued = (
                run("extract", *arguments, "--model", model, *how, input=stdin) for how in ([], ["--queue"])
            )
            assert queued.stdout == local.stdout != "", queued.stderr


def test_every_kind_of_input_is_cut_into_shards_that_workers_can_read(queue, sample_model, tmp_path):
    text = "Mount Ash is a mountain in Peru. It rises to 4,100 m, and was first climbed in 1911 by a small party."
    (folder := tmp_path / "inputs").mkdir()
    (folder / os.fsdecode(b"a\xe9.txt")).write_text(text)
    (folder / "b.csv").write_text(f'text,title\n"{text}",Ash\n,Empty\n')
    (folder / "c.html").write_text(f"<html><body><article><p>{text} {text}</p></article></body></html>")
    write_dump(folder / "d.xml", [page("Mount Ash", text)])
    write_dump(folder / "d-multistream.xml.bz2", [page("Mount Elm", text)])
    (folder / "e.png").write_bytes(b"")
    write_jsonl(folder / "f.jsonl", [{"text": text + " " * 700_000}] * 7)
    tally = luchs.Tally()
    local = list(luchs.load(sample_model).extract(folder, assume_class="mountain", tally=tally))
    assert len({(fact.id, fact.title) for fact in local}) == 12
    with worker("--jobs", 2):
        job = succeeded(queue, luchs.ExtractRequest(inputs=folder, model=sample_model, assume_class="mountain"))
        eventually(lambda: [path.name for path in queue.ledger.folder_of(job.id).iterdir()] == ["facts.jsonl"])
    assert list(queue.facts(job.id)) == local
    assert (job.tally.counts, job.tally.skipped) == (tally.counts, tally.skipped)


def test_lists_are_loaded_on_the_crawl_queue_alone(queue, tmp_path):
    with worker("--only", "work"):
        id = run("lists", "add", "-", "--detach", input=(EXAMPLES / "lists.jsonl").read_text()).stdout.strip()
        assert not queue.has_worker(id)
        assert queue.job(id).state == "queued"
    with worker("--only", "crawls"):
        assert "is at generation 1" in run("jobs", "follow", id).stderr
    assert luchs.open_index().stats().lists == queue.job(id).tally.counts["lists added"]


def test_a_failure_is_explained_and_a_retry_sees_the_mended_input(queue, tmp_path):
    records = write_jsonl(tmp_path / "records.jsonl", made_up_records(count=3))
    with worker():
        failed = run("train", records, "--model", tmp_path / "model", "--queue")
        assert failed.returncode == 1
        assert "failed. Nothing to learn" in failed.stderr
        [job] = json_lines("jobs", "list", "--state", "failed")
        write_jsonl(records, made_up_records())
        assert run("jobs", "retry", job["id"]).returncode == 0
    [job] = json_lines("jobs", "show", job["id"])
    assert (job["state"], job["errors"], job["tally"]["counts"]["records read"]) == ("succeeded", [], 30)
    assert f"Its result is {tmp_path / 'model'}." in run("jobs", "show", job["id"], "--format", "table").stderr
    assert run("jobs", "result", job["id"]).stdout.strip() == str(tmp_path / "model")
    assert luchs.load(tmp_path / "model").classes()[0].learnt == 2


def test_a_cancelled_job_does_nothing_until_it_is_retried(queue, extraction):
    id = queue.submit(extraction).id
    assert run("jobs", "cancel", id).returncode == 0
    with worker():
        later = succeeded(queue, extraction)
        assert (queue.job(id).state, queue.job(id).started) == ("cancelled", None)
        with pytest.raises(ConflictError, match="is cancelled"):
            queue.facts(id)
        assert queue.wait(queue.retry(id).id).state == "succeeded"
    assert list(queue.facts(id)) == list(queue.facts(later.id))
    assert [job.id for job in queue.jobs()] == [later.id, id]
    for verb in ("cancel", "retry"):
        assert "succeeded" in refusal("jobs", verb, id)


def test_an_idempotency_key_stands_for_one_job(queue, extraction):
    first = queue.submit(extraction, key="monday")
    assert queue.submit(extraction, key="monday").id == first.id
    with pytest.raises(ConflictError, match=first.id):
        queue.submit(luchs.CrawlRequest(urls="https://example.org/"), key="monday")
    assert len(queue.jobs()) == 1


def test_a_message_is_json_and_holds_only_ids(queue, broker, extraction):
    job = queue.submit(extraction)
    [message] = map(json.loads, Redis.from_url(broker).lrange("luchs.work", 0, -1))
    assert message["content-type"] == "application/json"
    assert json.loads(b64decode(message["body"]))[:2] == [[], {"job": job.id, "run": 1, "stage": 0, "number": -1}]


def test_paths_in_the_home_are_kept_relative_and_passwords_not_at_all(queue):
    lists = queue.upload([{"text": "a"}])
    job = queue.submit(luchs.ListsRequest(inputs=lists, index="opensearch+http://me:hunter2@127.0.0.1:1/lists"))
    assert home() / job.request.inputs[0] == Path(lists) != Path(job.request.inputs[0])
    assert b"hunter2" not in (queue.ledger.folder / "jobs.sqlite").read_bytes()


def test_a_worker_on_another_machine_refuses_files_outside_the_home(queue, extraction, monkeypatch):
    monkeypatch.setattr("socket.gethostname", lambda: "a-laptop")
    with worker():
        job = queue.wait(queue.submit(extraction).id)
    assert job.state == "failed"
    assert "outside LUCHS_HOME on a-laptop" in job.errors[0]


def test_mistakes_are_refused_before_anything_is_queued(queue, sample_model, extraction, tmp_path):
    unseen = EXAMPLES / "unseen.jsonl"
    for error, match, request in [
        (InputError, "no file", lambda: luchs.TrainRequest(inputs="missing.csv", model=tmp_path / "m")),
        (SettingError, "no recipe", lambda: luchs.TrainRequest(inputs=unseen, model="m", recipe="x")),
        (SettingError, "max_records", lambda: luchs.TrainRequest(inputs=unseen, model="m", max_records=20.5)),
        (SettingError, "upload", lambda: luchs.ExtractRequest(inputs=[{"text": "a"}], model=sample_model)),
        (SettingError, "no class", lambda: luchs.ExtractRequest(inputs=unseen, model=sample_model, assume_class="x")),
        (SettingError, "no format", lambda: luchs.ExtractRequest(inputs=unseen, model=sample_model, format="../x")),
        (SettingError, "no folder", lambda: luchs.TrainRequest(inputs=unseen, model=unseen / "models" / "m")),
        (SettingError, "plain file", lambda: structs.replace(extraction, output="/dev/stdout")),
        (SettingError, "plain file", lambda: structs.replace(extraction, output="/dev/fd/63")),
        (SettingError, "plain file", lambda: structs.replace(extraction, output=str(tmp_path))),
        (SettingError, "not an http", lambda: luchs.CrawlRequest(urls="ftp://example.org/")),
        (luchs.LuchsError, "unseen.jsonl", lambda: luchs.ListsRequest(inputs=unseen, index=str(unseen))),
    ]:
        with pytest.raises(error, match=match):
            queue.submit(request())
    with pytest.raises(UnavailableError, match="Cannot use the broker") as raised:
        luchs.open_queue(f"redis://:hunter2@127.0.0.1:{free_port()}/0").submit(extraction)
    assert "hunter2" not in str(raised.value)
    for id in ("../x", "\udcff"):
        with pytest.raises(NotFoundError):
            queue.job(id)
    assert "Add --queue" in refusal("lists", "add", EXAMPLES / "lists.jsonl", "--idempotency-key", "monday")
    assert "Set LUCHS_BROKER" in refusal("worker", env=os.environ | {"LUCHS_BROKER": ""})
    assert queue.jobs(limit=10**30) == []


@pytest.mark.parametrize(("command", "end"), [("worker", "x/0"), ("worker", "{}/0?x=1"), ("scheduler", "{}/x")])
def test_a_mistyped_broker_is_refused_at_the_start(broker, command, end):
    said = refusal(command, "--broker", "redis://:hunter2@127.0.0.1:" + end.format(free_port()))
    assert "malformed" in said
    assert "hunter2" not in said


def test_a_request_keeps_names_as_a_local_run_does():
    settings = luchs.TrainRequest(
        inputs="a", model="m", classes="mill", attributes=["town", "built", "town"]
    ).settings()
    assert (settings.classes, settings.attributes) == (("mill",), ("built", "town"))


def test_a_job_s_pieces_share_three_minutes_of_patience(queue, extraction, monkeypatch):
    id, start = queue.submit(extraction).id, time.time()

    def at(seconds, change):
        monkeypatch.setattr("time.time", lambda: start + seconds)
        with queue.ledger.writing() as records:
            change(Pieces(records, records.entry(id)))
        return queue.job(id).is_active

    def away(number):
        return lambda pieces: pieces.postpone(Piece(id, 1, 0, number), "It is away.")

    at(0, lambda pieces: pieces.planned(Stage("Waiting", [Step(name, print) for name in "abcd"])))
    assert at(3600, away(0))
    assert at(3610, lambda pieces: pieces.done(Piece(id, 1, 0, 1), None))
    assert at(7200, away(0))
    assert at(7370, away(2))
    assert not at(7390, away(3))
    assert queue.job(id).errors == ["It is away."]


def test_a_worker_holds_a_generation_for_as_long_as_a_job_trains_on_it(queue, tmp_path):
    index = luchs.open_index()
    index.add(EXAMPLES / "lists.jsonl", jobs=1)
    first = home() / "index" / "generations" / "1"

    def first_piece_of(request):
        working.work_on(Piece(id := queue.submit(request).id, 1, 0, PLAN), queue.broker)
        return id

    def load(topic):
        lists = write_jsonl(tmp_path / "more.jsonl", [{"items": [f"{topic} {tree}" for tree in trees]}])
        assert queue.job(first_piece_of(luchs.ListsRequest(inputs=lists))).state == "succeeded"

    trees = ["ash", "elm", "oak", "yew", "beech"]
    training = first_piece_of(luchs.TrainRequest(inputs=EXAMPLES / "records.jsonl", model=tmp_path / "model"))
    for topic in ("red", "white", "black"):
        load(topic)
    assert first.exists()
    queue.cancel(training)
    for topic in ("green", "grey"):
        load(topic)
    assert (index.current(), first.exists()) == (6, False)


def test_old_jobs_and_uploads_are_cleared_unless_something_needs_them(queue, sample_model, monkeypatch):
    uploads = [Path(queue.upload({"text": text})) for text in "abc"]
    ended, waiting = (queue.submit(luchs.ExtractRequest(inputs=each, model=sample_model)) for each in uploads[:2])
    queue.ledger.folder_of(queue.cancel(ended.id).id).mkdir()
    upkeep.clear(queue.ledger, days=14)
    assert len(queue.jobs()) == 2
    assert all(path.exists() for path in [*uploads, queue.ledger.folder_of(ended.id)])

    later = time.time() + 15 * 86_400
    monkeypatch.setattr("time.time", lambda: later)
    upkeep.clear(queue.ledger, days=14)
    assert [job.id for job in queue.jobs()] == [waiting.id]
    assert [path.exists() for path in [*uploads, queue.ledger.folder_of(ended.id)]] == [False, True, False, False]
