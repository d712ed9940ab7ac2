"""Finding the list of cluster 1's genes, among other lists and remarks."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...core.matrix import Texts
from .iterations import CLUSTER_LABEL
from .mentions import Mention
from .numbers import outline

_GENE = "\0"
_TOKEN = re.compile(r"""\0|[^\W_][^\s,;|"'\[\]{}<>=:()\0]*""")
_HEADING = re.compile(r"[A-Za-z]\W+\w|\w:|[\[\]{}]")
_TITLE_WORD = re.compile(
    r"[A-Z][a-z]+\W*|[a-z]+[.!]+|[0-9.]+\W*|(?i:(?:cluster|centroid|c)_?[0-9]\w*|gene_?(?:name|id|list)s?|"
    r"(?:gene|name|orf|id|member|cluster|centroid|result|answer|list|output|total|count)s?|"
    r"summary|report|membership|final|first|one|and|done|end|eof|ok|finished|complete|converged|bye)\W*"
)
"""What may stand alone as a title or a closing line."""
_PLAIN_WORD = re.compile(rf"[a-z]+\W*|{_TITLE_WORD.pattern}")
_PROSE = re.compile(r"[A-Za-z]\S.*")
_TAG = re.compile(r"(?<![\w.])(?:[0-9]+|[ABC])(?!\w|\.[0-9])")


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

    titles: list[str] = field(default_factory=list)
    """The lines before its first gene."""
    lines: list[_Line] = field(default_factory=list)
    has_genes: bool = False

    @property
    def label(self) -> int | None:
        """The cluster that the titles name; if they name several, as sizes do, that of the last."""
        labels = [CLUSTER_LABEL.findall(title) for title in self.titles if re.search(r"\w", title)]
        named = {label for each in labels for label in each}
        named = named if len(named) < 2 else set(labels[-1])
        return int(*named) if len(named) == 1 else None


class _Reading(NamedTuple):
    """One way to read a section as cluster 1."""

    place: int
    names: list[str]
    likeness: float
    is_titled: bool


def find_members(
    text: str, mentions: Sequence[Mention], centroid_starts: Sequence[int], ours: Texts
) -> Members | None:
    """Of the lists not labelled as another cluster's, the last that resembles `ours`, else the closest."""
    sections = [_undescribed(section) for section in _sections(_lines(text, mentions, centroid_starts))]
    labelled = [_labelled_names(section) for section in sections]
    first = 0 if any(label == 0 for pairs in labelled for label, _ in pairs) else 1
    expected, readings = Counter(ours), []
    for place, (section, pairs) in enumerate(zip(sections, labelled, strict=True)):
        if names := [name for label, name in pairs if label in (first, None)]:
            is_titled = any(label == first for label, _ in pairs)
            for each in filter(None, [names, _lowest_tagged(section)]):
                shared = (Counter(each) & expected).total()
                readings.append(_Reading(place, each, shared / (len(each) + len(ours) - shared), is_titled))

    def rank(each: _Reading) -> tuple[int, float]:
        breaks_off = (
            each.is_titled and each.place == len(sections) - 1 and lost_from_the_end(tuple(each.names), ours)
        )
        return (each.place if breaks_off or each.likeness > 0.5 else -1), each.likeness

    best = max(readings, key=rank, default=None)
    # A gene or two in a warning are no list.
    if best is None or not (best.likeness or best.is_titled or len(best.names) > 2):
        return None
    strangers = _strangers(sections[best.place], set(best.names))
    return Members((*best.names, *strangers), best.place == len(sections) - 1)


def lost_from_the_end(theirs: Texts, ours: Texts) -> Texts:
    """If the list is ours, in file order or sorted, and breaks off, perhaps within a name."""
    for order in (ours, tuple(sorted(ours))):
        last = len(theirs) - 1
        if last < len(order) and theirs[:last] == order[:last] and order[last].startswith(theirs[last]):
            return order[last + (theirs[last] == order[last]) :]
    return ()


def _lines(text: str, mentions: Sequence[Mention], centroid_starts: Sequence[int]) -> Iterator[_Line | None]:
    """None stands for a line, or the start of one, that holds values of a centroid."""
    mention_starts, start = [each.start for each in mentions], 0
    for line in text.split("\n"):
        end = start + len(line)
        found = mentions[bisect_left(mention_starts, start) : bisect_left(mention_starts, end)]
        values = centroid_starts[bisect_left(centroid_starts, start) : bisect_left(centroid_starts, end)]
        if values:
            # Beside a centroid, a number that is also a gene's name is a label.
            found = [each for each in found if not each.name.isdecimal()]
            start = max([start, *(each for each in values if each < found[0].start)]) if found else end
            yield None
        edges = [start, *(edge for each in found for edge in (each.start, each.end)), end]
        pieces = [text[left:right] for left, right in zip(edges[::2], edges[1::2], strict=True)]
        if found or pieces[0].strip():
            yield _Line(
                _GENE.join(piece.replace(_GENE, " ") for piece in pieces), [each.name for each in found]
            )
        start = end + 1


def _sections(lines: Iterator[_Line | None]) -> Iterator[_Section]:
    section = _Section()
    for line in lines:
        if line is None or (section.has_genes and _starts_section(line, section)):
            yield section
            section = _Section()
        if line is not None:
            if not section.has_genes and len(line.names) != 1:
                section.titles.append(line.form.partition(_GENE)[0].strip())
            section.lines.append(line)
            section.has_genes |= bool(line.names)
    yield section


