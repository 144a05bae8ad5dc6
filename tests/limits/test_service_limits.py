"""The limits of docs/limits.md on requests and crawls, at their real values, in a capped process."""

import gzip
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import luchs
from limits.capped import capped, run
from luchs_crawler.robots import BYTES_READ
from luchs_crawler.sitemaps import LARGEST_SITEMAP
from luchs_indexer.saved import LONGEST_PHRASE, MOST_FOUND, MOST_GIVEN
from luchs_indexer.tiers import MAX_TIERS
from luchs_lexicon_api.limits import Limits
from serving import error_of, luchs_serve
from sites import Reply, Site, offline, page, topics

LIMITS = Limits()


@pytest.fixture(scope="module")
def server(sample_index, sample_model):
    arguments = "--index", sample_index.location, "--model", sample_model
    with luchs_serve(*arguments, program=capped(seconds=120, megabytes=2000)) as server:
        server.wait_for(model=True)
        yield server


def seeds(number):
    return [f"seed {each}" for each in range(number)]


@pytest.mark.parametrize(
    ("route", "body", "limit", "status"),
    [
        ("expand", lambda size: {"seeds": ["a"], "not": ["a" * (size - 28)]}, LIMITS.body_bytes, 413),
        ("expand", lambda size: {"seeds": seeds(size - 1), "not": ["a"]}, LIMITS.seeds, 413),
        ("expand", lambda size: {"seeds": ["Nepal"], "top": size}, LIMITS.top, 413),
        ("tiers", lambda size: {"seeds": ["Nepal"], "tiers": size}, MAX_TIERS, 422),
        ("expand/batch", lambda size: {"queries": [{"seeds": ["Nepal"]}] * size}, LIMITS.batch, 413),
        ("extract", lambda size: {"documents": [{"text": "A novel."}] * size}, LIMITS.documents, 413),
        ("extract", lambda size: {"text": ("It is a novel. " * size)[:size]}, LIMITS.characters, 413),
    ],
    ids=["body", "seeds", "top", "tiers", "batch", "documents", "characters"],
)
def test_a_request_may_reach_a_limit_but_not_pass_it(server, route, body, limit, status):
    def post(size):
        content = json.dumps(body(size), separators=(",", ": "))
        return server.post(f"/v1/{route}", content=content, headers={"content-type": "application/json"})

    assert error_of(post(limit + 1))[0] == status
    assert post(limit).status_code == 200


def test_a_body_that_nests_without_end_is_refused(server):
    content = '{"documents": [{"text": "a", "other": ' + "[" * 10**6 + "]" * 10**6 + "}]}"
    answer = server.post("/v1/extract", content=content, headers={"content-type": "application/json"})
    assert error_of(answer)[0] in (400, 422)


def test_a_seed_of_accents_alone_is_answered(server):
    assert server.post("/v1/expand", json={"seeds": ["a" + "\u0301\u0316" * 300_000]}).status_code == 200


@pytest.mark.slow
def test_requests_past_the_rate_are_refused(sample_index):
    with luchs_serve("--index", sample_index.location, "--rate", 1, program=capped(30, 2000)) as server:
        with ThreadPoolExecutor(10) as pool:
            statuses = set(pool.map(lambda _: server.get("/v1/stats").status_code, range(30)))
        assert 429 in statuses and server.get("/healthz").is_success


@pytest.mark.slow
@pytest.mark.parametrize(
    ("phrases", "top", "limit"),
    [
        (seeds(MOST_GIVEN + 1), 1, MOST_GIVEN),
        (["a" * (LONGEST_PHRASE + 1)], 1, LONGEST_PHRASE),
        (["a"], MOST_FOUND + 1, MOST_FOUND),
    ],
    ids=["seeds", "phrase", "top"],
)
def test_a_saved_lexicon_past_a_limit_is_refused(sample_index, tmp_path, phrases, top, limit):
    (file := tmp_path / "seeds.txt").write_text("\n".join(["Nepal", *phrases]))
    done = run("lexicon", "save", "many", "--seeds", file, "--top", top, "--index", sample_index.location)
    assert f"{limit:,}" in done.refusal()


@pytest.mark.slow
def test_a_crawl_outlasts_a_site_that_passes_every_limit_on_size(tmp_path, monkeypatch):
    for name, value in offline().items():
        monkeypatch.setenv(name, value)
    spaces = gzip.compress(b" " * 10**6) * 2000
    routes = {
        "/robots.txt": "User-agent: *\n" + "#\n" * (BYTES_READ // 2) + "Disallow: /\n",
        "/": page("start", ["/bomb", "/deep", "/names", "/" + "a" * 2000, "/last"]),
        "/bomb": Reply(gzip.compress(page("bomb").encode()) + spaces, headers={"Content-Encoding": "gzip"}),
        "/deep": page("deep") + "<ul><div>" * 500_000,
        "/names": page("names") + "<a " + " ".join(f"a{number}" for number in range(500_000)) + ">",
        "/last": page("last"),
        "/late": page("late"),
    }
    with closing(Site(routes)) as site:
        sitemap = b"<urlset>" + b" " * LARGEST_SITEMAP + f"<loc>{site.url}/late</loc>".encode()
        routes["/sitemap.xml"] = Reply(gzip.compress(sitemap))
        done = run("crawl", site.url, "--delay", 0, "--index", tmp_path / "index", seconds=20, megabytes=1500)
    assert done.status == 0, done.messages
    assert topics(luchs.open_index(tmp_path / "index")) == {"start", "deep", "names", "last"}
    assert max(map(len, site.paths)) < 2000 and {"/bomb", "/sitemap.xml"} <= set(site.paths)
