"""Keeping schedules, which needs no broker."""

from datetime import datetime, timedelta

import pytest

import luchs
from luchs.jobs.job import now
from luchs.jobs.requests import CrawlRequest, ListsRequest
from luchs.jobs.schedules import next_time
from luchs_corpus.errors import ConflictError, NotFoundError, SettingError, StoreError
from samples import json_lines, refusal, run

URL = "http://127.0.0.1/"  # No scheduler runs here, so it is never fetched.
CRAWL = CrawlRequest(urls=[URL])
DAILY = "30 2 * * *"


@pytest.fixture(autouse=True)
def schedules(tmp_path, monkeypatch):
    monkeypatch.setenv("LUCHS_HOME", str(tmp_path))
    return luchs.open_queue().schedules


@pytest.mark.parametrize(
    ("cron", "zone", "after", "expected"),
    [
        (DAILY, "UTC", "2025-01-01T02:30Z", ["2025-01-02T02:30Z"]),
        (DAILY, "Asia/Kathmandu", "2025-01-01T00:00Z", ["2025-01-02T02:30+05:45"]),
        ("0 0 29 2 *", "UTC", "2025-01-01T00:00Z", ["2028-02-29T00:00Z"]),
        ("0 0 13 * FRI", "UTC", "2025-01-09T00:00Z", ["2025-01-10T00:00Z", "2025-01-13T00:00Z"]),
        ("*/20 * * * * *", "UTC", "2025-01-01T00:00:20.5Z", ["2025-01-01T00:00:40Z", "2025-01-01T00:01Z"]),
        # The clocks skip 02:00 to 03:00.
        (DAILY, "Europe/Berlin", "2025-03-30T00:00Z", ["2025-03-30T03:00+02:00", "2025-03-31T02:30+02:00"]),
        ("0,30 2 * * *", "Europe/Berlin", "2025-03-30T00:00Z", ["2025-03-30T03:00+02:00", "2025-03-31T02:00+02:00"]),
        ("30 * * * *", "Europe/Berlin", "2025-03-30T00:00Z", ["2025-03-30T01:30+01:00", "2025-03-30T03:30+02:00"]),
        # They skip midnight.
        ("0 0 * * *", "America/Santiago", "2025-09-06T12:00Z", ["2025-09-07T01:00-03:00", "2025-09-08T00:00-03:00"]),
        # They repeat 02:00 to 03:00.
        (DAILY, "Europe/Berlin", "2025-10-26T00:00Z", ["2025-10-26T02:30+02:00", "2025-10-27T02:30+01:00"]),
        (DAILY, "Europe/Berlin", "2025-10-26T02:10+01:00", ["2025-10-27T02:30+01:00"]),
        ("30 * * * *", "Europe/Berlin", "2025-10-26T00:00Z", ["2025-10-26T02:30+02:00", "2025-10-26T02:30+01:00"]),
    ],
)
def test_the_times_that_a_cron_names(cron, zone, after, expected):
    time = datetime.fromisoformat(after)
    for each in expected:
        assert (time := next_time(cron, zone, time)) == datetime.fromisoformat(each)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        *[({"name": name}, "cannot be named") for name in ["", "a b", "a/b", "..", "-a", "a\n", "é", "a" * 65]],
        ({"cron": ""}, "wrong number of fields"),
        ({"cron": "@daily"}, "wrong number of fields"),
        ({"cron": "60 * * * *"}, "bad minute"),
        ({"cron": "0 0 30 2 *"}, "bad day-of-month"),
        ({"cron": "0 0 */31 2 MON#5"}, "names no time"),
        ({"cron": "1" * 5000 + " * * * *"}, "at most"),
        ({"timezone": "Europe/Berln"}, "The nearest: Europe/Berlin"),
        *[({"timezone": zone}, "no time zone") for zone in ["", "Europe", "localtime", "../UTC"]],
        ({"crawl": CrawlRequest(urls=["ftp://127.0.0.1/"])}, "not an http"),
        ({"crawl": CrawlRequest(urls=["http://me:secret@127.0.0.1/"])}, "does not log in"),
        ({"crawl": CrawlRequest(urls=[URL], depth=1.5)}, "cannot be queued"),
        ({"crawl": ListsRequest(inputs=["."])}, "Only crawls"),
    ],
)
def test_a_bad_schedule_is_refused(schedules, change, message):
    with pytest.raises(SettingError, match=message):
        schedules.add(**{"name": "a", "cron": DAILY, "crawl": CRAWL} | change)
    assert schedules.list() == []


