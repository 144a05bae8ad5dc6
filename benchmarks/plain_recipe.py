"""The baseline: the paper's extractors as one would write them with python-crfsuite alone.

String features, an averaged perceptron for 20 passes, cross-trained lexicons or Gaussians, and one `Tagger` run for
each attribute and sentence. It borrows Luchs's matches and tiers, so both learn the same attributes.
Whatever attributes can share (sentences, tokens, word features, the phrases in a sentence) is computed once.
"""

import json
import re
import statistics
from collections import defaultdict
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import pycrfsuite
import sentencex

from luchs_extractor.documents import Documents
from luchs_trainer.examples import find_examples
from luchs_trainer.settings import Settings

TOKEN = re.compile(r"\d+(?:[.,]\d+)+|\w+|\S")
NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
FOLDS, WINDOW, LONGEST_PHRASE = 5, 5, 5
TIER_FEATURES = [[f"tier={tier}" for tier in range(first, 4)] for first in range(5)]


class Sentence(NamedTuple):
    text: str
    spans: list[tuple[int, int]]
    features: list[list[str]]
    phrases: dict[str, list[range]]
    numbers: list[tuple[int, float]]


def sentences_of(text):
    start = 0
    for rank, sentence in enumerate(sentencex.segment("en", text)):
        found = list(TOKEN.finditer(text, start, start + len(sentence)))
        start += len(sentence)
        words = [token[0].lower() for token in found]
        before, after = [f"before={word}" for word in words], [f"after={word}" for word in words]
        features, phrases = [], defaultdict(list)
        for at, word in enumerate(words):
            context = dict.fromkeys(before[max(at - WINDOW, 0) : at] + after[at + 1 : at + 1 + WINDOW])
            flags = (
                ["capitalised"] * found[at][0][0].isupper() + ["digits"] * word[0].isdigit() + ["first"] * (not rank)
            )
            features.append([f"word={word}", *context, *flags])
            for end in range(at + 1, min(at + LONGEST_PHRASE, len(words)) + 1):
                phrases[" ".join(words[at:end])].append(range(at, end))
        numbers = [(at, float(word.replace(",", ""))) for at, word in enumerate(words) if NUMBER.fullmatch(word)]
        if found:
            yield Sentence(sentence.strip(), [token.span() for token in found], features, phrases, numbers)


class Lexicon:
    def __init__(self, index, seeds):
        self.tiers = {}
        for tier in reversed(index.tiers(sorted(set(seeds))).tiers):
            self.tiers |= {" ".join(TOKEN.findall(phrase.lower())): tier.tier for phrase in tier.phrases}

    def levels(self, sentence):
        levels = {}
        for phrase in sentence.phrases.keys() & self.tiers.keys():
            for tokens in sentence.phrases[phrase]:
                levels |= {at: min(self.tiers[phrase], levels.get(at, 4)) for at in tokens}
        return levels


class Gaussian:
    def __init__(self, seeds):
        numbers = [float(found[0].replace(",", "")) for seed in seeds if (found := NUMBER.match(seed))] or [0]
        self.mean, self.deviation = statistics.fmean(numbers), statistics.pstdev(numbers) or 1e-9

    def levels(self, sentence):
        return {at: min(int(abs(number - self.mean) / self.deviation), 4) for at, number in sentence.numbers}


class Tagger(pycrfsuite.Tagger):
    """It can be kept between runs, by its file's name."""

    def __init__(self, path):
        self.path = path
        self.open(path)

    def __reduce__(self):
        return Tagger, (self.path,)


def features_with(source, sentence):
    features = list(sentence.features)
    for at, level in source.levels(sentence).items():
        features[at] = features[at] + TIER_FEATURES[level]
    return features


def train(records, index, folder: Path):
    """For each class, its attributes with their taggers and lexicons or Gaussians."""
    model = defaultdict(list)
    for class_, members in groupby(sorted(records, key=lambda each: each.class_), lambda each: each.class_):
        documents = Documents(list(members))
        sentences = [list(sentences_of(record.text)) for record in documents.records]
        for examples in find_examples(class_, documents, Settings(recipe="paper")):
            if not examples.summary.skipped:
                path = str(folder / f"{len(model)}-{len(model[class_])}.crf")
                model[class_].append((examples.summary.attribute, *_fit(documents, sentences, examples, index, path)))
    return model


def _fit(documents, sentences, examples, index, path):
    mentions = defaultdict(list)
    for start, end in zip(examples.starts, examples.ends, strict=True):
        mentions[documents.document_of_token[start]].append(
            (documents.tokens.starts[start], documents.tokens.ends[end - 1])
        )

    def source_without(fold):
        kept = [number for number in mentions if number % FOLDS != fold]
        seeds = [documents.records[number].text[start:end] for number in kept for start, end in mentions[number]]
        return Gaussian(seeds) if examples.summary.numeric else Lexicon(index, seeds)

    sources = [source_without(fold) for fold in range(FOLDS + 1)]
    trainer = pycrfsuite.Trainer("ap", {"max_iterations": 20}, verbose=False)
    for number, spans in mentions.items():
        inside = {at for start, end in spans for at in range(start, end)}
        for sentence in sentences[number]:
            labels = ["I" if start in inside else "O" for start, _ in sentence.spans]
            trainer.append(features_with(sources[number % FOLDS], sentence), labels)
    trainer.train(path)
    return Tagger(path), sources[FOLDS]


def extract(model, lines, output):
    """From JSON Lines of documents, each with its class, to JSON Lines of facts."""
    for line in lines:
        document, facts = json.loads(line), {}
        for sentence in sentences_of(document["text"]):
            for attribute, tagger, source in model[document["class"]]:
                labels = tagger.tag(features_with(source, sentence))
                if "I" not in labels:
                    continue
                for label, run in groupby(range(len(labels)), labels.__getitem__):
                    if label == "I":
                        tokens = list(run)
                        start, end = sentence.spans[tokens[0]][0], sentence.spans[tokens[-1]][1]
                        facts.setdefault(
                            (attribute, document["text"][start:end]),
                            {"start": start, "end": end, "sentence": sentence.text}
                            | {"confidence": min(tagger.marginal("I", at) for at in tokens)},
                        )
        about = {name: document.get(name) for name in ("id", "title", "class")}
        for (attribute, text), fact in facts.items():
            output.write(json.dumps(about | {"attribute": attribute, "text": text} | fact) + "\n")
