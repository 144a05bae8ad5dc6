"""The paper's figure 5: the largest clusters' extractors, each tried on the sentences of all."""

from typing import NamedTuple

import numpy as np

from luchs_corpus.arrays import Floats
from luchs_extractor.model import LoadedModel
from luchs_trainer.ontology.clusters import clustered
from luchs_trainer.ontology.transfer import transfer_scores

ATTRIBUTES_SHOWN = 100
# Or the largest cluster alone could fill the matrix.
MEMBERS_SHOWN = 8


class Transfer(NamedTuple):
    attributes: list[tuple[str, str]]
    """Classes and attributes, cluster by cluster."""
    clusters: list[str]
    """The name of each one's cluster."""
    scores: Floats
    """The token F1 of the row's CRF on the column's matched sentences. On the diagonal, it was trained on them."""


def transfer_matrix(model: LoadedModel) -> Transfer:
    shown = [(name, each) for name, members in clustered(model).items() for each in members[:MEMBERS_SHOWN]]
    if not shown:
        return Transfer([], [], np.zeros((0, 0)))
    names, attributes = zip(*shown[:ATTRIBUTES_SHOWN], strict=True)
    every_pair = np.ones((len(attributes), len(attributes)), bool)
    scores = transfer_scores(model, attributes, [each.sentences for each in attributes], every_pair)
    return Transfer([(each.class_, each.name) for each in attributes], list(names), scores)
