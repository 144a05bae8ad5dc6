"""The command that clusters a model's attributes."""

from msgspec import Struct

import luchs
from luchs.cli import options
from luchs.cli.terminal import reporting
from luchs.output import Format, Output


class _MemberRow(Struct, rename={"class_": "class"}):
    cluster: str
    class_: str
    attribute: str
    matches: int


class _ClusterRow(Struct):
    cluster: str
    members: int
    attributes: list[str]
    classes: list[str]


def ontology(
    model: options.ModelFolder, format: options.OutputFormat = None, output: options.OutputFile = None
) -> None:
    """Cluster the attributes that mean the same, and name each cluster.

    Example: luchs ontology --model my-model
    """
    results = Output(luchs.Cluster, format, output)
    with reporting(bars=False) as (tally, _):
        clusters = luchs.ontology(model)
        tally.count("attributes", sum(len(each.members) for each in clusters))
        tally.count("clusters", len(clusters))
        if results.format == Format.jsonl:
            results.write(clusters)
        elif results.format == Format.table:
            Output(_ClusterRow, format, output).write(map(_in_brief, clusters))
        else:
            Output(_MemberRow, format, output).write(
                _MemberRow(cluster.name, each.class_, each.attribute, each.matches)
                for cluster in clusters
                for each in cluster.members
            )


def _in_brief(cluster: "luchs.Cluster") -> _ClusterRow:
    attributes = dict.fromkeys(each.attribute for each in cluster.members)
    classes = dict.fromkeys(each.class_ for each in cluster.members)
    return _ClusterRow(cluster.name, len(cluster.members), list(attributes), list(classes))
