"""How well a parser's collapsed edges agree with a treebank's, and whether both keep to the scheme.

python benchmarks/parsers.py TREEBANK.conllu [spacy|stanza] [EXAMPLES]

An edge is a word, its head, and its label with any preposition or conjunction. Words are paired by their offsets, so
one that the parser cuts otherwise counts as wrong, and punctuation is left out. EXAMPLES shows so many of each of the
commonest disagreements.
"""

import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from luchs_corpus.parsing import load_parser
from luchs_corpus.parsing.parse import ROOT, Parse
from luchs_corpus.parsing.scheme import LABELS
from luchs_corpus.parsing.treebank import read_treebank

Span = tuple[int, int]


def is_sound(parse: Parse) -> bool:
    is_tree = parse.heads.count(ROOT) == 1 and len(parse.subtree(parse.heads.index(ROOT))) == len(parse.heads)
    return is_tree and set(parse.labels) <= set(LABELS)


def edges(parse: Parse) -> dict[Span, tuple[Span, str]]:
    spans = [*zip(parse.starts, parse.ends, strict=True), (0, 0)]
    return {spans[word]: (spans[head], parse.edge(word)) for word, head in enumerate(parse.heads)}


def main(treebank: str, parser: str = "spacy", examples: str = "0") -> None:
    gold = list(read_treebank(Path(treebank)))
    parsed = load_parser(parser).parse([each.text for each in gold])
    print(f"{len(gold):,} sentences. Trees in the scheme: {sum(map(is_sound, gold)):,} of the treebank's, ", end="")
    print(f"{sum(map(is_sound, parsed)):,} of {parser}'s.")
    outcomes, disagreements = defaultdict(list), defaultdict(list)
    for truth, parse in zip(gold, parsed, strict=True):
        found = edges(parse)
        for label, (span, (head, edge)) in zip(truth.labels, edges(truth).items(), strict=True):
            if label == "punct":
                continue
            found_head, found_edge = found.get(span, (None, "(no such word)"))
            for group in ("all", label):
                outcomes[group].append((head == found_head, (head, edge) == (found_head, found_edge)))
            if (head, edge) != (found_head, found_edge):
                word, right, wrong = (truth.text[slice(*each or (0, 0))] for each in (span, head, found_head))
                kind = f"{label} as {found_edge.partition('_')[0]}, {'same' if head == found_head else 'other'} head"
                around = truth.text[max(span[0] - 35, 0) : span[1] + 35]
                disagreements[kind].append(f"{word}: {edge}({right}), {found_edge}({wrong}) in: {around}")
    for group, pairs in sorted(outcomes.items(), key=lambda each: -len(each[1])):
        heads, both = map(fmean, zip(*pairs, strict=True))
        print(f"{group:10} {len(pairs):6,} words, same head {heads:.3f}, same edge {both:.3f}")
    for kind, cases in sorted(disagreements.items(), key=lambda each: -len(each[1]))[:40] if int(examples) else ():
        print(f"{len(cases):4} × {kind}", *cases[:: max(len(cases) // int(examples), 1)][: int(examples)], sep="\n\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
