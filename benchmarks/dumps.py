"""Pages a second on one core, decompression included: Luchs's reader beside mwparserfromhell's parse and strip.

python benchmarks/dumps.py DUMP.xml.bz2
"""

import argparse
import bz2
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import mwparserfromhell

from luchs_corpus.shards import ReadOptions
from luchs_corpus.wiki.dump import dump_shards


def parse_and_strip(path: Path) -> int:
    pages = 0
    with bz2.open(path) as file:
        for _, element in ElementTree.iterparse(file):
            if element.tag.endswith("}page"):
                mwparserfromhell.parse(element.findtext("{*}revision/{*}text")).strip_code()
                element.clear()
                pages += 1
    return pages


def read(options: ReadOptions, path: Path) -> int:
    return sum(shard.read().tally.counts.get("pages read", 0) for shard in dump_shards(path, options))


READERS: dict[str, Callable[[Path], int]] = {
    "mwparserfromhell, parse and strip": parse_and_strip,
    "Luchs, ten sentences (the default)": partial(read, ReadOptions()),
    "Luchs, ten sentences and lists": partial(read, ReadOptions(lists=True)),
    "Luchs, all sentences": partial(read, ReadOptions(sentences=None)),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump", type=Path, help="a bzip2 dump")
    path = parser.parse_args().dump
    baseline = None
    for name, reader in READERS.items():
        start = time.process_time()
        pages = reader(path)
        rate = pages / (time.process_time() - start)
        baseline = baseline or rate
        print(f"{name:36} {pages:7,} pages {rate:7,.0f} pages/s {rate / baseline:5.1f}×")


if __name__ == "__main__":
    main()
