"""Finding the files that a path stands for, telling their kinds, and opening them."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum, auto
from pathlib import Path
from typing import Any, BinaryIO, cast

from msgspec import Struct

from luchs_corpus.errors import InputError

SHARD_SIZE = 2_000_000
SIZE_LIMIT = 64_000_000
"""The most that one line or one document may hold."""
BOM = "\ufeff"
GZIP_MAGIC = b"\x1f\x8b"
ENCODING_ADVICE = "what Windows saves is mostly --encoding windows-1252"
STDIN = Path("-")


class Kind(Enum):
    JSONL = auto()
    TABLE = auto()
    TEXT = auto()
    DUMP = auto()
    HTML = auto()
    WARC = auto()
    UNKNOWN = auto()


WEB_KINDS = (Kind.HTML, Kind.WARC)

_KINDS = {
    ".jsonl": Kind.JSONL,
    ".ndjson": Kind.JSONL,
    ".json": Kind.JSONL,
    ".csv": Kind.TABLE,
    ".tsv": Kind.TABLE,
    ".xlsx": Kind.TABLE,
    ".xlsm": Kind.TABLE,
    ".txt": Kind.TEXT,
    ".md": Kind.TEXT,
    ".xml": Kind.DUMP,
    ".html": Kind.HTML,
    ".htm": Kind.HTML,
    ".warc": Kind.WARC,
}
COMPRESSIONS: dict[str, Callable[[Any, str], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_HIDDEN = (".", "~$")  # the second is the lock that Excel keeps beside an open workbook
_DUMP_INDEX = re.compile(r"multistream-index\d*\.txt")
_NAMING_ADVICE = f"Luchs reads files named {', '.join(_KINDS)}, each also with {', '.join(COMPRESSIONS)} added."


class File(Struct, frozen=True):
    path: Path
    name: str
    """What ids are made of: the file's name, after any subfolders below the folder that was given."""
    kind: Kind
    encoding: str | None = None
    """Of text with no byte order mark, where the user has a say. Otherwise it is UTF-8."""

    @property
    def is_workbook(self) -> bool:
        return ending(self.path) in (".xlsx", ".xlsm")

    def __str__(self) -> str:
        return "stdin" if self.path == STDIN else _printable(str(self.path))

    def at(self, line: int) -> str:
        return f"{self}:{line}"

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        """The decompressed bytes. A failure to read them inside the block becomes an InputError."""
        try:
            if self.path == STDIN:
                yield sys.stdin.buffer
            else:
                with COMPRESSIONS.get(self.path.suffix.lower(), open)(self.path, "rb") as stream:
                    yield stream
        except EOFError:
            raise cut_short(self) from None
        except (OSError, zlib.error, lzma.LZMAError) as error:
            if reason := getattr(error, "strerror", None):
                raise InputError(f"{self} cannot be read: {reason}. Check the file and its permissions.") from None
            raise InputError(
                f"{self} is damaged, or not compressed as its name says ({error}). Copy it again, or rename it."
            ) from None

    @contextmanager
    def text(self, newline: str | None = None) -> Iterator[io.TextIOWrapper]:
        """The file decoded. It still begins with its byte order mark, if it has one."""
        from w3lib.encoding import read_bom

        with self.open() as stream:
            buffered = io.BufferedReader(cast(io.RawIOBase, stream))
            marked, _ = read_bom(buffered.peek(3)[:3])
            text = io.TextIOWrapper(buffered, marked or self.encoding or "utf-8", newline=newline)
            try:
                yield text
            finally:
                text.detach().detach()  # or it would close stdin

    def lines(self) -> Iterator[str]:
        """The file as text, with every kind of line ending as a line feed."""
        number = 0
        with self.text() as text:
            try:
                while line := text.readline(SIZE_LIMIT + 1):
                    number += 1
                    if len(line) > SIZE_LIMIT:
                        raise too_large(self.at(number))
                    if "\0" in line:
                        raise InputError(f"{self.at(number)} is not UTF-8 text: it holds a NUL. Save it as UTF-8.")
                    yield line.removeprefix(BOM)
            except UnicodeError as error:
                # The decoder works ahead of the lines handed out.
                ahead = error.object.count(b"\n", 0, error.start) if isinstance(error, UnicodeDecodeError) else 0
                raise self.not_text(number + 1 + ahead) from None

    def blocks(self) -> Iterator[tuple[int, bytes]]:
        """Runs of whole lines in UTF-8, a shard's worth each, with the number of their first line."""
        number = 1
        with self.text() as text:
            try:
                while block := _next_block(text):
                    if len(block) - block.rfind(b"\n", 0, -1) - 1 > SIZE_LIMIT:
                        raise too_large(self.at(number + block.count(b"\n", 0, -1)))
                    yield number, block.removeprefix(codecs.BOM_UTF8)
                    number += block.count(b"\n")
            except UnicodeError:
                raise self.not_text(number) from None

    def not_text(self, line: int) -> InputError:
        other = f" Or name its encoding: {ENCODING_ADVICE}." if self.encoding else ""
        return InputError(
            f"{self.at(line)} is not {(self.encoding or 'utf-8').upper()} text. "
            f'Save the file as UTF-8 (in Excel, as "CSV UTF-8").{other}'
        )


