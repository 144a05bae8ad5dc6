"""Crawling again, being killed, and the command."""

import gzip
import json
import os
import resource
import signal
import subprocess
import sys
import threading
import zlib
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import brotli
import pytest

import luchs
from luchs_corpus.errors import SettingError, StoreError
from luchs_corpus.web.unpacking import BROKEN, UNPACKERS
from sites import Reply, Site, offline, page, redirect, topics


@pytest.fixture(autouse=True)
def journals(tmp_path, monkeypatch):
    for name, value in (offline() | {"LUCHS_HOME": str(tmp_path)}).items():
        monkeypatch.setenv(name, value)
    return tmp_path / "crawls"


def command(*arguments):
    return [sys.executable, "-m", "luchs", "crawl", "--delay", "0", *map(str, arguments)]


def run(*arguments, **more):
    return subprocess.run(command(*arguments), capture_output=True, text=True, timeout=600, **more)


def test_a_second_crawl_starts_afresh_and_brings_each_page_up_to_date(journals):
    names = ["same", "changed", "emptied", "missing", "gone", "failing", "moved", "merged", "looping", "left"]
    with Site({f"/{name}": page(name) for name in names}) as site, Site() as elsewhere:
        site.routes["/"] = page(links=names)
        luchs.crawl(site.url, delay=0)
        assert topics(luchs.open_index()) == set(names)
        site.routes |= {
            "/changed": page("new"),
            "/emptied": page(),
            "/missing": Reply(page("apology"), 404),
            "/gone": Reply(status=410),
            "/failing": Reply(page("apology"), 403),
            "/moved": redirect("/there", 301),
            "/there": page("there"),
            "/merged": redirect("/same"),
            "/looping": redirect("/looping"),
            "/left": redirect(elsewhere.url),
        }
        [outcome] = luchs.crawl(site.url, delay=0)
    assert topics(luchs.open_index()) == {"same", "new", "failing", "there", "looping"}
    assert (outcome.pages, outcome.gone, outcome.failed) == (5, 2, 2)
    assert elsewhere.connections == 0
    assert not list(journals.iterdir())


def test_a_broken_fetch_keeps_the_old_lists_and_counts_as_failed():
    def unclosed(topic):
        return page(topic).removesuffix("</body></html>")

    unsized = {"Content-Length": None}
    broken = {
        "/cut": Reply(unclosed("wrong"), headers=unsized),
        "/empty": Reply(" "),
        "/gzip": Reply(gzip.compress(page("wrong").encode())[:-20], headers={"Content-Encoding": "gzip"}),
        "/refused": Reply(status=403),
        "/to-refused": redirect("/refused"),
        "/to-cut": redirect("/cut"),
    }
    whole = {
        "/sized": unclosed("sized"),
        "/packed": Reply(gzip.compress(unclosed("packed").encode()), headers=unsized | {"Content-Encoding": "gzip"}),
    }
    with Site({path: page(path) for path in broken | whole}) as site:
        site.routes["/"] = page(links=[*broken, *whole, "/new"])
        luchs.crawl(site.url, delay=0)
        site.routes |= broken | whole | {"/new": Reply(unclosed("new"), headers=unsized)}
        [outcome] = luchs.crawl(site.url, delay=0)
    assert topics(luchs.open_index()) == {*broken, "sized", "packed", "new"}
    assert (outcome.pages, outcome.failed) == (4, len(broken))


@pytest.mark.parametrize(
    ("name", "pack"), [("gzip", gzip.compress), ("deflate", zlib.compress), ("br", brotli.compress)]
)
def test_a_packed_body_must_reach_its_end(name, pack):
    content = page("packed").encode() * 1000
    assert UNPACKERS[name](pack(content), len(content) + 1) == content
    with pytest.raises(BROKEN):
        UNPACKERS[name](pack(content)[:-5], len(content) + 1)


