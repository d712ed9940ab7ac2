"""The `clustty` command: finds the subcommand, and turns every expected failure into one sentence."""

import os
import sys
from importlib import import_module
from typing import Any

import click

from ..core.errors import InputError, message_of
from ..core.text import printable

# The summaries stand here so that --help imports no command.
COMMANDS = {
    "explore": "Open the explorer (the default: `clustty SOURCE`).",
    "datasets": "List the bundled data sets.",
    "info": "Say what was read from a file, and how.",
    "prepare": "Filter, transform and scale a matrix.",
    "kmeans": "Cluster rows by k-means.",
    "choose-k": "Score a range of k.",
    "tree": "Cluster rows hierarchically.",
    "classify": "Classify rows by k-NN, QDA or LDA.",
    "enrich": "Find gene sets over-represented in each cluster.",
    "export": "Write tables and figures from a saved run.",
    "legacy": "The Perl yeast workflow, and the check of its outputs.",
}
BAD_INPUT, INTERRUPTED, CLOSED_PIPE = 2, 130, 141


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return import_module(f".commands.{cmd_name.replace('-', '_')}", __package__).command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = bool(args) and args[0] in (*COMMANDS, "--help", "-h", "--version")
        return super().parse_args(ctx, args if named or ctx.resilient_parsing else ["explore", *args])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:
            _discard_stdout()
            ctx.exit(CLOSED_PIPE)
        except KeyboardInterrupt:
            _fail("Interrupted.", INTERRUPTED)
        except (InputError, MemoryError) as error:
            _fail(message_of(error))
        except OSError as error:
            _discard_stdout()
            _fail(message_of(error))
        else:
            return result


def _fail(message: str, status: int = BAD_INPUT) -> None:
    click.echo(f"clustty: {printable(message)}", err=True)
    sys.exit(status)


def _discard_stdout() -> None:
    """Python would otherwise try the failed write again on exit, and complain."""
    if sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="clustty")
def main() -> None:
    """Explore and cluster gene-expression data in the terminal.

    SOURCE is a file, - for a pipe, a saved run, or a bundled data set.

    \b
    Examples:
      clustty                        step through k-means on the yeast cell cycle
      clustty counts.tsv -k 6 --prep counts
      clustty kmeans iris -k 3 -o members.tsv
    """
