"""Running schedules, on a real Redis. Ticks are called one by one where the order of events matters."""

import json
import subprocess
import threading
from contextlib import contextmanager
from datetime import timedelta

import pytest

import luchs
from luchs.jobs.job import now
from luchs.jobs.requests import CrawlRequest
from luchs.jobs.scheduler import Scheduler
from redis_server import Redis
from samples import LUCHS, json_lines, refusal, run
from serving import eventually
from sites import Site, page, topics
from workers import worker

EVERY_SECOND, YEARLY = "* * * * * *", "0 0 1 1 *"


class Killed(BaseException):
    pass


@pytest.fixture
def queue(broker):
    return luchs.open_queue()


@pytest.fixture
def site():
    with Site({"/": page("first")}) as site:
        yield site


@pytest.fixture
def add_due(queue, site):
    """Adds a yearly schedule that has missed three runs."""

    def add_due(name="a", **options):
        queue.schedules.add(
            name, YEARLY, CrawlRequest(urls=[site.url], delay=0, index=options.pop("index", None)), **options
        )
        make_due(queue, name, years=3)

    return add_due


def make_due(queue, name, years):
    with queue.schedules.editing(name) as schedule:
        schedule.next_run = schedule.next_run.replace(year=schedule.next_run.year - years)


def after_submitting(queue, then):
    """A scheduler that calls `then` between submitting a job and recording it."""

    class Interrupted(type(queue)):
        def submit(self, *arguments, **options):
            try:
                return super().submit(*arguments, **options)
            finally:
                then()

    return Scheduler(Interrupted())


def die():
    raise Killed


@contextmanager
def scheduler(folder, *arguments):
    """A real process, which must stop cleanly and leave nothing in its working directory."""
    folder.mkdir()
    log, heartbeat = folder.with_suffix(".log"), folder.with_suffix(".alive")
    with log.open("w") as stderr:
        process = subprocess.Popen(
            [*LUCHS, "scheduler", "--heartbeat", heartbeat, *arguments], stderr=stderr, cwd=folder
        )
    try:
        eventually(heartbeat.exists)
        yield log
        heartbeat.unlink()
        eventually(heartbeat.exists)
        process.terminate()
        assert process.wait(30) == 0
        assert "Traceback" not in log.read_text() and not list(folder.iterdir())
    finally:
        process.kill()
        process.wait()
        print(log.read_text())


def test_missed_runs_become_one(queue, add_due):
    add_due()
    Scheduler(queue).tick()
    Scheduler(queue).tick()
    [job], schedule = queue.jobs(), queue.schedules.get("a")
    assert (schedule.last_job, schedule.last_run, schedule.last_state) == (job.id, job.submitted, "queued")
    assert job.schedule == "a" and schedule.next_run > now() and schedule.skipped == 0


def test_a_run_is_skipped_while_the_one_before_has_not_ended(queue, add_due, caplog):
    add_due()
    Scheduler(queue).tick()
    make_due(queue, "a", years=2)
    after_submitting(queue, Scheduler(queue).tick).tick()  # Two see it, and one counts it.
    [job], schedule = queue.jobs(), queue.schedules.get("a")
    assert schedule.skipped == caplog.text.count("skipped the run") == 1 and schedule.next_run > now()

    queue.cancel(job.id)
    make_due(queue, "a", years=1)
    Scheduler(queue).tick()
    assert len(queue.jobs()) == 2


def test_a_scheduler_that_dies_before_recording_doubles_nothing(queue, add_due):
    add_due()
    with pytest.raises(Killed):
        after_submitting(queue, die).tick()
    [job] = queue.jobs()
    queue.cancel(job.id)  # So that only the key can prevent a second job.
    assert queue.schedules.get("a").last_job is None
    Scheduler(queue).tick()
    assert len(queue.jobs()) == 1 and queue.schedules.get("a").last_job == job.id


def test_what_is_missed_after_such_a_death_is_still_made_up_for(queue, add_due, monkeypatch):
    add_due()
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr("luchs.jobs.queue.now", lambda: now() - timedelta(days=400))
        after_submitting(queue, die).tick()
    queue.cancel(queue.jobs()[0].id)
    for _ in range(3):
        Scheduler(queue).tick()
    assert len(queue.jobs()) == 2 and queue.schedules.get("a").skipped == 0


def test_a_pause_or_removal_during_a_submission_is_not_undone(queue, add_due):
    add_due("a")
    after_submitting(queue, lambda: queue.schedules.pause("a")).tick()
    add_due("b")
    after_submitting(queue, lambda: queue.schedules.remove("b")).tick()
    [schedule] = queue.schedules.list()
    assert schedule.paused and schedule.next_run is None and schedule.last_job == queue.jobs()[-1].id


def test_what_was_missed_during_a_pause_is_not_run(queue, add_due):
    add_due()
    for change in (queue.schedules.pause, queue.schedules.resume):
        change("a")
        Scheduler(queue).tick()
    assert queue.jobs() == []


def test_a_run_waits_for_redis(queue, add_due, tmp_path, caplog):
    add_due("a")
    add_due("b")
    server = Redis(tmp_path / "redis", persistent=False)
    beat = Scheduler(luchs.open_queue(server.url))
    beat.tick()
    beat.tick()
    assert all("Cannot use the broker" in each.problem for each in queue.schedules.list())
    assert caplog.text.count("Cannot use the broker") == 2 and queue.jobs() == []
    with server:
        beat.tick()
        beat.tick()
    assert sorted(job.schedule for job in queue.jobs()) == ["a", "b"]
    assert [each.problem for each in queue.schedules.list()] == [None, None]


