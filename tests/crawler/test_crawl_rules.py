"""The crawler's rules, with no network."""

import gzip
import os
import socket
import time
from email.utils import formatdate

import pytest

import luchs
from luchs_corpus.errors import InputError, SettingError, StoreError
from luchs_crawler import journal, sitemaps
from luchs_crawler.addresses import allowed_endpoints, may_connect
from luchs_crawler.fetching import retry_after
from luchs_crawler.frontier import SPARE_TARGETS, Frontier
from luchs_crawler.limits import Limits
from luchs_crawler.links import read_signposts
from luchs_crawler.plan import make_plan
from luchs_crawler.resolver import GuardedResolver
from luchs_crawler.url_files import read_urls
from luchs_crawler.urls import host_of, typed_url, web_url
from luchs_crawler.visits import Result, Target, Visit

START = "http://a.test/"
PRIVATE = """127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.8 198.18.0.1
    224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fd00::1 fec0::1 ff0e::1 ::ffff:127.0.0.1 ::10.0.0.1
    64:ff9b::10.0.0.1 64:ff9b:1::1 2002:7f00:1:: 2001::1 2001:db8::1"""
PUBLIC = "93.184.216.34 172.32.0.1 100.128.0.1 2606:2800::1 ::ffff:93.184.216.34 64:ff9b::93.184.216.34"


def plan(urls=(START,), contact="", **limits):
    return make_plan(urls, Limits(**limits), contact=contact, allow="", trust_start_urls=True)


@pytest.mark.parametrize("address", PRIVATE.split())
def test_a_private_address_needs_its_very_name_and_port(address):
    trusted = {("wiki.test", 8080)}
    assert may_connect(("wiki.test", 8080), address, trusted)
    for other in [("wiki.test", 80), ("www.wiki.test", 8080), (address, 8080)]:
        assert not may_connect(other, address, trusted)


@pytest.mark.parametrize("address", PUBLIC.split())
def test_a_public_address_needs_no_trust(address):
    assert may_connect(("any.test", 8080), address, ())


def test_only_the_public_part_of_each_dns_answer_is_handed_on(monkeypatch):
    answers = [["93.184.216.34", "127.0.0.1"], ["127.0.0.1"]]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: [(2, 1, 6, "", (each, 80)) for each in answers.pop(0)])
    resolver = GuardedResolver([])
    assert [answer[4][0] for answer in resolver._permitted_addresses("bücher.test", 80, 0, 1)] == ["93.184.216.34"]
    assert resolver._permitted_addresses("bücher.test", 80, 0, 1) == []
    assert resolver.refused == {("xn--bcher-kva.test", 80)}


def test_the_allow_setting_names_hosts_and_ports():
    assert allowed_endpoints("Wiki.test:8080, [::1]:81 https://b.test/ c.test") == {
        ("wiki.test", 8080),
        ("::1", 81),
        ("b.test", 443),
        ("c.test", 80),
        ("c.test", 443),
    }


@pytest.mark.parametrize("entry", ["*", "10.0.0.0/8", "a.test:port", "ftp://a.test"])
def test_the_allow_setting_takes_no_patterns(entry):
    with pytest.raises(SettingError, match="LUCHS_CRAWL_ALLOW"):
        allowed_endpoints(entry)


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("HTTP://A.test.:80", "http://a.test/"),
        ("a.test/b c", None),
        ("a.test/b?c=1#d", "https://a.test/b?c=1"),
        ("localhost:8000/b", "http://localhost:8000/b"),
        ("http://[::1]:81/", "http://[::1]:81/"),
        ("https://bücher.test/é f", "https://xn--bcher-kva.test/%C3%A9%20f"),
        ("http://a.test/b/../../c/", "http://a.test/c/"),
        ("http://a.test/web/http://b.test//c", "http://a.test/web/http://b.test//c"),
        ("http://me:secret@a.test/", None),
        ("http://a.test:99999/", None),
        ("http://[a.test/", None),
        ("file:///tmp/page.html", None),
        ("javascript:void(0)", None),
        ("url", None),
        ("3.14", None),
    ],
)
def test_a_url_has_one_spelling(typed, url):
    assert typed_url(typed) == url
    assert url is None or web_url(url) == url


