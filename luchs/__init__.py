"""Learn text extractors from the records you already have.

model = luchs.train("records.jsonl", "my-model")
facts = model.extract(text="Ben Nevis rises to 1,345 m in Scotland.")
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from luchs.auditing import audit as audit
    from luchs.crawling import crawl as crawl
    from luchs.evaluating import evaluate as evaluate
    from luchs.indexes import Index as Index
    from luchs.indexes import open_index as open_index
    from luchs.jobs.job import Job as Job
    from luchs.jobs.queue import Queue as Queue
    from luchs.jobs.queue import open_queue as open_queue
    from luchs.jobs.requests import CrawlRequest as CrawlRequest
    from luchs.jobs.requests import ExtractRequest as ExtractRequest
    from luchs.jobs.requests import ListsRequest as ListsRequest
    from luchs.jobs.requests import TrainRequest as TrainRequest
    from luchs.jobs.schedules import Schedule as Schedule
    from luchs.models import Model as Model
    from luchs.models import load as load
    from luchs.ontologies import ontology as ontology
    from luchs.open_triples import train_triples as train_triples
    from luchs.open_triples import triples as triples
    from luchs.reading import read as read
    from luchs.saved_lexicons import SavedLexicons as SavedLexicons
    from luchs.saved_lexicons import open_lexicons as open_lexicons
    from luchs.training import train as train
    from luchs_corpus.errors import LuchsError as LuchsError
    from luchs_corpus.records import PhraseList as PhraseList
    from luchs_corpus.records import Record as Record
    from luchs_corpus.shards import ReadOptions as ReadOptions
    from luchs_corpus.tally import Tally as Tally
    from luchs_crawler.visits import HostOutcome as HostOutcome
    from luchs_extractor.classifier import Classification as Classification
    from luchs_extractor.facts import Fact as Fact
    from luchs_extractor.triples.triple import Triple as Triple
    from luchs_indexer.queries import Expansion as Expansion
    from luchs_indexer.saved import LexiconSummary as LexiconSummary
    from luchs_indexer.saved import SavedLexicon as SavedLexicon
    from luchs_indexer.tiers import Tiers as Tiers
    from luchs_trainer.auditing import Finding as Finding
    from luchs_trainer.evaluation.scores import Evaluation as Evaluation
    from luchs_trainer.ontology import Cluster as Cluster

# Names load on first use, so that a command pays only for the libraries that it needs.
_HOMES = {
    "audit": "luchs.auditing",
    "Finding": "luchs_trainer.auditing",
    "crawl": "luchs.crawling",
    "evaluate": "luchs.evaluating",
    "Index": "luchs.indexes",
    "open_index": "luchs.indexes",
    "Job": "luchs.jobs.job",
    "Queue": "luchs.jobs.queue",
    "open_queue": "luchs.jobs.queue",
    "TrainRequest": "luchs.jobs.requests",
    "ExtractRequest": "luchs.jobs.requests",
    "CrawlRequest": "luchs.jobs.requests",
    "ListsRequest": "luchs.jobs.requests",
    "Schedule": "luchs.jobs.schedules",
    "Model": "luchs.models",
    "load": "luchs.models",
    "ontology": "luchs.ontologies",
    "triples": "luchs.open_triples",
    "train_triples": "luchs.open_triples",
    "read": "luchs.reading",
    "SavedLexicons": "luchs.saved_lexicons",
    "open_lexicons": "luchs.saved_lexicons",
    "train": "luchs.training",
    "LuchsError": "luchs_corpus.errors",
    "PhraseList": "luchs_corpus.records",
    "Record": "luchs_corpus.records",
    "ReadOptions": "luchs_corpus.shards",
    "Tally": "luchs_corpus.tally",
    "HostOutcome": "luchs_crawler.visits",
    "Classification": "luchs_extractor.classifier",
    "Fact": "luchs_extractor.facts",
    "Triple": "luchs_extractor.triples.triple",
    "Expansion": "luchs_indexer.queries",
    "LexiconSummary": "luchs_indexer.saved",
    "SavedLexicon": "luchs_indexer.saved",
    "Tiers": "luchs_indexer.tiers",
    "Cluster": "luchs_trainer.ontology",
    "Evaluation": "luchs_trainer.evaluation.scores",
}

if not TYPE_CHECKING:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'luchs' has no attribute '{name}'")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return __all__
