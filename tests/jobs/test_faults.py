"""Whatever dies, a job ends with the result of an undisturbed run, or says why not and leaves the model whole."""

import json
import os
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from redis import Redis as Client

import luchs
from redis_server import Redis
from samples import EXAMPLES, write_jsonl
from servers import free_port
from serving import PATIENCE, eventually, service
from workers import worker

pytestmark = pytest.mark.slow
RECORDS, UNSEEN = EXAMPLES / "records.jsonl", EXAMPLES / "unseen.jsonl"


class Faults:
    def __init__(self, folder):
        self.folder = folder

    def worker(self, *arguments, **variables):
        path = os.pathsep.join(filter(None, [str(Path(__file__).parent / "faults"), os.environ.get("PYTHONPATH")]))
        return worker(*arguments, PYTHONPATH=path, FAULTS=str(self.folder), **variables)

    def on(self, fault):
        (self.folder / fault).touch()

    def off(self, fault):
        (self.folder / fault).unlink()

    def begun(self, stage):
        self.on("begun")
        return [name for name in (self.folder / "begun").read_text().split() if name.startswith(stage)]


@pytest.fixture
def faults(tmp_path_factory):
    return Faults(tmp_path_factory.mktemp("faults"))


@pytest.fixture
def queue(broker):
    return luchs.open_queue()


@pytest.fixture
def training(sample_index, tmp_path):
    return luchs.TrainRequest(inputs=RECORDS, model=tmp_path / "model", index=sample_index.location)


@pytest.fixture
def extraction(sample_model, tmp_path):
    """Three shards of three documents."""
    text = "Mount Ash is a mountain in Peru. It rises to 4,100 m." + " " * 700_000
    documents = write_jsonl(tmp_path / "documents.jsonl", [{"text": text, "class": "mountain"}] * 9)
    return luchs.ExtractRequest(inputs=documents, model=shutil.copytree(sample_model, tmp_path / "copy"))


def facts(model, inputs=UNSEEN):
    found = list(luchs.load(model).extract(inputs))
    assert found
    return found


def ended(queue, job, state="succeeded"):
    job = queue.wait(job.id, timeout=PATIENCE)
    assert job.state == state, job.errors
    return job


def test_a_worker_killed_mid_task_costs_only_that_piece(queue, faults, training, sample_model):
    faults.on("hold-crfs")
    with faults.worker() as doomed:
        job = queue.submit(training)
        eventually(lambda: faults.begun("crfs"))
        doomed.kill()
    faults.off("hold-crfs")
    with faults.worker():
        assert ended(queue, job).tally.counts["records read"] == 72
    assert (len(faults.begun("chosen")), len(faults.begun("crfs"))) == (3, 4)
    assert facts(training.model) == facts(sample_model)


