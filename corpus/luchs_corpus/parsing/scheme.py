"""One collapsed label scheme, made from spaCy's English labels or from Universal Dependencies.

- A preposition's object hangs from what the phrase modifies, as `prep`, and has the preposition as its `case`.
- Conjuncts hang from the first of them, as `conj`, and each has the conjunction before it as its `cc`.
- A copula heads its clause, and what it says of the subject is its `attr`. The last word of a name heads the name.
"""

from luchs_corpus import english, grammar
from luchs_corpus.parsing.parse import ROOT, Parse

_KEPT = "root nsubj nsubjpass dobj iobj attr prep case mark aux auxpass neg advmod prt amod nn num det poss appos relcl"
LABELS = (*_KEPT.split(), "acl", "advcl", "xcomp", "ccomp", "conj", "cc", "tmod", "expl", "parataxis", "punct", "dep")
_SAME = {label: label for label in LABELS}

_FROM_SPACY = _SAME | {
    "ROOT": "root",
    "acomp": "attr",
    "agent": "prep",
    "compound": "nn",
    "csubj": "nsubj",
    "csubjpass": "nsubjpass",
    "dative": "iobj",
    "nmod": "nn",
    "npadvmod": "tmod",
    "nummod": "num",
    "oprd": "attr",
    "preconj": "det",
    "predet": "det",
    "quantmod": "advmod",
}
_FROM_UNIVERSAL = _SAME | {
    "acl:relcl": "relcl",
    "advcl:relcl": "relcl",
    "aux:pass": "auxpass",
    "cc:preconj": "det",
    "compound": "nn",
    "compound:prt": "prt",
    "cop": "aux",
    "csubj": "nsubj",
    "csubj:pass": "nsubjpass",
    "flat": "nn",
    "nmod": "tmod",
    "nmod:desc": "nn",
    "nmod:poss": "poss",
    "nsubj:pass": "nsubjpass",
    "nummod": "num",
    "obj": "dobj",
    "obl": "tmod",
}
_OF_A_CLAUSE = {"nsubj", "expl", "aux", "mark", "neg", "advcl", "parataxis", "cc"}


def from_spacy(parse: Parse) -> Parse:
    given, tags, heads = parse.labels, parse.tags, parse.heads
    labels = parse.labels = [_FROM_SPACY.get(label, "dep") for label in given]
    objects = set()
    for word, label in enumerate(given):
        head = heads[word]
        is_second_preposition = label == "prep" and head == word - 1 and given[head] == "prep"
        if (label in ("pobj", "pcomp") or is_second_preposition) and head not in objects:
            _promote(parse, word, "case")
            if labels[word] == "iobj":
                labels[word] = "prep"
            if label == "pobj" or tags[word] not in ("IN", "TO"):
                objects.add(word)
    for word, label in enumerate(labels):
        if label == "prep" and word not in objects:  # stranded, as in "the house that she lived in"
            labels[word] = "prt"
    return _with_conjuncts_gathered(parse)


def from_universal(parse: Parse) -> Parse:
    """Where the two only differ in convention, spaCy's is followed."""
    given, tags, heads = parse.labels, parse.tags, parse.heads
    labels = parse.labels = [
        _FROM_UNIVERSAL.get(label) or _FROM_UNIVERSAL.get(label.partition(":")[0], "dep") for label in given
    ]
    for word, head in enumerate(heads):
        if head != ROOT:
            _relabel(parse, word, given)
    for word, label in enumerate(given):
        if (head := heads[word]) == ROOT:
            continue
        if label == "fixed" and labels[head] in ("case", "mark") and heads[head] != ROOT:
            heads[word], labels[word] = heads[head], labels[head]
        elif head < word and ((label, labels[word]) == ("flat", "nn") or (tags[head], labels[word]) == ("$", "num")):
            _promote(parse, word, "nn")
        elif head == word + 1 and tags[head] == "CD" and parse.words[word] in english.MONTHS:
            _promote(parse, word, "num")
        elif label == "xcomp" and tags[word].startswith("V") and not _below(parse, word, "aux"):
            for subject in _below(parse, head, "dobj"):  # "let me know"
                heads[subject], labels[subject], labels[word] = word, "nsubj", "ccomp"
    copular = [heads[word] for word, label in enumerate(given) if label == "cop"]
    for word in (word for word, label in enumerate(given) if label == "cop"):
        _promote_copula(parse, word, given, copular)
    return _with_conjuncts_gathered(parse)


