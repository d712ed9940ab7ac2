"""Where an output names the data's genes."""

import re
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from ....core.errors import InputError

MOST_NAMES = 250_000
WHOLE_NUMBER = re.compile(r"(?<![\w.])(?<![0-9]e-)[0-9]+(?!\w|\.[0-9]| (?:genes|members)\b|[.)] +[0-9])")
"""One that is no part of a fraction, and no count of genes or number of a list's item."""
_WORD = re.compile(r"\w+")
_CONTINUATION = re.compile(r"\w|[-./]\w*[A-Za-z]|(?<=[0-9])[-.][0-9]")


class Mention(NamedTuple):
    name: str
    start: int
    end: int


def find_mentions(text: str, names: Collection[str]) -> list[Mention]:
    """A script may print every name through `uc` or `lc`. One name in another case is another gene."""
    spellings = [{case(name): name for name in names} for case in (str, str.upper, str.lower)]
    usable = [each for each in spellings[1:] if len(each) == len(names) and each != spellings[0]]
    readings = (_spelled(text, each) for each in (spellings[0], *usable))
    return max(readings, key=lambda mentions: len({each.name for each in mentions}))


def check_name_count(count: int) -> None:
    if count > MOST_NAMES:
        raise InputError(f"The output has over {MOST_NAMES:,} names, the limit; shorten it.")


def _spelled(text: str, names: dict[str, str]) -> list[Mention]:
    """The longest name wins. Names may hold spaces and punctuation, so the text is not split."""
    by_first_word: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for name in sorted(names, key=len, reverse=True):
        if word := _WORD.search(name):
            by_first_word[word[0]].append((word.start(), name))
    mentions, end = [], 0
    for word in _WORD.finditer(text):
        for offset, name in by_first_word.get(word[0], ()):
            start = word.start() - offset
            if start >= end and text.startswith(name, start) and _stands_alone(text, name, start):
                end = start + len(name)
                mentions.append(Mention(names[name], start, end))
                check_name_count(len(mentions))
    return mentions


def _stands_alone(text: str, name: str, start: int) -> bool:
    is_whole = not name.isdecimal() or WHOLE_NUMBER.match(text, start)
    return bool(is_whole) and not _CONTINUATION.match(text, start + len(name))
