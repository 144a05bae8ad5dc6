import json
import os
import time
from base64 import b64decode
from pathlib import Path

import pytest
from redis import Redis

import luchs
from dumps import page, write_dump
from luchs.jobs import upkeep
from luchs.settings import home
from luchs_corpus.errors import ConflictError, InputError, NotFoundError, SettingError, UnavailableError
from samples import EXAMPLES, json_lines, made_up_records, refusal, run, write_jsonl
from servers import free_port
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
    (folder / "a.txt").write_text(text)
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
    assert list(queue.facts(job.id)) == local
    assert (job.tally.counts, job.tally.skipped) == (tally.counts, tally.skipped)
    assert [path.name for path in queue.ledger.folder_of(job.id).iterdir()] == ["facts.jsonl"]


def test_lists_are_loaded_on_the_crawl_queue_alone(queue, tmp_path):
    with worker("--only", "work"):
        id = run("lists", "add", EXAMPLES / "lists.jsonl", "--detach").stdout.strip()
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
        (SettingError, "not an http", lambda: luchs.CrawlRequest(urls="ftp://example.org/")),
        (luchs.LuchsError, "unseen.jsonl", lambda: luchs.ListsRequest(inputs=unseen, index=str(unseen))),
    ]:
        with pytest.raises(error, match=match):
            queue.submit(request())
    with pytest.raises(UnavailableError, match="Cannot use the broker") as raised:
        luchs.open_queue(f"redis://:hunter2@127.0.0.1:{free_port()}/0").submit(extraction)
    assert "hunter2" not in str(raised.value)
    with pytest.raises(NotFoundError):
        queue.job("../x")
    assert "Set LUCHS_BROKER" in refusal("worker", env=os.environ | {"LUCHS_BROKER": ""})
    assert queue.jobs() == []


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
