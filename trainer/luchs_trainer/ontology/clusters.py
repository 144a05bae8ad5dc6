"""Clustering attributes in two rounds, and naming the clusters.

Namesakes with like values are joined first. Trying extractors on others' sentences is the costly evidence, so it is
gathered only between those groups, and only for each group's most plausible neighbours.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain, combinations, zip_longest

import numpy as np
from msgspec import Struct
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from luchs_corpus.arrays import Flags, Floats
from luchs_corpus.phrases import phrase_key
from luchs_extractor.model import LoadedModel
from luchs_extractor.reports import MatchedSentence
from luchs_trainer.ontology import likeness
from luchs_trainer.ontology.attributes import Attribute, attributes_of
from luchs_trainer.ontology.likeness import Vectors, cosines
from luchs_trainer.ontology.transfer import transfer_scores

NAMESAKE_LIKENESS = 0.35
"""How alike the values of attributes with one name must be."""
CLUSTER_LIKENESS = 0.47
NAME_WEIGHT, VALUE_WEIGHT, TRANSFER_WEIGHT = 0.3, 0.3, 0.4
NEIGHBOURS = 12
SENTENCES_TRIED = 20
LEAST_DISAGREEMENTS = 3
# No mean over a cluster's pairs can outweigh this.
NEVER = -1e9

Group = list[int]
"""Attributes by number, in order: the one with the most matches comes first."""


class Member(Struct, rename={"class_": "class"}):
    class_: str
    attribute: str
    matches: int


class Cluster(Struct):
    name: str
    """No two clusters share one."""
    members: list[Member]
    """Those with the most matches first."""


def clusters_of(model: LoadedModel) -> list[Cluster]:
    """Every learnt attribute is in one cluster. The largest come first."""
    return [
        Cluster(name, [Member(each.class_, each.name, each.matches) for each in members])
        for name, members in clustered(model).items()
    ]


def clustered(model: LoadedModel) -> dict[str, list[Attribute]]:
    attributes = attributes_of(model)
    if not attributes:
        return {}
    values = likeness.of_values(attributes)
    groups = _namesakes(attributes, values)
    joined = _agglomerated(_likeness(model, attributes, groups, values), CLUSTER_LIKENESS)
    clusters = [sorted(number for group in cluster for number in groups[group]) for cluster in joined]
    return _named([attributes[number] for number in cluster] for cluster in sorted(clusters, key=len, reverse=True))


def _namesakes(attributes: list[Attribute], values: Vectors) -> list[Group]:
    return sorted(
        [group[place] for place in places]
        for group in _grouped(each.letters for each in attributes)
        for places in _agglomerated((values[group] @ values[group].T).toarray(), NAMESAKE_LIKENESS)
    )


def _likeness(model: LoadedModel, attributes: list[Attribute], groups: list[Group], values: Vectors) -> Floats:
    alike = NAME_WEIGHT * cosines(likeness.of_names(attributes), groups) + VALUE_WEIGHT * cosines(values, groups)
    alike[_rivals(attributes, groups)] = NEVER
    # Like contexts are a cheap guess at transfer.
    neighbours = _nearest(alike + TRANSFER_WEIGHT * cosines(likeness.of_contexts(attributes), groups))
    neighbours &= alike + TRANSFER_WEIGHT >= CLUSTER_LIKENESS
    leaders = [attributes[group[0]] for group in groups]
    sentences = [_some_sentences([attributes[number] for number in group]) for group in groups]
    transfer = transfer_scores(model, leaders, sentences, neighbours)
    # The better direction counts for more, since a CRF that saw few examples fails even on its kin.
    alike += TRANSFER_WEIGHT * np.sqrt((transfer**2 + transfer.T**2) / 2)
    return alike


def _rivals(attributes: list[Attribute], groups: list[Group]) -> Flags:
    """Two attributes to which the same records give different values cannot be one, however alike they look."""
    by_record = defaultdict(list)
    for number, group in enumerate(groups):
        for attribute in map(attributes.__getitem__, group):
            for each in attribute.sentences:
                by_record[attribute.class_, each.id].append((number, phrase_key(each.text)))
    disagreements: Counter[tuple[int, int]] = Counter()
    for of_record in by_record.values():
        for (one, value), (other, other_value) in combinations(of_record, 2):
            disagreements[one, other] += -1 if value == other_value else 1
    rivals = np.zeros((len(groups), len(groups)), bool)
    for pair, count in disagreements.items():
        rivals[pair] = count >= LEAST_DISAGREEMENTS
    return rivals | rivals.T


def _nearest(alike: Floats) -> Flags:
    """The pairs in which either is among the other's nearest."""
    np.fill_diagonal(alike, NEVER)
    near = np.zeros(alike.shape, bool)
    for row, of_row in zip(near, alike, strict=True):
        row[np.argsort(-of_row, kind="stable")[:NEIGHBOURS]] = True
    return near | near.T


def _some_sentences(members: Sequence[Attribute]) -> list[MatchedSentence]:
    in_turn = chain.from_iterable(zip_longest(*(each.sentences for each in members)))
    return list(filter(None, in_turn))[:SENTENCES_TRIED]


def _agglomerated(alike: Floats, least: float) -> list[Group]:
    """Join the two most alike clusters, by the mean over their pairs, while that is at least `least`."""
    if len(alike) == 1:
        return [[0]]
    tree = linkage(np.maximum(1 - squareform(alike, checks=False), 0), "average")
    return _grouped(fcluster(tree, 1 - least, "distance"))


def _grouped(labels: Iterable[Hashable]) -> list[Group]:
    groups = defaultdict(list)
    for number, label in enumerate(labels):
        groups[label].append(number)
    return list(groups.values())


def _named(clusters: Iterable[list[Attribute]]) -> dict[str, list[Attribute]]:
    """By the name that most members have. If a larger cluster has taken it, a class is added."""
    named: dict[str, list[Attribute]] = {}
    for members in clusters:
        names, spellings = Counter(each.letters for each in members), Counter(each.name for each in members)
        typical = max(members, key=lambda each: (names[each.letters], spellings[each.name]))
        name = typical.name
        while name in named:
            name += f" ({typical.class_})"
        named[name] = members
    return named
