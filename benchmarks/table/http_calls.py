"""What an HTTP client does with a case: requests to a route, or the request for a job."""

import os
from itertools import islice

DOCUMENTS_AT_ONCE = 500


def expand(client, case):
    for query in case.lines():
        client.post("/v1/expand", content=query)


def tiers(client, case):
    for query in case.lines():
        client.post("/v1/tiers", content=query)


def save_lexicon(client, case):
    client.put("/v1/lexicons/bench", json={"seeds": case.lines()})


def extract(client, case):
    with case.input.open("rb") as documents:
        while batch := list(islice(documents, DOCUMENTS_AT_ONCE)):
            client.post("/v1/extract", content=b'{"documents": [%b]}' % b",".join(batch))


def triples(client, case):
    client.post("/v1/triples", json={"text": case.input.read_text(), "lines": True})


def crawl(client, case):
    return {"kind": "crawl", "urls": [case.input], "delay": 0, "index": _output(case)}


def add_lists(client, case):
    return {"kind": "lists", "inputs": [_uploaded(client, case.input)], "index": _output(case)}


def train(client, case):
    return {"kind": "train", "inputs": [_uploaded(client, case.input)], "model": _output(case)}


def _uploaded(client, path):
    return client.put(f"/v1/uploads/{path.name}", content=path.read_bytes()).json()["path"]


def _output(case):
    return str(case.output.relative_to(os.environ["LUCHS_HOME"]))
