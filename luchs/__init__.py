"""Learn text extractors from the records you already have.

model = luchs.train("records.jsonl", "my-model")
facts = model.extract(text="Ben Nevis rises to 1,345 m in Scotland.")
"""

import ast
from importlib import import_module
from pathlib import Path

# Names load on first use, so that a command pays only for the libraries that it needs.
_HOMES = {
    name.name: statement.module
    for statement in ast.parse(Path(__file__).with_suffix(".pyi").read_bytes()).body
    for name in statement.names
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'luchs' has no attribute '{name}'")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
