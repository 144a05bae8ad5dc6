"""The examples in the help, which come from the commands' docstrings."""

from inspect import getdoc

import typer

_EXAMPLE = "Example: "
_UNWRAPPED = "\b\n"


def show_examples(group: typer.Typer) -> None:
    """Keep each example on one line, so that it can be pasted, and give a group that of its first command."""
    for command in group.registered_commands:
        about, label, example = (getdoc(command.callback) or "").partition(_EXAMPLE)
        command.help = about + _UNWRAPPED + label + example
        if not isinstance(group.info.epilog, str):
            group.info.epilog = _UNWRAPPED + label + example
    for inner in group.registered_groups:
        if inner.typer_instance:
            show_examples(inner.typer_instance)
