"""Learning open extraction from records, after WOE (Wu and Weld, 2010)."""
