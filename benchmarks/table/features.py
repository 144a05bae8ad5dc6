"""The table's rows: each feature, its sizes, what it is given at a size, and its interfaces, the baseline first."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from table import calls, http_calls
from table.interfaces import Baseline, Command, Http, HttpJob, Interface, Python, Queue

LARGE_INDEX = 500_000
"""In lists."""
STATED_VALUES = 10_000


@dataclass
class Feature:
    name: str
    unit: str
    sizes: list[int]
    """A small one, the usual one and ten times that."""
    given: Callable
    """From the `Inputs` and a size to the fields of a `Case`."""
    interfaces: list[Interface]
    cores: int = 1
    least: int = 1
    """The smallest size that makes sense, however it is scaled."""
    flat: bool = False
    """Whether its memory must not grow with its input."""


def with_model(make):
    return lambda inputs, size: {"input": getattr(inputs, make)(size), "model": inputs.model()}


def with_both_models(make):
    return lambda inputs, size: with_model(make)(inputs, size) | {"plain_model": inputs.plain_model()}


def with_index(make):
    return lambda inputs, size: {"input": getattr(inputs, make)(size), "index": inputs.index()}


def with_large_index(make, *more):
    return lambda inputs, size: {"input": getattr(inputs, make)(size, *more), "index": inputs.zipf_index(LARGE_INDEX)}


def with_many_attributes(inputs, size):
    """Each text states all the attributes, and together they stay as long as the model grows."""
    texts = inputs.texts_of("attributes", size, STATED_VALUES // size)
    return {"input": texts, "model": inputs.model_of("attributes", size)}


def with_unstated_attributes(inputs, size):
    """The texts stay the same, so all further attributes are looked for in vain."""
    return {"input": inputs.texts_of("attributes", 50, 200), "model": inputs.model_of("attributes", size)}


def with_many_classes(inputs, size):
    return {"input": inputs.texts_of("classes", size, size), "model": inputs.model_of("classes", size)}


def alone(make):
    return lambda inputs, size: {"input": getattr(inputs, make)(size)}


def ten_more_lists(inputs, size):
    return {"input": inputs.new_lists(10), "output": inputs.zipf_index(size)}


def locally_and_queued(call, arguments):
    return [Python(call), Command(arguments + " --jobs {cores}"), Queue(arguments)]


def with_a_model(call, command):
    return [Python(call), Command(command + " {input} --model {model} --jobs {cores}")]


READ = [Python(calls.read), Command("read {input} --jobs {cores}")]
ADD = [*locally_and_queued(calls.add_lists, "lists add {input} --index {output}"), HttpJob(http_calls.add_lists)]
HARVEST = [Baseline(calls.lxml, "lxml"), *locally_and_queued(calls.harvest, "lists add {input} --index {output}")]
CRAWLING = "crawl {input} --index {output} --delay 0"
CRAWL = [Python(calls.crawl), Command(CRAWLING), Queue(CRAWLING), HttpJob(http_calls.crawl)]
EXPAND = [Python(calls.expand), Command("expand --batch {input} --index {index}"), Http(http_calls.expand)]
TIERS = [Python(calls.tiers), Command("expand --batch {input} --index {index} --tiers"), Http(http_calls.tiers)]
SAVE = [
    Python(calls.save_lexicon),
    Command("lexicon save bench --seeds {input} --index {index}"),
    Http(http_calls.save_lexicon),
]
TRAIN = [
    Baseline(calls.plain_train, "plain recipe"),
    *locally_and_queued(calls.train, "train {input} --model {output} --index {index}"),
    HttpJob(http_calls.train),
]
PLAIN = Baseline(calls.plain_extract, "plain recipe")
EXTRACT = locally_and_queued(calls.extract, "extract {input} --model {model}")
UNQUEUED = [*with_a_model(calls.extract, "extract"), Http(http_calls.extract)]
TRIPLES = [
    Baseline(calls.spacy, "spaCy", slow=False),
    Python(calls.triples),
    Command("triples {input} --lines --jobs {cores}"),
    Http(http_calls.triples),
]
DUMP = [Baseline(calls.mwparserfromhell, "mwparserfromhell"), *READ]
MANY = [1, 5_000, 50_000]

EXPANSION = Feature("expand", "queries", [1, 10, 100], with_large_index("queries", LARGE_INDEX), EXPAND)
ONE_CORE = Feature(
    "extract", "documents", MANY, with_both_models("documents"), [PLAIN, *EXTRACT, Http(http_calls.extract)], flat=True
)
TWO_CORES = replace(ONE_CORE, name="extract, two cores", given=with_model("documents"), interfaces=EXTRACT, cores=2)
PREDICTED = Feature("extract, class predicted", "documents", MANY, with_model("unclassed"), UNQUEUED, flat=True)

FEATURES = [
    Feature("read a dump", "pages", [10, 600, 6_000], alone("french_dump"), DUMP, flat=True),
    Feature("read a table", "rows", [10, 10_000, 100_000], alone("table"), READ),
    Feature("harvest", "pages", [10, 300, 3_000], alone("web_pages"), HARVEST, least=10, flat=True),
    Feature("crawl", "pages", [1, 20, 200], alone("site"), CRAWL),
    Feature("add lists", "lists", [10, 5_000, 50_000], alone("lists"), ADD, least=10),
    Feature("add ten lists", "lists held", [LARGE_INDEX // 10, LARGE_INDEX], ten_more_lists, ADD),
    EXPANSION,
    Feature("expand, one query", "seeds", [1, 1_000, 10_000], with_large_index("one_query"), EXPAND),
    Feature("tiers", "queries", [1, 10, 100], with_large_index("queries", LARGE_INDEX), TIERS),
    Feature("tiers, one query", "seeds", [1, 1_000, 10_000], with_large_index("one_query"), TIERS),
    Feature("save a lexicon", "seeds", [3, 100, 1_000], with_large_index("seeds"), SAVE),
    Feature("train, two cores", "records", [20, 30, 300], with_index("french_records"), TRAIN, cores=2, least=20),
    Feature("train one class, two cores", "attributes", [50, 500], with_index("attributes"), TRAIN[1:2], 2, least=10),
    Feature("train many classes, two cores", "classes", [150, 1_500], with_index("classes"), TRAIN[1:2], cores=2),
    Feature("classify", "documents", MANY, with_model("unclassed"), with_a_model(calls.classify, "classify")),
    ONE_CORE,
    TWO_CORES,
    PREDICTED,
    Feature("extract, one document", "kB", [10, 1_000, 10_000], with_both_models("long_document"), [PLAIN, *EXTRACT]),
    Feature("extract, one class", "attributes", [10, 50, 500], with_many_attributes, EXTRACT[:2], least=10),
    Feature("extract, unstated", "attributes", [10, 50, 500], with_unstated_attributes, EXTRACT[:2], least=10),
    Feature("extract, many classes", "classes", [15, 150, 1_500], with_many_classes, EXTRACT[:2]),
    Feature("evaluate", "records", [10, 200, 2_000], with_model("records"), with_a_model(calls.evaluate, "evaluate")),
    Feature("audit", "records", [10, 200, 2_000], with_model("records"), with_a_model(calls.audit, "audit")),
    Feature("triples", "sentences", [1, 100, 1_000], alone("sentences"), TRIPLES),
]
