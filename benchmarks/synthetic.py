"""Synthetic records, scaled up from real ones. They are good for timing, and say nothing about accuracy.

python benchmarks/synthetic.py RECORDS COPIES [COUNT] > records.jsonl

Each copy has classes of its own, and speaks a dialect: its longer common words end in letters of their own. So no
cache serves two copies, and a classifier can tell them apart. With COUNT, they are repeated or cut to that many.
"""

import random
import re
import sys
from itertools import cycle, islice
from string import ascii_lowercase

import msgspec
from msgspec import structs

import luchs
from luchs_corpus import english

COMMON_WORD = re.compile(r"\b[a-z]{6,}\b")
KEPT = {*english.UNITS, *english.SCALE_WORDS, *english.NUMBER_WORDS}


def in_dialect(record, number):
    ending = ascii_lowercase[number % 26] * (1 + number // 26) if number else ""

    def say(text):
        return COMMON_WORD.sub(lambda word: word[0] if word[0] in KEPT else word[0] + ending, text)

    return structs.replace(
        record,
        id=f"{record.id}-{number}",
        class_=f"{record.class_} {number}" if number else record.class_,
        text=say(record.text),
        attributes={name: list(map(say, values)) for name, values in record.attributes.items()},
    )


def scaled(records, copies, count=None):
    copied = [in_dialect(record, number) for number in range(copies) for record in records]
    repeated = enumerate(islice(cycle(copied), count or len(copied)))
    return (structs.replace(record, id=f"{record.id}-{place}") for place, record in repeated)


def one_wide_class(attributes, examples=12):
    """Each record states all the attributes."""
    rng = random.Random(0)
    names = [made_up_word(rng) for _ in range(attributes)]
    return [made_up_record(rng, number, "device", rng.sample(names, attributes)) for number in range(examples)]


def many_classes(classes, examples=12):
    """Each has one attribute."""
    rng = random.Random(0)
    for class_, name in [(made_up_word(rng), made_up_word(rng)) for _ in range(classes)]:
        yield from (made_up_record(rng, number, class_, [name]) for number in range(examples))


def made_up_record(rng, number, class_, names):
    """Its values are numbers for about half of the names, and words for the rest."""
    values = {name: str(rng.randrange(100, 999)) if name < "m" else made_up_word(rng).title() for name in names}
    sentences = [f"Its {name} is {value}." for name, value in values.items()]
    text = " ".join([f"{made_up_word(rng).title()} is a {class_}.", *sentences])
    return {"id": f"{class_}-{number}", "class": class_, "text": text, "attributes": values}


def made_up_word(rng):
    return "".join(rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(4))


if __name__ == "__main__":
    for record in scaled(list(luchs.read(sys.argv[1])), *map(int, sys.argv[2:])):
        sys.stdout.buffer.write(msgspec.json.encode(record) + b"\n")
