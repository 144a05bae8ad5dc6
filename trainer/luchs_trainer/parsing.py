"""The parse stage: each record is parsed once, for the classifier and for all its class's extractors."""

import os

from msgspec import Struct

from luchs_corpus.parsing import MODEL_VARIABLE
from luchs_corpus.records import Record
from luchs_extractor.documents import Documents
from luchs_extractor.roles import Role
from luchs_trainer.workspace import Piece, Workspace

RECORDS_PER_PARSE = 100


class ParseRecords(Struct):
    """Some records of one class."""

    workspace: Workspace
    records: Piece[list[Record]]
    places: range
    parser: str
    openings_only: bool

    @property
    def piece(self) -> Piece[list[list[Role]]]:
        """For each record, a role for each token."""
        causes = self.records.path.name, self.places.start, self.parser, self.openings_only
        return self.workspace.piece(list[list[Role]], "roles", *causes)

    def __call__(self) -> None:
        self.piece.make(self._parse)

    def _parse(self) -> list[list[Role]]:
        records = self.records.read()[self.places.start : self.places.stop]
        return Documents(records).parse(self.parser, self.openings_only).roles_by_record()


def parsings_of(
    workspace: Workspace, records: Piece[list[Record]], number: int, parser: str, openings_only: bool
) -> list[ParseRecords]:
    return [
        ParseRecords(workspace, records, range(number)[first : first + RECORDS_PER_PARSE], parser, openings_only)
        for first in range(0, number, RECORDS_PER_PARSE)
    ]


def roles_from(parsings: list[ParseRecords]) -> list[list[Role]] | None:
    return [roles for parsing in parsings for roles in parsing.piece.read()] if parsings else None


def for_this_parser_model(workspace: Workspace) -> Workspace:
    """A run that resumes with another model of the parser must use nothing that came from the last."""
    (folder := workspace.path("parser", os.environ.get(MODEL_VARIABLE))).mkdir(exist_ok=True)
    return Workspace(folder)
