"""The bodies that server and client exchange, beyond the indexer's queries and answers."""

from typing import Generic, TypeVar

from msgspec import Struct

from luchs_indexer.saved import LexiconSummary
from luchs_indexer.store import Stats
from luchs_lexicon_api.limits import Limits

Item = TypeVar("Item")


class Batch(Struct, Generic[Item], forbid_unknown_fields=True):
    queries: list[Item]


class Answers(Struct, Generic[Item]):
    """One for each query, in order, and all from one generation."""

    answers: list[Item]


class ServiceStats(Stats):
    """A generation's counts, a fingerprint that differs whenever its lists do, and the server's limits."""

    fingerprint: str
    limits: Limits


class Summaries(Struct):
    lexicons: list[LexiconSummary]


class Problem(Struct):
    """A code for programs, and a message for people."""

    code: str
    message: str


class Failure(Struct):
    """The body of every response whose status is 400 or above."""

    error: Problem
