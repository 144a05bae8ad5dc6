import pytest

from luchs_corpus.records import PhraseList
from luchs_indexer.embedded import EmbeddedIndex


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "index"


@pytest.fixture
def cities():
    return [
        PhraseList(["Rome", "Mantua", "Turin"], "https://a.example/italy", "Cities"),
        PhraseList(["Rome", "Paris", "Oslo", "Bern"], "https://b.example/capitals"),
    ]


@pytest.fixture
def rivers():
    return [PhraseList(["Po", "Tiber", "Arno"], "https://a.example/rivers")]


@pytest.fixture
def index(folder, cities):
    index = EmbeddedIndex(folder)
    index.add(cities)
    return index
