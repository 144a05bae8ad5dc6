"""What every store says when it lacks what was asked for."""

from pathlib import Path

from luchs_corpus.errors import NoIndexError, StoreError


def no_index(place: str | Path) -> NoIndexError:
    return NoIndexError(f"There is no index at {place}. Make one with `luchs lists add`.")


def no_generation(place: str | Path, generation: int, current: int) -> StoreError:
    return StoreError(f"The index at {place} has no generation {generation}. Use generation {current}.")


def no_previous_generation(place: str | Path, current: int) -> StoreError:
    return StoreError(
        f"The index at {place} keeps no generation before {current}. "
        "To take lists out, use `luchs lists remove --host`."
    )


def other_format(place: str | Path, found: object, known: int) -> StoreError:
    return StoreError(
        f"{place} has format version {found}, but this Luchs reads version {known}. "
        "Use the Luchs that wrote it, or add the lists again to a new index."
    )
