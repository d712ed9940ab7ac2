"""Keeping a name from running as a formula when a spreadsheet opens a text file, and getting it back."""

import re

from .text import printable

_GUARD = "'"
# A spreadsheet takes off quotes and may trim spaces. Guards count too, so that guarding can be undone.
_FORMULA = re.compile(r"""[\s"']*(?:=.|[+@-](?![0-9]*[.,]?[0-9]+(?:[eE][+-]?[0-9]+)?$).*[^\W_])""")


def guarded(text: str) -> str:
    """One line, with an apostrophe before a formula. Numbers such as -1.5 and marks such as +/- need none."""
    text = printable(text)
    return _GUARD + text if _FORMULA.match(text) else text


def unguarded(texts: tuple[str, ...]) -> tuple[str, ...]:
    if _GUARD not in "".join(texts):
        return texts
    return tuple(text[1:] if text.startswith(_GUARD) and _FORMULA.match(text) else text for text in texts)
