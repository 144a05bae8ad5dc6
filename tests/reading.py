"""Writing small inputs, and reading them the way a worker does."""

import json
import pickle

from luchs_corpus.inputs import Sources
from luchs_corpus.shards import ReadOptions
from luchs_corpus.tally import Tally


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def workbook(path, **sheets):
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def json_lines(*objects):
    return "".join(json.dumps(each) + "\n" for each in objects)


def shards(inputs, options):
    return Sources(inputs).shards(options)


def read(*inputs, **options):
    """The records and the tally. Every shard goes through pickle, as it does on its way to a worker."""
    records, tally = [], Tally()
    for shard in shards(inputs, ReadOptions(**options)):
        batch = pickle.loads(pickle.dumps(shard)).read()
        records += batch.records
        tally.add(batch.tally)
    return records, tally
