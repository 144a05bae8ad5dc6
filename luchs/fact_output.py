"""Facts in the shapes that other tools want: a row for each, a row for each document, or marked in their text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

from msgspec import Struct

from luchs.models import Model
from luchs.output import BRIEF_FACT, Format, Output, separated
from luchs_corpus.errors import SettingError, require_known
from luchs_corpus.records import BETWEEN_VALUES, Record
from luchs_extractor.facts import Fact

HTML = "html"

_PAGE = b"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Facts</title>
<style>
:root { color-scheme: light dark; font: 1rem/1.6 system-ui, sans-serif }
body { max-width: 70rem; margin: auto; padding: 0 1rem }
article { display: flex; flex-wrap: wrap; gap: 0 2rem; align-items: start; padding-bottom: 1rem;
  border-bottom: 1px solid #8884; overflow-wrap: anywhere }
h2 { flex: 100%; font-size: 1.2rem } small { font-weight: normal; opacity: .7 }
p { flex: 2 1 24rem; margin: 0; white-space: pre-wrap } table { flex: 1 1 16rem }
th, td { text-align: left; vertical-align: top; padding-right: .75rem } td:last-child { white-space: nowrap }
mark { background: #f5c5184d; color: inherit; border-bottom: 2px solid #d9a400 }
</style>
"""


class _Row(Struct, rename={"class_": "class"}):
    id: str
    title: str
    class_: str | None
    attributes: dict[str, list[Any]]


class _ByDocument(Output):
    def encode_by_record(self, records: Sequence[Record], rows: Sequence[Sequence[Struct]]) -> bytes:
        documents: list[Any] = list(zip(records, rows, strict=True))
        return self.encode(documents)


class _Wide(_ByDocument):
    """In CSV and TSV, each of the model's attributes is a column."""

    def __init__(self, format: Format | None, file: Path | None, attributes: Iterable[str]) -> None:
        super().__init__(_Row, format, file)
        self._attributes = list(dict.fromkeys(attributes)) if self.has_header else []
        if self.has_header:
            names = [f"{name} (attribute)" if name in ("id", "title", "class") else name for name in self._attributes]
            self.columns = {name: name for name in ("id", "title", "class", *names)}

    def encode(self, rows: Sequence[Any]) -> bytes:
        documents = [_row(record, facts) for record, facts in rows]
        if not self.has_header:
            return super().encode(documents)
        return separated(map(self._cells, documents), self.format)

    def _cells(self, row: _Row) -> list[object]:
        filled = (row.attributes.get(name, []) for name in self._attributes)
        cells = (values[0] if len(values) == 1 else BETWEEN_VALUES.join(map(str, values)) for values in filled)
        return [row.id, row.title, row.class_, *cells]


class _Page(_ByDocument):
    def __init__(self, file: Path | None) -> None:
        super().__init__(Fact, Format.jsonl, file)

    @property
    def suffix(self) -> str:
        return HTML

    def encode(self, rows: Sequence[Any]) -> bytes:
        return "".join(_article(record, facts) for record, facts in rows).encode()

    def write_encoded(self, chunks: Iterable[bytes]) -> None:
        super().write_encoded(chain([_PAGE], chunks))


def facts_output(model: Model, format: str | None, file: Path | None, wide: bool, class_: str | None) -> Output:
    """`class_` is that of all the documents, if it is known."""
    require_known("format", filter(None, [format]), [*Format, HTML], "Luchs")
    if format == HTML or (not format and file and file.suffix.lower() in (".html", ".htm")):
        if wide:
            raise SettingError("An HTML page has no rows. Leave out --wide, or choose another format.")
        return _Page(file)
    chosen = Format(format) if format else None
    if not wide:
        return Output(Fact, chosen, file, ["id", *BRIEF_FACT])
    classes = [each.class_ for each in model.classes() if each.learnt and class_ in (None, each.class_)]
    return _Wide(chosen, file, (each.attribute for of in classes for each in model.attributes(of) if not each.skipped))


def _row(record: Record, facts: list[Fact]) -> _Row:
    """The surest value first. A number keeps its unit."""
    attributes = defaultdict(list)
    for fact in sorted(facts, key=lambda fact: -fact.confidence):
        attributes[fact.attribute].append(" ".join(fact.text.split()) if fact.unit else fact.value)
    return _Row(record.id, record.title, facts[0].class_ if facts else record.class_, dict(sorted(attributes.items())))


def _article(record: Record, facts: list[Fact]) -> str:
    rows = (
        f"<tr><th>{escape(fact.attribute)}<td>{escape(fact.text)}<td>{fact.confidence:.0%}"
        for fact in sorted(facts, key=lambda fact: (fact.attribute, -fact.confidence))
    )
    class_ = facts[0].class_ if facts else "no facts"
    heading = f"<h2>{escape(record.title or record.id)} <small>{escape(class_)}</small></h2>"
    return f"<article>{heading}<p>{''.join(_marked(record.text, facts))}</p><table>{''.join(rows)}</table></article>\n"


def _marked(text: str, facts: list[Fact]) -> Iterator[str]:
    """Facts may overlap, so the text is cut wherever one begins or ends."""
    beginning = defaultdict(list)
    for fact in facts:
        beginning[fact.start].append(fact)
    covering: list[Fact] = []
    for start, end in pairwise(sorted({0, len(text), *beginning, *(fact.end for fact in facts)})):
        covering = [fact for fact in covering if fact.end > start] + beginning[start]
        names = ", ".join(f"{fact.attribute} {fact.confidence:.0%}" for fact in covering)
        yield f'<mark title="{escape(names)}">{escape(text[start:end])}</mark>' if names else escape(text[start:end])
