import pytest

from luchs import Record
from luchs_trainer.agreement import form_of, forms_of


@pytest.mark.parametrize(
    ("extracted", "value", "agrees"),
    [
        ("15 June 1950", "June 15, 1950 (aged 40)", True),
        ("1950", "June 15, 1950", False),
        ("1 February 2024", "01/02/2024", True),
        ("1,300 km", "1300", True),
        ("four", "4", True),
        ("four", "Four", True),
        ("13", "1300", False),
        ("New York", "Brooklyn, New York", True),
        ("York", "Brooklyn, New York", False),
        ("beatles", "The Beatles", True),
        ("PSV Eindhoven", "PSV", True),
        ("AB", "AB-", False),
    ],
)
def test_agreement(extracted, value, agrees):
    record = Record(id="1", text="", synonyms={"PSV": ["PSV Eindhoven"]})
    assert (form_of(extracted) in forms_of(value, record)) == agrees
