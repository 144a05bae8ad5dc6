"""What can go wrong that a user can put right. Each message gives the cause, the place and the way out."""

from collections.abc import Collection, Iterable
from difflib import SequenceMatcher


class LuchsError(Exception):
    """The base of every error that Luchs raises on purpose."""


class InputError(LuchsError):
    """An input is missing, empty, cut short or not what it should be."""


class SettingError(LuchsError):
    """An option has a value that cannot work."""


class NotFoundError(SettingError):
    """Nothing has the name or the id that was given."""


class ConflictError(SettingError):
    """What was asked does not fit what exists: a name is taken, or a job is in another state."""


class StoreError(LuchsError):
    """A model or an index is missing, damaged, busy or of an unknown format version."""


class UnavailableError(StoreError):
    """A service is away or busy, so the same request may work later."""


class NoIndexError(StoreError):
    """No index has been published at a place yet."""


class NothingToLearnError(LuchsError):
    """The records give no attribute enough matches."""


def explained(error: LuchsError | OSError) -> str:
    if isinstance(error, LuchsError):
        return str(error)
    place = f"{error.filename}: " if error.filename else ""
    return f"{place}{error.strerror or error}. Check the path, its permissions and the room on its disk."


def require_known(what: str, names: Iterable[str], known: Collection[str], place: str) -> None:
    """Refuse a name that is not among the known ones, and suggest the nearest."""
    for name in names:
        if name not in known:
            nearest = _nearest(name, known)
            raise SettingError(f"There is no {what} '{name}' in {place}. The nearest: {', '.join(nearest) or 'none'}.")


def _nearest(name: str, known: Collection[str]) -> list[str]:
    """Whatever their case."""

    def distance(other: str) -> tuple[float, str]:
        return -SequenceMatcher(None, other.casefold(), name.casefold()).ratio(), other

    return sorted(set(known), key=distance)[:5]
