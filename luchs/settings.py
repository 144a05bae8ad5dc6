"""Where things are when nobody says."""

import os
from pathlib import Path


def home() -> Path:
    return Path(os.environ.get("LUCHS_HOME") or "~/.luchs").expanduser()


def saved_lexicons() -> Path:
    return home() / "lexicons"


def default_index() -> str:
    return os.environ.get("LUCHS_INDEX") or str(home() / "index")
