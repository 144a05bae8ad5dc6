"""What must be true of the rows. Each must yields its cases, as a name and a figure."""

from operator import ge, le

from table.features import EXPANSION, ONE_CORE, PREDICTED, TWO_CORES
from table.interfaces import Baseline, Command, Http, Python


def name_of(row):
    return f"{row.feature.name} ({row.interface.name})"


def series(rows, feature, kind):
    """A feature's rows through one kind of interface, from the smallest size up."""
    return [row for row in rows if row.feature is feature and type(row.interface) is kind]


def tenfold(rows):
    """Luchs's rows at the usual size, each with that at ten times the size."""
    for row in rows:
        *smaller, largest = series(rows, row.feature, type(row.interface))
        if row is largest and smaller and row.size == 10 * smaller[-1].size and type(row.interface) is not Baseline:
            yield smaller[-1], row


def time_growth(rows):
    return [(name_of(large), large.cost.seconds / usual.cost.seconds) for usual, large in tenfold(rows)]


def memory_growth(rows):
    pairs = [(usual, large) for usual, large in tenfold(rows) if large.feature.flat]
    return [(name_of(large), large.cost.megabytes / usual.cost.megabytes) for usual, large in pairs]


def speed_up(rows, row_of, against):
    """At the largest size of each."""
    for row, other in zip(series(rows, *row_of)[-1:], series(rows, *against)[-1:], strict=False):
        yield name_of(row), row.rate / other.rate


def against_plain(rows):
    return speed_up(rows, (ONE_CORE, Python), (ONE_CORE, Baseline))


def second_core(rows):
    return speed_up(rows, (TWO_CORES, Python), (ONE_CORE, Python))


def over_http(rows):
    return [case for feature in (ONE_CORE, PREDICTED) for case in speed_up(rows, (feature, Http), (feature, Python))]


def cold_start(*features):
    return lambda rows: [
        (name_of(row), row.cost.seconds) for each in features for row in series(rows, each, Command) if row.size == 1
    ]


MUSTS = [
    ("Ten times the input costs at most 12 times the time", time_growth, le, 12),
    ("Flat memory: ten times the input takes at most 1.25 times as much", memory_growth, le, 1.25),
    ("Extraction on one core runs at 20 times the plain recipe", against_plain, ge, 20),
    ("Extraction on two cores runs at 1.7 times one", second_core, ge, 1.7),
    ("Extraction over HTTP, batched, runs at 0.7 times Python", over_http, ge, 0.7),
    ("`luchs expand` answers in 0.5 s from a cold start", cold_start(EXPANSION), le, 0.5),
    ("`luchs extract` on one short text answers in 1.5 s", cold_start(ONE_CORE, PREDICTED), le, 1.5),
]


def lines(rows):
    for must, cases_in, within, bound in MUSTS:
        worst_first = sorted(cases_in(rows), key=lambda case: case[1], reverse=within is le)
        missed = [case for case in worst_first if not within(case[1], bound)]
        shown = "; ".join(f"{figure:.2f} for {name}" for name, figure in missed or worst_first[:1])
        verdict = f"**not held**: {shown}" if missed else f"held; at worst {shown}" if shown else "not measured"
        yield f"- {must}: {verdict}."
