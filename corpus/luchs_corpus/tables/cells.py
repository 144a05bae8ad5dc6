"""A table's cell: typed values as text, the several values that text may hold, and text that is safe to write."""

import re
from datetime import datetime, time
from decimal import Decimal
from typing import Any

from luchs_corpus.records import BETWEEN_VALUES

# Not inside brackets, and not at the end of an entity such as &amp;.
_BETWEEN = re.compile(r"(&#?\w{1,8};|\([^()]*\))|[;|\n]|(?<=[^\W\d]),(?=[^\W\d])")
_QUOTED = r"""'([^'\\]*)'|"([^"\\]*)\""""
_PRINTED_LIST = re.compile(rf"\[(?:(?:{_QUOTED})(?:, ?| |(?=\])))*\]")


class Number(str):
    """A cell that was stored as a number, so that its point is a decimal point for certain."""

    __slots__ = ()


def cell_text(value: Any) -> str:
    """What a workbook or a program holds, as a table would spell it. None, NaN, NaT and NA are blank."""
    if isinstance(value, str):
        return str(value)
    if hasattr(value, "dtype") and value.dtype.kind == "M":  # NumPy's nanoseconds would become an integer
        value = value.astype("datetime64[us]")
    if hasattr(value, "dtype") and value.dtype.kind == "f" and not value.shape:  # 0.1, not 0.10000000149
        value = float(str(value))
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple | set | frozenset):
        texts = filter(None, map(cell_text, value))
        return BETWEEN_VALUES.join(texts if isinstance(value, list | tuple) else sorted(texts))
    if value is None or (value == value) is not True:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return Number(format(Decimal(f"{value:.15g}" if value % 1 else f"{value:.0f}"), "f"))
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return Number(value) if isinstance(value, int | Decimal) else str(value)


def values_in(cell: str) -> list[str]:
    """Parted by semicolons, bars, line breaks or bare commas between words, or printed as a list: ['a', 'b']."""
    if _PRINTED_LIST.fullmatch(cell):
        parts = [single or double for single, double in re.findall(_QUOTED, cell)]
    else:
        parts = _BETWEEN.sub(lambda found: found[1] or "\0", cell).split("\0")
    return [part for part in map(str.strip, parts) if part]


def defused(text: str) -> str:
    """A spreadsheet would run text that begins like a formula; an apostrophe keeps it text."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or text[:1] in ("\t", "\r") else text
