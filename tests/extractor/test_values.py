from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from luchs_extractor.values import typed_value, whole_quantity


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
        ("£4.5m", 4_500_000, "£"),
        ("4.5m", 4.5, "m"),
        ("2 850 km", 2850, "km"),
        ("2 1/2 miles", 2.5, "miles"),
        ("–7 degrees", -7, "degrees"),
        (".11", 0.11, None),
        ("40000000000000000001", "40000000000000000001", None),
        ("4.5%", 4.5, "%"),
        ("twenty-one", 21, None),
        ("02134", "02134", None),
        ("1,5", "1,5", None),
        ("New\n York", "New York", None),
    ],
)
def test_typed_values(text, value, unit):
    assert typed_value(text, True)[:2] == (value, unit)


@pytest.mark.parametrize("name", ["Seven", "3M", "1984"])
def test_a_name_is_no_number(name):
    assert typed_value(name, False).value == name


@given(st.dates(date(1000, 1, 1)))
def test_every_spelling_of_a_day_is_one_value(day):
    spellings = [f"{day.day} {day:%B %Y}", f"{day:%b} {day.day}, {day.year}", day.isoformat()]
    assert {typed_value(each, False).value for each in spellings} == {day.isoformat()}


@given(st.integers(-(10**14), 10**14))
def test_thousands_separators_change_nothing(number):
    assert typed_value(f"{number:,}", True) == typed_value(str(number), True)
    assert typed_value(str(number), True).value == number


@given(st.text(st.sampled_from("0123456789٣ ,.-/$MayJuneſixİı"), max_size=14))
def test_any_text_has_a_value_that_is_itself_or_typed(text):
    value = typed_value(text, True)
    assert value.identity[:1] in ("@", "=") or value.value == " ".join(text.split())


@pytest.mark.parametrize(
    ("text", "widened"),
    [
        ("at 12 km from", "12 km"),
        ("cost US$12 then", "US$12"),
        ("had 12 men", "12"),
        ("12%", "12%"),
        ("in 1990, 12 850 km", "12 850 km"),
        ("pages 5-12", "12"),
    ],
)
def test_a_number_takes_in_its_unit(text, widened):
    start, end = whole_quantity(text, text.index("12"), text.index("12") + 2)
    assert text[start:end] == widened