def _next_block(text: io.TextIOWrapper) -> bytes:
    if text.encoding == "utf-8":  # its lines are decoded one by one, where they are parsed
        stream = cast(BinaryIO, text.buffer)
        return stream.read(SHARD_SIZE) + stream.readline(SIZE_LIMIT + 1)
    return (text.read(SHARD_SIZE) + text.readline(SIZE_LIMIT + 1)).encode()


def find_files(source: str | Path) -> list[File]:
    """The file itself, or all in a folder but the hidden. Only a folder's may be of unknown kind."""
    given = one_file(source)
    if given.path == STDIN:
        return [given]
    if given.path.is_dir():
        files = [_in_folder(given.path, member) for member in _walk(given.path)]
        if all(file.kind is Kind.UNKNOWN for file in files):
            raise InputError(f"The folder {given} holds nothing to read. {_NAMING_ADVICE}")
        return files
    if given.kind is Kind.UNKNOWN:
        raise InputError(f"{given} is of an unknown kind. {_NAMING_ADVICE} Convert or rename it.")
    return [given]


def one_file(source: str | Path) -> File:
    """A file that exists, of whatever kind."""
    path = Path(source)
    if path == STDIN:
        return File(path, "stdin", Kind.JSONL)
    if not os.path.exists(source):  # noqa: PTH110  (Path takes "" for ".", and raises on a name that is too long)
        raise InputError(f"There is no file or folder {str(source)[:300]!r}. Check the path.")
    # A pipe, as in `<(zcat ...)`, has no name to go by and is read like stdin.
    nameless = path.is_fifo() and not path.suffix
    return File(path, _printable(path.name), Kind.JSONL if nameless else _kind(path))


def cut_short(file: File) -> InputError:
    return InputError(f"{file} is cut short. Download or copy it again.")


def too_large(place: str) -> InputError:
    return InputError(f"{place} is over the limit of {SIZE_LIMIT // 10**6} MB for a line or a document. Split it up.")


def ending(path: Path) -> str:
    """The part of a name that gives the format: .csv of peaks.CSV.gz."""
    return (Path(path.stem) if path.suffix.lower() in COMPRESSIONS else path).suffix.lower()


def _kind(path: Path) -> Kind:
    suffix = ending(path)
    # A large dump comes in parts, named like .xml-p10p30302.
    return Kind.DUMP if suffix.startswith(".xml-p") else _KINDS.get(suffix, Kind.UNKNOWN)


def _walk(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    if (real := folder.resolve()) in above:  # a link back up the tree
        return
    try:
        members = sorted(member for member in folder.iterdir() if not member.name.startswith(_HIDDEN))
        for member in members:
            yield from _walk(member, above | {real}) if member.is_dir() else [member]
    except OSError as error:
        raise InputError(f"The folder {folder} cannot be read: {error.strerror}. Check its permissions.") from None


def _in_folder(folder: Path, path: Path) -> File:
    readable = path.is_file() and not _DUMP_INDEX.search(path.name)
    return File(path, _printable(path.relative_to(folder).as_posix()), _kind(path) if readable else Kind.UNKNOWN)


def _printable(name: str) -> str:
    """File names may hold bytes that JSON cannot."""
    return os.fsencode(name).decode(errors="backslashreplace")
