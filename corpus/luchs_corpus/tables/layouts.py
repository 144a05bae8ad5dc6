"""Which of a table's columns holds what, and a row as a record."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from operator import itemgetter

from msgspec import Struct, structs

from luchs_corpus.errors import InputError
from luchs_corpus.problems import Unusable
from luchs_corpus.records import Record
from luchs_corpus.shards import ReadOptions
from luchs_corpus.tables.cells import Number, values_in
from luchs_corpus.tables.habits import Habit
from luchs_corpus.tables.headers import folded
from luchs_corpus.tally import Tally

BETWEEN_TEXTS = "\n\n"
MOST_DOUBTS = 20


class Layout(Struct, frozen=True):
    texts: list[int]
    roles: dict[str, int]
    attributes: dict[str, int]
    habits: dict[str, Habit] = {}
    values: dict[str, dict[str, list[str]]] = {}
    """What each cell of the latest rows holds, by attribute. Cells repeat, so each is read once."""

    def after(self, rows: Sequence[list[str]]) -> "Layout":
        """Ready for these rows, and with what they add to each column's habits."""
        habits, values = {}, {}
        for name, index in self.attributes.items():
            cells = dict.fromkeys(map(itemgetter(index), rows))
            typed = {cell: [str(cell)] for cell in cells if type(cell) is Number}
            written = {cell: values_in(cell) for cell in cells if cell not in typed}
            habit = habits[name] = self.habits.get(name, Habit()).after(chain.from_iterable(written.values()))
            values[name] = typed | {cell: list(map(habit.read, parts)) for cell, parts in written.items()}
        return structs.replace(self, habits=habits, values=values)

    def id(self, cells: list[str]) -> str:
        return str(cells[self.roles["id"]]) if "id" in self.roles else ""

    def record(self, cells: list[str], default_id: str = "", document: str = "") -> Record:
        if len(self.texts) == 1 and not document:
            text = cells[self.texts[0]]
        else:
            text = BETWEEN_TEXTS.join(filter(str.strip, [*(cells[index] for index in self.texts), document]))
        if not text or text.isspace():
            raise Unusable("no text")
        roles, known = self.roles, self.values
        return Record(
            id=self.id(cells) or default_id,
            title=str(cells[roles["title"]]) if "title" in roles else "",
            class_=(str(cells[roles["class"]]) or None) if "class" in roles else None,
            text=str(text),
            attributes={
                name: values.copy()
                for name, index in self.attributes.items()
                if (cell := cells[index]) and (values := known[name][cell])
            },
        )

    def explain(self, source: str, tally: Tally) -> None:
        doubts = [(name, value) for name, habit in self.habits.items() if (value := habit.doubt())]
        for name, value in doubts[:MOST_DOUBTS]:
            tally.note(
                f'{source}: "{value}" in the column "{name}" can be read in two ways, and the column does not '
                "settle which, so each record's text decides. Write 1990-02-01 and 1234.5 to leave no doubt."
            )
        if len(doubts) > MOST_DOUBTS:
            tally.note(f"{source}: {len(doubts):,} columns in all have such a value.")


class Spellings:
    """An attribute goes by one name in whatever case its header is: the model's, or else the first that was seen."""

    def __init__(self, options: ReadOptions) -> None:
        self._exact = set(options.remembered.attributes)
        self._first = {folded(name): name for name in options.remembered.attributes}

    def of(self, name: str) -> str:
        return name if name in self._exact else self._first.setdefault(folded(name), name)


def landmarks(options: ReadOptions) -> list[str]:
    """Names that show a row to be the header, best first."""
    texts = list(options.text_columns or (*options.remembered.texts, "text"))
    return [*texts, *filter(None, (options.id_column, options.remembered.id, "id"))] if options.documents else texts


def layout_of(names: list[str], options: ReadOptions, spellings: Spellings, header: str | None = None) -> Layout:
    """`header` is the place of these names. Without one they are keys of dicts, and any may be missing."""
    remembered = options.remembered
    ignored = {"", *map(folded, options.ignore_columns)}
    ignored |= set(map(folded, remembered.ignored)) - set(map(folded, options.columns(()).names()))
    kept = [(folded(name), index) for index, name in enumerate(names) if folded(name) not in ignored]
    columns = dict(kept)

    def find(role: str, given: Sequence[str], known: Sequence[str], needed: bool) -> list[int]:
        """What the user says, or else what the model remembers, or else the column named after the role."""
        fits = any(folded(name) in columns for name in known) or (needed and role not in columns)
        wanted = given or (known if fits else ()) or ([role] if needed or role in columns else [])
        if not header and role in columns and not all(folded(name) in columns for name in wanted):
            wanted = [role]  # a plain document, such as one that is typed in
        for name in wanted:
            if header and folded(name) not in columns:
                found = ", ".join(f'"{names[index]:.40}"' for _, index in kept[:30]) or "no other"
                why = ", which the model was trained on" if wanted is known else ""
                raise InputError(
                    f'{header} has no column "{name}"{why}: that header has {found}. '
                    f"Name the right one with --{role}-column, or remove what is above the real header."
                )
        return list(dict.fromkeys(columns[folded(name)] for name in wanted if folded(name) in columns))

    texts = find("text", options.text_columns, remembered.texts, needed=not options.documents)
    roles = {
        role: index
        for role, given, known, needed in (
            ("id", options.id_column, remembered.id, bool(options.documents)),
            ("title", options.title_column, remembered.title, False),
            ("class", options.class_column, remembered.class_, False),
        )
        for index in find(role, [given] if given else [], [known] if known else [], needed)
    }
    taken = {*texts, *roles.values()}
    read = [(name, index) for name, index in kept if options.attributes or columns[name] in taken]
    for name, times in Counter(name for name, _ in read).items():
        if times > 1:
            raise InputError(
                f'{header or "A document"} has {times} columns named "{names[columns[name]]}". '
                "Rename them, or leave them out with --ignore-column."
            )
    return Layout(texts, roles, {spellings.of(names[index]): index for _, index in read if index not in taken})
