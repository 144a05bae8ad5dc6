import subprocess
import sys

import pytest

from luchs_corpus.errors import InputError
from luchs_corpus.tally import Tally
from luchs_crawler.harvest import drops
from luchs_crawler.sources import read_lists
from web_archives import response

PAGE = b"<html><body><ul><li>fig<li>plum<li>pear</ul></body></html>"
FRUIT = ["fig", "plum", "pear"]


def test_every_kind_of_source_is_read_in_order(tmp_path):
    (tmp_path / "a.html").write_bytes(PAGE)
    (tmp_path / "b.txt").write_text("fig\nplum\npear\n")
    (tmp_path / "c.warc").write_bytes(response(PAGE, "<http://example.org/wget>"))
    found = [(each.url, each.items) for each in read_lists([tmp_path], Tally())]
    assert found == [("a.html", FRUIT), ("", FRUIT), ("http://example.org/wget", FRUIT)]


def test_one_archive_gives_the_same_on_any_number_of_cores(tmp_path):
    urls = [f"http://example.org/{number}" for number in range(12)]
    (tmp_path / "a.warc").write_bytes(b"".join(response(b" " * 500_000 + PAGE, url) for url in urls))
    for jobs in (1, 2):
        tally = Tally()
        assert [each.url for each in read_lists([tmp_path / "a.warc"], tally, jobs)] == urls
        assert tally.counts == {"pages read": 12}


@pytest.mark.parametrize("mark", ["WARC-Truncated: length", ""])
def test_a_list_cut_by_the_archiver_is_dropped_whether_marked_or_not(tmp_path, mark):
    (tmp_path / "a.warc").write_bytes(response(b"<ul><li>fig<li>plum<li>pe", warc_headers=mark))
    tally = Tally()
    assert list(read_lists([tmp_path], tally)) == []
    assert tally.skipped == {drops.STILL_OPEN: 1}


def test_a_missing_path_is_refused_at_once(tmp_path):
    with pytest.raises(InputError, match="no file or folder"):
        read_lists([tmp_path / "gone.warc"], Tally())


def test_reading_lists_imports_neither_scrapy_nor_trafilatura():
    script = "import sys, luchs_crawler.sources; print({'scrapy', 'trafilatura'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
