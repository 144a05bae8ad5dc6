"""How long work tells whoever is watching how far it is."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

Advance = Callable[[int], None]
Progress = Callable[[str, int | None], Advance]
"""Called with a stage's name and size, if known, as the stage begins."""


def silent(stage: str, total: int | None) -> Advance:
    return lambda done: None


def counted(items: Iterable[Item], advance: Advance) -> Iterator[Item]:
    for item in items:
        yield item
        advance(1)
