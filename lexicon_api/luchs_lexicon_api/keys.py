"""API keys, and what each allows."""

import os
import re
from collections.abc import Sequence
from enum import IntEnum
from hashlib import sha256
from hmac import compare_digest
from itertools import combinations
from typing import NamedTuple

from luchs_corpus.errors import SettingError
from luchs_lexicon_api.errors import Code, Refusal

SHORTEST_KEY = 16
HOW_TO_MAKE_ONE = "`openssl rand -hex 24` makes one"
_KEY = re.compile(f"[!-~]{{{SHORTEST_KEY},}}")


class Role(IntEnum):
    """Each may do all that those before it may."""

    ANYONE = 0
    READ = 1
    WRITE = 2
    ADMIN = 3


_VARIABLES = {Role.READ: "LUCHS_READ_KEYS", Role.WRITE: "LUCHS_WRITE_KEYS", Role.ADMIN: "LUCHS_ADMIN_KEYS"}


class Caller(NamedTuple):
    role: Role
    identity: bytes | str
    """Whose rate a request counts against: its key's digest, or else its address."""

    def require(self, role: Role) -> None:
        if self.role >= role:
            return
        if self.role == Role.ANYONE:
            raise Refusal(Code.unauthorized, "The key is missing or wrong. Send `Authorization: Bearer KEY`.")
        keys = " or ".join(_VARIABLES[each] for each in Role if each >= role)
        raise Refusal(Code.forbidden, f"This needs one of the server's {keys}.")


class Keys:
    """With no keys at all, anyone may read and save lexicons, and nobody is an admin."""

    def __init__(self, read: Sequence[str] = (), admin: Sequence[str] = (), write: Sequence[str] = ()) -> None:
        given = {Role.READ: read, Role.WRITE: write, Role.ADMIN: admin}
        if not all(map(_KEY.fullmatch, [*read, *write, *admin])):
            raise SettingError(
                f"An API key needs {SHORTEST_KEY} or more ASCII characters, and no spaces; {HOW_TO_MAKE_ONE}."
            )
        for one, other in combinations(given, 2):
            if set(given[one]) & set(given[other]):
                raise SettingError(f"One key is in both {_VARIABLES[one]} and {_VARIABLES[other]}. Give each its own.")
        self._roles = {_digest(key.encode()): role for role, keys in given.items() for key in keys}

    @classmethod
    def from_environment(cls) -> "Keys":
        """Keys are never options, since any user of a machine can see its command lines."""
        return cls(*(_listed(_VARIABLES[role]) for role in (Role.READ, Role.ADMIN, Role.WRITE)))

    def __bool__(self) -> bool:
        return bool(self._roles)

    def identify(self, authorization: bytes, address: str) -> Caller:
        if not self:
            return Caller(Role.WRITE, address)
        scheme, _, key = authorization.partition(b" ")
        given = _digest(key.strip() if scheme.lower() == b"bearer" else b"")
        # Digests of one length, each compared in full: the time taken says nothing about any key.
        roles = [role for digest, role in self._roles.items() if compare_digest(digest, given)]
        return Caller(roles[0], given) if roles else Caller(Role.ANYONE, address)


def _digest(key: bytes) -> bytes:
    return sha256(key).digest()


def _listed(variable: str) -> list[str]:
    return [key for each in os.environ.get(variable, "").split(",") if (key := each.strip())]