def test_a_mistyped_start_url_fails_and_makes_no_index(tmp_path):
    with Site() as site:
        done = run(f"{site.url}/typo", "--index", tmp_path / "new")
    assert (done.returncode, json.loads(done.stdout)["outcome"]) == (1, "failed")
    assert done.stderr.splitlines()[-1].endswith(f"page not found: {site.url}/typo")
    assert not (tmp_path / "new").exists()


def test_a_start_page_that_is_gone_loses_its_lists():
    with Site({"/": [page("old"), Reply(status=404)]}) as site:
        luchs.crawl(site.url, depth=0, delay=0)
        [outcome] = luchs.crawl(site.url, depth=0, delay=0)
    assert (outcome.outcome, outcome.gone, topics(luchs.open_index())) == ("complete", 1, set())


def test_the_sitemap_is_tried_when_the_start_page_fails():
    routes = {"/": Reply(status=403), "/robots.txt": "Sitemap: /map", "/map": "<loc>/a</loc>", "/a": page("mapped")}
    with Site(routes) as site:
        luchs.crawl(site.url, delay=0)
    assert topics(luchs.open_index()) == {"mapped"}


def test_start_urls_that_are_not_trusted_go_by_the_setting_alone(monkeypatch):
    with Site({"/": page("allowed")}) as allowed, Site({"/": page("forbidden")}) as forbidden:
        monkeypatch.setenv("LUCHS_CRAWL_ALLOW", allowed.host)
        outcomes = luchs.crawl([allowed.url, forbidden.url], depth=0, delay=0, trust_start_urls=False)
    assert [outcome.outcome for outcome in outcomes] == ["complete", "failed"]
    assert forbidden.connections == 0
    assert allowed.paths == ["/robots.txt", "/"]


def test_a_dripping_host_runs_out_of_time_and_holds_up_no_other():
    def drip(handler):
        handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
        while not handler.server.site.closed.wait(0.1):
            handler.wfile.write(b" ")

    with Site({"/": drip}) as slow, Site({"/": page(links=["/a"]), "/a": page("quick")}) as quick:
        outcomes = luchs.crawl([slow.url, quick.url], delay=0.2, max_seconds=5)
    assert [outcome.outcome for outcome in outcomes] == ["time limit", "complete"]
    assert quick.requests[-1].time < slow.requests[0].time + 5
    assert quick.requests[2].time - quick.requests[1].time >= 0.2


def test_a_crawl_that_is_stopped_leaves_the_index_whole_and_resumes(journals):
    """By Ctrl-C, then by killing the command alone, then by killing it with its spider."""
    stops = {
        "b": lambda pid: os.killpg(pid, signal.SIGINT),
        "c": lambda pid: os.kill(pid, signal.SIGKILL),
        "d": lambda pid: os.killpg(pid, signal.SIGKILL),
    }
    reached = threading.Semaphore(0)

    def stall(handler):
        reached.release()
        handler.server.site.closed.wait()

    luchs.open_index().add(luchs.PhraseList(["old apple", "old fig", "old plum", "old quince", "old cherry"]))
    routes = {"/": page(links="abcd"), "/a": page("a")} | {f"/{name}": [stall, page(name)] for name in stops}
    with Site(routes) as site:
        for name, stop in stops.items():
            with subprocess.Popen(command(site.url), stderr=subprocess.PIPE, text=True, process_group=0) as crawl:
                was_reached = reached.acquire(timeout=120)
                stop(crawl.pid)
                said = crawl.stderr.read()
            assert was_reached and crawl.returncode and "Traceback" not in said
            assert ("again to resume" in said) == (name == "b")
            assert topics(luchs.open_index()) == {"old"}
        done = run(site.url)
    assert "Resumed" in done.stderr
    assert json.loads(done.stdout)["pages"] == 5
    assert [site.paths.count(path) for path in routes] == [1, 1, 2, 2, 2]
    assert topics(luchs.open_index()) == {"old", *"abcd"}
    assert not list(journals.iterdir())


