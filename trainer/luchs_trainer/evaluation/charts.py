"""The report's figures, as SVG to put in a page."""

import io
import re
import warnings
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby
from statistics import fmean

import matplotlib as mpl
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from luchs_trainer.evaluation.scores import LEAST_STATED, AttributeScores, Evaluation
from luchs_trainer.ontology import Transfer

BLUE, ORANGE, GREY = "#1f5fa8", "#c8610a", "#8a929c"
UNIT = (-0.02, 1.02)
SIZE_BOUNDS = [20, 50, 100, 200, 500]
LONGEST_LABEL = 18
MOST_LABELS = 40


def svg_of(draw: Callable[[Axes], None], size: tuple[float, float] = (5, 3.7)) -> Markup:
    with mpl.rc_context(), warnings.catch_warnings():
        mpl.rcdefaults()
        mpl.rc("svg", fonttype="none", hashsalt="luchs")
        mpl.rc("text", parse_math=False)  # Names come from records, and may hold a $.
        mpl.rc("font", size=11)
        mpl.rc("axes", edgecolor=GREY, grid=True, axisbelow=True)
        mpl.rc("axes.spines", top=False, right=False)
        mpl.rc("grid", color="#e8ebef")
        mpl.rc("legend", frameon=False)
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The browser draws the text, with its own fonts.
        figure, file = Figure(size, layout="constrained"), io.StringIO()
        draw(figure.subplots())
        figure.savefig(file, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    svg = file.getvalue()
    # Every figure numbers its groups from one, and a page's ids must differ.
    return Markup(re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :]))


def precision_and_recall(evaluation: Evaluation, axes: Axes) -> None:
    curve, values = evaluation.curve, evaluation.values
    recalls, precisions = [point.recall for point in curve], [point.precision for point in curve]
    axes.plot(recalls, precisions, ".-", color=BLUE, markersize=4, label="One threshold for all")
    axes.plot(values.recall, values.precision, "D", color=ORANGE, label="As scored here")
    axes.set(xlabel="Recall", ylabel="Precision", xlim=UNIT, ylim=UNIT)
    axes.legend(loc="lower left")


def calibration(evaluation: Evaluation, axes: Axes) -> None:
    bins = evaluation.calibration.bins
    confidences, precisions = [bin.confidence for bin in bins], [bin.precision for bin in bins]
    most = max((bin.facts for bin in bins), default=1)
    axes.plot([0, 1], [0, 1], "--", color=GREY, linewidth=1)
    axes.plot(confidences, precisions, color=BLUE, linewidth=1)
    axes.scatter(confidences, precisions, [10 + 190 * bin.facts / most for bin in bins], BLUE, clip_on=False)
    axes.set(xlabel="Confidence", ylabel="Share that agree", xlim=UNIT, ylim=UNIT)


def f1_by_rank(evaluation: Evaluation, axes: Axes) -> None:
    for label, colour, attributes in _kinds(evaluation):
        f1s = sorted((each.f1 for each in attributes), reverse=True)
        axes.plot(range(1, len(f1s) + 1), f1s, ".-" if len(f1s) < 50 else "-", color=colour, label=label)
        axes.legend(loc="best")
    axes.locator_params("x", integer=True, nbins=6)
    axes.set(xlabel="Attributes, best first", ylabel="F1", ylim=UNIT)


def f1_by_examples(evaluation: Evaluation, axes: Axes) -> None:
    for label, colour, attributes in _kinds(evaluation):
        f1s = defaultdict(list)
        for each in sorted(attributes, key=lambda each: each.examples):
            f1s[bisect_left(SIZE_BOUNDS, each.examples)].append(each.f1)
        axes.plot(list(f1s), list(map(fmean, f1s.values())), "o-", color=colour, label=label, clip_on=False)
        axes.legend(loc="lower right")
    names = [*(f"≤{bound}" for bound in SIZE_BOUNDS), "more"]
    axes.set_xticks(range(len(names)), names)
    axes.set(xlabel="Training examples", ylabel="Mean F1", xlim=(-0.4, len(names) - 0.6), ylim=UNIT)


def transfer_matrix(transfer: Transfer, axes: Axes) -> None:
    image = axes.imshow(transfer.scores, cmap="Blues", vmin=0, vmax=1, interpolation="none")
    axes.figure.colorbar(image, shrink=0.5, label="Token F1")
    labels: dict[float, str] = {}
    start, room = 0, len(transfer.clusters) / MOST_LABELS
    for name, members in groupby(transfer.clusters):
        end = start + len(list(members))
        if (middle := (start + end - 1) / 2) >= max(labels, default=-room) + room:
            labels[middle] = name if len(name) <= LONGEST_LABEL else f"{name[: LONGEST_LABEL - 1]}…"
        axes.axhline(end - 0.5, color=GREY, linewidth=0.3)
        axes.axvline(end - 0.5, color=GREY, linewidth=0.3)
        start = end
    axes.set_xticks(list(labels), list(labels.values()), rotation=90)
    axes.set_yticks(list(labels), list(labels.values()))
    axes.tick_params(length=0, labelsize=10)
    axes.grid(False)
    axes.set(xlabel="Tested on", ylabel="Trained on")


def _kinds(evaluation: Evaluation) -> Iterator[tuple[str, str, list[AttributeScores]]]:
    for label, colour, numeric in ("Text", BLUE, False), ("Numeric", ORANGE, True):
        attributes = [each for each in evaluation.attributes if each.numeric == numeric and each.stated >= LEAST_STATED]
        if attributes:
            yield f"{label} ({len(attributes):,})", colour, attributes
