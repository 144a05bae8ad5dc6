"""Open triples, after WOE (Wu and Weld, 2010): by learnt paths in a parse, or by a CRF over tags."""
