"""Command-line options, made from the core's declarations."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from ..core.jobs.job import Job, Method
from ..core.options import Option, Options
from ..core.preparing.options import PrepareOptions
from ..core.reading.options import ReadOptions
from .completion import option_values

Command = TypeVar("Command", bound=Callable[..., Any])
Group = TypeVar("Group", bound=Options)


def options_of(*groups: type[Options]) -> Callable[[Command], Command]:
    """Gives a command every option of `groups`, as keywords that `chosen` sorts out again."""

    def decorate(command: Command) -> Command:
        for declared in reversed([declared for group in groups for declared in group.declared()]):
            command = _click_option(declared)(command)
        return command

    return decorate


def chosen(group: type[Group], values: dict[str, Any]) -> Group:
    return group(**{declared.name: values[declared.name] for declared in group.declared()})


def job_from(source: str, method: type[Method], values: dict[str, Any]) -> Job:
    return Job(source, chosen(method, values), chosen(ReadOptions, values), chosen(PrepareOptions, values))


def _click_option(declared: Option) -> Callable[[Command], Command]:
    return click.option(
        declared.flag,
        declared.name,
        type=click.Choice(declared.choices) if declared.choices else declared.kind,
        is_flag=declared.kind is bool or None,
        multiple=declared.repeats,
        default=declared.default,
        show_default=declared.kind is not bool and declared.default not in (None, "", ()),
        metavar=declared.metavar,
        help=declared.help,
        shell_complete=None if declared.choices else option_values,
    )
