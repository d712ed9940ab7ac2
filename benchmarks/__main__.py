"""Runs the cases whose suite or name holds one of the given words, and prints Markdown tables."""

import argparse
import sys

from . import commands, explorer, library, wide
from .processes import BenchError

SUITES = {"library": library, "commands": commands, "explorer": explorer, "wide": wide}


def main() -> int:
    parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
    parser.add_argument("words", nargs="*", default=["library:", "commands:", "explorer:"])
    parser.add_argument("--list", action="store_true", help="name the cases and run none")
    asked = parser.parse_args()
    failed = chose_any = False
    for title, suite in SUITES.items():
        chosen = [case for case in suite.CASES if any(w in f"{title}: {case.name}" for w in asked.words)]
        if chosen:
            chose_any = True
            print(f"\n## {title}\n")
            print_row(suite.COLUMNS)
            print_row(["---"] * len(suite.COLUMNS))
        for case in chosen:
            try:
                print_row([case.name, *([] if asked.list else case.run())])
            except BenchError as error:
                failed = True
                print_row([case.name, f"FAILED: {error}"])
    if not chose_any:
        parser.error("no case holds these words; --list names the cases")
    return failed


def print_row(cells: list[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


sys.exit(main())
