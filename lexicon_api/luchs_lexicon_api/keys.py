"""API keys, and what each allows."""

import os
import re
from collections.abc import Sequence
from enum import IntEnum
from hashlib import sha256
from hmac import compare_digest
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
    ADMIN = 2


class Caller(NamedTuple):
    role: Role
    identity: bytes | str
    """Whose rate a request counts against: its key's digest, or else its address."""

    def require(self, role: Role) -> None:
        if self.role >= role:
            return
        if self.role == Role.ANYONE:
            raise Refusal(Code.unauthorized, "The key is missing or wrong. Send `Authorization: Bearer KEY`.")
        raise Refusal(Code.forbidden, "This needs one of the server's LUCHS_ADMIN_KEYS.")


class Keys:
    """With no keys at all, anyone may read and nobody is an admin."""

    def __init__(self, read: Sequence[str] = (), admin: Sequence[str] = ()) -> None:
        if not all(map(_KEY.fullmatch, [*read, *admin])):
            raise SettingError(
                f"An API key needs {SHORTEST_KEY} or more ASCII characters, and no spaces; {HOW_TO_MAKE_ONE}."
            )
        if set(read) & set(admin):
            raise SettingError("One key is in both LUCHS_READ_KEYS and LUCHS_ADMIN_KEYS. Give each its own.")
        roles = dict.fromkeys(read, Role.READ) | dict.fromkeys(admin, Role.ADMIN)
        self._roles = {_digest(key.encode()): role for key, role in roles.items()}

    @classmethod
    def from_environment(cls) -> "Keys":
        """Keys are never options, since any user of a machine can see its command lines."""
        return cls(_listed("LUCHS_READ_KEYS"), _listed("LUCHS_ADMIN_KEYS"))

    def __bool__(self) -> bool:
        return bool(self._roles)

    def identify(self, authorization: bytes, address: str) -> Caller:
        if not self:
            return Caller(Role.READ, address)
        scheme, _, key = authorization.partition(b" ")
        given = _digest(key.strip() if scheme.lower() == b"bearer" else b"")
        # Digests of one length, each compared in full: the time taken says nothing about any key.
        roles = [role for digest, role in self._roles.items() if compare_digest(digest, given)]
        return Caller(roles[0], given) if roles else Caller(Role.ANYONE, address)


def _digest(key: bytes) -> bytes:
    return sha256(key).digest()


def _listed(variable: str) -> list[str]:
    return [key for each in os.environ.get(variable, "").split(",") if (key := each.strip())]
