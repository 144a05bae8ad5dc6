"""From an audit's findings to a table's cells, spelt as their column spells things."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from luchs_corpus.records import BETWEEN_VALUES
from luchs_corpus.tables.filling import Cell
from luchs_trainer.agreement import form_of
from luchs_trainer.auditing import Finding, Kind


class _Column:
    """What the confirmed cells show of a column's habits."""

    def __init__(self) -> None:
        self.spellings: dict[str, Counter[str]] = defaultdict(Counter)
        self.units: set[str | None] = set()
        self.typed = self.cells = 0

    def learn(self, confirmed: Finding) -> None:
        if len(confirmed.recorded) == 1:
            [cell] = confirmed.recorded
            self.spellings[form_of(cell)][cell] += 1
            self.units.add(confirmed.unit)
            self.cells += 1
            self.typed += cell.replace(",", "") == str(confirmed.value) != confirmed.text

    def spell(self, found: Finding) -> Cell:
        """A number loses its unit only if the column's other numbers are in that unit, and have lost it too."""
        if not isinstance(found.value, str) and not found.unit:
            return found.value
        if found.unit in self.units and self.typed * 2 > self.cells:
            return found.value
        known = self.spellings.get(form_of(found.text)) if not found.unit else None
        return known.most_common(1)[0][0] if known else " ".join(found.text.split())


class Filling:
    def __init__(self, columns: Sequence[str]) -> None:
        self._columns = {name: _Column() for name in columns}
        self._blanks: dict[int, dict[str, list[Finding]]] = {}

    def add(self, row: int, findings: list[Finding]) -> None:
        for found in findings:
            if found.attribute in self._columns and found.finding == Kind.confirmed:
                self._columns[found.attribute].learn(found)
            elif found.attribute in self._columns and found.finding == Kind.blank:
                self._blanks.setdefault(row, {}).setdefault(found.attribute, []).append(found)

    def filled(self) -> int:
        return sum(map(len, self._blanks.values()))

    def added_columns(self) -> list[str]:
        used = {name for row in self._blanks.values() for name in row}
        return [added for name in self._columns if name in used for added in _beside(name)]

    def cells(self) -> dict[int, dict[str, Cell]]:
        cells: dict[int, dict[str, Cell]] = defaultdict(dict)
        for row, blanks in self._blanks.items():
            for name, findings in blanks.items():
                values, (confidence, evidence) = list(map(self._columns[name].spell, findings)), _beside(name)
                cells[row][name] = values[0] if len(values) == 1 else BETWEEN_VALUES.join(map(str, values))
                cells[row][confidence] = round(findings[-1].confidence, 2)
                cells[row][evidence] = " ".join(dict.fromkeys(each.sentence for each in findings))
        return cells


def _beside(name: str) -> tuple[str, str]:
    return f"{name} confidence", f"{name} evidence"
