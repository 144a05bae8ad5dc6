"""Where saved lexicons are kept: a folder with a file for each."""

import fcntl
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol

import msgspec
from msgspec import Raw, Struct

from luchs_corpus.atomic import replacing
from luchs_corpus.errors import ConflictError, NotFoundError, StoreError
from luchs_corpus.names import NAME, checked_name
from luchs_indexer.lexicons import Lexicons
from luchs_indexer.saved import Draft, LexiconSummary, Review, SavedLexicon, drafted, expanded, reviewed

FORMAT = 1
MOST_LEXICONS = 1000

log = logging.getLogger("luchs.lexicons")


class Shelf(Protocol):
    def summaries(self) -> list[LexiconSummary]: ...

    def get(self, name: str) -> SavedLexicon: ...

    def save(self, name: str, draft: Draft) -> SavedLexicon: ...

    def review(self, name: str, review: Review) -> SavedLexicon: ...

    def refresh(self, name: str) -> SavedLexicon: ...

    def remove(self, name: str) -> None: ...


class _Stored(Struct):
    format: int
    lexicon: Raw = Raw()


class FolderShelf:
    """Writers take turns, across processes. Readers take no lock, since a file is only ever replaced whole."""

    def __init__(self, folder: Path, source: Callable[[], Lexicons]) -> None:
        """`source` is called only to find new phrases, so all else works with no index."""
        self._folder, self._source = folder, source

    def summaries(self) -> list[LexiconSummary]:
        """By name. One that is damaged is logged and left out."""
        found = []
        for name in self._names():
            try:
                with suppress(NotFoundError):  # It was removed meanwhile.
                    found.append(self.get(name).summary())
            except StoreError as error:
                log.warning("%s", error)
        return found

    def get(self, name: str) -> SavedLexicon:
        try:
            stored = msgspec.json.decode(self._file(name).read_bytes(), type=_Stored)
            if stored.format != FORMAT:
                raise StoreError(
                    f"The lexicon '{name}' has format {stored.format}, and this Luchs reads {FORMAT}. "
                    "Use the version that saved it, or remove it and save it again."
                )
            return msgspec.structs.replace(msgspec.json.decode(stored.lexicon, type=SavedLexicon), name=name)
        except FileNotFoundError:
            raise _missing(name) from None
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise StoreError(f"The lexicon '{name}' is damaged ({error}). Restore its file, or remove it.") from None

    def save(self, name: str, draft: Draft) -> SavedLexicon:
        """Saving what is there already changes nothing, so only a refresh follows the index."""
        with self._turn(name) as file:
            old = self.get(name) if file.exists() else None
            if not old and len(self._names()) >= MOST_LEXICONS:
                raise ConflictError(f"There are {MOST_LEXICONS:,} saved lexicons, which is the limit. Remove one.")
            new = drafted(name, draft, old)
            return new if new == old else _written(file, expanded(new, self._source()))

    def review(self, name: str, review: Review) -> SavedLexicon:
        with self._turn(name) as file:
            return _written(file, reviewed(self.get(name), review))

    def refresh(self, name: str) -> SavedLexicon:
        with self._turn(name) as file:
            return _written(file, expanded(self.get(name), self._source()))

    def remove(self, name: str) -> None:
        with self._turn(name) as file:
            if not file.exists():
                raise _missing(name)
            file.unlink()

    def _names(self) -> list[str]:
        # Other files may lie here, such as an editor's copies.
        return sorted(filter(NAME.fullmatch, (file.stem for file in self._folder.glob("*.json"))))

    def _file(self, name: str) -> Path:
        return self._folder / f"{checked_name('lexicon', name)}.json"

    @contextmanager
    def _turn(self, name: str) -> Iterator[Path]:
        file = self._file(name)
        self._folder.mkdir(parents=True, exist_ok=True)
        with (self._folder / ".lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield file


def _written(file: Path, lexicon: SavedLexicon) -> SavedLexicon:
    with replacing(file) as stream:
        stream.write(msgspec.json.encode(_Stored(FORMAT, Raw(msgspec.json.encode(lexicon)))))
    return lexicon


def _missing(name: str) -> NotFoundError:
    return NotFoundError(f"There is no saved lexicon '{name}'. `luchs lexicon list` shows those that there are.")