def test_pages_are_not_fetched_again_when_only_publishing_failed(monkeypatch):
    def fail(index, pages, tally=None):
        raise StoreError("The store is away.")

    with Site({"/": page("kept")}) as site:
        with monkeypatch.context() as patch, pytest.raises(StoreError, match="away"):
            patch.setattr(luchs.Index, "replace_pages", fail)
            luchs.crawl(site.url, depth=0, delay=0)
        luchs.crawl(site.url, depth=0, delay=0)
    assert site.paths == ["/robots.txt", "/"]
    assert topics(luchs.open_index()) == {"kept"}


def test_a_journal_that_cannot_grow_stops_the_crawl_until_there_is_room():
    """A limit on the size of files stands in for a full disk."""
    routes = {f"/{number}": page(f"topic{number}") for number in range(150)}
    with Site(routes | {"/": page(links=routes)}) as site:
        full = run(site.url, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000)))
        assert full.returncode == 1
        assert "File too large" in full.stderr and "Traceback" not in full.stderr
        assert "Resumed" in run(site.url).stderr
    assert len(topics(luchs.open_index())) == len(routes)


def test_an_index_that_cannot_take_lists_is_refused_before_any_request(tmp_path):
    (tmp_path / "file").touch()
    with Site() as site:
        for index in [tmp_path / "file", site.url]:
            with pytest.raises((StoreError, SettingError)):
                luchs.crawl(site.url, index=index)
    assert site.connections == 0


def test_crawls_that_run_at_once_lose_none_of_each_others_lists():
    with Site({"/a": page("a"), "/b": page("b")}) as site, ThreadPoolExecutor() as pool:
        crawls = list(pool.map(partial(luchs.crawl, depth=0, delay=0), [f"{site.url}/a", f"{site.url}/b"]))
    assert [outcome.pages for [outcome] in crawls] == [1, 1]
    assert topics(luchs.open_index()) == {"a", "b"}


def test_a_file_is_not_taken_for_a_domain(tmp_path):
    (tmp_path / "urls.txt").touch()
    assert "give --urls urls.txt" in run("urls.txt", cwd=tmp_path).stderr


def test_the_command_fails_when_no_page_can_be_read(tmp_path):
    with Site({"/": Reply(pause=600)}) as site:
        done = run("--urls", "-", "--timeout", 2, "--format", "csv", input=f"{site.url}\nnonsense\n")
    assert done.returncode == 1
    assert done.stdout.splitlines()[1].startswith(f"{site.host},failed,0,")
    assert "timed out" in done.stdout
    assert "stdin:2" in done.stderr
    assert done.stderr.splitlines()[-1].startswith("Error: No page could be read.")


@pytest.mark.slow
def test_two_thousand_sites_are_not_held_up_by_slow_ones(tmp_path, monkeypatch):
    """The sites are made-up names for one server. The first 20 answer only once all the others are done."""
    names, slow = [f"site{number}" for number in range(2000)], 20
    others_done, finished = threading.Event(), []

    def leaf(handler):
        name = handler.headers["Host"].partition(".")[0]
        if name in names[:slow]:
            others_done.wait(240)
        finished.append(name)
        if len(finished) == len(names) - slow:
            others_done.set()
        return page(name)

    with Site({"/": page(links=["/leaf"]), "/leaf": leaf}) as site:
        monkeypatch.setenv("STAND_IN_DNS", offline(**dict.fromkeys(names, "127.0.0.1"))["STAND_IN_DNS"])
        (tmp_path / "urls.txt").write_text("".join(f"{name}.test:{site.port}\n" for name in names))
        done = run("--urls", tmp_path / "urls.txt", "--timeout", 300)
    assert [json.loads(line)["outcome"] for line in done.stdout.splitlines()] == ["complete"] * len(names)
    assert set(finished[-slow:]) == set(names[:slow])
    assert topics(luchs.open_index()) == set(names)