def _starts_section(line: _Line, section: _Section) -> bool:
    """A heading does, but not a title that comes again on a new page, nor a gene that we do not know."""
    if line.names:
        # 'Cluster 2: A B C' is both a heading and a part of its list.
        label = CLUSTER_LABEL.search(line.form.partition(_GENE)[0])
        return (
            len(line.names) > 1
            and bool(label)
            and line.form.partition(_GENE)[0].strip() not in section.titles[-1:]
        )
    if line.form.strip() in section.titles[-5:] and re.search("[A-Za-z]", line.form):
        return False
    recent = {_opening(each.form) for each in section.lines[-3:] if each.names}
    shapes = {_shape(each.form) for each in section.lines[-20:] if each.names}
    for token in _TOKEN.findall(line.form)[:5]:
        if not _TITLE_WORD.fullmatch(token) and _shape(line.form.replace(token, _GENE, 1)) in shapes:
            return False
        if not _PLAIN_WORD.fullmatch(token) and _opening(line.form.replace(token, _GENE, 1)) in recent:
            return False
    return bool(_HEADING.search(line.form) or CLUSTER_LABEL.search(line.form))


def _shape(form: str) -> str:
    return re.sub("[0-9]", "0", form)


def _opening(form: str) -> str:
    """A line up to the character after its first gene."""
    before, _, after = form.partition(_GENE)
    return outline(before) + _GENE + after[:1]


def _undescribed(section: _Section) -> _Section:
    """Where each line is a gene and words of its own, those may speak of other genes and 'clusters'."""
    remarks = [line.form.partition(_GENE)[2] for line in section.lines if line.names]
    plain = [each for each in remarks if _PROSE.search(each) and not CLUSTER_LABEL.search(each)]
    if 2 * sum(_GENE not in each for each in plain) <= len(remarks) or len(set(map(outline, plain))) < 3:
        return section
    lines = []
    for form, names in section.lines:
        before, mark, remark = form.partition(_GENE)
        if not mark and lines and lines[-1].names:
            before, mark, remark = form.partition("\t")
        form = before + mark + _PROSE.sub("Description", remark)
        lines.append(_Line(form, names[: form.count(_GENE)]))
    return replace(section, lines=lines)


def _labelled_names(section: _Section) -> list[tuple[int | None, str]]:
    """A label before a name on its line counts first, then one after it, then the section's."""
    pairs, heading = [], section.label if section.has_genes else None
    for form, names in section.lines:
        labels = [
            int(found[-1]) if (found := CLUSTER_LABEL.findall(piece)) else None for piece in form.split(_GENE)
        ]
        label = next((each for each in labels if each is not None), heading)
        follows = labels[0] is None and labels[-1] is not None
        for name, beside in zip(names, labels[follows:], strict=False):
            label = label if beside is None else beside
            pairs.append((label, name))
    return pairs


def _lowest_tagged(section: _Section) -> list[str]:
    """Where a bare column of numbers or letters gives every gene's cluster, the genes of the first."""
    lines = [line for line in section.lines if line.names]
    for column in zip(*(_TAG.findall(line.form) for line in lines), strict=False):
        if len(set(column)) > 1 and any(set(column) <= set(tags) for tags in ("012", "123", "ABC")):
            lowest = min(column)
            return [
                name for line, tag in zip(lines, column, strict=True) if tag == lowest for name in line.names
            ]
    return []


class _Word(NamedTuple):
    text: str
    """A gene's name, if it is one."""
    is_gene: bool
    left: tuple[str, str]
    right: tuple[str, str]
    """The punctuation on that side, and the outline of the word beyond it."""
    shape: str
    """Its line, were this word its only gene, with zeros for digits."""


def _strangers(section: _Section, members: Collection[str]) -> list[str]:
    """Words that stand where the genes do, but are not in the data."""
    words = [word for line in section.lines for word in _words(line)]
    places = [place for place, word in enumerate(words) if word.is_gene and word.text in members]
    lefts, rights = {words[place].left for place in places}, {words[place].right for place in places}
    separators = {punctuation for punctuation, _ in rights}
    repeats = Counter(outline(word.text) for word in words if not word.is_gene)

    shapes = {_shape(line.form) for line in section.lines if line.names and line.names[0] in members}

    def is_stranger(place: int, word: _Word) -> bool:
        if word.shape in shapes and not _TITLE_WORD.fullmatch(word.text):
            return True
        fits_left, fits_right = word.left in lefts, word.right in rights
        if _PLAIN_WORD.fullmatch(word.text):
            if places[0] < place < places[-1]:
                return fits_left and fits_right
            # At either end of the list it is a gene only if it is no part of a phrase.
            is_alone = fits_left and fits_right and word.right[1] in ("\n", _GENE)
            is_listed = any(
                side[0] and side[1] == _GENE for side in {word.left} & lefts | {word.right} & rights
            )
            return (is_alone or is_listed) and not _TITLE_WORD.fullmatch(word.text)
        if (fits_left and word.left[1] == _GENE) or (fits_right and word.right[1] == _GENE):
            # What stands beside the genes on most lines is a label.
            return not 2 * repeats[outline(word.text)] > len(section.lines) > 2
        return fits_left and (word.right[1] == "\n" or word.right[0] in separators)

    return [
        word.text.rstrip(".")
        for place, word in enumerate(words)
        if not word.is_gene and is_stranger(place, word)
    ]


def _words(line: _Line) -> Iterator[_Word]:
    tokens, names = _TOKEN.findall(line.form), iter(line.names)
    punctuation = ["".join(gap.split()) for gap in _TOKEN.split(line.form)]
    beyond = ["\n", *map(outline, tokens), "\n"]
    for place, token in enumerate(tokens):
        left, right = (punctuation[place], beyond[place]), (punctuation[place + 1], beyond[place + 2])
        shape = _shape(line.form.replace(token, _GENE, 1)) if place < 9 and not line.names else ""
        yield _Word(next(names) if token == _GENE else token, token == _GENE, left, right, shape)
