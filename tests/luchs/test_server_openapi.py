import subprocess
import sys
from pathlib import Path

import pytest

from serving import service

PATHS = {"/healthz", "/readyz", "/metrics", "/v1/stats", "/v1/extract"}
PATHS |= {f"/v1/{name}{batch}" for name in ("expand", "tiers") for batch in ("", "/batch")}
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


@pytest.fixture(scope="module")
def server(sample_index, sample_model):
    with service(sample_index, sample_model) as server:
        yield server


def test_every_route_is_described_with_an_example_that_works(server):
    paths = server.get("/openapi.json").json()["paths"]
    assert paths.keys() >= PATHS
    for path in PATHS:
        [(method, operation)] = paths[path].items()
        body = operation["requestBody"]["content"]["application/json"]["example"] if method == "post" else None
        response = server.request(method, path, json=body)
        assert response.is_success, response.text
        example = operation["responses"]["200"]["content"][response.headers["content-type"].split("; charset")[0]]
        assert path == "/metrics" or example["example"].keys() == response.json().keys()


@pytest.mark.parametrize(
    ("phases", "examples"),
    [("examples,fuzzing", 10), pytest.param("examples,coverage,fuzzing", 300, marks=pytest.mark.slow)],
)
def test_schemathesis_finds_no_server_error_and_no_answer_outside_the_schema(server, tmp_path, phases, examples):
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json", "--seed", "1"]
    options = ["--checks", CHECKS, "--phases", phases, "--max-examples", str(examples), "--request-timeout", "300"]
    done = subprocess.run(
        [*command, *options, "--suppress-health-check", "all"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert 'status="5' not in server.get("/metrics").text
