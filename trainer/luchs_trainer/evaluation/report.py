"""An evaluation as one HTML page that needs no other file."""

from base64 import b64encode
from functools import partial
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from luchs_trainer.evaluation import charts
from luchs_trainer.evaluation.scores import CONFIDENT, LEAST_STATED, SPARSE, Evaluation
from luchs_trainer.ontology import Transfer


def report_of(evaluation: Evaluation, transfer: Transfer, model_name: str) -> str:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters["score"] = lambda figure, digits=2: "–" if figure is None else f"{figure:.{digits}f}"
    environment.filters["percent"] = lambda share: "–" if share is None else f"{share:.0%}"
    environment.filters["counted"] = lambda count, noun: f"{count:,} {noun}{'s' * (count != 1)}"
    drawings = charts.precision_and_recall, charts.calibration, charts.f1_by_rank, charts.f1_by_examples
    figures = {draw.__name__: charts.svg_of(partial(draw, evaluation)) for draw in drawings}
    if transfer.attributes:
        figures["transfer_matrix"] = charts.svg_of(partial(charts.transfer_matrix, transfer), (9.5, 8.5))
    script = _source("report.js")
    return environment.from_string(_source("report.html")).render(
        evaluation=evaluation,
        model_name=model_name,
        figures=figures,
        transfer=transfer,
        style=Markup(_source("report.css")),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        confident=CONFIDENT,
        least_stated=LEAST_STATED,
        sparse=SPARSE,
    )


def _source(name: str) -> str:
    return (files("luchs_trainer.evaluation") / "page" / name).read_text("utf-8")