def _relabel(parse: Parse, word: int, given: list[str]) -> None:
    """What a word's label becomes by its context, and what it does to its neighbours'."""
    labels, tags, head, spelling = parse.labels, parse.tags, parse.heads[word], parse.words[word]
    match given[word]:
        case "advmod" if spelling in grammar.NEGATIONS:
            labels[word] = "neg"
        case "xcomp" if not tags[word].startswith("V"):
            labels[word] = "attr"
        case "mark" if tags[word] == "TO":
            labels[word], labels[head] = "aux", "relcl" if labels[head] == "acl" else labels[head]
        case "mark" if tags[head] == "VBG" and given[head] in ("advcl", "acl") and not _below(parse, head, "nsubj"):
            if spelling not in grammar.SUBORDINATORS:
                labels[word], labels[head] = "case", "prep"
        case "case" if labels[head] == "tmod":
            labels[head] = "prep"
        case "obl" if tags[word] in ("IN", "TO"):  # stranded
            labels[word] = "prt"
        case "amod" if tags[head].startswith("NNP") and parse.text[parse.starts[word]].isupper():
            labels[word] = "nn"
        case "flat" if tags[word] == "CD":
            labels[word] = "num"
        case "iobj" if not _below(parse, head, "dobj"):
            labels[word] = "dobj"
        case "expl":
            for subject in (each for each in _below(parse, head, "nsubj", "nsubjpass") if each > head):
                labels[subject] = "attr" if spelling == "there" else "ccomp"
            if spelling == "it" and word < head:
                labels[word] = "nsubjpass" if _below(parse, head, "auxpass") else "nsubj"


def _below(parse: Parse, head: int, *labels: str) -> list[int]:
    """`Parse.dependents` would remember heads that are still to change."""
    return [word for word, each in enumerate(parse.heads) if each == head and parse.labels[word] in labels]


def _promote(parse: Parse, word: int, label: str) -> None:
    """Put a word in its head's place, with all of that one's dependents, and the head below it as `label`."""
    heads, labels, head = parse.heads, parse.labels, parse.heads[word]
    if head != ROOT:
        heads[:] = [word if each == head else each for each in heads]
        heads[word], labels[word] = heads[head], labels[head]
        heads[head], labels[head] = word, label


def _promote_copula(parse: Parse, copula: int, given: list[str], copular: list[int]) -> None:
    heads, labels, tags, complement = parse.heads, parse.labels, parse.tags, parse.heads[copula]
    if complement == ROOT:
        return
    dependents = [word for word, head in enumerate(heads) if head == complement and word != copula]
    is_clause = tags[complement].startswith("V")
    for word in dependents:
        if is_clause:
            moves = word < copula
        elif labels[word] == "conj":
            moves = tags[word].startswith("V") or word in copular
        elif labels[word] == "advmod":
            is_degree = word == complement - 1 and parse.words[word] not in grammar.CONNECTIVES
            moves = not is_degree
        else:
            modifies_the_clause = given[word].startswith("obl") and not tags[complement].startswith("J")
            moves = labels[word] in _OF_A_CLAUSE or modifies_the_clause or word < copula < complement
        heads[word] = copula if moves or tags[word] == "." else complement
    has_case = any(labels[word] == "case" and tags[word] != "POS" for word in dependents)
    heads[copula], labels[copula] = heads[complement], labels[complement]
    heads[complement], labels[complement] = copula, "ccomp" if is_clause else "prep" if has_case else "attr"


def _with_conjuncts_gathered(parse: Parse) -> Parse:
    heads, labels = parse.heads, parse.labels
    conjuncts = [word for word, label in enumerate(labels) if label == "conj"]
    for word in range(conjuncts[-1] if conjuncts else 0):
        if labels[word] == "cc" and heads[word] < word:
            heads[word] = next((each for each in conjuncts if each > word and heads[each] == heads[word]), heads[word])
    for word in conjuncts:
        if heads[word] != ROOT and labels[heads[word]] == "conj" and heads[heads[word]] != ROOT:
            heads[word] = heads[heads[word]]
    return parse
