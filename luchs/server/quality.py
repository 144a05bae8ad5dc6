"""The route that tells what the served model has learnt, and how well."""

from collections.abc import Callable
from functools import lru_cache

import msgspec
from msgspec import Struct
from starlette.requests import Request

from luchs.models import Model
from luchs_extractor.reports import AttributeSummary, ClassSummary
from luchs_lexicon_api.lanes import Lanes
from luchs_lexicon_api.operations import Operation


class ModelQuality(Struct):
    """Every class in the training records, and the attributes of them all."""

    classes: list[ClassSummary]
    attributes: list[AttributeSummary]


_EXAMPLE = ModelQuality(
    [ClassSummary(class_="mountain", records=40, records_used=40, learnt=1, matches=36)],
    [
        AttributeSummary(
            class_="mountain",
            attribute="elevation",
            numeric=True,
            records=40,
            records_matched=36,
            values=40,
            matches=36,
            precision=0.95,
            recall=0.9,
            threshold=0.3,
        )
    ],
)


def quality_operation(served: Callable[[], Model], lanes: Lanes) -> Operation:
    @lru_cache(maxsize=1)  # It takes reading every class's report.
    def encoded(model: Model) -> bytes:
        attributes = [attribute for each in model.classes() for attribute in model.attributes(each.class_)]
        return msgspec.json.encode(ModelQuality(model.classes(), attributes))

    async def answer(request: Request, body: None) -> bytes:
        model = served()
        return await lanes.long.run(lambda: encoded(model))

    return Operation(
        path="/v1/model",
        summary="List the model's classes, and each attribute's quality",
        handler=answer,
        gives=ModelQuality,
        answer_example=_EXAMPLE,
    )
