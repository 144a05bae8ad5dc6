"""A class's training documents as the judge's examples: what CRFs that never saw them propose, and what is right."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from luchs_corpus.arrays import Flags, Ints
from luchs_extractor.candidates import Candidates, candidates_of
from luchs_extractor.decoding import Spans
from luchs_extractor.documents import Documents
from luchs_trainer.agreement import form_of, forms_of
from luchs_trainer.fitting import Fitted
from luchs_trainer.matching import match_values


class Proposals(Struct):
    candidates: Candidates
    folds: Ints
    filled: Flags
    """Whether the record has the attribute at all. If not, the candidate may be right all the same."""
    right: Flags
    stated: Ints
    """By document and attribute, how many of the record's values its text states."""
    lengths: Ints
    """The documents' numbers of sentences."""


def proposals_of(documents: Documents, folds: Ints, fitted: Sequence[Fitted]) -> Proposals:
    names, records = [each.crf.summary.attribute for each in fitted], documents.records
    spans = Spans.joined(
        each.held_out._replace(attributes=each.held_out.attributes + n) for n, each in enumerate(fitted)
    )
    lengths = np.bincount(documents.tokens.texts, minlength=len(records))
    candidates = candidates_of(documents, spans, int(lengths.max()), hopeless=0)
    accepted = {
        (document, attribute): {form for value in record.attributes[name] for form in forms_of(value, record)}
        for document, record in enumerate(records)
        for attribute, name in enumerate(names)
        if name in record.attributes
    }
    pairs = list(zip(candidates.documents.tolist(), candidates.attributes.tolist(), strict=True))
    right = [
        pair in accepted and form_of(documents.spelling(start, end)) in accepted[pair]
        for pair, start, end in zip(pairs, candidates.starts.tolist(), candidates.ends.tolist(), strict=True)
    ]
    stated = [
        [sum(bool(match.mentions) for match in matches.get(name, ())) for name in names]
        for matches in match_values(documents)
    ]
    filled = np.array([pair in accepted for pair in pairs], bool)
    return Proposals(candidates, folds[candidates.documents], filled, np.array(right, bool), np.array(stated), lengths)
