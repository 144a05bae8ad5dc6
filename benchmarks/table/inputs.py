"""What the rows read. Each thing is made from the data or from nothing, and only if the work folder lacks it."""

import bz2
import pickle
import random
import re
import shutil
import sys
from contextlib import ExitStack
from functools import wraps
from itertools import cycle, islice

import msgspec
import sentencex

import luchs
import plain_recipe
from harvesting import pages_in
from scale_lists import seed_sets, zipf_lists
from sites import Site, page
from synthetic import in_dialect, many_classes, one_wide_class

DISTINCT_PAGES = 300
TRAINED_CLASS, RECORDS_A_CLASS = "conflit militaire", 30


def kept(suffix=""):
    """For a method that writes to a path: it is then called without one, and gives the path."""

    def decorate(write):
        @wraps(write)
        def path_of(self, *arguments):
            path = self.work / ("-".join(map(str, [write.__name__, *arguments])) + suffix)
            if not path.exists():
                print(f"Making {path}", file=sys.stderr)
                shutil.rmtree(aside := self.work / f"unfinished-{path.name}", ignore_errors=True)
                write(self, aside, *arguments)
                aside.rename(path)
            return path

        return path_of

    return decorate


class Inputs(ExitStack):
    def __init__(self, data, work):
        super().__init__()
        self.data, self.work, self.training = data, work, data / "records/train.jsonl.gz"
        self._site = self.enter_context(Site())
        work.mkdir(parents=True, exist_ok=True)

    @kept()
    def index(self, path):
        luchs.open_index(path).add(self.data / "lists")

    @kept()
    def zipf_index(self, path, lists):
        luchs.open_index(path).add(zipf_lists(lists))

    @kept()
    def model(self, path):
        luchs.train(self.training, path, index=self.index())

    @kept()
    def model_of(self, path, records, size):
        luchs.train(getattr(self, records)(size), path, index=self.index())

    @kept(".pickle")
    def plain_model(self, path):
        (taggers := self.work / "plain_taggers").mkdir(exist_ok=True)
        model = plain_recipe.train(luchs.read(self.training), luchs.open_index(self.index()), taggers)
        path.write_bytes(pickle.dumps(model))

    @kept(".xml.bz2")
    def french_dump(self, path, pages):
        xml = bz2.decompress((self.data / "wiki/fr.xml.bz2").read_bytes()).decode()
        found = enumerate(islice(cycle(re.findall(r"<page>.*?</page>", xml, re.DOTALL)[:DISTINCT_PAGES]), pages), 1)
        numbered = (re.sub(r"<id>\d+", f"<id>{number}", each, count=1) for number, each in found)
        path.write_bytes(bz2.compress("\n".join([xml.partition("<page>")[0], *numbered, "</mediawiki>"]).encode()))

    @kept(".csv")
    def table(self, path, rows):
        header, *lines = (self.data / "records/restaurants.csv").read_text().splitlines()
        numbered = (f"{number},{line.partition(',')[2]}" for number, line in enumerate(islice(cycle(lines), rows)))
        path.write_text("\n".join([header, *numbered]))

    @kept()
    def web_pages(self, path, count):
        path.mkdir()
        drawn = random.Random(0).sample(pages_in(self.data / "web"), DISTINCT_PAGES)
        for number, each in enumerate(islice(cycle(drawn), count)):
            (path / f"{number}.html").write_text(each.html, encoding="utf-8-sig")

    def site(self, pages):
        """The URL of a page that links to the others."""
        others = {f"/{pages}/{number}": page(f"Topic {number}") for number in range(1, pages)}
        self._site.routes |= {f"/{pages}/": page("Start", others), **others}
        return f"{self._site.url}/{pages}/"

    @kept(".jsonl")
    def lists(self, path, count):
        write_lines(path, zipf_lists(count))

    @kept(".jsonl")
    def new_lists(self, path, count):
        """Each has a phrase that no index holds, and some that a Zipf index does."""
        write_lines(path, ({"items": [*each.items, f"New {n}"]} for n, each in enumerate(zipf_lists(count))))

    @kept(".jsonl")
    def queries(self, path, count, lists):
        write_lines(path, ({"seeds": seeds} for seeds in seed_sets(lists, count)))

    @kept(".txt")
    def seeds(self, path, count):
        path.write_text("".join(f"Phrase {rank}\n" for rank in range(100, 100 + count)))

    @kept(".jsonl")
    def one_query(self, path, seeds):
        write_lines(path, [{"seeds": self.seeds(seeds).read_text().splitlines()}])

    @kept(".jsonl")
    def french_records(self, path, count):
        """More records make more classes, all of one size."""
        french = luchs.read(self.data / "wiki/fr.xml.bz2")
        members = [each for each in french if each.class_ == TRAINED_CLASS]
        write_lines(path, dialects(members[:RECORDS_A_CLASS], count))

    @kept(".jsonl")
    def attributes(self, path, count):
        write_lines(path, one_wide_class(count))

    @kept(".jsonl")
    def classes(self, path, count):
        write_lines(path, many_classes(count))

    @kept(".jsonl")
    def texts_of(self, path, records, size, count):
        drawn = random.Random(0).choices(list(luchs.read(getattr(self, records)(size))), k=count)
        write_lines(path, ({"text": each.text} for each in drawn))

    @kept(".jsonl")
    def records(self, path, count):
        write_lines(path, self._held_out(count))

    @kept(".jsonl")
    def documents(self, path, count):
        write_lines(path, ({"title": of.title, "class": of.class_, "text": of.text} for of in self._held_out(count)))

    @kept(".jsonl")
    def unclassed(self, path, count):
        write_lines(path, ({"title": each.title, "text": each.text} for each in self._held_out(count)))

    @kept(".jsonl")
    def long_document(self, path, kilobytes):
        records = list(self._held_out(2 * kilobytes))
        text = "\n".join(each.text for each in records)[: 1000 * kilobytes]
        write_lines(path, [{"class": records[0].class_, "text": text}])

    @kept(".txt")
    def sentences(self, path, count):
        found = (
            " ".join(text.split()) for each in self._held_out(count) for text in sentencex.segment("en", each.text)
        )
        path.write_text("\n".join(islice(filter(None, found), count)))

    def _held_out(self, count):
        """In dialects, but with their own classes, which the model knows."""
        records = list(luchs.read(self.data / "records/dev.jsonl.gz"))
        random.Random(0).shuffle(records)
        for record, copy in zip(cycle(records), dialects(records, count)):
            yield msgspec.structs.replace(copy, class_=record.class_)


def dialects(records, count):
    return (in_dialect(records[place % len(records)], 1 + place // len(records)) for place in range(count))


def write_lines(path, rows):
    path.write_bytes(msgspec.json.Encoder().encode_lines(rows))
