"""The command that serves lexicons and facts over HTTP."""

from pathlib import Path
from typing import Annotated

from luchs.cli import options
from luchs.cli.options import option
from luchs.cli.triples import ParserName
from luchs.logs import LogFormat, configure_logs
from luchs_lexicon_api.limits import Limits

_DEFAULT = Limits()


def serve(
    index: options.IndexLocation = None,
    model: Annotated[Path | None, option("--model", "The model for /v1/extract.", metavar="DIR")] = None,
    host: Annotated[str, option("--host", "Where to listen; beyond loopback it needs keys.")] = "127.0.0.1",
    port: Annotated[int, option("--port", "The port; 0 takes a free one.", min=0, max=65535)] = 8000,
    allowed_hosts: Annotated[list[str] | None, option("--allow-host", "A name for this server; repeatable.")] = None,
    rate: Annotated[int, option("--rate", "The most requests a second from one caller.", min=1)] = _DEFAULT.rate,
    access_log: Annotated[bool, option("--access-log", "Log every request.")] = False,
    log_format: options.LogFormatOption = LogFormat.text,
    broker: options.BrokerUrl = None,
    lexicon_api: Annotated[
        str | None, option("--lexicon-api", "Where workers get lexicons for training jobs.", metavar="URL")
    ] = None,
    parser: ParserName = "spacy",
    triples_model: Annotated[
        Path | None, option("--triples-model", "In place of the shipped one.", metavar="DIR")
    ] = None,
) -> None:
    """Serve lexicons, facts, triples and jobs over HTTP.

    A newly published index or model is picked up within seconds. API keys come from LUCHS_READ_KEYS,
    LUCHS_WRITE_KEYS and LUCHS_ADMIN_KEYS, with commas between them. Jobs and schedules need --broker and an admin key.

    Example: luchs serve --index my-index --model my-model
    """
    from luchs import server
    from luchs.server.triples import TripleSettings

    configure_logs(log_format)
    server.serve(
        index,
        model,
        host=host,
        port=port,
        allowed_hosts=allowed_hosts or (),
        limits=Limits(rate=rate),
        access_log=access_log,
        broker=broker,
        lexicon_api=lexicon_api,
        triples=TripleSettings(parser, triples_model),
    )
