import pytest

from luchs import Record
from luchs_extractor.documents import Documents
from luchs_trainer.examples import find_examples
from luchs_trainer.matching import match_values
from luchs_trainer.settings import Settings


def mentions(value, text, **more):
    other = Record(id="0", text=f"Another record says {value}.")
    documents = Documents([other, Record(id="1", text=text, attributes={"a": [value]}, **more)])
    [match] = match_values(documents)[1]["a"]
    return [documents.spelling(*span) for span in match.mentions]


@pytest.mark.parametrize(
    ("value", "text", "expected"),
    [
        ("June 15, 1950", "Born 15 June 1950, wed 16 June 1950.", ["15 June 1950"]),
        ("1950-06-15", "Born on June 15th, 1950.", ["June 15th, 1950"]),
        ("15/06/1950", "Born on Jun. 15, 1950.", ["Jun. 15, 1950"]),
        ("01/02/2024", "Sold on 1 February 2024.", ["1 February 2024"]),
        ("October 28, 1977 (UK) November 10, 1977 (US)", "Out on 28 October 1977.", ["28 October 1977"]),
        ("June 15, 1950", "In 1950 he left.", []),
        ("1300", "It has 1,300 seats, not 11,300 or 1300.5.", ["1,300"]),
        ("1200000", "It cost $1.2 million.", ["1.2 million"]),
        ("170.0 cm", "It is 170 centimetres tall.", ["170"]),
        ("1.234,5", "It weighs 1,234.5 kg.", ["1,234.5"]),
        ("12,50 €", "It costs €12.50.", ["12.50"]),
        ("1.234", "It has 1,234 seats.", ["1,234"]),
        ("1.234", "It has 1,234 seats and is 1.234 km long.", ["1.234"]),
        ("3,000", "It has three wings.", []),
        ("211 Main Street", "It has 211 rooms.", []),
        ("1.2345E+03", "It weighs 1,234.5 kg.", ["1,234.5"]),
        ("April 22", "It ended in April 1922.", []),
        ("１２．５", "It weighs 12.5 kg.", ["12.5"]),
        ("0.45", "Of 45 members, 45.0% left.", ["45.0"]),
        ("45%", "Some 45 per cent left.", ["45"]),
        ("1-Feb-90", "Born on 1 February 1990.", ["1 February 1990"]),
        ("2/1/90 8:30 AM", "Born on 1 February 1990.", ["1 February 1990"]),
        ("32905", "Born on 1 February 1990.", ["1 February 1990"]),
        ("52 episodes", "All 52 aired.", ["52"]),
        ("4", "It has four lanes.", ["four"]),
        ("1", "It is one of many.", []),
        ("5", "Opened on 5 May 1990 with 5 lanes.", ["5"]),
        ("1990", "Opened on 5 May 1990.", ["1990"]),
        ("Brooklyn, New York", "Born in Brooklyn, New York, he loved New York.", ["Brooklyn, New York"]),
        ("Brooklyn, New York, U.S.", "Born in Brooklyn.", ["Brooklyn"]),
        ("Indie pop, rock", "She sings rock and indie pop.", ["indie pop", "rock"]),
        ("Virgin (UK)", "Released by Virgin in the UK.", ["Virgin"]),
        ("The Beatles", "A Beatles song.", ["Beatles"]),
        ("Poznań", "Born in Poznan.", ["Poznan"]),
        ("York", "A Yorkshire town.", []),
        ("IN", "A town in Indiana, or IN.", ["IN"]),
        ("C++", "Written in C and C++.", ["C++"]),
        ("AB-", "Not AB or AB-rich, but AB-.", ["AB-"]),
        ("B", "It is in class B.", ["B"]),
        ("4000000", "It cost $4m.", ["4m"]),
        ("2", "Highway 2A is the 2nd, at 2km.", ["2nd", "2km"]),
        ("no", "There is no way.", []),
        ("—", "A dash — here.", []),
    ],
)
def test_a_value_is_found_however_it_is_spelt(value, text, expected):
    assert mentions(value, text) == expected


def test_link_targets_and_redirects_name_a_value():
    assert mentions("PSV", "He joined Philips SV.", synonyms={"PSV": ["PSV Eindhoven", "Philips SV"]}) == ["Philips SV"]


def test_a_link_label_in_the_text_names_a_value():
    assert mentions("Netherlands", "Born in Holland.", links={"Holland": "Netherlands"}) == ["Holland"]
    assert mentions("Paris, France", "He is French.", links={"French": "France"}) == []
    assert mentions("France", "A French poet.", links={"French": "France"}) == []


@pytest.mark.parametrize(
    ("stated", "unstated", "values_each", "reason"),
    [
        (10, 0, 1, None),
        (9, 0, 1, "fewer than 10 matches"),
        (10, 90, 1, None),
        (10, 91, 1, "under 10% of its values are in the text"),
        (5, 46, 10, "under 10% of its records state it"),
    ],
)
def test_the_papers_rule_for_what_to_learn(stated, unstated, values_each, reason):
    values = [f"word{number}" for number in range(values_each)]
    records = [Record(id="1", text=" ".join(values), attributes={"a": values})] * stated
    records += [Record(id="2", text="Nothing.", attributes={"a": ["absent"]})] * unstated
    [examples] = find_examples("thing", Documents(records), Settings(recipe="paper"))
    assert examples.summary.skipped == reason
