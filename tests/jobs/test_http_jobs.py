import io
import json
import re
import shutil
import tarfile

import pytest

import luchs
from luchs.jobs.job import JobResult
from luchs.jobs.queue import Queue
from luchs.jobs.requests import CrawlRequest
from luchs.server import results
from luchs.settings import home
from luchs_extractor import storage
from redis_server import Redis
from samples import EXAMPLES, json_lines, made_up_records, refusal
from serving import ADMIN_KEY, READ_KEY, admin_of, error_of, eventually, luchs_serve
from sites import Site, offline, page, topics
from workers import worker

LISTS = {"kind": "lists", "inputs": ["lists.jsonl"]}
TRAIN = {"kind": "train", "inputs": ["records.jsonl"], "model": "models/new"}
EXTRACT = {"kind": "extract", "inputs": ["unseen.jsonl"], "model": "model"}


@pytest.fixture
def server(broker):
    shutil.copytree(EXAMPLES, home(), dirs_exist_ok=True)
    with admin_of(home() / "index", broker) as server:
        yield server


@pytest.fixture
def site():
    with Site({"/": page("garden")}) as site:
        yield site


def submitted(server, request, key=None):
    response = server.post("/v1/jobs", json=request, headers={"idempotency-key": key} if key else {})
    assert response.status_code == 202, response.text
    return response.json()


def ended(server, job):
    return eventually(lambda: (now := server.get(f"/v1/jobs/{job['id']}").json())["ended"] and now)


def with_result(site, path):
    """The id of a job that is on record as having made this."""
    queue = Queue()
    id = queue.submit(CrawlRequest(urls=site.url)).id
    with queue.ledger.writing() as records:
        entry = records.entry(id)
        entry.job.result = JobResult(str(path))
        records.save(entry)
    return id


def unpacked(archive, folder):
    with tarfile.open(fileobj=io.BytesIO(archive)) as opened:
        opened.extractall(folder, filter="data")
    [model] = folder.iterdir()
    return model


def test_a_caller_without_a_shell_gets_the_facts_of_a_local_run(broker, sample_model, tmp_path):
    with luchs_serve(LUCHS_ADMIN_KEYS=ADMIN_KEY) as server, worker():
        server.headers["authorization"] = f"Bearer {ADMIN_KEY}"

        def result(request):
            [name] = request["inputs"]
            path = server.put(f"/v1/uploads/{name}", content=(EXAMPLES / name).read_bytes()).json()["path"]
            job = ended(server, submitted(server, request | {"inputs": [path]}))
            assert job["state"] == "succeeded", job["errors"]
            return server.get(f"/v1/jobs/{job['id']}/result")

        assert error_of(result(LISTS)) == (409, "conflict")
        model, facts = result(TRAIN), result(EXTRACT | {"model": TRAIN["model"]})
        assert 'luchs_jobs{state="succeeded"} 3.0' in server.get("/metrics").text
    local = json_lines("extract", EXAMPLES / "unseen.jsonl", "--model", sample_model)
    assert local and list(map(json.loads, facts.iter_lines())) == local
    assert model.headers["content-disposition"] == 'attachment; filename="new.tar"'
    assert json_lines("extract", EXAMPLES / "unseen.jsonl", "--model", unpacked(model.content, tmp_path / "m")) == local


def test_a_crawl_reaches_a_private_address_only_if_the_worker_allows_it(server, site):
    with worker(**offline()):
        job = ended(server, submitted(server, {"kind": "crawl", "urls": [site.url], "delay": 0}))
    assert (job["state"], site.connections) == ("failed", 0)
    with worker(LUCHS_CRAWL_ALLOW=site.host, **offline()):
        assert ended(server, server.post(f"/v1/jobs/{job['id']}/retry").json())["state"] == "succeeded"
    assert topics(luchs.open_index()) == {"garden"}
    assert "127.0.0.1" in server.get(f"/v1/jobs/{job['id']}/result").json()["host"]


def test_every_route_needs_the_admin_key(server):
    paths = server.get("/openapi.json").json()["paths"]
    routes = [
        (method, path) for path in paths if re.match("/v1/(jobs|schedules|uploads)", path) for method in paths[path]
    ]
    assert len(routes) == 14
    for key, status in [("wrong", 401), (READ_KEY, 403)]:
        for method, path in routes:
            assert server.request(method, path, headers={"authorization": f"Bearer {key}"}).status_code == status, path
    assert not (home() / "jobs").exists() and not (home() / "uploads").exists()


