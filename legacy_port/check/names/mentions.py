"""Where an output names the data's genes."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from ..wording import CLUSTER_LABEL, LIST_KEY, letters, outline

_WORD = re.compile(r"\w+")
_CONTINUATION = re.compile(r"\w|[-./]\w*[A-Za-z]|(?<=[0-9])[-.][0-9]")
_WHOLE_NUMBER = re.compile(r"(?<![\w.])(?<![0-9]e-)[0-9]+(?!\w|\.[0-9]| (?:genes|members)\b)")
_MOST_LABELS = 3
_LONGEST_LEAD = 60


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
            is_whole = _WHOLE_NUMBER.match(text, start) if name.isdecimal() else True
            if (
                start >= end
                and text.startswith(name, start)
                and is_whole
                and not _CONTINUATION.match(text, start + len(name))
            ):
                end = start + len(name)
                mentions.append(Mention(names[name], start, end))
    return mentions


def numbered_genes(text: str, names: Collection[str]) -> list[Mention]:
    """Where genes are named by numbers, the numbers that are no label, rank or count.

    Numbers with the same text before them on their lines are a column, and are judged together.
    """
    labels = {label.start(1) for pattern in (CLUSTER_LABEL, LIST_KEY) for label in pattern.finditer(text)}
    numbers = [
        Mention(each[0], *each.span()) for each in _WHOLE_NUMBER.finditer(text) if each.start() not in labels
    ]
    columns: dict[str, list[Mention]] = defaultdict(list)
    for each in numbers:
        columns[outline(text[max(0, each.start - _LONGEST_LEAD) : each.start].rpartition("\n")[2])].append(
            each
        )
    long = [column for column in columns.values() if len(column) > _MOST_LABELS]
    varied = [column for column in long if _names_genes(column, names)]
    unranked = [column for column in varied if not _counts_up(column)]
    loose = set(_in_runs(text, numbers)).difference(*long)
    return sorted(loose.union(*(unranked or varied)), key=lambda each: each.start)


def _names_genes(column: list[Mention], names: Collection[str]) -> bool:
    distinct = {each.name for each in column}
    return len(distinct) > _MOST_LABELS and 2 * sum(each in names for each in distinct) > len(distinct)


def _counts_up(column: list[Mention]) -> bool:
    return [each.name for each in column] in (
        [str(first + n) for n in range(len(column))] for first in (0, 1)
    )


def _in_runs(text: str, numbers: list[Mention]) -> Iterator[Mention]:
    """All on a line without words; on any other, those with a list's separator between them."""
    for start, group in groupby(numbers, lambda each: text.rfind("\n", 0, each.start) + 1):
        line = list(group)
        if not letters(text[start : line[-1].end] + text[line[-1].end :].partition("\n")[0]):
            yield from line
        elif gaps := [outline(text[left.end : right.start]) for left, right in pairwise(line)]:
            [(separator, _)] = Counter(gaps).most_common(1)
            for pair, gap in zip(pairwise(line), gaps, strict=True):
                if gap in (separator, "and", ",and") and not letters(separator):
                    yield from pair
