"""A model's attributes, clustered by what they mean."""

from pathlib import Path

from luchs.models import Model, as_model
from luchs_trainer.ontology import Cluster, clusters_of


def ontology(model: Model | str | Path) -> list[Cluster]:
    """The attributes of a model, or of the one in a folder, in clusters with a name each. The largest come first."""
    return clusters_of(as_model(model).loaded)
