"""JSON Lines: cutting a file into blocks, and decoding a line with a reason for every failure."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import msgspec

from luchs_corpus.errors import InputError
from luchs_corpus.files import File
from luchs_corpus.problems import Admission, Unusable

Shape = TypeVar("Shape")

_MALFORMED = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


def line_decoder(shape: type[Shape]) -> Callable[[bytes], Shape]:
    """A decoder that raises Unusable. In untyped fields, decimals stay text as written: 1.50 is "1.50"."""
    decode = msgspec.json.Decoder(shape, float_hook=str).decode

    def decode_line(line: bytes) -> Shape:
        try:
            return decode(line)
        except msgspec.ValidationError as error:
            raise Unusable("JSON of the wrong shape", str(error)) from None
        except _MALFORMED as error:
            reason = "not UTF-8 text" if "UTF-8" in str(error).upper() else "not valid JSON"
            raise Unusable(reason, str(error)) from None

    return decode_line


def as_texts(value: Any) -> list[str]:
    """A value or a list of values as stripped text, without nulls and blanks."""
    texts = []
    for part in value if type(value) is list else (value,):
        if text := (part if type(part) is str else as_text(part)).strip():  # nearly always text: spare the call
            texts.append(text)
    return texts


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return "" if value.isspace() else value
    if value is None:
        return ""
    if isinstance(value, int):
        return str(value).lower()  # true and false as JSON spells them
    raise Unusable("a nested value where text or a number belongs", f"{value!r:.60}")


def numbered_lines(first: int, block: bytes) -> Iterator[tuple[int, bytes]]:
    """The lines that are not blank."""
    return ((number, line) for number, line in enumerate(block.split(b"\n"), first) if line and not line.isspace())


def checked_blocks(
    file: File, parse: Callable[[bytes], object], wanted: str, advice: str
) -> Iterator[tuple[int, bytes]]:
    """The file's blocks, unless it is empty, cut short, or holds nothing that `parse` accepts."""
    admission = Admission(str(file), wanted, advice)
    for first, block in file.blocks():
        if first == 1:
            _refuse_other_formats(file, block)
        admission.try_out(parse, ((file.at(number), line) for number, line in numbered_lines(first, block)))
        if not block.endswith(b"\n") and _is_cut_short(block.rpartition(b"\n")[2]):
            place = file.at(first + block.count(b"\n"))
            raise InputError(f"{place} is cut short in the middle of a {wanted}. Copy it again, or remove that line.")
        yield first, block
    admission.conclude()


def _refuse_other_formats(file: File, block: bytes) -> None:
    start = block[:1000].lstrip()
    if b"\0" in start[:2]:  # UTF-16 with no byte order mark
        raise file.not_text(1)
    first_line, _, rest = start.partition(b"\n")
    if first_line.strip() == b"{":
        raise InputError(f"{file} is indented JSON, not JSON Lines. Put each object on one line, as `jq -c .` does.")
    if first_line.startswith(b"[") and not (first_line.rstrip().endswith(b"]") and rest.startswith(b"{")):
        raise InputError(f"{file} is a JSON array, not JSON Lines. Put one object on each line, as `jq -c '.[]'` does.")


def _is_cut_short(line: bytes) -> bool:
    try:
        msgspec.json.decode(line, type=msgspec.Raw)
    except _MALFORMED as error:
        return line.startswith(b"{") and ("truncated" in str(error) or not line.rstrip(b", \r").endswith(b"}"))
    return False