def test_bad_schedules_stop_no_other(queue, add_due, caplog):
    add_due("b")
    add_due("c")
    with queue.schedules.editing("b") as schedule:
        schedule.timezone = "Atlantis/Capital"
    with queue.ledger.writing() as records:
        records.execute("INSERT INTO schedules VALUES ('a', '{')")
    Scheduler(queue).tick()
    assert [job.schedule for job in queue.jobs()] == ["c"]
    assert "no time zone" in queue.schedules.get("b").problem and "'a' is damaged" in caplog.text


def test_the_last_state_outlives_its_job(queue, add_due):
    add_due()
    (beat := Scheduler(queue)).tick()
    beat.tick()
    queue.cancel(queue.jobs()[0].id)
    beat.tick()
    with queue.ledger.writing() as records:
        records.execute("DELETE FROM jobs")
    assert queue.schedules.get("a").last_state == "cancelled"


def test_a_run_has_its_schedules_index_and_trust(queue, add_due, tmp_path):
    add_due(index=str(tmp_path / "home/fruit"), trusted=False)
    Scheduler(queue).tick()
    with queue.ledger.reading() as records:
        [entry] = records.active()
    assert (entry.job.request.index, entry.trusted, entry.machine) == ("fruit", False, None)


def test_wrong_settings_are_refused_at_the_start(broker, tmp_path):
    assert "LUCHS_BROKER" in refusal("scheduler", "--broker", "localhost")
    assert "No such file" in refusal("scheduler", "--heartbeat", tmp_path / "no/folder")


def test_two_schedulers_follow_changes_and_double_nothing(queue, site, tmp_path):
    def jobs_of(name):
        """Each is cancelled at once, so that no overlap hides a doubled run."""
        return [queue.cancel(job.id) for job in queue.jobs(limit=1000) if job.schedule == name]

    def let_two_runs_pass():
        before = len(jobs_of("clock"))
        eventually(lambda: len(jobs_of("clock")) >= before + 2)
        return len(jobs_of("a"))

    with scheduler(tmp_path / "one", "--log-format", "json") as log, scheduler(tmp_path / "two"):
        for name in ("a", "clock"):
            queue.schedules.add(name, EVERY_SECOND, CrawlRequest(urls=[site.url]))
        eventually(lambda: len(jobs_of("a")) >= 2)
        queue.schedules.pause("a")
        paused = let_two_runs_pass()
        assert let_two_runs_pass() == paused
        queue.schedules.resume("a")
        eventually(lambda: len(jobs_of("a")) > paused)
        queue.schedules.remove("a")
        assert let_two_runs_pass() == let_two_runs_pass()
    seconds = [job.submitted.replace(microsecond=0) for job in jobs_of("clock")]
    assert len(set(seconds)) == len(seconds)
    assert json.loads(log.read_text().splitlines()[-1])["message"] == "The scheduler has stopped."


def test_a_scheduled_crawl_keeps_the_index_up_to_date(queue, site, tmp_path):
    index = tmp_path / "home/fruit"
    site.routes["/"] = [page("first"), page("second")]
    with worker(), scheduler(tmp_path / "scheduler"):
        json_lines("schedule", "add", "fruit", site.url, "--cron", EVERY_SECOND, "--index", index, "--delay", 0)
        eventually(lambda: len(queue.jobs()) >= 2)
        queue.schedules.pause("fruit")
        jobs = [queue.wait(job.id, timeout=120) for job in reversed(queue.jobs())]
    assert [job.state for job in jobs[:2]] == ["succeeded"] * 2 and jobs[0].ended <= jobs[1].started
    assert topics(luchs.open_index(index)) == {"second"}


@pytest.mark.parametrize("store", ["embedded", "opensearch"])
def test_concurrent_crawls_lose_none_of_each_others_lists(queue, store, request, tmp_path):
    index = request.getfixturevalue("engine_location") if store == "opensearch" else str(tmp_path / "home/fruit")
    both = threading.Barrier(2, timeout=60)

    def routes(name):
        def last(_):
            both.wait()  # So they run at once, and come to publish together.
            return page(f"{name} last")

        return {"/": page(f"{name} first", ["/last"]), "/last": last}

    with Site(routes("east")) as east, Site(routes("west"), "127.0.0.2") as west, worker("--jobs", 2):
        jobs = [queue.submit(CrawlRequest(urls=[site.url], index=index, delay=0, timeout=90)) for site in (east, west)]
        assert [queue.wait(job.id, timeout=180).state for job in jobs] == ["succeeded"] * 2
    assert not both.broken
    assert topics(luchs.open_index(index)) == {"east first", "east last", "west first", "west last"}


def test_the_crawl_command_on_the_queue(queue, site):
    crawl = ["crawl", site.url, "--delay", 0, "--idempotency-key", "once"]
    detached = run(*crawl, "--detach")
    assert detached.returncode == 0, detached.stderr
    id = detached.stdout.strip()
    assert queue.job(id).state == "queued"
    with worker():
        assert [host["pages"] for host in json_lines(*crawl, "--queue")] == [1]
    assert [job.id for job in queue.jobs()] == [id] and topics(luchs.open_index()) == {"first"}
