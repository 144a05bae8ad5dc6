"""The paper's filters (section 4.1). Duplicates within a host are left to the store, which alone can see them."""

import re
from collections.abc import Iterable, Iterator

from luchs_corpus.phrases import phrase_key
from luchs_corpus.records import PhraseList
from luchs_corpus.tally import Tally
from luchs_indexer.identity import Sighting, host_of

MIN_PHRASES = 3
MAX_PHRASE_WORDS = 12
MAX_PHRASE_CHARACTERS = 120

TOO_SHORT = f"list of under {MIN_PHRASES} distinct phrases"
LONG_PHRASE = "list with a long phrase"
DUPLICATE = "list repeated within its host"
ALREADY_HELD = "list already in the index"
SUPERSEDED = "list of a page that came again"

_PHRASES_CACHED = 1 << 16
# Soft hyphens, zero-width spaces and direction marks. Joiners stay: some scripts are misspelt without them.
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class _LongPhraseError(Exception):
    pass


def sightings(lists: Iterable[PhraseList], tally: Tally) -> Iterator[Sighting]:
    """The lists that pass, tidied. An item with no key is left out, and so is one that repeats an earlier key."""
    key_and_spelling = _KeysAndSpellings().__getitem__
    for phrase_list in lists:
        url = tidy(phrase_list.url)
        places = [url] if url else []
        spellings: dict[str, str] = {}
        try:
            for key, spelling in map(key_and_spelling, phrase_list.items):
                if key and key not in spellings:
                    spellings[key] = spelling
        except _LongPhraseError:
            tally.skip(LONG_PHRASE, *places)
            continue
        if len(spellings) < MIN_PHRASES:
            tally.skip(TOO_SHORT, *places)
        else:
            yield Sighting(host_of(url), sorted(spellings), url, tidy(phrase_list.heading), spellings)


class _KeysAndSpellings(dict[str, tuple[str, str]]):
    """By item, and emptied when full. `lru_cache` relinks entries at each hit, which is slow once they are many."""

    def __missing__(self, item: str) -> tuple[str, str]:
        spelling = tidy(item)
        key = phrase_key(spelling)
        if len(spelling) > MAX_PHRASE_CHARACTERS or key.count(" ") >= MAX_PHRASE_WORDS:
            raise _LongPhraseError
        if len(self) >= _PHRASES_CACHED:
            self.clear()
        return self.setdefault(item, (key, item if spelling == item else spelling))


def tidy(text: str) -> str:
    """On one line, with single spaces."""
    if not text.isprintable():
        text = _UNPRINTABLE.sub(" ", _INVISIBLE.sub("", text))
    return " ".join(text.split())
