"""Seeded, so that a failure comes back. For a longer search, raise the number of examples."""

import shutil
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import luchs
from limits.parsers import PARSERS
from luchs_corpus.errors import LuchsError

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", PARSERS)
def test_a_parser_reads_or_refuses_any_mix_of_its_syntax(name, tmp_path):
    parser = PARSERS[name]

    @settings(max_examples=200)
    @given(st.sampled_from(parser.openings), st.lists(st.sampled_from(parser.pieces), max_size=30))
    def check(opening, pieces):
        parser.feed(opening + "".join(pieces), tmp_path)

    check()


def use_model(folder):
    list(luchs.load(folder).extract([{"text": "Carrie is a horror novel by Stephen King, published in 1974."}]))


def use_index(folder):
    index = luchs.open_index(folder)
    index.expand(["Nepal", "India"])
    list(index.export())


@pytest.mark.parametrize("use", [use_model, use_index])
def test_a_damaged_store_works_or_is_refused(use, sample_model, sample_index, tmp_path):
    folder = shutil.copytree(sample_model if use is use_model else sample_index.location, tmp_path / "store")
    files = sorted(path for path in folder.rglob("*") if path.is_file() and path.stat().st_size)
    filler = st.sampled_from([b"", b"0", b"9", b"-", b"[", b'"', b"\0", b"\xff", b"null"])

    @settings(max_examples=200)
    @given(st.sampled_from(files), st.integers(0, 999), st.integers(0, 4), filler)
    def check(file, per_mille, removed, inserted):
        whole = file.read_bytes()
        place = len(whole) * per_mille // 1000
        file.write_bytes(whole[:place] + inserted + whole[place + removed :])
        try:
            with suppress(LuchsError):
                use(folder)
        finally:
            file.write_bytes(whole)

    check()
