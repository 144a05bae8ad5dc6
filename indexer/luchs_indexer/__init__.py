"""Lists, their index, and the lexicons that seeds expand into."""