def test_jobs_are_listed_cancelled_and_retried(server):
    first, second = (submitted(server, request)["id"] for request in (LISTS, TRAIN))

    def listed(**filters):
        return [job["id"] for job in server.get("/v1/jobs", params=filters).json()["jobs"]]

    assert (listed(), listed(limit=1)) == ([second, first], [second])
    assert error_of(server.post(f"/v1/jobs/{first}/retry")) == (409, "conflict")
    assert error_of(server.get(f"/v1/jobs/{second}/result")) == (409, "conflict")
    assert server.post(f"/v1/jobs/{first}/cancel").json()["state"] == "cancelled"
    assert listed(state="cancelled") == [first]
    assert server.post(f"/v1/jobs/{first}/retry").json()["state"] == "queued"
    assert server.delete(f"/v1/jobs/{second}").json()["state"] == "cancelled"
    assert error_of(server.get("/v1/jobs/unheard-of")) == (404, "not_found")
    for filters in ["state=", "state=done", "limit=0", "limit=1001", "limit=x"]:
        assert error_of(server.get(f"/v1/jobs?{filters}")) == (422, "invalid")
    metrics = server.get("/metrics").text
    assert 'luchs_jobs{state="queued"} 1.0' in metrics and 'route="/v1/jobs/{id}/retry",status="409"' in metrics
    assert first not in metrics


def test_a_key_gives_the_first_job_back_even_once_the_index_exists(server):
    first = submitted(server, TRAIN, "nightly")
    luchs.open_index().add(EXAMPLES / "lists.jsonl")
    assert submitted(server, TRAIN, "nightly") == first
    assert [job["request"]["index"] for job in (first, submitted(server, TRAIN))] == [None, "index"]
    other = server.post("/v1/jobs", json=TRAIN | {"model": "other"}, headers={"idempotency-key": "nightly"})
    assert error_of(other) == (409, "conflict")


def test_jobs_use_the_indexes_that_the_server_was_given(server, broker, sample_index):
    with admin_of(sample_index, broker, lexicon_api=f"{server.url}/") as other:
        assert submitted(other, LISTS)["request"]["index"] == sample_index.location
        assert submitted(other, TRAIN, "once")["request"]["index"] == server.url
        assert submitted(other, TRAIN, "once") == submitted(other, TRAIN | {"index": server.url}, "once")
        assert submitted(other, LISTS | {"index": "second"})["request"]["index"] == "second"


def test_paths_cannot_leave_home(server, sample_model, tmp_path, monkeypatch):
    shutil.copytree(sample_model, home() / "model")
    outside = shutil.copytree(EXAMPLES, tmp_path / "outside")
    monkeypatch.chdir(tmp_path)
    (home() / "link").symlink_to(outside)
    (home() / "folder/deep").mkdir(parents=True)
    (home() / "folder/deep/lists.jsonl").symlink_to(outside / "lists.jsonl")
    (home() / "roundabout").mkdir()
    (home() / "roundabout/again").symlink_to(home() / "roundabout")
    (home() / "roundabout/on").symlink_to(home() / "folder")
    (home() / "inside.jsonl").symlink_to(home() / "lists.jsonl")
    fields = [(LISTS, "inputs"), (LISTS, "index"), (TRAIN, "inputs"), (TRAIN, "model"), (TRAIN, "index")]
    places = [str(outside), str(home() / "lists.jsonl"), "../outside", "a/../../outside", ".", "-", "a\0b", "a" * 300]
    for request, field in [*fields, (EXTRACT, "inputs"), (EXTRACT, "model")]:
        for place in [*places, "link", "link/new", "folder", "roundabout"]:
            response = server.post("/v1/jobs", json=request | {field: [place] if field == "inputs" else place})
            assert error_of(response) == (422, "invalid") and "LUCHS_HOME" in response.text, (field, place)
    assert error_of(server.post("/v1/jobs", json=LISTS | {"inputs": ["outside"]})) == (422, "invalid")
    assert server.get("/v1/jobs").json() == {"jobs": []}
    assert submitted(server, EXTRACT) and submitted(server, LISTS | {"inputs": ["inside.jsonl"]})


def test_a_job_cannot_write_over_other_things(server, sample_index, sample_model):
    shutil.copytree(sample_index.location, home() / "second")
    shutil.copytree(sample_model, home() / "model")
    (home() / "alias").symlink_to(home() / "jobs")
    taken = ["jobs", "jobs/jobs.sqlite", "JOBS/new", "alias/new", "uploads/new", "crawls", "second/tables/a", "model/a"]
    requests = [TRAIN | {"model": place} for place in [*taken, "index", "index/new", "second", "lists.jsonl"]]
    requests += [LISTS | {"index": place} for place in taken]
    for request in [*requests, EXTRACT | {"output": "facts.jsonl"}]:
        assert error_of(server.post("/v1/jobs", json=request)) == (422, "invalid"), request
    assert submitted(server, TRAIN | {"model": "model"}) and submitted(server, LISTS | {"index": "second"})