def test_adding_again_changes_nothing_and_a_taken_name_is_a_conflict(schedules):
    schedules.add("a", DAILY, CRAWL, trusted=False)
    paused = schedules.pause("a")
    assert schedules.add("a", f" {DAILY} ", CRAWL) == paused
    for change in [{"cron": "0 0 * * *"}, {"timezone": "Asia/Tokyo"}, {"crawl": CrawlRequest(urls=[URL], depth=1)}]:
        with pytest.raises(ConflictError):
            schedules.add(**{"name": "a", "cron": DAILY, "crawl": CRAWL} | change)
    assert schedules.list() == [paused]


@pytest.mark.parametrize("verb", ["get", "pause", "resume", "remove"])
@pytest.mark.parametrize("name", ["b", "\udcff"])
def test_an_unknown_name(schedules, verb, name):
    with pytest.raises(NotFoundError):
        getattr(schedules, verb)(name)


def test_resuming_forgets_a_missed_run_only_after_a_pause(schedules):
    schedules.add("a", DAILY, CRAWL)
    with schedules.editing("a") as schedule:
        schedule.next_run -= timedelta(days=3)
    assert schedules.resume("a").next_run < now()
    assert schedules.pause("a").next_run is None
    assert schedules.resume("a").next_run > now()


def test_the_index_is_kept_portable_and_without_its_password(schedules, tmp_path):
    assert schedules.add("a", DAILY, CrawlRequest(urls=[URL], index=str(tmp_path / "i"))).crawl.index == "i"
    schedules.add("b", DAILY, CrawlRequest(urls=[URL], index="opensearch+http://me:secret@127.0.0.1/lists"))
    kept = (tmp_path / "jobs/jobs.sqlite").read_bytes()
    assert b"127.0.0.1/lists" in kept and b"secret" not in kept


def test_a_damaged_schedule_hides_no_other_and_can_be_removed(schedules, caplog):
    good = schedules.add("good", DAILY, CRAWL)
    with luchs.open_queue().ledger.writing() as records:
        records.execute("INSERT INTO schedules VALUES ('bad', '{')")
    assert schedules.list() == [good]
    assert "'bad' is damaged" in caplog.text
    with pytest.raises(StoreError, match="Remove it"):
        schedules.pause("bad")
    schedules.remove("bad")
    assert schedules.names() == ["good"]


def test_the_commands(schedules, tmp_path):
    (urls := tmp_path / "urls.txt").write_text(f"{URL}more\n")
    options = ["--urls", urls, "--cron", DAILY, "--timezone", "Asia/Tokyo", "--depth", 1, "--delay", 2]
    [added] = json_lines("schedule", "add", "nightly", URL, *options)
    assert added["next_run"].endswith("T17:30:00Z")
    assert schedules.get("nightly").crawl == CrawlRequest(urls=[URL, f"{URL}more"], depth=1, delay=2)
    assert json_lines("schedule", "list") == [added]

    with schedules.editing("nightly") as schedule:
        schedule.next_run, schedule.problem = schedule.next_run - timedelta(days=2), "Redis is away."
    shown = run("schedule", "list", "--format", "table")
    assert "02:30 JST (overdue)" in shown.stdout and "never" in shown.stdout and "Redis is away." in shown.stderr

    assert "paused" in run("schedule", "pause", "nightly", "--format", "table").stdout
    assert json_lines("schedule", "resume", "nightly")[0]["paused"] is False
    assert json_lines("schedule", "remove", "nightly") == schedules.list() == []
    assert "no schedule 'nightly'" in refusal("schedule", "remove", "nightly")
    assert "nothing to crawl" in refusal("schedule", "add", "empty", "--cron", DAILY)
