"""The command line's parser, asked without running anything."""

import typer

from luchs.cli import app

LUCHS = typer.main.get_command(app)


def commands_under(command, *above):
    """Each command and group, with the names that lead to it."""
    yield above, command
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands_under(inner, *above, name)


def parse(words):
    """Raises unless `luchs` accepts these words."""
    command, words = LUCHS, list(words)
    while hasattr(command, "commands"):
        command = command.commands[words.pop(0)]
    command.make_context("luchs", words)