def test_www_and_the_scheme_make_no_other_host():
    assert host_of("https://www.a.test/b") == host_of(START) != host_of("http://a.test:81/")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("urls.txt", b"\xef\xbb\xbfhttp://a.test/x,y\r\n\r\n# later\r\n  b.test  # bare\r\n"),
        ("urls", "http://a.test/x,y\rb.test".encode("utf-16")),
        ("urls.csv", b'name,url\nNode.js,"http://a.test/x,y"\nB,b.test\n'),
        ("urls.csv", "url;name\nhttp://a.test/x,y;Café\nb.test;B\n".encode("cp1252")),
        ("urls.txt.gz", gzip.compress(b"http://a.test/x,y\t1\nb.test\t2\n")),
    ],
    ids=["notepad", "utf-16", "csv", "excel", "gzip"],
)
def test_urls_are_read_as_people_save_them(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert read_urls(tmp_path / name, luchs.Tally()) == ["http://a.test/x,y", "https://b.test/"]


def test_a_bad_line_is_named_and_a_file_of_them_refused(tmp_path):
    file, tally = tmp_path / "urls.txt", luchs.Tally()
    file.write_text("a.test\nftp://b.test\n")
    assert read_urls(file, tally) == ["https://a.test/"]
    assert tally.places == {"line with no http(s) URL": [f"{file}:2"]}
    file.write_bytes(b"PK\x03\x04\x00\xff")
    with pytest.raises(InputError, match="holds no http"):
        read_urls(file, tally)


@pytest.mark.parametrize(
    "mistake",
    [
        {"urls": []},
        {"urls": ["ftp://a.test"]},
        {"depth": -1},
        {"max_pages": 0},
        {"delay": float("nan")},
        {"contact": "\n"},
    ],
)
def test_a_plan_that_cannot_work_is_refused(mistake):
    with pytest.raises(SettingError):
        plan(**mistake)


def test_sitemaps_are_read_within_bounds():
    xml = b"<urlset><url><loc> http://a.test/?a&amp;copy=1 </loc><image:loc>x</image:loc></url><loc><![CDATA[b]]></loc>"
    assert sitemaps.read_sitemap(xml) == (["http://a.test/?a&copy=1", "b"], False)
    assert sitemaps.read_sitemap(b"http://a.test/\r\nnothing\n") == ([START], False)
    assert len(sitemaps.read_sitemap(b"<loc>a</loc>" * 60_000)[0]) == sitemaps.MOST_ENTRIES
    bomb = gzip.compress(b"<sitemapindex><loc>a</loc><loc>" + b" " * sitemaps.LARGEST_SITEMAP + b"<loc>b</loc>")
    assert sitemaps.read_sitemap(bomb) == (["a"], True)
    assert sitemaps.read_sitemap(b"\x1f\x8bnot gzip") == ([], False)


@pytest.mark.parametrize(
    ("html", "headers", "links", "redirect", "may_index"),
    [
        ('<base href="/d/"><a href="b#c"></a><a href="b"></a><a href="e.PDF"></a>', [], ["d/b"], None, True),
        ('<a href="b" rel="ugc NoFollow"></a><a href="mailto:a@a.test"></a>', [], [], None, True),
        ('<meta name="ROBOTS" content="nofollow"><a href="b"></a>', [], [], None, True),
        ('<a href="b"></a>', ["luchs: noindex"], ["b"], None, False),
        ('<a href="b"></a>', ["otherbot: none", "max-image-preview:none"], ["b"], None, True),
        ("<meta http-equiv=Refresh content=\"0; URL='b'\">", [], ["b"], START + "b", True),
        ('<meta http-equiv=refresh content="600; url=b">', [], ["b"], None, True),
        ('<noscript><meta http-equiv=refresh content="0; url=b"></noscript>', [], [], None, True),
    ],
)
def test_a_page_says_where_robots_may_go(html, headers, links, redirect, may_index):
    found = read_signposts(html, START, headers)
    assert (found.links, found.redirect, found.may_index) == ([START + link for link in links], redirect, may_index)


def test_retry_after_is_seconds_or_a_date():
    assert [retry_after(value) for value in ("7", "", "soon")] == [7, 0, 0]
    assert 500 < retry_after(formatdate(time.time() + 600, usegmt=True)) <= 600


def test_the_frontier_is_bounded():
    frontier = Frontier(plan(max_pages=5, other_hosts=1))
    found = [Target(f"{START}{number}", 1) for number in range(5000)]
    found += [Target(f"http://{name}.test/", 1) for name in "bcd"]
    frontier.record(Visit(Target(START, 0), Result.READ, found=found))
    assert {name: len(host.waiting) for name, host in frontier.hosts.items()} == {
        "a.test": 5 + SPARE_TARGETS,
        "b.test": 1,
    }


def abandon_journal(folder):
    with pytest.raises(KeyboardInterrupt), journal.journal_of(plan(), "index", folder) as opened:
        opened.append(Visit(Target(START, 0)))
        opened.file.write(b'{"target":["http://a.te')
        raise KeyboardInterrupt


def test_a_torn_line_is_cut_off_the_journal(tmp_path):
    abandon_journal(tmp_path)
    with journal.journal_of(plan(), "index", tmp_path) as opened:
        assert len(list(opened.visits())) == 1
        opened.append(Visit(Target(START + "b", 1)))
        assert [visit.url for visit in opened.visits()] == [START, START + "b"]
    assert not list(tmp_path.iterdir())


def test_a_journal_serves_only_its_own_crawl_and_not_for_ever(tmp_path):
    abandon_journal(tmp_path)
    for other in [(plan(["b.test"]), "index"), (plan(depth=1), "index"), (plan(), "other index")]:
        with journal.journal_of(*other, tmp_path) as opened:
            assert not list(opened.visits())
    [path] = tmp_path.iterdir()
    os.utime(path, (0, 0))
    with journal.journal_of(plan(), "index", tmp_path) as opened:
        assert not list(opened.visits())


def test_a_crawl_runs_once_at_a_time(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "PATIENCE", 0)
    with journal.journal_of(plan(), "index", tmp_path), pytest.raises(StoreError, match="already running"):
        journal.journal_of(plan(), "index", tmp_path).__enter__()
