"""The log of a process that runs for long: a server, a worker or the scheduler."""

import logging
from enum import StrEnum


class LogFormat(StrEnum):
    text = "text"
    json = "json"


def configure_logs(format: LogFormat) -> None:
    """Log to stderr: what Luchs does, and what its libraries warn of."""
    handler = logging.StreamHandler()
    handler.setFormatter(_json_formatter() if format == LogFormat.json else _TextFormatter())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    for name in ("luchs", "uvicorn.access"):
        logging.getLogger(name).setLevel(logging.INFO)


class _TextFormatter(logging.Formatter):
    """Only an entry's first line starts at the margin, so no text that it quotes can pass for another entry."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        return "\n    ".join(_escaped(line) for line in super().format(record).rstrip("\n").split("\n"))


def _escaped(line: str) -> str:
    return "".join(character if character.isprintable() else repr(character)[1:-1] for character in line)


def _json_formatter() -> logging.Formatter:
    from pythonjsonlogger.json import JsonFormatter

    names = {"levelname": "level", "name": "logger", "exc_info": "exception"}
    return JsonFormatter("%(levelname)s %(name)s %(message)s", timestamp="time", rename_fields=names)
