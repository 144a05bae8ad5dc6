"""What a dependency parser says of each of our tokens. It cuts words in its own way, so the two meet by offsets."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct

from luchs_corpus import grammar
from luchs_corpus.parsing import load_parser
from luchs_corpus.parsing.parse import ROOT, Parse
from luchs_corpus.tokens import Tokens

SENTENCES_AT_ONCE = 512
_WITHIN_A_PHRASE = {"nn", "num", "amod", "appos", "conj"}


class Role(Struct, frozen=True, array_like=True, gc=False):
    """Blank in a sentence that was not parsed."""

    path: str = ""
    """The words above this one, up to the root: "born be"."""
    link: str = ""
    """Its edge and its head: "nn of york"."""
    phrase_link: str = ""
    """The same for the head of its whole phrase: "prep_in of born"."""
    is_object_of_be: bool = False


def roles_of(texts: Sequence[str], tokens: Tokens, parser: str, openings_only: bool = False) -> list[Role]:
    """One for each token. With `openings_only`, only each text's first sentence is parsed."""
    roles = [Role()] * len(tokens.words)
    chosen = np.flatnonzero(tokens.sentence_ranks() == 0) if openings_only else np.arange(len(tokens.texts))
    for at in range(0, len(chosen), SENTENCES_AT_ONCE):
        batch = chosen[at : at + SENTENCES_AT_ONCE]
        firsts, ends = tokens.bounds[batch], tokens.bounds[batch + 1]
        places = zip(tokens.texts[batch], tokens.starts[firsts], tokens.ends[ends - 1], strict=True)
        parses = load_parser(parser).parse([texts[text][start:end] for text, start, end in places])
        for first, end, parse in zip(firsts, ends, parses, strict=True):
            if of_words := list(roles_in(parse)):
                offsets = (tokens.starts[first:end] - tokens.starts[first]).tolist()
                roles[first:end] = [of_words[bisect_right(parse.starts, offset) - 1] for offset in offsets]
    return roles


def roles_in(parse: Parse) -> Iterator[Role]:
    """One for each of the parser's words."""
    heads, labels = parse.heads, parse.labels
    words = ["be" if word in grammar.BE else word for word in parse.words]
    links = ["root" if head == ROOT else f"{parse.edge(word)} of {words[head]}" for word, head in enumerate(heads)]
    for word in range(len(heads)):
        line = parse.ancestry(word)
        top = next((each for each in line if labels[each] not in _WITHIN_A_PHRASE), line[-1])
        # Of "is an American football player and coach": football, player and coach.
        noun = next((each for each in line if labels[each] not in ("nn", "conj")), line[-1])
        path = " ".join(words[each] for each in line[1:])
        yield Role(path, links[word], links[top], links[noun] in ("attr of be", "dobj of be"))
