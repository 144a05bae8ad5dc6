import subprocess
import sys
from pathlib import Path

import pytest

from redis_server import Redis
from serving import ADMIN_KEY, admin_of

PATHS = {"/healthz", "/readyz", "/metrics", "/v1/stats", "/v1/extract", "/v1/model", "/v1/triples"}
PATHS |= {f"/v1/{name}{batch}" for name in ("expand", "tiers") for batch in ("", "/batch")}
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


@pytest.fixture(scope="module")
def server(sample_index, sample_model, tmp_path_factory):
    """No worker knows its home or its broker, so no job ever runs, and no made-up URL is fetched."""
    folder = tmp_path_factory.mktemp("fuzzed")
    with pytest.MonkeyPatch.context() as patch, Redis(folder / "redis", persistent=False) as redis:
        patch.setenv("LUCHS_HOME", str(folder / "home"))
        with admin_of(sample_index, redis.url, model=sample_model) as server:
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


def test_methods_statuses_parameters_and_files_are_described(server):
    paths = server.get("/openapi.json").json()["paths"]
    upload, submit = paths["/v1/uploads/{name}"]["put"], paths["/v1/jobs"]["post"]
    assert [(each["name"], each["in"], each["required"]) for each in upload["parameters"] + submit["parameters"]] == [
        ("name", "path", True),
        ("Idempotency-Key", "header", False),
    ]
    assert upload["requestBody"]["content"].keys() == {"application/octet-stream"}
    assert submit["responses"].keys() == {"202", "default"}
    assert "requestBody" not in paths["/v1/jobs/{id}/cancel"]["post"]
    assert "content" not in paths["/v1/schedules/{name}"]["delete"]["responses"]["204"]


@pytest.mark.parametrize(
    ("phases", "examples"),
    [("examples,fuzzing", 10), pytest.param("examples,coverage,fuzzing", 300, marks=pytest.mark.slow)],
)
def test_schemathesis_finds_no_server_error_and_no_answer_outside_the_schema(server, tmp_path, phases, examples):
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json", "--seed", "1"]
    options = ["--checks", CHECKS, "--phases", phases, "--max-examples", str(examples), "--request-timeout", "300"]
    options += ["--header", f"Authorization: Bearer {ADMIN_KEY}"]
    done = subprocess.run(
        [*command, *options, "--suppress-health-check", "all"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    metrics = server.get("/metrics").text
    assert 'status="5' not in metrics
    assert all(f'route="{path}"' in metrics for path in server.get("/openapi.json").json()["paths"])
    assert 'route="/v1/schedules",status="201"' in metrics and 'route="/v1/uploads/{name}",status="201"' in metrics
    assert not any(job["started"] for job in server.get("/v1/jobs?limit=1000").json()["jobs"])
