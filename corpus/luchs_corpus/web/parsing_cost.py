"""Keeping from the HTML parser the pages that would take it minutes or gigabytes.

Its time grows with tags times depth, and with the square of names. It also copies each unclosed <b> or <a> after each
later tag. Only parsing shows what is unclosed, and a parser cannot be interrupted. So the rare page that may be costly
is tried first in a child process, which can be.
"""

import re
import signal
import subprocess
import sys

from luchs_corpus.errors import UnavailableError

MAX_SECONDS = 2
MAX_MEGABYTES = 500
HARMLESS_LENGTH = 10_000
"""Characters. So few are cheap whatever they hold."""
TOO_COSTLY = "pages cut at the limits on markup"

_SMALL_PAGE, _LARGE_PAGE = 250_000, 2_000_000
_MANY_TAGS = 40_000
_MANY_ATTRIBUTES = 10_000
_MANY_COPIED_BYTES = 1_000_000_000
_ATTRIBUTE_BYTES = 100
_FORMATTING = "b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u"
# Tags without attributes cannot pile up, nor can links, which count only if long. The lookahead only saves time.
_COPIED_TAG = re.compile(rf"<(?=[abcefinstu])(?:(?:{_FORMATTING})[\s/]|a[\s/][^>]{{500}})[^>]*+", re.I | re.A)
_LONG_TAG = re.compile(rf"<[a-zA-Z][^>]{{{2 * _MANY_ATTRIBUTES},}}+")

_TRIAL = f"""
import contextlib, resource, signal, sys
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, SelectolaxError

html = sys.stdin.buffer.read()
with contextlib.suppress(ValueError):  # a lower limit holds already
    resource.setrlimit(resource.RLIMIT_DATA, ({MAX_MEGABYTES << 20},) * 2)
signal.setitimer(signal.ITIMER_PROF, {MAX_SECONDS})
try:
    LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
except (MemoryError, SelectolaxError):
    signal.raise_signal(signal.SIGKILL)
"""


def affordable_part(html: str) -> str:
    """Nearly always all of it."""
    return html[:HARMLESS_LENGTH] if _may_be_costly(html) and not _passes_trial(html) else html


def _may_be_costly(html: str) -> bool:
    """A quick guess, which takes every `>` for the end of a tag."""
    if len(html) > _LARGE_PAGE:
        return True
    if len(html) > _SMALL_PAGE and any(len(tag.split()) > _MANY_ATTRIBUTES for tag in _LONG_TAG.findall(html)):
        return True
    copied = " ".join(_COPIED_TAG.findall(html))
    bytes_a_tag = len(copied) + _ATTRIBUTE_BYTES * len(copied.split())
    affordable_tags = min(_MANY_TAGS, _MANY_COPIED_BYTES // (bytes_a_tag or 1))
    return len(html) > 3 * affordable_tags and html.count("<") > affordable_tags  # a tag takes three characters


def _passes_trial(html: str) -> bool:
    # -P keeps a user's own signal.py, in the working directory, from being imported.
    command = [sys.executable, "-P", "-c", _TRIAL]
    trial = subprocess.run(command, input=html.encode(errors="replace"), stderr=subprocess.PIPE)
    # At a limit it ends by another signal, so these are no fault of the page.
    if trial.returncode > 0 or -trial.returncode in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        *_, cause = f"exit status {trial.returncode}", *trial.stderr.decode(errors="replace").splitlines()
        raise UnavailableError(f"The process that tries out a large page stopped early ({cause}). Try again.")
    return trial.returncode == 0
