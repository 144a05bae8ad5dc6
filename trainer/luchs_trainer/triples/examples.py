"""Records as parsed sentences, with the paths that the matcher finds in them."""

import random
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from luchs_corpus.parsing import Parser
from luchs_corpus.parsing.parse import Parse
from luchs_corpus.records import Record
from luchs_corpus.spool import Spool
from luchs_trainer.roster import largest_cap
from luchs_trainer.triples.matcher import Subject, core_paths, sentences_with_values

OTHER_SENTENCES = 2
"""Of each record, for negative examples."""


class Example(Struct):
    parse: Parse
    paths: list[list[int]]
    """From the subject to each value that heads a phrase."""
    loose_paths: list[list[int]]
    """To every value, as "French" in "a French film"."""


class Article(Struct):
    record: Record
    synonyms: list[str]


def articles_of(spool: Spool, most: int) -> list[Article]:
    """As many of each class as the total allows. A synonym is a redirect's title or the anchor of a link."""
    sizes = spool.classes()
    if len(sizes) > 1:
        sizes.pop(None, None)
    cap = largest_cap(list(sizes.values()), [1] * len(sizes), most) if sizes else 0
    records = [record for class_ in sizes for record in spool.sample(class_, cap) if record.attributes]
    redirects = spool.redirects_to({record.title for record in records})
    titles = {name: title for title, names in redirects.items() for name in (title, *names)}
    anchors = defaultdict(set)
    for record in spool.records():
        for anchor, target in record.links.items():
            if target in titles:
                anchors[titles[target]].add(anchor)
    return [Article(record, [*redirects[record.title], *sorted(anchors[record.title])]) for record in records]


def examples_of(parser: Parser, articles: list[Article]) -> list[Example]:
    chosen = []
    for article, sentences in zip(articles, sentences_with_values([each.record for each in articles]), strict=True):
        others = [each for each in sentences[1:] if not each.values]
        others = random.Random(article.record.id).sample(others, min(len(others), OTHER_SENTENCES))
        chosen.append([*sentences[:1], *(each for each in sentences[1:] if each.values), *others])
    parses = iter(parser.parse([each.sentence for sentences in chosen for each in sentences]))

    def examples() -> Iterator[Example]:
        for article, sentences in zip(articles, chosen, strict=True):
            subject = None
            for (_, values), parse in zip(sentences, parses, strict=False):
                subject = subject or Subject(article.record, article.synonyms, parse)
                yield Example(parse, *(list(core_paths(parse, subject, values, strict)) for strict in (True, False)))

    return list(examples())
