"""Text files, one document each."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec import Struct

from luchs_corpus.errors import InputError
from luchs_corpus.files import BOM, ENCODING_ADVICE, SIZE_LIMIT, File, too_large
from luchs_corpus.pieces import batch_of, shard_sized
from luchs_corpus.problems import Admission, Unusable
from luchs_corpus.records import Record
from luchs_corpus.shards import Batch, Shard


class _TextsShard(Struct, frozen=True):
    files: list[File]

    def __str__(self) -> str:
        return f"{self.files[0]} to {self.files[-1]}"

    def read(self) -> Batch:
        return batch_of(enumerate(self.files), lambda _, file: read_text(file), lambda number: str(self.files[number]))


def text_shards(files: Iterable[File]) -> Iterator[Shard]:
    return map(_TextsShard, shard_sized(files, size_of))


def require_a_document(files: list[File]) -> None:
    """Refuse text files of which not one is usable."""
    source = str(files[0]) if len(files) == 1 else f"the {len(files):,} text files"
    admission = Admission(source, "document", "A text file must hold some text, saved as UTF-8.")
    admission.try_out(read_text, ((str(file), file) for file in files))
    admission.conclude()


def read_text(file: File) -> Record:
    try:
        with file.text(newline="") as stream:
            text = stream.read(SIZE_LIMIT + 1).removeprefix(BOM)
    except InputError as error:
        raise Unusable("a damaged or unreadable file", str(error)) from None
    except UnicodeError:
        raise Unusable(f"not {(file.encoding or 'utf-8').upper()} text", ENCODING_ADVICE) from None
    if len(text) > SIZE_LIMIT:
        raise too_large(str(file))
    if "\0" in text:
        raise Unusable("not UTF-8 text")
    if not text or text.isspace():
        raise Unusable("no text")
    return Record(id=file.name, text=text)


def size_of(file: File) -> int:
    with suppress(OSError):  # reading it will say what is wrong
        return file.path.stat().st_size
    return 0
