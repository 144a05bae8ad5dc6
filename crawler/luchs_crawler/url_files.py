"""Start URLs from a file, as editors and spreadsheets save it."""

import csv
import re
from pathlib import Path

from luchs_corpus.errors import InputError
from luchs_corpus.files import BOM, SIZE_LIMIT, one_file
from luchs_corpus.tally import Tally
from luchs_crawler.urls import typed_url

_COMMENT = re.compile(r"(^|\s)#.*")


def read_urls(source: str | Path, tally: Tally) -> list[str]:
    """The URL of each line or row. Blank lines and comments are passed over, and other lines counted."""
    file = one_file(source)
    with file.text() as text:
        text.reconfigure(errors="replace")  # the other columns' encoding does not matter
        content = text.read(SIZE_LIMIT + 1).removeprefix(BOM)
    if len(content) > SIZE_LIMIT:
        raise InputError(f"{file} is over the limit of {SIZE_LIMIT // 10**6} MB for a file of URLs. Split it up.")
    lines = [_COMMENT.sub("", line).strip() for line in content.split("\n")]
    delimiter = _delimiter(next(filter(None, lines), ""), is_csv=".csv" in file.name.lower())
    urls = []
    for number, line in enumerate(lines, 1):
        if "\ufffd" in (url := _url_in(line, delimiter) or "") or "%EF%BF%BD" in url:
            raise file.not_text(number)
        if url:
            urls.append(url)
        elif line:
            tally.skip("line with no http(s) URL", file.at(number))
    if not urls:
        raise InputError(f"{file} holds no http(s) URL. Save it as text or CSV, with one URL on each line.")
    return urls


def _delimiter(first_line: str, is_csv: bool) -> str:
    """URLs may hold commas and semicolons, so these part columns only in what is clearly a table."""
    is_table = is_csv or not typed_url(first_line)
    return next((mark for mark in "\t;," if is_table and mark in first_line), "\t")


def _url_in(line: str, delimiter: str) -> str | None:
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return None
    # A cell with a scheme is surely the URL, whereas "Node.js" only looks like one.
    return next(filter(None, map(typed_url, sorted(cells, key=lambda cell: "://" not in cell))), None)
