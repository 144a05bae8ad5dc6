"""Which of a model's attributes mean the same, worked out from the model alone."""

from luchs_trainer.ontology.clusters import Cluster, Member, clusters_of
from luchs_trainer.ontology.matrix import Transfer, transfer_matrix

__all__ = ["Cluster", "Member", "Transfer", "clusters_of", "transfer_matrix"]
