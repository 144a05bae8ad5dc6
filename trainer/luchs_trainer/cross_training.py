"""An attribute's lexicons or Gaussian, learnt from its mentions.

A lexicon holds its own seeds, so a CRF would trust it too much. Each training document is therefore marked by
what the *other* folds' mentions give.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from luchs_corpus.arrays import Bytes, Floats, Ints
from luchs_corpus.tokens import Tokens
from luchs_extractor.documents import Documents
from luchs_extractor.lexicons import BEGINS, TIERS, Gaussian, Lexicon, Marker
from luchs_extractor.phrases import key_phrases
from luchs_indexer.lexicons import Lexicons
from luchs_indexer.queries import TierQuery
from luchs_trainer.examples import Examples
from luchs_trainer.folds import FOLDS
from luchs_trainer.settings import RECIPES, Recipe, Settings

# Prefixes and postfixes get lexicons when this share of the mentions have parts.
LEAST_WITH_PARTS = 0.1


class Vocabulary(NamedTuple):
    """A lexicon with its seeds and spellings."""

    lexicon: Lexicon
    seeds: list[str]
    phrases: list[str]


class Learnt(NamedTuple):
    """What some folds' mentions give."""

    vocabularies: list[Vocabulary]
    gaussian: Gaussian | None

    @property
    def sources(self) -> list[Lexicon | Gaussian]:
        return [each.lexicon for each in self.vocabularies] + ([self.gaussian] if self.gaussian else [])


def seed_sets(mentions: Sequence[str]) -> dict[str, list[str]]:
    """The mentions whole, and "San Remo, Italy" also as a prefix and a postfix."""
    cut = [mention.partition(", ") for mention in mentions]
    return {
        "values": sorted(set(mentions)),
        "prefixes": sorted({prefix for prefix, _, postfix in cut if postfix}),
        "postfixes": sorted({postfix for _, _, postfix in cut if postfix}),
    }


def learn_by_fold(
    documents: Documents,
    folds: Ints,
    examples: Examples,
    lexicons: Lexicons | None,
    settings: Settings,
    given: Sequence[str] = (),
) -> list[Learnt]:
    """For each fold, what the others give; and last, for extraction, what all give. Each has the `given` phrases."""
    owners = documents.document_of_token[examples.starts]
    spellings = np.array(list(map(documents.spelling, examples.starts, examples.ends)), object)
    choices = [folds[owners] != fold for fold in range(FOLDS + 1)]

    vocabularies: list[list[Vocabulary]] = [[] for _ in choices]
    if lexicons and not examples.summary.numeric:
        with_parts = sum(", " in spelling for spelling in spellings) >= LEAST_WITH_PARTS * len(spellings)
        names = ["values", "prefixes", "postfixes"] if with_parts else ["values"]
        seeds = [seed_sets(spellings[chosen].tolist()) for chosen in choices]
        answers = iter(lexicons.tiers([TierQuery(of_choice[name], TIERS) for of_choice in seeds for name in names]))
        for of_choice in vocabularies:
            for name, answer in zip(names, answers, strict=False):
                tiers = np.repeat(np.arange(TIERS), np.diff([len(tier.phrases) for tier in answer.tiers], prepend=0))
                of_choice.append(_vocabulary(name, answer.seeds, answer.tiers[-1].phrases, tiers))
    if settings.lexicons and RECIPES[settings.recipe].seen_values:
        for of_choice, chosen in zip(vocabularies, choices, strict=True):
            of_choice.append(_seen(spellings[chosen].tolist(), owners[chosen]))
    if given:
        vocabulary = _vocabulary("given", [], list(given), np.zeros(len(given), np.int64))
        for of_choice in vocabularies:
            of_choice.append(vocabulary)

    numbers = documents.tokens.numbers[examples.starts]
    with_gaussian = settings.gaussians and examples.summary.numeric
    return [
        Learnt(of_choice, _gaussian(numbers[chosen]) if with_gaussian else None)
        for of_choice, chosen in zip(vocabularies, choices, strict=True)
    ]


def cross_marks(tokens: Tokens, folds: Ints, by_fold: list[Learnt], recipe: Recipe) -> Bytes:
    marks = np.zeros((len(tokens.words), len(by_fold[-1].sources)), np.uint8)
    for fold in range(FOLDS):
        sentences = np.flatnonzero(folds[tokens.texts] == fold)
        marks[tokens.positions(sentences)] = Marker.of(by_fold[fold].sources).mark(tokens.select(sentences))
    if not recipe.phrase_edges:
        marks &= BEGINS - 1
    return marks


def _vocabulary(name: str, seeds: list[str], phrases: list[str], tiers: Ints) -> Vocabulary:
    keyed = key_phrases(phrases)
    kept = np.flatnonzero(keyed.keys)
    lexicon = Lexicon(name, keyed.keys[kept], tiers[kept].astype(np.uint8), keyed.beginnings)
    return Vocabulary(lexicon, seeds, [phrases[number] for number in kept.tolist()])


def _seen(mentions: list[str], documents: Ints) -> Vocabulary:
    """The mentions themselves, in tiers by how many documents have them: 8 or more, 4, 2 and 1."""
    holders: dict[int, set[int]] = {}
    spellings: dict[int, str] = {}
    for key, mention, document in zip(key_phrases(mentions).keys.tolist(), mentions, documents.tolist(), strict=True):
        holders.setdefault(key, set()).add(document)
        spellings.setdefault(key, mention)
    ranked = sorted(holders, key=lambda key: -len(holders[key]))
    tiers = np.array([max(TIERS - len(holders[key]).bit_length(), 0) for key in ranked], np.int64)
    return _vocabulary("seen", [], [spellings[key] for key in ranked], tiers)


def _gaussian(numbers: Floats) -> Gaussian:
    numbers = numbers[np.abs(numbers) < 1e100]
    return Gaussian(float(numbers.mean()), float(numbers.std())) if len(numbers) else Gaussian(np.nan, np.nan)
