from collections import Counter

import luchs
from luchs_trainer.folds import FOLDS, fingerprints, folds_of, without_holdout
from samples import made_up_records

RECORDS = list(luchs.read(made_up_records(count=100)))


def towns(records):
    return [record.attributes["town"][0] for record in records]


def test_folds_are_even_and_do_not_depend_on_order():
    folds = folds_of(RECORDS, None).tolist()
    assert set(Counter(folds).values()) == {len(RECORDS) // FOLDS}
    assert folds_of(RECORDS[::-1], None).tolist() == folds[::-1]


def test_a_group_stays_in_one_fold_and_on_one_side_of_the_holdout():
    assert len(set(zip(towns(RECORDS), folds_of(RECORDS, "Town").tolist(), strict=True))) == len(set(towns(RECORDS)))
    kept = without_holdout(RECORDS, 0.2, "town")
    assert 75 <= len(kept) <= 85
    assert not set(towns(kept)) & set(towns(each for each in RECORDS if each not in kept))


def test_the_holdout_has_the_share_asked_for():
    assert len(without_holdout(RECORDS, 0.2, None)) == 80
    assert without_holdout(RECORDS, 0, None) == RECORDS


def test_a_large_group_does_not_swamp_the_holdout():
    for name in "abcdef":
        records = [luchs.Record(id=str(n), title=name if n < 90 else str(n), text=str(n)) for n in range(100)]
        assert len(without_holdout(records, 0.2, "title")) == 90


def test_copies_of_a_text_stay_together():
    copies = [luchs.Record(id=str(n), text=f"Text {n % 8}") for n in range(80)]
    assert len(set(zip((each.text for each in copies), folds_of(copies, None).tolist(), strict=True))) == 8


def test_a_record_is_known_under_another_id_or_with_more_sentences():
    record = luchs.Record(id="1", text="A long opening. " * 10)
    known = set(fingerprints(record, None))
    assert known & set(fingerprints(luchs.Record(id="other", text=record.text), None))
    assert known & set(fingerprints(luchs.Record(id="1", text=record.text + "More."), None))
    assert not known & set(fingerprints(luchs.Record(id="1", text="Another file's first record."), None))
