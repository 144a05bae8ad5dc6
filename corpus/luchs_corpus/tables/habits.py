"""How a column spells its numbers and dates. One cell such as 1,5 or 25/12/1990 settles it for the others."""

import re
from collections.abc import Iterable
from datetime import date

from msgspec import Struct

_GROUPS = " '’\u00a0\u202f"
_NUMBER = re.compile(
    rf"(?P<before>[-−+]?(?:[A-Z]{{0,2}}\$|[£€¥₹]|[A-Z]{{3}}\s)?\s?[-−]?)(?P<digits>\d(?:[\d.,{_GROUPS}]{{0,30}}\d)?)"
    r"(?P<after>\s?[^\d\s.,-]\D{0,15})?"
)
_WITH_MARK = {
    ".": re.compile(rf"(?:[1-9]\d{{0,2}}(?:,\d\d)*(?:[,{_GROUPS}]\d{{3}})+|\d+)(?:\.\d+)?"),
    ",": re.compile(rf"(?:[1-9]\d{{0,2}}(?:[.{_GROUPS}]\d{{3}}){{1,3}}|\d+)(?:,\d+)?"),
}
_DATE = re.compile(r"(\d\d?)([-./]) ?(\d\d?)\2 ?(\d{4})(?: (?:0?0:00(?::00)?|12:00(?::00)? AM))?")
_ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)")


class Habit(Struct, frozen=True):
    """What has been seen in a column."""

    marks: frozenset[str] = frozenset()
    """The decimal marks that cells could only be read with; "?" for digits that are no number, as in 1,2,3."""
    day_first: frozenset[bool] = frozenset()
    date_separator: str = ""
    two_way_number: str = ""
    two_way_date: str = ""

    def after(self, values: Iterable[str]) -> "Habit":
        marks, orders = set(self.marks), set(self.day_first)
        separator, number, day = self.date_separator, self.two_way_number, self.two_way_date
        for value in values:
            if found := _DATE.fullmatch(value):
                days, separator = _days(found), separator or found[2]
                orders.update(days if len(days) == 1 else ())
                day = day or (value if len(set(days.values())) > 1 else "")
            elif not value.isdecimal() and (found := _NUMBER.fullmatch(value)):
                amounts = amounts_of(found["digits"])
                marks.update((amounts or "?") if len(amounts) < 2 else ())
                number = number or (value if len(set(amounts.values())) > 1 else "")
        return Habit(frozenset(marks), frozenset(orders), separator, number, day)

    def doubt(self) -> str:
        """A value that can be read in two ways, and that the column does not settle."""
        is_open = len(self.marks) != 1 and "?" not in self.marks
        return self.two_way_number * is_open or self.two_way_date * (len(self.day_first) != 1)

    def read(self, value: str) -> str:
        """With a decimal point, or as an ISO date, wherever it is certain what is meant."""
        if self.date_separator and (found := _DATE.fullmatch(value)):
            days = _days(found)
            meant = {day for order, day in days.items() if len(days) == 1 or self.day_first != {not order}}
            return meant.pop() if len(meant) == 1 else value
        if "," in self.marks and "?" not in self.marks and (found := _NUMBER.fullmatch(value)):
            amounts = amounts_of(found["digits"])
            if "," in amounts and (len(amounts) == 1 or self.marks == {","}):
                return f"{found['before']}{amounts[',']}{found['after'] or ''}"
        return value

    def write(self, text: str) -> str:
        """With the column's own decimal mark, and an ISO date in the column's own order, if those are known."""
        if (
            self.marks == {","}
            and (found := _NUMBER.fullmatch(text))
            and (amount := amounts_of(found["digits"]).get("."))
        ):
            return f"{found['before']}{amount.replace('.', ',')}{found['after'] or ''}"
        if len(self.day_first) == 1 and (found := _ISO_DATE.fullmatch(text)):
            return self.date_separator.join(found.group(3, 2, 1) if True in self.day_first else found.group(2, 3, 1))
        return text


def amounts_of(digits: str) -> dict[str, str]:
    """What the digits mean under each decimal mark that fits them."""
    return {
        mark: re.sub(rf"[^\d{mark}]", "", digits).replace(mark, ".")
        for mark, shape in _WITH_MARK.items()
        if shape.fullmatch(digits)
    }


def _days(found: re.Match[str]) -> dict[bool, str]:
    """What the date means with the day first, and with the month first."""
    first, second, year = map(int, found.group(1, 3, 4))
    days = {}
    for day_first, month, day in ((True, second, first), (False, first, second)):
        try:
            days[day_first] = date(year, month, day).isoformat()
        except ValueError:
            continue
    return days
