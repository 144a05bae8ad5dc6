from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from luchs import Fact, Record
from luchs_trainer.agreement import forms_of
from luchs_trainer.evaluation.comparison import Comparison, Value, token_counts
from luchs_trainer.evaluation.counts import Counts
from luchs_trainer.evaluation.evidence import Evidence
from luchs_trainer.evaluation.scores import calibration_of, curve_of

TEXTS = ["Brooklyn, New York", "Brooklyn", "New York", "Paris", "the Paris", "15 June 1950", "June 15, 1950", "4"]


def value(text, stated=True):
    return Value(forms_of(text, Record(id="", text="")), [(0, 1)] * stated)


def fact(text, confidence=0.5):
    blanks = dict.fromkeys(["id", "title", "class_", "attribute", "value", "sentence"], "")
    return Fact(**blanks, text=text, start=0, end=0, confidence=confidence)


confidences = st.integers(0, 100).map(lambda percent: percent / 100)
values = st.lists(st.builds(value, st.sampled_from(TEXTS), st.booleans()), max_size=3)
facts = st.lists(st.builds(fact, st.sampled_from(TEXTS), confidences), max_size=6)


@pytest.mark.parametrize(
    ("known", "extracted", "counts"),
    [
        ([value("June 15, 1950")], ["15 June 1950", "June 15, 1950"], Counts(1, 1, 1, 1)),
        ([value("1200000")], ["1.2 million", "12"], Counts(2, 1, 1, 1)),
        ([value("Brooklyn, New York")], ["Brooklyn"], Counts(1, 1, 1, 1)),
        ([value("Brooklyn, New York")], ["Brooklyn", "Brooklyn, New York"], Counts(1, 1, 1, 1)),
        ([value("Brooklyn, New York")], ["Brooklyn", "New York"], Counts(2, 2, 1, 1)),
        ([value("New York")], ["York", "New York"], Counts(2, 1, 1, 1)),
        ([value("Paris"), value("Rome")], ["Rome"], Counts(1, 1, 2, 1)),
        ([value("Paris", stated=False)], ["Rome"], Counts(1, 0, 0, 0)),
    ],
)
def test_values_are_counted_once_however_they_are_spelt(known, extracted, counts):
    assert Comparison(known, map(fact, extracted)).counts() == counts


@given(values, facts)
def test_counts_are_in_bounds_and_ignore_order_and_repeats(values, facts):
    counts = Comparison(values, facts).counts()
    assert 0 <= counts.right <= counts.extracted <= len(facts)
    assert 0 <= counts.found <= counts.stated <= len(values)
    assert min(counts.precision, counts.recall) - 1e-9 <= counts.f1 <= max(counts.precision, counts.recall) + 1e-9
    assert Comparison(values[::-1], facts[::-1] + facts).counts() == counts


@given(st.lists(st.tuples(values, facts), max_size=4))
def test_each_point_of_the_curve_is_what_its_threshold_would_score(records):
    evidence = Evidence()
    for known, proposed in records:
        batch = Evidence()
        batch.weigh(("class", "attribute"), Comparison(known, proposed), proposed)
        evidence.add(batch)
    curve = list(curve_of(evidence.gains))
    assert bool(curve) == any(proposed for _, proposed in records)
    for point in curve:
        counts = Counts()
        for known, proposed in records:
            counts += Comparison(known, [each for each in proposed if each.confidence >= point.min_confidence]).counts()
        assert (point.precision, point.recall) == pytest.approx((counts.precision, counts.recall), abs=1e-4)


@given(st.lists(st.tuples(st.integers(0, 100), st.booleans()), min_size=1))
def test_calibration_error_is_the_gap_in_each_tenth_weighted_by_its_facts(verdicts):
    gaps = Counter()
    for percent, agrees in verdicts:
        gaps[min(percent // 10, 9)] += percent / 100 - agrees
    confident = [agrees for percent, agrees in verdicts if percent >= 90]
    calibration = calibration_of(Counter((percent / 100, agrees) for percent, agrees in verdicts))
    assert calibration.expected_error == pytest.approx(sum(map(abs, gaps.values())) / len(verdicts), abs=2e-4)
    assert calibration.confident_share == round(len(confident) / len(verdicts), 4)
    assert calibration.confident_precision == (round(sum(confident) / len(confident), 4) if confident else None)


def test_no_facts_have_no_calibration():
    assert calibration_of(Counter()).expected_error is None


def test_tokens_earn_credit_for_part_of_a_value():
    assert token_counts([(2, 5), (9, 10)], [(3, 6), (4, 5)]) == Counts(extracted=3, right=2, stated=4, found=2)
