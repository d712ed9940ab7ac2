"""A mistake in the words of a command, as one sentence with the cause and what to do."""

import os
import re
from difflib import get_close_matches

import click

from ..core.text import either
from .completion import BUNDLED

_ARGUMENTS = {
    "SOURCE": "a file, - for a pipe, a saved run, or a bundled set such as iris",
    "RUN": "a run that was saved with -o NAME.clustty",
}
_LEAST_LIKENESS = 0.75


def usage_message(error: click.UsageError) -> str:
    if isinstance(error, click.NoSuchOption) and error.ctx:
        return _unknown_option(error.option_name, error.ctx)
    if isinstance(error, click.BadOptionUsage):
        if "requires" in error.message:
            return f"{error.option_name} needs a value; give one after it."
        return f"{error.option_name} takes no value; give it alone."
    command = _command(error.ctx)
    see_help = f"see `{command} --help`"
    if isinstance(error, click.MissingParameter) and error.param:
        name = error.param.human_readable_name
        return f"`{command}` needs {name}; {f'give {_ARGUMENTS[name]}' if name in _ARGUMENTS else see_help}."
    if isinstance(error, click.BadParameter) and error.param:
        flag = error.param.opts[0]
        if error.message.startswith("must"):
            return f"{flag} {error.message}."
        return f"{flag}: {error.message.rstrip('.')}; {see_help}."
    if extra := re.fullmatch(r"Got unexpected extra arguments? \((.*)\)", error.message, re.DOTALL):
        return (
            f"`{command}` has no use for {extra[1]!r}; put an option before each value, "
            "and quotes around a value with spaces."
        )
    return f"{error.message.rstrip('.?')}; {see_help}."


def mistyped_command(word: str, commands: list[str]) -> str | None:
    """The sentence, if a first word that is no source is nearly a command."""
    if word.startswith("-") or word in BUNDLED or os.path.lexists(word):
        return None
    close = get_close_matches(word.lower(), [*commands, "--help"], 1, _LEAST_LIKENESS)
    return f"There is no command or file {word!r}; did you mean clustty {close[0]}?" if close else None


def _unknown_option(typed: str, ctx: click.Context) -> str:
    command, root = _command(ctx), ctx.find_root()
    lacks = f"`{command}` has no option {typed}"
    assert isinstance(root.command, click.Group)
    others = ((name, root.command.get_command(root, name)) for name in root.command.list_commands(root))
    if owners := [name for name, other in others if other and typed in _flags(other).values()]:
        return f"{lacks}; leave it out, or use a command that has it: {either(owners)}."
    flags = _flags(ctx.command)
    close = get_close_matches(typed.lstrip("-").lower(), flags, 1, _LEAST_LIKENESS)
    return f"{lacks}; did you mean {flags[close[0]]}?" if close else f"{lacks}; see `{command} --help`."


def _flags(command: click.Command) -> dict[str, str]:
    """By the names of the options, so that --output finds -o."""
    options = (each for each in command.params if isinstance(each, click.Option))
    return {(each.name or "").replace("_", "-"): each.opts[0] for each in options}


def _command(ctx: click.Context | None) -> str:
    return f"{_command(ctx.parent)} {ctx.info_name}" if ctx and ctx.parent else "clustty"
