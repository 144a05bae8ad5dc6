"""The commands that keep lexicons under a name."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

import luchs
from luchs.cli import options
from luchs.cli.lexicons import PhraseFormat, SeedFile, Seeds, given_phrases, note_support
from luchs.cli.options import option, typer_app
from luchs.cli.terminal import reporting
from luchs.lexicon_output import RANKED, LexiconOutput
from luchs.output import Format, Output
from luchs_corpus.tally import Tally
from luchs_indexer.queries import DEFAULT_TOP, RankedPhrase

if TYPE_CHECKING:
    from luchs import SavedLexicon

lexicon = typer_app("Keep lexicons under a name: in LUCHS_HOME, or on the server that --index names.")

_Name = Annotated[str, typer.Argument(help="The lexicon's name.")]
_Phrases = Annotated[list[str] | None, typer.Argument(metavar="PHRASE...")]
_PhraseFile = Annotated[str | None, option("--phrases", "A file with a phrase a line; - is stdin.", metavar="FILE")]


@lexicon.command()
def save(
    name: _Name,
    seeds: Seeds = None,
    seed_file: SeedFile = None,
    accept: Annotated[list[str] | None, option("--accept", "A phrase that always stays; repeatable.")] = None,
    reject: Annotated[list[str] | None, option("--reject", "A phrase that never returns; repeatable.")] = None,
    top: Annotated[int | None, option("--top", f"How many phrases the index may add; at first {DEFAULT_TOP}.")] = None,
    index: options.IndexLocation = None,
) -> None:
    """Expand seeds, and save the lexicon.

    One that has the name already gets the new seeds, and keeps its accepted and rejected phrases.

    Example: luchs lexicon save countries France Spain Italy --index my-index
    """
    with reporting(bars=False) as (tally, _):
        seeds = given_phrases(seeds, seed_file, "--seeds", tally)
        saved = luchs.open_lexicons(index).save(name, seeds, top, accept=accept or (), reject=reject or ())
        _sum_up(saved, tally)
        note_support(saved, tally)


@lexicon.command()
def show(
    name: _Name, index: options.IndexLocation = None, format: PhraseFormat = None, output: options.OutputFile = None
) -> None:
    """Print a saved lexicon.

    Example: luchs lexicon show countries --output countries.txt
    """
    saved, results = luchs.open_lexicons(index).get(name), LexiconOutput(RankedPhrase, format, output, RANKED)
    results.write([saved] if results.format == Format.jsonl else saved.phrases)


@lexicon.command("list")
def list_(index: options.IndexLocation = None, format: options.OutputFormat = None) -> None:
    """List the saved lexicons.

    Example: luchs lexicon list
    """
    Output(luchs.LexiconSummary, format).write(luchs.open_lexicons(index).list())


@lexicon.command()
def accept(
    name: _Name, phrases: _Phrases = None, file: _PhraseFile = None, index: options.IndexLocation = None
) -> None:
    """Add phrases that always stay.

    Example: luchs lexicon accept countries Malta Andorra
    """
    _review(luchs.open_lexicons(index).accept, name, phrases, file)


@lexicon.command()
def reject(
    name: _Name, phrases: _Phrases = None, file: _PhraseFile = None, index: options.IndexLocation = None
) -> None:
    """Take out phrases, which then never return.

    Example: luchs lexicon reject countries Europe
    """
    _review(luchs.open_lexicons(index).reject, name, phrases, file)


@lexicon.command()
def forget(
    name: _Name, phrases: _Phrases = None, file: _PhraseFile = None, index: options.IndexLocation = None
) -> None:
    """Undo accepting or rejecting phrases.

    Example: luchs lexicon forget countries Europe
    """
    _review(luchs.open_lexicons(index).forget, name, phrases, file)


@lexicon.command()
def refresh(name: _Name, index: options.IndexLocation = None) -> None:
    """Expand a saved lexicon again, with the index as it is now.

    Example: luchs lexicon refresh countries --index my-index
    """
    with reporting(bars=False) as (tally, _):
        lexicons = luchs.open_lexicons(index)
        old, new = lexicons.get(name), lexicons.refresh(name)
        before, after = ({each.phrase for each in saved.phrases} for saved in (old, new))
        tally.count("phrases added", len(after - before))
        tally.count("phrases dropped", len(before - after))
        _sum_up(new, tally)
        note_support(new, tally)


@lexicon.command()
def remove(name: _Name, index: options.IndexLocation = None) -> None:
    """Remove a saved lexicon.

    Example: luchs lexicon remove countries
    """
    with reporting(bars=False) as (tally, _):
        luchs.open_lexicons(index).remove(name)
        tally.note(f"The lexicon '{name}' is removed.")


def _review(
    decide: Callable[[str, list[str]], "SavedLexicon"], name: str, phrases: list[str] | None, file: str | None
) -> None:
    with reporting(bars=False) as (tally, _):
        _sum_up(decide(name, given_phrases(phrases, file, "--phrases", tally)), tally)


def _sum_up(saved: "SavedLexicon", tally: Tally) -> None:
    tally.note(
        f"The lexicon '{saved.name}' has {len(saved.phrases):,} phrases, from generation {saved.generation} of the "
        f"index. Seeds: {len(saved.seeds):,}, accepted: {len(saved.accepted):,}, rejected: {len(saved.rejected):,}."
    )
