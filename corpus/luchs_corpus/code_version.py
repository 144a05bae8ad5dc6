"""Which code is running. A release's number would not tell two checkouts apart."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

from xxhash import xxh3_64

_PACKAGES = ["luchs", *(f"luchs_{name}" for name in "corpus crawler extractor indexer lexicon_api trainer".split())]  # noqa: SIM905


@cache
def code_version() -> str:
    digest = xxh3_64()
    for package in _PACKAGES:
        spec = find_spec(package)
        assert spec and spec.origin
        for source in sorted(Path(spec.origin).parent.rglob("*.py")):
            digest.update(source.read_bytes())
    return digest.hexdigest()
