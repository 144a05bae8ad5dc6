"""The rows as a Markdown table."""

from typing import NamedTuple

from table.costs import Cost
from table.features import Feature
from table.interfaces import Interface


class Row(NamedTuple):
    feature: Feature
    interface: Interface
    size: int
    cost: Cost

    @property
    def rate(self):
        return self.size / self.cost.seconds


def baseline_of(row, rows):
    """The feature's first interface at this size, or at the largest that it ran at."""
    first = [each for each in rows if each.feature is row.feature and each.interface is row.feature.interfaces[0]]
    return [each for each in first if each.size <= row.size][-1]


def lines(rows):
    yield "| Feature | Size | Interface | Seconds | Peak MB | Speed against the baseline |"
    yield "|---|--:|---|--:|--:|---|"
    features = [row.feature for row in rows]
    for row in sorted(rows, key=lambda row: (features.index(row.feature), row.size)):
        baseline = baseline_of(row, rows)
        mark = "" if baseline.size == row.size else "*"
        ratio = "" if baseline is row else f"{row.rate / baseline.rate:.3g} × {baseline.interface.name}{mark}"
        cells = [row.feature.name, f"{row.size:,} {row.feature.unit}", row.interface.name]
        yield f"| {' | '.join(cells)} | {row.cost.seconds:.3f} | {row.cost.megabytes:,.0f} | {ratio} |"
    yield ""
    yield "\\* Against the baseline's rate at a tenth of the size. Memory is sampled, and includes servers and workers."
