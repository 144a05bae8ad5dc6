"""A server's saved lexicons, through the same interface as those in a folder."""

from http import HTTPStatus

import httpx
from msgspec import Struct

from luchs_corpus.errors import ConflictError, NotFoundError, SettingError
from luchs_corpus.names import checked_name
from luchs_indexer.saved import Draft, LexiconSummary, Review, SavedLexicon
from luchs_lexicon_api.asking import Api, encoded, first_patience, message_of
from luchs_lexicon_api.messages import Summaries


class RemoteShelf(Api):
    def summaries(self) -> list[LexiconSummary]:
        return self._ask("/v1/lexicons", None, Summaries, first_patience()).lexicons

    def get(self, name: str) -> SavedLexicon:
        return self._lexicon("GET", _path(name))

    def save(self, name: str, draft: Draft) -> SavedLexicon:
        return self._lexicon("PUT", _path(name), draft)

    def review(self, name: str, review: Review) -> SavedLexicon:
        return self._lexicon("PATCH", _path(name), review)

    def refresh(self, name: str) -> SavedLexicon:
        return self._lexicon("POST", f"{_path(name)}/refresh")

    def remove(self, name: str) -> None:
        if not (response := self._persist(_path(name), None, first_patience(), "DELETE")).is_success:
            raise self._refusal(response)

    def _lexicon(self, method: str, path: str, body: Struct | None = None) -> SavedLexicon:
        return self._ask(path, bytes(encoded(body)) if body else None, SavedLexicon, first_patience(), method)

    def _refusal(self, response: httpx.Response) -> Exception:
        message = message_of(response)
        match response.status_code:
            case HTTPStatus.NOT_FOUND if "saved lexicon" in message:  # Any other comes from a wrong URL.
                return NotFoundError(message)
            case HTTPStatus.CONFLICT:
                return ConflictError(message)
            case HTTPStatus.FORBIDDEN:
                return SettingError(f"{message} Set LUCHS_API_KEY to one.")
        return super()._refusal(response)


def _path(name: str) -> str:
    return f"/v1/lexicons/{checked_name('lexicon', name)}"
