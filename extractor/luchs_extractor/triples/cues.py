"""What both engines can tell from a word and its neighbours."""

from luchs_corpus import grammar
from luchs_corpus.parsing.parse import Parse

BINDING = grammar.COLLECTIVE | grammar.DENIALS
"""After one of these, "A and B" stays whole."""
MAY_OPEN_A_CONDITION = grammar.CONDITIONS | grammar.TIMES | {last for _, last in grammar.CONDITIONS_OF_TWO_WORDS}


def opens_a_condition(parse: Parse, word: int) -> bool:
    """As "if" does, the end of "as long as", and the "when" of "when it rains, we will leave"."""
    words = parse.words
    if words[word] in grammar.CONDITIONS or (words[word - 1], words[word]) in grammar.CONDITIONS_OF_TWO_WORDS:
        return True
    return words[word] in grammar.TIMES and not grammar.FUTURE.isdisjoint(words) and "VBD" not in parse.tags


def denies(parse: Parse, word: int) -> bool:
    """Not so the "not" of "not only", nor the "few" of "a few"."""
    words = parse.words
    if words[word] not in grammar.DENIALS:
        return False
    return grammar.NOT_ONLY.isdisjoint(words[word + 1 : word + 2]) and words[word - 1] not in grammar.INDEFINITE
