"""Scoring a model on records that it has not seen: `trial` gathers evidence, `scores` sums it up, `report` shows it."""
