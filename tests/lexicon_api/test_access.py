from types import SimpleNamespace

import pytest

from luchs_corpus.errors import SettingError
from luchs_lexicon_api import limits
from luchs_lexicon_api.app import application
from luchs_lexicon_api.gate import Policy
from luchs_lexicon_api.keys import Keys, Role
from luchs_lexicon_api.limits import Limits, RateLimiter
from luchs_lexicon_api.metrics import Metrics
from luchs_lexicon_api.operations import Operation
from serving import ADMIN_KEY, READ_KEY, error_of, serving

KEYS = Keys([READ_KEY], [ADMIN_KEY])


def guarded(**policy):
    async def answer(request, body):
        return b"1"

    operations = [
        Operation(path=f"/{role.name.lower()}", summary="", handler=answer, gives=int, answer_example=1, role=role)
        for role in Role
    ]
    app = application(operations, Policy(**policy), Metrics())
    app.get("/added-later")(lambda: 1)
    return serving(app)


def bearer(key):
    return {"authorization": f"Bearer {key}"} if key else {}


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(limits, "time", clock)
    return clock


@pytest.mark.parametrize(
    ("keys", "key", "statuses"),
    [
        (KEYS, None, [200, 401, 401, 401, 401]),
        (KEYS, READ_KEY[:-1], [200, 401, 401, 401, 401]),
        (KEYS, READ_KEY, [200, 200, 200, 200, 403]),
        (KEYS, ADMIN_KEY, [200, 200, 200, 200, 200]),
        (Keys(admin=[ADMIN_KEY]), None, [200, 401, 401, 401, 401]),
        (Keys(), None, [200, 200, 200, 200, 403]),
    ],
)
def test_a_key_opens_what_its_role_allows(keys, key, statuses):
    with guarded(keys=keys) as server:
        paths = ["/healthz", "/read", "/metrics", "/added-later", "/admin"]
        assert [server.get(path, headers=bearer(key)).status_code for path in paths] == statuses


def test_each_method_of_a_route_has_its_own_role():
    async def answer(request, body):
        return request.path_params["name"].encode()

    operations = [
        Operation(path="/things/{name:path}", method=method, summary="", handler=answer, gives=str, role=role)
        for method, role in [("GET", Role.ANYONE), ("PUT", Role.ADMIN)]
    ]
    with serving(application(operations, Policy(KEYS), Metrics())) as server:
        assert server.get("/things/a/b").text == "a/b"
        statuses = [server.put("/things/a", headers=bearer(key)).status_code for key in (None, READ_KEY, ADMIN_KEY)]
        assert statuses == [401, 403, 200]
        assert server.post("/things/a", headers=bearer(READ_KEY)).headers["allow"] == "GET, HEAD, PUT"
        assert 'route="/things/{name:path}",status="401"' in server.get("/metrics", headers=bearer(READ_KEY)).text
        assert server.get("/openapi.json").json()["paths"]["/things/{name}"].keys() == {"get", "put"}


def test_a_caller_without_a_key_can_learn_how_to_send_one():
    with guarded(keys=KEYS) as server:
        refused, paths = server.get("/read"), server.get("/openapi.json").json()["paths"]
    assert error_of(refused) == (401, "unauthorized")
    assert refused.headers["www-authenticate"] == "Bearer"
    assert [paths[path]["get"]["security"] for path in ("/anyone", "/read")] == [[], [{"key": []}]]


@pytest.mark.parametrize(("read", "admin"), [(["tiny"], []), ([], [f"{ADMIN_KEY} x"]), ([READ_KEY], [READ_KEY])])
def test_weak_or_shared_keys_are_refused_without_being_shown(read, admin):
    with pytest.raises(SettingError) as refusal:
        Keys(read, admin)
    assert not any(key in str(refusal.value) for key in read + admin)


def test_the_host_header_must_name_this_machine():
    with guarded() as server:
        for host in ["localhost", "LOCALHOST:80", "127.0.0.1:8000", "[::1]", "[::1]:8000"]:
            assert server.get("/read", headers={"host": host}).is_success, host
        for host in ["", "other.example", "localhost.other.example", "localhost:80.other.example", "[::2]:80"]:
            assert error_of(server.get("/read", headers={"host": host})) == (421, "unknown_host"), host


def test_each_caller_has_its_own_rate_and_health_checks_have_none(clock):
    with guarded(keys=KEYS, limits=Limits(rate=2)) as server:

        def statuses(key, path="/read"):
            return [server.get(path, headers=bearer(key)).status_code for _ in range(3)]

        assert statuses(READ_KEY) == statuses(ADMIN_KEY) == [200, 200, 429]
        assert statuses("a wrong key") == [401, 401, 429]
        assert statuses(None, "/healthz") == [200, 200, 200]
        refused = server.get("/read", headers=bearer(READ_KEY))
        assert error_of(refused) == (429, "rate_limited") and refused.headers["retry-after"] == "1"
        clock.now += 0.5
        assert statuses(READ_KEY) == [200, 429, 429]
        clock.now += 100
        assert statuses(READ_KEY) == [200, 200, 429]


def test_the_limiter_forgets_the_quietest_caller(clock, monkeypatch):
    monkeypatch.setattr(limits, "MOST_CALLERS", 2)
    limiter = RateLimiter(1)
    assert [limiter.admits(caller) for caller in "abacab"] == [True, True, False, True, False, True]
