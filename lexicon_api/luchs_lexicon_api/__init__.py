"""The place of the lexicon routes and their client. Empty so far."""
