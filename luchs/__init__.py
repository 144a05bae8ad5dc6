"""Learn text extractors from the records you already have."""
