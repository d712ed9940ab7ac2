"""Names that are not in the data, known by being printed as the genes are."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import pairwise

from ..wording import letters, outline
from .mentions import Mention

_TITLE = re.compile(
    r"""(?:(?: (?:cluster|centroid|group|class|c)_?[0-3]
      | (?:gene|name|orf|id|symbol|locus|probe|member|membership|assignment|cluster|centroid|description
          |annotation|function|result|answer|list|output|total|count|summary|report)s?
      | final|first|one|the|and|in|of|to|is|are|were|has|have|contains?|includes?|follows|following
      | done|end|eof|ok|finished|completed?|converged|success|(?:good)?bye|\.txt)[-_/]?){1,5}""",
    re.IGNORECASE | re.VERBOSE,
)
"""The only words that may stand where a gene could, alone or joined, as a title or a closing line."""
_WORD = re.compile(r"""(?<![\w$@%])[^\W_](?:[^\s,;|"'\[\]{}<>=:()]*[\w/])?""")
_DESCRIPTION = re.compile(r"(\t|  |)[ \t]*[^\W\d].*")
_PHRASE = re.compile(r"\s*[^\W\d]")
_FRACTION = re.compile(r"[0-9]\.[0-9]+")
_NO_GENE = "\0no gene\0"
_MOST_REPEATS = 3
_REACH = 1000


def usual_shapes(names: Iterable[str]) -> set[str]:
    """Without those of plain words, which sentences have too."""
    return {shape for shape in _usual(map(_shape, names)) if not shape.isalpha()}


def with_strangers(text: str, genes: list[Mention], shapes: Collection[str]) -> list[Mention]:
    """`shapes` are the `usual_shapes` of the data's names."""
    manner = _Manner([text[left.end : right.start] for left, right in pairwise(genes)] or [","], shapes)
    repeats = Counter(_WORD.findall(text))
    found: list[Mention] = []
    for gene in [*genes, None]:
        start, end = found[-1].end if found else 0, gene.start if gene else len(text)
        for word in _WORD.finditer(text, start, end):
            before = _NO_GENE * (not found) + text[max(start, word.start() - _REACH) : word.start()]
            after = text[word.end() : min(end, word.end() + _REACH)] + f"\n{_NO_GENE}" * (not gene)
            is_label = repeats[word[0]] > _MOST_REPEATS or not letters(word[0])
            if not is_label and manner.is_item(before, word[0], after):
                found.append(Mention(word[0], *word.span()))
                start = word.end()
        found += [gene] if gene else []
    return found


class _Manner:
    """What a list prints between one gene and the next: the tail of one line and the lead of another."""

    def __init__(self, gaps: list[str], shapes: Collection[str]) -> None:
        usual = _usual(map(outline, gaps))
        self.shapes = shapes
        self.is_described = 2 * sum(outline(gap) in usual for gap in gaps) < len(gaps)
        self.gaps = _usual(map(self._form, gaps)) | {"\n", "and", ",and"}
        self.tails = {gap.partition("\n")[0] for gap in self.gaps if "\n" in gap} | {"."}
        self.leads = {gap.rpartition("\n")[2] for gap in self.gaps if "\n" in gap}

    def is_item(self, before: str, word: str, after: str) -> bool:
        """`before` and `after` run to the nearest gene on each side."""
        _, line_end, lead = before.rpartition("\n")
        tail = after.partition("\n")[0]
        follows, precedes = self._form(before) in self.gaps, self._form(after) in self.gaps
        starts_line = bool(line_end) and not outline(lead)
        if _TITLE.fullmatch(word):
            return follows and not line_end and word != "and" and not _WORD.search(tail)
        if _shape(word) in self.shapes:
            is_beside_a_gene = not (letters(before) or self.is_described) or (precedes and ": " in lead[-2:])
            if follows or starts_line or is_beside_a_gene:
                return True
        starts_as_one = (
            "\n" not in after or lead.endswith(" are ") or (line_end and self._form(lead) in self.leads)
        )
        ends_as_one = self._form(tail) in self.tails or not (starts_line or _PHRASE.match(tail))
        return bool((precedes and starts_as_one) or (follows and ends_as_one)) and not self._heads_title(tail)

    def _heads_title(self, tail: str) -> bool:
        return self.is_described and all(map(_TITLE.fullmatch, _WORD.findall(tail)[:2] or [""]))

    def _form(self, gap: str) -> str:
        """An outline that tells fractions from counts, and has one mark for any description."""
        if self.is_described:
            gap = _DESCRIPTION.sub(lambda words: "|" * bool(words[1]) + "…", gap)
        return outline(_FRACTION.sub("0.", gap))


def _shape(name: str) -> str:
    """'YAL016W/TPD3' gives 'AAA0A/AAA0'."""
    return re.sub("[A-Z]", "A", re.sub("[a-z]", "a", re.sub("[0-9]+", "0", name)))


def _usual(texts: Iterable[str]) -> set[str]:
    """Those that are at least one in twenty."""
    counts = Counter(texts)
    return {text for text, count in counts.items() if 20 * count >= counts.total()}
