"""Where an output names the data's genes, and the values that it prints after them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...core.matrix import Indices
from ..genes import TIME_POINTS
from .numbers import Numbers

_WORD = re.compile(r"\w+")
_CONTINUATION = re.compile(r"\w|[-./]\w*[A-Za-z]|(?<=[0-9])[-.][0-9]")
_IN_A_SENTENCE = re.compile(r"[A-Za-z] [0-9]+$|\.[0-9]+$")
_OF_A_COUNT = re.compile(r" (?:genes|members)\b")


class Mention(NamedTuple):
    name: str
    start: int
    end: int


class Row(NamedTuple):
    """A gene with its values."""

    name: str
    start: int
    places: Indices
    """The 15 or more numbers that follow it."""


def find_mentions(text: str, names: Iterable[str]) -> list[Mention]:
    """A script may print every name through `uc` or `lc`. One name in another case is another gene."""
    names = set(names)
    spellings = [{case(name): name for name in names} for case in (str, str.upper, str.lower)]
    usable = [each for each in spellings[1:] if len(each) == len(names) and each != spellings[0]]
    readings = (_spelled(text, each) for each in (spellings[0], *usable))
    return max(readings, key=lambda mentions: len({each.name for each in mentions}))


def _spelled(text: str, names: dict[str, str]) -> list[Mention]:
    """The longest name wins. Names may hold spaces and punctuation, so the text is not split."""
    by_first_word: dict[str, list[tuple[int, str]]] = {}
    for name in sorted(names, key=len, reverse=True):
        if word := _WORD.search(name):
            by_first_word.setdefault(word[0], []).append((word.start(), name))
    mentions, end = [], 0
    for word in _WORD.finditer(text):
        for offset, name in by_first_word.get(word[0], ()):
            start = word.start() - offset
            if start >= end and text.startswith(name, start) and _stands_alone(text, name, start):
                end = start + len(name)
                mentions.append(Mention(names[name], start, end))
    return mentions


def find_rows(numbers: Numbers, mentions: list[Mention]) -> list[Row]:
    """A row has its line to itself, unless most names are followed by values, which may then wrap."""
    text = numbers.text
    stops = [*(each.start for each in mentions[1:]), len(text)]
    firsts = np.searchsorted(numbers.starts, [each.end for each in mentions]).tolist()
    lasts = np.searchsorted(numbers.starts, stops).tolist()
    followed = [place for place in range(len(mentions)) if lasts[place] - firsts[place] >= TIME_POINTS]
    may_wrap = 2 * len(followed) > len(mentions) and len({mentions[place].name for place in followed}) > 1
    rows = []
    for place in followed:
        name, start, end = mentions[place]
        line_end = text.find("\n", end, stops[place])
        last = lasts[place] if line_end < 0 else int(np.searchsorted(numbers.starts, line_end))
        starts_line = place == 0 or "\n" in text[mentions[place - 1].end : start]
        if last - firsts[place] >= TIME_POINTS and (starts_line or may_wrap):
            rows.append(Row(name, start, np.arange(firsts[place], last)))
        elif may_wrap:
            rows.append(
                Row(name, start, np.arange(firsts[place], min(lasts[place], firsts[place] + 2 * TIME_POINTS)))
            )
    return rows


def _stands_alone(text: str, name: str, start: int) -> bool:
    """A name that is a number must not be part of a fraction, a label or a count."""
    end = start + len(name)
    if _CONTINUATION.match(text, end):
        return False
    return not name.isdecimal() or not (
        _IN_A_SENTENCE.search(text, max(0, start - 2), end) or _OF_A_COUNT.match(text, end)
    )
