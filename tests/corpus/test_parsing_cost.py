import sys

import pytest

from luchs_corpus.errors import UnavailableError
from luchs_corpus.web.parsing_cost import MAX_SECONDS, affordable_part

LARGE_PAGE = "<p>A line of an ordinary page.</p>" * 100_000


@pytest.fixture
def before_the_trial(tmp_path, monkeypatch):
    """Has the child process run some code as it first calls the parser."""

    def arrange(code):
        python = tmp_path / "python"
        python.write_text(f"""#!{sys.executable}
import os, signal, sys, time
from selectolax import lexbor

def parse(*arguments, real=lexbor.LexborHTMLParser, **options):
    {code}
    return real(*arguments, **options)

lexbor.LexborHTMLParser = parse
exec(sys.argv[-1])
""")
        python.chmod(0o755)
        monkeypatch.setattr(sys, "executable", str(python))

    return arrange


def test_time_spent_waiting_for_a_processor_does_not_count_against_a_page(before_the_trial):
    before_the_trial(f"time.sleep({MAX_SECONDS + 0.2})")
    assert affordable_part(LARGE_PAGE) == LARGE_PAGE


@pytest.mark.parametrize(
    ("code", "cause"), [("os.kill(os.getpid(), signal.SIGTERM)", "exit status -15"), ("import absent", "absent")]
)
def test_a_trial_that_is_stopped_or_broken_cuts_no_page(before_the_trial, code, cause):
    before_the_trial(code)
    with pytest.raises(UnavailableError, match=cause):
        affordable_part(LARGE_PAGE)