def test_a_worker_finishes_its_piece_on_sigterm_and_begins_no_other(queue, faults, extraction):
    faults.on("hold-facts")
    with faults.worker() as leaving:
        job = queue.submit(extraction)
        eventually(lambda: faults.begun("facts"))
        leaving.process.send_signal(signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            leaving.process.wait(2)
        faults.off("hold-facts")
        assert leaving.process.wait(60) == 0
    assert queue.job(job.id).progress.done == len(faults.begun("facts")) == 1
    with faults.worker():
        ended(queue, job)
    assert len(faults.begun("facts")) == 3
    assert list(queue.facts(job.id)) == facts(extraction.model, extraction.inputs)


@pytest.mark.parametrize("persistent", [True, False])
def test_a_job_outlives_redis(broker, faults, training, sample_model, tmp_path_factory, persistent):
    faults.on("hold-crfs")
    with Redis(tmp_path_factory.mktemp("redis"), persistent=persistent) as redis, faults.worker("--broker", redis.url):
        queue = luchs.open_queue(redis.url)
        job = queue.submit(training)
        eventually(lambda: faults.begun("crfs"))
        redis.kill()
        faults.off("hold-crfs")
        eventually(lambda: queue.job(job.id).progress.done)
        redis.start()
        ended(queue, job)
    assert len(faults.begun("crfs")) == 3
    assert facts(training.model) == facts(sample_model)


def test_training_waits_for_a_lexicon_api_that_is_away(queue, faults, sample_index, sample_model, tmp_path):
    port = free_port()
    faults.on("hold-chosen")
    with faults.worker(LUCHS_API_PATIENCE="1") as running:
        with service(sample_index, port=port) as api:
            job = queue.submit(luchs.TrainRequest(inputs=RECORDS, model=tmp_path / "model", index=api.url))
            eventually(lambda: faults.begun("chosen"))
        faults.off("hold-chosen")
        eventually(lambda: running.log().count("still unavailable") > 4)
        with service(sample_index, port=port):
            assert "the lexicon API" in ended(queue, job).tally.notes[0]
    assert facts(tmp_path / "model") == facts(sample_model)


def test_messages_delivered_twice_double_no_fact(queue, broker, faults, extraction):
    redis = Client.from_url(broker)
    faults.on("hold-facts")
    with faults.worker(), faults.worker():
        job = queue.submit(extraction)
        eventually(lambda: len(faults.begun("facts")) == 2)
        [name] = redis.keys("luchs.work.*")
        delivered = [json.dumps(json.loads(each)[0]) for each in redis.hvals("unacked")]
        assert len(delivered) >= 2
        redis.lpush(name, *redis.lrange(name, 0, -1), *delivered)
        with faults.worker():
            eventually(lambda: len(faults.begun("facts")) == 3)
            faults.off("hold-facts")
            job = ended(queue, job)
    local = facts(extraction.model, extraction.inputs)
    assert list(queue.facts(job.id)) == local
    assert job.tally.counts == {"records read": 9, "facts": len(local)}
    assert len(faults.begun("facts")) == 3


def test_a_shard_that_keeps_crashing_is_named_and_the_others_give_their_facts(queue, faults, extraction):
    local = facts(extraction.model, extraction.inputs)
    faults.on("crash-facts")
    with faults.worker():
        job = ended(queue, queue.submit(extraction), "incomplete")
        [error] = job.errors
        assert f"shard 1 (from {extraction.inputs[0]}:1): its process died 3 times" in error
        assert list(queue.facts(job.id)) == local[len(local) // 3 :]
        faults.off("crash-facts")
        assert ended(queue, queue.retry(job.id)).tally.counts["records read"] == 9
    assert list(queue.facts(job.id)) == local
    assert len(faults.begun("facts")) == 3 + 2 + 1


def test_an_incomplete_model_never_replaces_a_whole_one(queue, faults, training, sample_model):
    shutil.copytree(sample_model, training.model)
    faults.on("raise-crfs")
    with faults.worker():
        job = ended(queue, queue.submit(training), "incomplete")
        assert "the extractors of 'mountain' for country" in job.errors[0]
        assert "ZeroDivisionError: on purpose" in job.errors[0]
        partial = luchs.load(queue.result_path(job.id))
        assert {each.skipped for each in partial.attributes("mountain")} >= {"its training kept crashing"}
        assert {fact.class_ for fact in partial.extract(UNSEEN)} == {"novel", "scientist"}

        faults.on("crash-judge")
        faults.off("raise-crfs")
        faults.off("begun")
        job = ended(queue, queue.submit(training), "incomplete")
        assert (job.result, job.errors[0][:20]) == (None, "Gave up on the judge")
    assert facts(training.model) == facts(sample_model)


def test_a_job_cancelled_mid_task_publishes_nothing(queue, faults, training):
    faults.on("hold-judge")
    with faults.worker() as running:
        job = queue.submit(training)
        eventually(lambda: faults.begun("judge"))
        queue.cancel(job.id)
        faults.off("hold-judge")
        eventually(lambda: ": cancelled after the judge" in running.log())
        assert not Path(training.model).exists()
        ended(queue, queue.retry(job.id))
    assert (len(faults.begun("judge")), len(faults.begun("crfs"))) == (1, 3)


def test_an_extraction_keeps_to_the_model_that_it_began_with(queue, faults, extraction, sample_model):
    faults.on("hold-facts")
    with faults.worker() as first:
        job = queue.submit(extraction)
        eventually(lambda: faults.begun("facts"))
        first.kill()
    luchs.train(RECORDS, extraction.model, attributes=["author"], jobs=1)
    faults.off("hold-facts")
    with faults.worker():
        ended(queue, job)
    assert list(queue.facts(job.id)) == facts(sample_model, extraction.inputs)


def test_code_versions_never_mix(queue, faults, training, sample_model):
    faults.on("hold-crfs")
    with faults.worker(FAULTS_VERSION="old") as old:
        job = queue.submit(training)
        eventually(lambda: faults.begun("crfs"))
        with faults.worker(FAULTS_VERSION="new") as new:
            assert queue.wait(job.id, timeout=8).is_active
            assert job.id not in new.log()
            old.kill()
            faults.off("hold-crfs")
            ended(queue, job)
    assert len(set(faults.begun("chosen"))) == 6
    assert facts(training.model) == facts(sample_model)


@pytest.fixture
def small_disk(tmp_path):
    (folder := tmp_path / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", folder], capture_output=True).returncode:
        pytest.skip("A small disk cannot be mounted here.")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.mark.parametrize("stage", ["batch", "crfs", "judge"])
def test_a_full_disk_fails_a_job_clearly_and_a_retry_finishes_it(
    broker, faults, small_disk, sample_index, sample_model, monkeypatch, stage
):
    monkeypatch.setenv("LUCHS_HOME", str(small_disk))
    queue, model = luchs.open_queue(), shutil.copytree(sample_model, small_disk / "model")
    faults.on(f"hold-{stage}")
    with faults.worker():
        job = queue.submit(luchs.TrainRequest(inputs=RECORDS, model=model, index=sample_index.location))
        eventually(lambda: faults.begun(stage))
        with pytest.raises(OSError, match="No space"):
            (small_disk / "filler").write_bytes(os.urandom(16 << 20))
        faults.off(f"hold-{stage}")
        assert "No space left on device" in ended(queue, job, "failed").errors[0]
        assert facts(model) == facts(sample_model)
        (small_disk / "filler").unlink()
        ended(queue, queue.retry(job.id))
    assert facts(model) == facts(sample_model)
