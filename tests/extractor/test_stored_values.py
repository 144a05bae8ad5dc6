import time

from luchs_extractor.stored_values import other_amounts


def test_full_width_digits_are_an_amount():
    assert other_amounts("\uff11\uff12,50 €") == [12.5]


def test_a_long_run_of_accents_is_turned_down_at_once():
    began = time.process_time()
    assert other_amounts("1" + "\u0301\u0316" * 50_000) == []
    assert time.process_time() - began < 1
