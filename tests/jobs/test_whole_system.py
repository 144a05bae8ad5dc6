"""A scheduled crawl → OpenSearch → the lexicon API → training on two workers → extraction → facts."""

import html
import json
import subprocess
from contextlib import ExitStack

import luchs
from samples import EXAMPLES, LUCHS, json_lines
from serving import ADMIN_KEY, READ_KEY, eventually, luchs_serve
from sites import Site, page
from workers import worker

RIGHT = {
    ("Foundation", "author", "Isaac Asimov"),
    ("Carrie", "author", "Stephen King"),
    ("Manaslu", "country", "Nepal"),
    ("Manaslu", "range", "Himalayas"),
}


def routes():
    """The sample's lists, one on each page."""
    lists = [json.loads(line)["items"] for line in (EXAMPLES / "lists.jsonl").read_text().splitlines()]
    rows = ["".join(f"<li>{html.escape(item)}</li>" for item in items) for items in lists]
    pages = {
        f"/{n}": f"<html><body><main><h1>List</h1><ul>{row}</ul></main></body></html>" for n, row in enumerate(rows)
    }
    return {"/": page(links=pages), **pages}


def test_facts_come_from_lexicons_that_a_scheduled_crawl_gathered(broker, engine_location, monkeypatch):
    keys = {"LUCHS_READ_KEYS": READ_KEY, "LUCHS_ADMIN_KEYS": ADMIN_KEY}
    with ExitStack() as stack:
        site = stack.enter_context(Site(routes()))
        monkeypatch.setenv("LUCHS_CRAWL_ALLOW", f"127.0.0.1:{site.port}")
        lexicons = stack.enter_context(luchs_serve("--index", engine_location, **keys))
        api = stack.enter_context(luchs_serve("--index", engine_location, "--lexicon-api", lexicons.url, **keys))
        api.headers["authorization"] = lexicons.headers["authorization"] = f"Bearer {ADMIN_KEY}"
        workers = [stack.enter_context(worker(LUCHS_API_KEY=READ_KEY)) for _ in range(2)]
        scheduler = stack.enter_context(subprocess.Popen([*LUCHS, "scheduler"]))
        stack.callback(scheduler.kill)

        def finished(id):
            eventually(lambda: api.get(f"/v1/jobs/{id}").json()["ended"])
            job = api.get(f"/v1/jobs/{id}").json()
            assert job["state"] == "succeeded", job["errors"]
            return job

        def submitted(kind, file):
            uploaded = api.put(f"/v1/uploads/{file.name}", content=file.read_bytes()).json()["path"]
            return api.post("/v1/jobs", json={"kind": kind, "inputs": [uploaded], "model": "model"}).json()["id"]

        crawl = {"kind": "crawl", "urls": [f"http://127.0.0.1:{site.port}/"], "delay": 0}
        api.post("/v1/schedules", json={"name": "lists", "cron": "* * * * * *", "crawl": crawl}).raise_for_status()
        first = eventually(lambda: json_lines("schedule", "list")[0]["last_job"])
        api.post("/v1/schedules/lists/pause").raise_for_status()
        assert finished(first)["result"]["generation"] == 1
        lexicons.wait_for(generation=1)

        training = finished(submitted("train", EXAMPLES / "records.jsonl"))
        assert f"Lexicons come from the lexicon API at {lexicons.url}, generation 1." in training["tally"]["notes"]
        assert all(f"Job {training['id']}: running after the" in each.log() for each in workers)
        extraction = finished(submitted("extract", EXAMPLES / "unseen.jsonl"))
        facts = [json.loads(line) for line in api.get(f"/v1/jobs/{extraction['id']}/result").iter_lines()]

    model = luchs.open_queue().result_path(training["id"])
    assert any(lexicon.tiers[-1] for lexicon in luchs.load(model).inspect("mountain", "country").lexicons)
    assert facts == json_lines("extract", EXAMPLES / "unseen.jsonl", "--model", model)
    assert {(fact["title"], fact["attribute"], fact["value"]) for fact in facts} >= RIGHT
