"""Finding the list of cluster 1's genes, among other lists and remarks."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...core.matrix import Texts
from .iterations import CLUSTER_LABEL
from .mentions import Mention
from .vectors import outline

_GENE = "\0"
_TOKEN = re.compile(r"""\0|(?=[^\s,;|"'\[\]{}<>=:()\0]*[^\W_])[^\s,;|"'\[\]{}<>=:()\0]+""")
_HEADING = re.compile(r"[A-Za-z]\W+\w|\w:|[\[\]{}]")
_PLAIN_WORD = re.compile(
    r"\W*(?:[A-Z]?[a-z]+|[0-9.]+|(?i:(?:cluster|centroid|c)_?[0-9]|gene(?:s|_?names?|_?ids?)?|names?|orfs?|members"
    r"|total|count|done|end|eof|ok|finished))\W*"
)
_INTEGER = re.compile(r"(?<![\w.])[0-9]+(?!\w|\.[0-9])")


class Members(NamedTuple):
    names: Texts
    """In the order printed, and then any that are not in the data."""
    ends_the_output: bool


class _Line(NamedTuple):
    form: str
    """Its text, with one mark in place of each gene."""
    names: list[str]


@dataclass
class _Section:
    """Lines from one heading to the next."""

    label: int | None
    lines: list[_Line] = field(default_factory=list)
    names: list[str] = field(default_factory=list)


class GeneLists:
    def __init__(self, text: str, mentions: Sequence[Mention], centroid_starts: Sequence[int]) -> None:
        self._sections = list(_sections(_lines(text, mentions, centroid_starts)))

    def first_cluster(self, ours: Collection[str]) -> Members | None:
        """Of the lists that no label gives to another cluster, the last that resembles `ours`."""
        labelled = [(section, _labelled_names(section)) for section in self._sections if section.names]
        first = 0 if any(label == 0 for _, pairs in labelled for label, _ in pairs) else 1
        lists = []
        for section, pairs in labelled:
            names = [name for label, name in pairs if label in (first, None)]
            is_titled = any(label == first for label, _ in pairs)
            lists += [
                (section, each, is_titled) for each in (names, _lowest_tagged(section)) if names and each
            ]
        if not lists:
            return None
        likeness = [_likeness(names, ours) for _, names, _ in lists]
        # Of two readings of one section the better counts; of two sections that resemble ours, the later.
        order = {id(section): place for place, section in enumerate(self._sections)}
        best = max(
            range(len(lists)), key=lambda n: (likeness[n] > 0.5 and order[id(lists[n][0])] + 1, likeness[n])
        )
        section, names, is_titled = lists[best]
        if not (likeness[best] or is_titled or len(names) > 2):
            return None
        return Members((*names, *_strangers(section, set(names))), section is self._sections[-1])


def _lines(text: str, mentions: Sequence[Mention], centroid_starts: Sequence[int]) -> Iterator[_Line | None]:
    """None stands for a line, or the start of one, that holds values of a centroid."""
    mention_starts, start = [each.start for each in mentions], 0
    for line in text.split("\n"):
        end = start + len(line)
        found = mentions[bisect_left(mention_starts, start) : bisect_left(mention_starts, end)]
        after = bisect_left(centroid_starts, end)
        if after > bisect_left(centroid_starts, start):
            # Beside a centroid, a number that is also a gene's name is a label.
            found = [each for each in found if not each.name.isdecimal()]
            start = min((each.start for each in found), default=end)
            yield None
        edges = [start, *(edge for each in found for edge in (each.start, each.end)), end]
        pieces = [text[left:right] for left, right in zip(edges[::2], edges[1::2], strict=True)]
        if found or pieces[0].strip():
            yield _Line(
                _GENE.join(piece.replace(_GENE, " ") for piece in pieces), [each.name for each in found]
            )
        start = end + 1


def _sections(lines: Iterator[_Line | None]) -> Iterator[_Section]:
    section, titles = _Section(None), set()
    for line in lines:
        is_heading = line is not None and not line.names and _is_heading(line, section, titles)
        # 'Cluster 2: A B C' is both a heading and a part of its list.
        label = CLUSTER_LABEL.search(line.form.partition(_GENE)[0]) if line else None
        starts_list = line is not None and len(line.names) > 1 and bool(label)
        if line is None or ((is_heading or starts_list) and section.names):
            yield section
            section, titles = _Section(None), set()
        if line is None:
            continue
        if not section.names:
            section.label = int(label[1]) if label and (starts_list or not line.names) else section.label
            titles.add(line.form)
        section.lines.append(line)
        section.names += line.names
    yield section


def _is_heading(line: _Line, section: _Section, titles: Collection[str]) -> bool:
    """Neither a title that comes again on a new page, nor the line of a gene that we do not know."""
    if line.form in titles and re.search("[A-Za-z]", line.form):
        return False
    recent = {_opening(each.form) for each in section.lines[-3:] if each.names}
    for token in _TOKEN.findall(line.form)[:5]:
        if not _PLAIN_WORD.fullmatch(token) and _opening(line.form.replace(token, _GENE, 1)) in recent:
            return False
    return bool(_HEADING.search(line.form) or CLUSTER_LABEL.search(line.form))


def _opening(form: str) -> str:
    """A line up to the character after its first gene."""
    before, _, after = form.partition(_GENE)
    return outline(before) + _GENE + after[:1]


def _labelled_names(section: _Section) -> list[tuple[int | None, str]]:
    """A label before a name on its line counts first, then one after it, then the section's."""
    pairs = []
    for form, names in section.lines:
        labels = [
            int(found[-1]) if (found := CLUSTER_LABEL.findall(piece)) else None for piece in form.split(_GENE)
        ]
        label = next((each for each in labels if each is not None), section.label)
        follows = labels[0] is None and labels[-1] is not None
        for name, beside in zip(names, labels[follows:], strict=False):
            label = label if beside is None else beside
            pairs.append((label, name))
    return pairs


def _lowest_tagged(section: _Section) -> list[str]:
    """Where a bare column of numbers gives every gene's cluster, the genes of the first."""
    lines = [line for line in section.lines if line.names]
    for column in zip(*(_INTEGER.findall(line.form) for line in lines), strict=False):
        if len(set(column)) > 1 and (set(column) <= {"0", "1", "2"} or set(column) <= {"1", "2", "3"}):
            lowest = min(column)
            return [
                name for line, tag in zip(lines, column, strict=True) if tag == lowest for name in line.names
            ]
    return []


def _likeness(names: Sequence[str], ours: Collection[str]) -> float:
    theirs, expected = Counter(names), Counter(ours)
    return (theirs & expected).total() / (theirs | expected).total()


def _strangers(section: _Section, members: Collection[str]) -> list[str]:
    """Words that stand where genes do, but are not in the data. Around the list, plain words are not genes."""
    slots = []
    for form, names in section.lines:
        tokens, remaining = _TOKEN.findall(form), iter(names)
        gaps = ["".join(gap.split()) or " " for gap in _TOKEN.split(form)]
        kinds = ["\n", *map(outline, tokens), "\n"]
        for place, token in enumerate(tokens):
            name = next(remaining) if token == _GENE else None
            slots.append((token, name, (kinds[place], gaps[place]), (gaps[place + 1], kinds[place + 2])))
    places = [place for place, (_, name, _, _) in enumerate(slots) if name in members]
    lefts, rights = {slots[place][2] for place in places}, {slots[place][3] for place in places}
    separators = {gap for gap, _ in rights}
    # A word beside the genes of a line is a label if it comes again and again.
    repeats = Counter(outline(token) for token, name, _, _ in slots if name is None)
    return [
        token
        for place, (token, name, left, right) in enumerate(slots)
        if name is None
        and left in lefts
        and (
            (right in rights and places[0] < place < places[-1])
            if _PLAIN_WORD.fullmatch(token)
            else (right[1] == "\n" or right[0] in separators)
        )
        and not (left[0] == _GENE and 2 * repeats[outline(token)] > len(section.lines) > 2)
    ]
