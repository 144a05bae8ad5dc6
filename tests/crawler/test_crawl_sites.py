"""One crawl of many misbehaving sites, which all the tests here look at."""

import gzip
import ssl
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from types import SimpleNamespace

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

import luchs
from sites import Reply, Site, offline, page, redirect, topics

MAX_PAGES = 20


def certified(name, path):
    """A server's TLS settings, with a certificate for `name` that is signed by itself and saved in `path`."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    subject = x509.Name.from_rfc4514_string(f"CN={name}")
    builder = x509.CertificateBuilder(subject, subject, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    certificate = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName(name)]), False)
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(certificate.sign(key, hashes.SHA256()).public_bytes(pem) + private)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


def sitemap(urls, kind="urlset"):
    return f"<?xml version='1.0'?><{kind}>{''.join(f'<url><loc>{url}</loc></url>' for url in urls)}</{kind}>"


def linked(routes):
    """With a home page that links to all of them."""
    return {"/": page(links=routes)} | routes


def build_sites(folder):
    forbidden = Site({"/": page("forbidden")}, "127.0.0.2")
    neighbour = Site({"/": page("forbidden")})
    allowed = Site({"/": page("allowed")}, "127.0.0.3")
    mapped = Site({"/": page(), "/listed": page("listed"), "/packed": page("packed")})
    mapped.routes |= {
        "/robots.txt": f"Sitemap: {mapped.url}/index.xml",
        "/index.xml": sitemap([f"{mapped.url}/{name}" for name in ("a.xml", "b.xml.gz", "index.xml")], "sitemapindex"),
        "/a.xml": sitemap([f"{mapped.url}/listed"]),
        "/b.xml.gz": Reply(gzip.compress(sitemap([f"{mapped.url}/packed"]).encode()), 200, {"Content-Type": "a/b"}),
    }
    secure = Site({"/": page("secure")}, tls=certified("secure.test", folder / "trusted.pem"))
    bare = Site({"/home": page("twin")})
    bare.routes["/"] = redirect(f"http://www.twin.test:{bare.port}/home", 301)
    ways_in = [forbidden.url, neighbour.url, f"http://inside.test:{forbidden.port}/", allowed.url, "file:///nowhere"]
    ordinary = {
        "/robots.txt": "User-agent: *\nDisallow: /\n\nUser-agent: luchs\nDisallow: /private",
        "/": Reply(page("home", ["/1", "/private", "/x/../private", "/to-private"]), headers={"Set-Cookie": "a=b"}),
        "/to-private": redirect("/private/2"),
        "/1": page("one", ["/2", "/#top"]),
        "/2": page("two", ["/3"]),
        "/3": page("three"),
        "/sitemap.xml": "<urlset><loc>/unlinked</loc></urlset>",
        "/unlinked": page("unlinked"),
    }
    odd = {
        "/latin": Reply(page("café").encode("latin-1"), headers={"Content-Type": "text/html; charset=iso-8859-1"}),
        "/zipped": Reply(gzip.compress(page("zipped").encode()), headers={"Content-Encoding": "gzip"}),
        "/unsized": Reply(page("unsized"), headers={"Content-Length": None}),
        "/refresh": page("stale", head='<meta http-equiv="refresh" content="0; url=/fresh">'),
        "/noindex": page("noindex", head='<meta name="robots" content="noindex">'),
        "/data": Reply(b"0" * 2_000_000, headers={"Content-Type": "application/json"}),
        "/huge": page("huge") + " " * 2_000_000,
        "/endless": Reply(page("endless") + " " * 2_000_000, headers={"Content-Length": None}),
        "/bomb": Reply(gzip.compress(page("bomb").encode() + b" " * 20_000_000), headers={"Content-Encoding": "gzip"}),
        "/loop": redirect("/loop2"),
        "/to-file": redirect("file:///nowhere"),
    }
    return SimpleNamespace(
        forbidden=forbidden,
        neighbour=neighbour,
        allowed=allowed,
        mapped=mapped,
        secure=secure,
        bare=bare,
        proxy=Site(),
        untrusted=Site({"/": page("untrusted")}, tls=certified("secure.test", folder / "untrusted.pem")),
        ordinary=Site(ordinary),
        odd=Site(linked(odd) | {"/fresh": page("fresh"), "/loop2": redirect("/loop")}),
        cut=Site({"/": Reply(page("cut"), headers={"Content-Length": 9999})}),
        garbled=Site({"/": lambda handler: handler.wfile.write(b"no HTTP\r\n\r\n") and None}),
        paced=Site({"/robots.txt": "User-agent: *\nCrawl-delay: 0.7", "/": page(links=["/a"]), "/a": redirect("/b")}),
        sluggish=Site({"/": Reply(page(links=["/a"]), pause=0.5), "/a": page()}),
        glacial=Site({"/robots.txt": "User-agent: *\nCrawl-delay: 3600", "/": page("glacial")}),
        unruled=Site({"/robots.txt": Reply(status=503), "/": page("unruled")}),
        busy=Site({"/": [Reply(status=429, headers={"Retry-After": 2}), page("patient")]}),
        closed=Site({"/": Reply(status=503, headers={"Retry-After": 3600})}),
        hostile=Site(linked({f"/{number}": Reply(status=403) for number in range(15)})),
        wide=Site(linked({f"/{number}": page() for number in range(50)})),
        heavy=Site(linked({f"/{number}": page() + " " * 900_000 for number in range(9)})),
        luring=Site(
            {
                "/redirect": redirect(f"{forbidden.url}/redirected"),
                "/refresh": page(head=f'<meta http-equiv="refresh" content="0; url={forbidden.url}/refreshed">'),
                "/": page(links=["/redirect", "/refresh", *ways_in]),
                "/robots.txt": f"Sitemap: /map.xml\nSitemap: {forbidden.url}/map.xml",
                "/map.xml": sitemap([f"{forbidden.url}/mapped"]),
            }
        ),
        deflecting=Site({"/robots.txt": redirect(f"{forbidden.url}/robots.txt"), "/": page("deflecting")}),
    )


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crawl")
    sites = build_sites(folder)
    not_started = {"forbidden", "neighbour", "allowed", "proxy", "bare"}
    urls = [site.url for name, site in vars(sites).items() if name not in not_started]
    urls += [f"https://secure.test:{site.port}" for site in (sites.secure, sites.untrusted)]
    urls += [f"http://twin.test:{sites.bare.port}", "http://unknown.test"]
    variables = offline(inside="127.0.0.2", secure="127.0.0.1", twin="127.0.0.1", **{"www.twin": "127.0.0.1"}) | {
        "LUCHS_CRAWL_ALLOW": f"{sites.allowed.host},www.twin.test:{sites.bare.port}",
        "SSL_CERT_FILE": str(folder / "trusted.pem"),
        "http_proxy": sites.proxy.url,
        "https_proxy": sites.proxy.url,
        "no_proxy": "",
        "NO_PROXY": "",
    }
    tally, index = luchs.Tally(), luchs.open_index(folder / "index")
    limits = {"depth": 2, "max_pages": MAX_PAGES, "delay": 0, "max_page_mb": 1, "max_mb": 2, "other_hosts": 10}
    with pytest.MonkeyPatch.context() as patch:
        for name, value in variables.items():
            patch.setenv(name, value)
        outcomes = luchs.crawl(urls, index=index, contact="ops@luchs.test", tally=tally, **limits)
    with ThreadPoolExecutor(len(vars(sites))) as pool:
        pool.map(Site.close, vars(sites).values())
    hosts = {outcome.host: outcome for outcome in outcomes}
    for site in vars(sites).values():
        site.outcome = hosts.get(site.host)
    return SimpleNamespace(**vars(sites), hosts=hosts, tally=tally, index=index)


def gaps(site):
    return [later.time - earlier.time for earlier, later in pairwise(site.requests)]


def test_the_index_gets_the_lists_of_all_sound_pages_and_no_others(crawled):
    expected = "home one two unlinked listed packed café zipped unsized fresh patient secure twin allowed"
    assert topics(crawled.index) == set(expected.split())
    assert crawled.index.stats().generation == 1
    assert crawled.tally.counts["pages read"] == sum(outcome.pages for outcome in crawled.hosts.values())


def test_each_page_is_fetched_once_within_robots_txt_and_the_depth(crawled):
    first, *others = crawled.ordinary.paths
    assert first == "/robots.txt"
    assert sorted(others) == ["/", "/1", "/2", "/sitemap.xml", "/to-private", "/unlinked"]
    outcome = crawled.ordinary.outcome
    assert (outcome.outcome, outcome.pages, outcome.lists, outcome.skipped) == ("complete", 4, 4, 2)


def test_requests_name_the_crawler_and_use_no_cookie_or_proxy(crawled):
    for request in crawled.ordinary.requests:
        assert request.headers["User-Agent"].startswith("Luchs/")
        assert request.headers["User-Agent"].endswith("(list crawler; ops@luchs.test)")
        assert "Cookie" not in request.headers
    assert crawled.proxy.connections == 0


def test_a_sitemap_index_that_names_itself_is_read_once(crawled):
    assert crawled.mapped.paths.count("/index.xml") == 1


def test_crawl_delay_holds_for_redirects_and_sitemaps_too(crawled):
    assert crawled.paced.paths == ["/robots.txt", "/", "/a", "/b", "/sitemap.xml"]
    assert min(gaps(crawled.paced)) >= 0.7


def test_a_host_that_answers_slowly_is_asked_less_often(crawled):
    assert crawled.sluggish.paths[1:3] == ["/", "/a"]
    assert gaps(crawled.sluggish)[1] > 0.75


def test_retry_after_is_waited_out(crawled):
    assert crawled.busy.paths[1:3] == ["/", "/"]
    assert gaps(crawled.busy)[1] >= 2


def test_a_host_that_asks_for_too_long_a_wait_is_left_alone(crawled):
    assert crawled.glacial.paths == ["/robots.txt"]
    assert crawled.closed.paths == ["/robots.txt", "/"]
    assert crawled.glacial.outcome.outcome == crawled.closed.outcome.outcome == "turned away"


def test_nothing_is_fetched_while_robots_txt_is_unreachable(crawled):
    assert set(crawled.unruled.paths) == {"/robots.txt"}
    assert crawled.unruled.outcome.problem.startswith("robots.txt unreachable (HTTP 503)")


def test_limits_end_a_host(crawled):
    assert (crawled.wide.outcome.outcome, len(crawled.wide.paths)) == ("page limit", 1 + MAX_PAGES)
    assert (crawled.heavy.outcome.outcome, crawled.heavy.outcome.pages) == ("size limit", 4)
    assert (crawled.hostile.outcome.outcome, crawled.hostile.outcome.failed) == ("failed", 10)


def test_each_failure_is_counted_by_its_reason(crawled):
    expected = {"too large": 3, "endless redirects": 1, "redirect to no http(s) URL": 1, "not HTML": 1}
    assert {reason: crawled.tally.skipped.get(reason) for reason in expected} == expected
    assert crawled.cut.outcome.problem.startswith("broken answer")
    assert crawled.garbled.outcome.problem.startswith("broken answer")
    assert "unknown host" in crawled.hosts["unknown.test"].problem


def test_a_certificate_must_be_trusted_and_bear_the_name(crawled):
    assert crawled.untrusted.paths == []
    assert "TLS" in crawled.hosts[f"secure.test:{crawled.untrusted.port}"].problem
    assert "TLS" in crawled.secure.outcome.problem


def test_nothing_leads_to_a_private_address_that_was_not_named(crawled):
    assert {"/redirect", "/refresh", "/map.xml"} <= set(crawled.luring.paths)
    assert crawled.forbidden.connections == crawled.neighbour.connections == 0
    by_name = crawled.hosts[f"inside.test:{crawled.forbidden.port}"]
    for outcome in [crawled.forbidden.outcome, crawled.neighbour.outcome, crawled.deflecting.outcome, by_name]:
        assert "private address" in outcome.problem
