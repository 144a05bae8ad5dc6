"""Every way in which a request can fail, and the one shape that it fails in."""

import errno
import logging
from enum import Enum

import msgspec
from starlette.exceptions import HTTPException
from starlette.responses import Response

from luchs_corpus.errors import ConflictError, InputError, LuchsError, NotFoundError, SettingError
from luchs_lexicon_api.messages import Failure, Problem

log = logging.getLogger("luchs.server")


class Code(Enum):
    """An error's code is its name here, and its value the HTTP status."""

    bad_request = 400
    unauthorized = 401
    forbidden = 403
    not_found = 404
    method_not_allowed = 405
    timeout = 408
    conflict = 409
    generation_gone = 410
    too_large = 413
    unknown_host = 421
    invalid = 422
    rate_limited = 429
    internal = 500
    unavailable = 503
    disk_full = 507


_HEADERS = {
    Code.unauthorized: {"www-authenticate": "Bearer"},
    Code.timeout: {"connection": "close"},
    Code.rate_limited: {"retry-after": "1"},
    Code.unavailable: {"retry-after": "1"},
}


class Refusal(Exception):
    def __init__(self, code: Code, message: str) -> None:
        super().__init__(message)
        self.code = code


def require_at_most(limit: int, given: int, what: str) -> None:
    if given > limit:
        raise Refusal(Code.too_large, f"This server allows {limit:,} {what}, and the request needs {given:,}.")


def response_to(error: Exception) -> Response:
    """What the caller is told. Of an error that nobody meant to raise, only the log learns the details."""
    match error:
        case Refusal():
            return _response(error.code, str(error))
        case _ if _is_from_a_full_disk(error):
            log.error("The disk is full: %s", error)
            return _response(
                Code.disk_full, "The server's disk is full, so nothing was kept. Make room, and ask again."
            )
        case NotFoundError():
            return _response(Code.not_found, str(error))
        case ConflictError():
            return _response(Code.conflict, str(error))
        case SettingError() | InputError():
            return _response(Code.invalid, str(error))
        case LuchsError():
            log.error("%s", error)
            return _response(Code.unavailable, str(error))
        case HTTPException():
            code = next((code for code in Code if code.value == error.status_code), Code.bad_request)
            response = _response(code, f"{error.detail}. /openapi.json lists the paths and their methods.")
            response.headers.update(error.headers or {})
            return response
    log.error("A request failed.", exc_info=error)
    return _response(Code.internal, "The server failed. Its log has the cause.")


def _is_from_a_full_disk(error: BaseException | None) -> bool:
    if error is None:
        return False
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return getattr(error, "sqlite_errorname", None) == "SQLITE_FULL" or _is_from_a_full_disk(error.__context__)


def _response(code: Code, message: str) -> Response:
    body = msgspec.json.encode(Failure(Problem(code.name, message)))
    return Response(body, code.value, _HEADERS.get(code), "application/json")
