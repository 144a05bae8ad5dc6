"""Long work as stages of steps, which a local pool and a queue's workers run alike."""

from collections.abc import Callable, Generator
from operator import call
from typing import TypeVar

from msgspec import Struct

from luchs_corpus.parallel import parallel_map
from luchs_corpus.progress import Progress
from luchs_corpus.tally import Tally

Result = TypeVar("Result")

# Steps leave their results on disk, so the pool may run far ahead of a slow one.
AHEAD = 1000


class Step(Struct, frozen=True):
    name: str
    work: Callable[[], Tally | None]
    """May be repeated, even by two processes at once."""
    size: int = 1
    dispensable: bool = False
    """Whether the plan can go on without it."""


class Stage(Struct, frozen=True):
    """Steps that can run in any order."""

    name: str
    steps: list[Step]

    @property
    def size(self) -> int:
        return sum(step.size for step in self.steps)


Plan = Generator[Stage, set[str] | None, Result]
"""Resumed once a stage's steps have run, with the names of any that were given up.

Up to its last stage it only reads, so any process can replay it that far.
"""


def run_locally(plan: Plan[Result], jobs: int | None, progress: Progress) -> Result:
    while True:
        try:
            stage = next(plan)
        except StopIteration as end:
            result: Result = end.value
            return result
        advance = progress(stage.name, stage.size)
        ended = parallel_map(call, [step.work for step in stage.steps], jobs, AHEAD)
        for _, step in zip(ended, stage.steps, strict=True):
            advance(step.size)
