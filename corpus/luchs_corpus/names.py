"""The names that users give to what they save. Each is fit for a file's name, a URL's path and a header."""

import re

from luchs_corpus.errors import SettingError

NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")


def checked_name(what: str, name: str) -> str:
    if not NAME.fullmatch(name):
        raise SettingError(
            f"A {what} cannot be named {name[:100]!r}. "
            "Give up to 64 letters, digits, '.', '_' and '-', with a letter or a digit first."
        )
    return name
