from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from luchs_extractor.values import typed_value, with_unit


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("15 June 1950", "1950-06-15", None),
        ("June 15th, 1950", "1950-06-15", None),
        ("15th of June 1950", "1950-06-15", None),
        ("Sept. 3, 1978", "1978-09-03", None),
        ("15-Jun-1950", "1950-06-15", None),
        ("15/06/1950", "1950-06-15", None),
        ("June 1950", "1950-06", None),
        ("01/02/2024", "01/02/2024", None),
        ("31 June 1950", "31 June 1950", None),
        ("1,300 km", 1300, "km"),
        ("-10 °C", -10, "°C"),
        ("$1.2 million", 1_200_000, "$"),
        ("4.5%", 4.5, "%"),
        ("twenty-one", 21, None),
        ("02134", "02134", None),
        ("1,5", "1,5", None),
        ("New\n York", "New York", None),
    ],
)
def test_typed_values(text, value, unit):
    assert typed_value(text)[:2] == (value, unit)


@given(st.dates(date(1000, 1, 1)))
def test_every_spelling_of_a_day_is_one_value(day):
    spellings = [f"{day.day} {day:%B %Y}", f"{day:%b} {day.day}, {day.year}", day.isoformat()]
    assert {typed_value(each).value for each in spellings} == {day.isoformat()}


@given(st.integers(-(10**15), 10**15))
def test_thousands_separators_change_nothing(number):
    assert typed_value(f"{number:,}") == typed_value(str(number))
    assert typed_value(str(number)).value == number


@given(st.text(st.sampled_from("0123456789٣ ,.-/$MayJuneſixİı"), max_size=14))
def test_any_text_has_a_value_that_is_itself_or_typed(text):
    value = typed_value(text)
    assert value.identity[:1] in ("@", "=") or value.value == " ".join(text.split())


@pytest.mark.parametrize(
    ("text", "widened"),
    [("at 12 km from", "12 km"), ("cost US$12 then", "US$12"), ("had 12 men", "12"), ("12%", "12%")],
)
def test_a_number_takes_in_its_unit(text, widened):
    start, end = with_unit(text, text.index("12"), text.index("12") + 2)
    assert text[start:end] == widened