def test_a_url_that_the_server_was_not_given_is_refused(server, site):
    for url in [site.url, f"opensearch+http://name:secret@{site.host}/lists"]:
        for request in [
            TRAIN | {"index": url},
            TRAIN | {"model": url},
            LISTS | {"index": url},
            LISTS | {"inputs": [url]},
        ]:
            response = server.post("/v1/jobs", json=request)
            assert error_of(response) == (422, "invalid") and "secret" not in response.text
    assert site.connections == 0


def test_bad_requests_are_the_callers_fault(server, site):
    crawl = {"kind": "crawl", "urls": [site.url]}
    for request in [{}, EXTRACT, TRAIN | {"recipe": "new"}, crawl | {"trusted": True}, crawl | {"depth": 10**400}]:
        assert error_of(server.post("/v1/jobs", json=request)) == (422, "invalid"), request


def test_only_a_result_in_home_is_served(server, site):
    for path, status in [("lists.jsonl", 200), (EXAMPLES / "lists.jsonl", 403), ("gone.jsonl", 404)]:
        assert server.get(f"/v1/jobs/{with_result(site, path)}/result").status_code == status


@pytest.mark.parametrize(("module", "moment", "class_"), [(storage, "mapped", "forge"), (results, "Download", "mill")])
def test_a_model_that_is_being_replaced_comes_whole(server, site, tmp_path, monkeypatch, module, moment, class_):
    luchs.train(made_up_records("mill"), home() / "model", jobs=1)
    original = getattr(module, moment)

    def after_training(*arguments):
        monkeypatch.setattr(module, moment, original)
        luchs.train(made_up_records("forge"), home() / "model", jobs=1)
        return original(*arguments)

    monkeypatch.setattr(module, moment, after_training)
    archive = server.get(f"/v1/jobs/{with_result(site, 'model')}/result").content
    assert list(luchs.load(unpacked(archive, tmp_path / "m")).extract(made_up_records(class_, 1, seed=1)))


def test_schedules_are_added_paused_resumed_and_removed(server, site):
    new = {"name": "weekly", "cron": "30 2 * * MON", "timezone": "Asia/Tokyo", "crawl": {"urls": [site.url]}}
    added = server.post("/v1/schedules", json=new)
    schedule = added.json()
    assert (added.status_code, schedule["trusted"], schedule["crawl"]["index"]) == (201, False, "index")
    assert schedule["next_run"].endswith("17:30:00Z")
    assert server.get("/v1/schedules").json() == {"schedules": [schedule]}
    assert error_of(server.post("/v1/schedules", json=new | {"cron": "0 0 * * *"})) == (409, "conflict")
    for change in [{"cron": "often"}, {"trusted": True}, {"crawl": new["crawl"] | {"index": "../index"}}]:
        assert error_of(server.post("/v1/schedules", json=new | change)) == (422, "invalid")
    assert server.post("/v1/schedules/weekly/pause").json()["next_run"] is None
    assert server.get("/v1/schedules/weekly").json()["paused"]
    assert server.post("/v1/schedules/weekly/resume").json()["next_run"]
    assert server.delete("/v1/schedules/weekly").status_code == 204
    assert error_of(server.get("/v1/schedules/weekly")) == (404, "not_found")


def test_while_the_broker_is_away_jobs_are_shown_but_not_taken(server, tmp_path):
    with Redis(tmp_path / "redis") as redis, admin_of(home() / "index", redis.url) as other:
        job = submitted(other, LISTS)
        redis.kill()
        assert error_of(other.post("/v1/jobs", json=LISTS)) == (503, "unavailable")
        assert other.get("/v1/jobs").json() == {"jobs": [job]}


def test_a_damaged_ledger_leaves_the_other_metrics(server):
    submitted(server, LISTS)
    (home() / "jobs/jobs.sqlite").write_text("damaged " * 100)
    assert error_of(server.post("/v1/jobs", json=LISTS)) == (503, "unavailable")
    assert 'route="/v1/jobs",status="503"' in server.get("/metrics").text


def test_a_server_without_a_broker_says_so_and_serves_the_rest(sample_index, tmp_path):
    variables = {"LUCHS_HOME": str(tmp_path), "LUCHS_ADMIN_KEYS": ADMIN_KEY, "PYTHONPROFILEIMPORTTIME": "1"}
    with luchs_serve("--index", sample_index.location, **variables) as server:
        server.headers["authorization"] = f"Bearer {ADMIN_KEY}"
        for response in [server.get("/v1/jobs"), server.get("/v1/schedules"), server.put("/v1/uploads/a.txt")]:
            assert error_of(response) == (503, "unavailable") and "--broker" in response.text
        server.wait_for(generation=1)
        assert "luchs_jobs" not in server.get("/metrics").text
        assert "uvicorn" in server.log.read_text() and "celery" not in server.log.read_text()
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(("option", "said"), [("--broker", "need Redis"), ("--lexicon-api", "malformed")])
def test_a_mistyped_url_is_refused_at_the_start(option, said):
    assert said in refusal("serve", "--port", 0, option, "mistyped")
