"""A saved lexicon: the phrases that people chose or refused, and those that an index once found for them."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime

from msgspec import Struct, structs

from luchs_corpus.errors import SettingError
from luchs_corpus.phrases import phrase_key
from luchs_indexer.lexicons import Lexicons
from luchs_indexer.queries import DEFAULT_TOP, Query, RankedPhrase
from luchs_indexer.ranking import variant_key

MOST_FOUND = 10_000
MOST_GIVEN = 20_000
"""Seeds, accepted and rejected phrases together."""
LONGEST_PHRASE = 200
_SPACE = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


class Draft(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """What to save. Whatever is left out stays as it was, so that no decision is lost by accident."""

    seeds: list[str]
    accepted: list[str] | None = None
    rejected: list[str] | None = None
    top: int | None = None
    keep: bool = False
    """Whether `accepted` and `rejected` add to the earlier ones, and do not replace them."""


class Review(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Decisions on phrases, each of which replaces an earlier one."""

    accept: list[str] = []
    reject: list[str] = []
    forget: list[str] = []
    """To be neither accepted nor rejected."""


class LexiconSummary(Struct):
    name: str
    seeds: list[str]
    size: int
    generation: int
    updated: datetime


class SavedLexicon(Struct, kw_only=True):
    name: str
    seeds: list[str] = []
    accepted: list[str] = []
    rejected: list[str] = []
    top: int = DEFAULT_TOP
    """How many phrases the index may add."""
    generation: int
    """The index's, when it was last asked."""
    updated: datetime
    unknown: list[str]
    weak: bool
    phrases: list[RankedPhrase]
    """The seeds and accepted phrases, with score 1 in tier 0, and then those that the index found."""

    def summary(self) -> LexiconSummary:
        return LexiconSummary(self.name, self.seeds, len(self.phrases), self.generation, self.updated)


def drafted(name: str, draft: Draft, old: SavedLexicon | None) -> SavedLexicon:
    """With the draft's choices; its phrases are still the old ones."""
    old = old or SavedLexicon(name=name, generation=0, updated=_now(), unknown=[], weak=False, phrases=[])
    seeds, accepted, rejected = (_tidy(each or []) for each in (draft.seeds, draft.accepted, draft.rejected))
    if draft.keep or draft.accepted is None:
        accepted = _tidy(_without(old.accepted, rejected) + accepted)
    if draft.keep or draft.rejected is None:
        rejected = _tidy(_without(old.rejected, seeds + accepted) + rejected)
    top = old.top if draft.top is None else draft.top
    return _checked(structs.replace(old, seeds=seeds, accepted=_without(accepted, seeds), rejected=rejected, top=top))


def expanded(lexicon: SavedLexicon, source: Lexicons) -> SavedLexicon:
    # More than `top`, since the index cannot leave out the variants of a rejected phrase that it does not hold.
    query = Query(lexicon.seeds + lexicon.accepted, lexicon.top + len(lexicon.rejected), lexicon.rejected)
    [answer] = source.expand([query])
    # People accept what the index lacks, and that must not count against the lists that hold their seeds.
    if len(known := _without(lexicon.accepted, answer.unknown)) < len(lexicon.accepted):
        [answer] = source.expand([structs.replace(query, seeds=lexicon.seeds + known)])
    lexicon = structs.replace(lexicon, generation=answer.generation, unknown=answer.unknown, weak=answer.weak)
    return _filled(lexicon, answer.phrases)


def reviewed(old: SavedLexicon, review: Review) -> SavedLexicon:
    """No other phrase comes or goes, so this needs no index."""
    accept, reject, forget = map(_tidy, (review.accept, review.reject, review.forget))
    _refuse_both(accept, reject)
    if undecided := _without(forget, old.accepted + old.rejected):
        raise SettingError(f"'{undecided[0]}' is neither accepted nor rejected in '{old.name}'. Check its spelling.")
    seeds = _without(old.seeds, reject)
    accepted = _without(_tidy(_without(old.accepted, reject + forget) + accept), seeds)
    rejected = _tidy(_without(old.rejected, accept + forget) + reject)
    new = _checked(structs.replace(old, seeds=seeds, accepted=accepted, rejected=rejected))
    new.unknown = _without(old.unknown, reject + forget)
    return old if new == old else _filled(new, old.phrases[len(old.seeds) + len(old.accepted) :])


def _filled(lexicon: SavedLexicon, found: list[RankedPhrase]) -> SavedLexicon:
    chosen = lexicon.seeds + lexicon.accepted
    taken, refused = set(map(phrase_key, chosen)), set(map(variant_key, lexicon.rejected))
    kept = [each for each in found if phrase_key(each.phrase) not in taken and variant_key(each.phrase) not in refused]
    phrases = [RankedPhrase(each, 1.0, 0) for each in chosen] + kept[: lexicon.top]
    return structs.replace(lexicon, phrases=phrases, updated=_now())


def _checked(lexicon: SavedLexicon) -> SavedLexicon:
    if not lexicon.seeds:
        raise SettingError(f"The lexicon '{lexicon.name}' would have no seed. Save it with one or more that you want.")
    if not 1 <= lexicon.top <= MOST_FOUND:
        raise SettingError(f"A lexicon's top cannot be {lexicon.top}. Give a number from 1 to {MOST_FOUND:,}.")
    if (given := len(lexicon.seeds + lexicon.accepted + lexicon.rejected)) > MOST_GIVEN:
        raise SettingError(f"A lexicon takes {MOST_GIVEN:,} phrases of your own, not {given:,}. Split it up.")
    _refuse_both(lexicon.seeds + lexicon.accepted, lexicon.rejected)
    return lexicon


def _refuse_both(wanted: list[str], rejected: list[str]) -> None:
    refused = set(map(phrase_key, rejected))
    if both := [each for each in wanted if phrase_key(each) in refused]:
        raise SettingError(f"'{both[0]}' is both wanted and rejected. Leave it out of one.")


def _tidy(phrases: Iterable[str]) -> list[str]:
    """Each on one line, and once, in its first spelling."""
    firsts: dict[str, str] = {}
    for phrase in filter(None, (_SPACE.sub(" ", each).strip() for each in phrases)):
        if len(phrase) > LONGEST_PHRASE:
            raise SettingError(f"{phrase[:40]!r}… has over {LONGEST_PHRASE} characters. Give each phrase apart.")
        if phrase != phrase.encode(errors="replace").decode():
            raise SettingError(f"The phrase {phrase!r} is not valid Unicode. Check its encoding.")
        if not (key := phrase_key(phrase)):
            raise SettingError(f"The phrase {phrase!r} has no letter or digit. Leave it out.")
        firsts.setdefault(key, phrase)
    return list(firsts.values())


def _without(phrases: list[str], others: list[str]) -> list[str]:
    keys = set(map(phrase_key, others))
    return [each for each in phrases if phrase_key(each) not in keys]


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)
