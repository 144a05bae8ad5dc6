"""Lexicons that are kept under a name."""

from collections.abc import Iterable
from pathlib import Path

from luchs.indexes import Index, as_index, as_phrases
from luchs.settings import saved_lexicons
from luchs_indexer.saved import Draft, LexiconSummary, Review, SavedLexicon
from luchs_indexer.shelf import FolderShelf, Shelf


class SavedLexicons:
    """Only `save` and `refresh` ask the index."""

    def __init__(self, index: Index) -> None:
        self._shelf: Shelf
        if index.api:
            from luchs_lexicon_api.remote_shelf import RemoteShelf

            self._shelf = RemoteShelf(index.api)
        else:
            self._shelf = FolderShelf(saved_lexicons(), index.lexicons)

    def save(
        self,
        name: str,
        seeds: Iterable[str],
        top: int | None = None,
        *,
        accept: Iterable[str] = (),
        reject: Iterable[str] = (),
    ) -> SavedLexicon:
        """Expand the seeds and keep the result. A lexicon of that name keeps its earlier decisions, and its `top`."""
        return self._shelf.save(name, Draft(as_phrases(seeds), as_phrases(accept), as_phrases(reject), top, keep=True))

    def get(self, name: str) -> SavedLexicon:
        return self._shelf.get(name)

    def accept(self, name: str, phrases: Iterable[str]) -> SavedLexicon:
        """Add phrases that always stay."""
        return self._shelf.review(name, Review(accept=as_phrases(phrases)))

    def reject(self, name: str, phrases: Iterable[str]) -> SavedLexicon:
        """Take out phrases, which then never return."""
        return self._shelf.review(name, Review(reject=as_phrases(phrases)))

    def forget(self, name: str, phrases: Iterable[str]) -> SavedLexicon:
        """Leave accepted or rejected phrases to the next refresh."""
        return self._shelf.review(name, Review(forget=as_phrases(phrases)))

    def refresh(self, name: str) -> SavedLexicon:
        """Expand it again, with the index as it is now."""
        return self._shelf.refresh(name)

    def remove(self, name: str) -> None:
        self._shelf.remove(name)

    def list(self) -> list[LexiconSummary]:
        return self._shelf.summaries()


def open_lexicons(index: Index | str | Path | None = None) -> SavedLexicons:
    """Those under LUCHS_HOME; or, if `index` is a lexicon API, that server's."""
    return SavedLexicons(as_index(index))
