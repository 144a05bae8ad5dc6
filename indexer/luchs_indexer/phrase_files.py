"""Phrases as people type them, or keep them in a spreadsheet's column."""

import csv
import re
from itertools import pairwise
from pathlib import Path

from luchs_corpus.errors import InputError
from luchs_corpus.files import File, Kind, one_file
from luchs_corpus.phrases import phrase_key
from luchs_corpus.tables.headers import folded
from luchs_corpus.tables.rows import open_table
from luchs_corpus.tally import Tally

Lines = dict[int, str]
"""By number."""

HEADERS = ("phrase", "phrases", "seed", "seeds")
LONGEST_TITLE = 10
"""In rows."""
_ADVICE = "Write one phrase on each line."
_BULLET = re.compile(r"^(?:[-*+–—]\s+|[•·◦▪●‣\uf0b7]\s*)(?:\[[ xX]\]\s+)?")
_NUMBER = re.compile(r"^\(?(\d{1,6})(?:[.)]\s+|[.)](?=[^\W\d])|\t\s*)")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"|“([^“”]*)”')
_DEFUSED = re.compile(r"^'(?=[-+=@])")
_JSON = re.compile(r'\{\s*("|$)|\[\s*(["{]|$)')


def read_phrases(source: str | Path, tally: Tally) -> list[str]:
    """What could be read in two ways is refused, or noted in the tally."""
    file = one_file(source)
    phrases = _column(file, tally) if file.kind is Kind.TABLE else _typed(file, tally)
    if not (phrases := [" ".join(each.split()) for each in phrases if phrase_key(each)]):
        raise InputError(f"There is no phrase in {file}. {_ADVICE}")
    return list(dict.fromkeys(phrases))


def typed_lines(file: File, tally: Tally) -> Lines:
    """Without blank lines, comments, headings, bullets and numbering."""
    lines: Lines = {}
    for number, line in enumerate(map(str.strip, file.lines()), 1):
        if (
            line.startswith(("# ", "## ", "### ", "```"))
            or line.endswith(":")
            or (not lines and folded(line) in HEADERS)
        ):
            tally.skip("a heading or a comment", file.at(number))
        elif not lines and _JSON.match(line):
            raise InputError(f"{file.at(number)} is JSON. {_ADVICE} `--format txt` prints a lexicon so.")
        elif phrase_key(line := _BULLET.sub("", line)):
            lines[number] = line
    return _without_numbering(lines, file, tally)


def split_line(line: str) -> list[str]:
    """At tabs, or else semicolons, or else commas, but not within quotes."""
    bare = _QUOTED.sub("", line)
    delimiter = next((each for each in "\t;" if each in bare), ",")
    try:
        [cells] = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
    except csv.Error:  # It is longer than any phrase.
        cells = line.split(delimiter)
    return [cell.strip() for cell in cells if cell.strip()]


def _typed(file: File, tally: Tally) -> list[str]:
    lines = {number: line.rstrip(",; \t") for number, line in typed_lines(file, tally).items()}
    parts = {number: split_line(line) for number, line in lines.items()}
    if len(lines) == 1:
        [(number, line)] = lines.items()
        if (len(parts[number]) == 2 and _is_one_name(line)) or re.search(r"\d,\d{3}\b", _QUOTED.sub("", line)):
            raise InputError(
                f"{file.at(number)}: {line[:80]!r} could be one phrase or several. Write each on a line of its own, "
                "or put quotes around those that hold a comma."
            )
        return parts[number] if len(parts[number]) > 1 else [_unquoted(line)]
    # "San Remo, Italy" is one phrase; a row of columns or a run of phrases is not.
    split = [number for number in lines if len(parts[number]) > 1]
    rows = [number for number in split if len(parts[number]) > 2 or not _is_one_name(lines[number])]
    if rows and (2 * len(rows) >= len(lines) or "\t" in lines[rows[0]]):
        raise InputError(
            f"{file.at(rows[0])} seems to hold several phrases or columns. {_ADVICE} Put quotes around one that "
            "holds commas, or name a table .csv and head a column 'phrase'."
        )
    if split:
        tally.note(f"{file}: each line was read as one phrase, even {lines[(rows or split)[0]][:80]!r}.")
    return list(map(_unquoted, lines.values()))


def _is_one_name(line: str) -> bool:
    """Whether it could be, as "Paris, Texas" and "1,200" can."""
    return bool(re.search(r", |\d,\d", line)) and not re.search('[\t;]|^"|"$', line)


def _unquoted(line: str) -> str:
    quoted = _QUOTED.fullmatch(line)
    return quoted[quoted.lastindex or 0].replace('""', '"') if quoted else line


def _without_numbering(lines: Lines, file: File, tally: Tally) -> Lines:
    """Only numbers that count up are numbering: "1. FC Köln" is a name."""
    found = {number: match for number, line in lines.items() if (match := _NUMBER.match(line))}
    if 2 * len(found) <= len(lines):
        return lines
    if any(int(after[1]) == int(before[1]) + 1 for before, after in pairwise(found.values())):
        return {number: _NUMBER.sub("", line) for number, line in lines.items()}
    tally.note(f"{file}: the numbers do not count up, so they were kept, as in {lines[min(found)][:80]!r}.")
    return lines


def _column(file: File, tally: Tally) -> list[str]:
    header, below = open_table(file, HEADERS)
    names, rows = list(map(folded, header.names)), dict(below)
    column = next((names.index(name) for name in HEADERS if name in names), None)
    if is_named := column is not None:
        header.explain(file, tally)
    elif not rows and not header.below_title:
        return header.names
    elif sum(map(bool, names)) > 1 or header.below_title:
        raise InputError(f"{file} has several columns. Head the one with the phrases 'phrase', or keep only that.")
    else:
        column, rows = header.width - 1, {header.line: header.names} | rows
    cells: Lines = {}
    for number, row in rows.items():
        if row is None or any(row[len(names) :]) or (not is_named and sum(map(bool, row)) > 1):
            raise InputError(f"{file.at(number)} has a stray quote or too many cells. Put quotes around its phrase.")
        if cell := "".join(row[column:][:1]):
            cells[number] = _BULLET.sub("", _DEFUSED.sub("", cell))
        elif not is_named:
            raise InputError(f"{file.at(number)} has its phrase in another column. Keep them all in one.")
    phrases = list(_without_numbering(cells, file, tally).values())
    if phrases and folded(phrases[-1]) in ("total", "sum"):
        tally.note(f"{file}: the last row, {phrases[-1]!r}, was read as a phrase. If it is a sum, delete it.")
    return phrases if is_named else _below_header(phrases, file, tally)


def _below_header(cells: list[str], file: File, tally: Tally) -> list[str]:
    """In a single column, no shape tells a title or a header from a phrase."""
    if HEADERS[0] in (top := list(map(folded, cells[:LONGEST_TITLE]))):
        tally.note(f"{file}: what is above the header '{HEADERS[0]}' was not read.")
        return cells[top.index(HEADERS[0]) + 1 :]
    tally.note(f"{file}: {cells[0][:80]!r} was read as a phrase. If it is a header, make it '{HEADERS[0]}'.")
    return cells
