"""Which iteration and which centroid each printed vector is."""

import re
from itertools import accumulate, count, pairwise, product, takewhile
from typing import NamedTuple

import numpy as np

from ...core.matrix import Floats, Indices
from ..workflow import ITERATIONS
from .numbers import Numbers, Printed, outline

CLUSTER_LABEL = re.compile(
    r"(?<![a-z0-9])(?:cluster|centroid|cent(?:er|re)?|group|class|mean|c)"
    r"[ \t_#:=\[{('\"]*(?:no\.? ?|number )?"
    r"([0-3])(?![0-9]|\.[0-9])",
    re.IGNORECASE,
)
_KEY = re.compile(r"(?<![\w.])([0-3])['\"]? *(?:=>|:)")
_ITERATION_LABELS = [
    re.compile(pattern, re.IGNORECASE | re.MULTILINE)
    for pattern in (
        r"\b(?:it|iter|iteration|round|step|pass|cycle|loop|run|epoch|i)"
        r"[ \t_#:=.\[(]*([0-9]{1,4})\b(?!\.[0-9])",
        r"\b([0-9]{1,4})(?:st|nd|rd|th)? (?:iteration|round|step|pass|cycle)",
        r"\b([0-9]{1,4}) ?(?:/|of) ?10\b",
        r"^[^\w\n]*(?:VAR)?([0-9]{1,4})[^\w\n]*\n",
    )
]
_IN_ORDER = [0, 1, 2]
_FINAL = re.compile(r"\b(?:final|last|result|converged)", re.IGNORECASE)


class Centroid(NamedTuple):
    iteration: int
    """By our count, in which 0 is the start. It is above 10 if the script went on."""
    cluster: int
    """From 0."""
    places: Indices


class _Block(NamedTuple):
    """The centroids of one iteration."""

    vectors: Indices
    heading: str
    """The text since the block before."""
    printed: Printed

    def agreement(self, centroids: Floats) -> float:
        return float(self.printed.agrees(centroids[: len(self.vectors)]).mean())


def identify(numbers: Numbers, vectors: Indices, ours: Floats) -> list[Centroid]:
    """`vectors` are in the order of the text, and `ours` is 11 × 3 × 15."""
    if not len(vectors):
        return []
    if unfinished := _unfinished(numbers, vectors, ours):
        return unfinished
    blocks = _blocks(numbers, _iteration_by_iteration(numbers, vectors, ours), ours)
    return [
        Centroid(iteration, cluster, places)
        for iteration, block in zip(_iterations(blocks, ours), blocks, strict=True)
        for cluster, places in enumerate(block.vectors)
    ]


def _unfinished(numbers: Numbers, vectors: Indices, ours: Floats) -> list[Centroid]:
    """Right centroids that stop short of a whole run, and that only their labels put in threes."""
    clusters, end = [], 0
    for places in vectors:
        labels = CLUSTER_LABEL.findall(numbers.text[end : numbers.starts[places[0]]])[-1:] or clusters[-1:]
        clusters += map(int, labels)
        end = numbers.ends[places[-1]]
    whole = len(clusters) // 3 * 3
    in_threes = all(len(set(clusters[first : first + 3])) == 3 for first in range(0, whole, 3))
    if len(clusters) < len(vectors) or not (
        clusters == sorted(clusters) or (in_threes and whole < len(clusters))
    ):
        return []
    for first_label, first_iteration in product((1, 0), repeat=2):
        iterations = {label: count(first_iteration) for label in clusters}
        found = [
            Centroid(next(iterations[label]), label - first_label, places)
            for label, places in zip(clusters, vectors, strict=True)
        ]
        if sum(each.iteration > 0 for each in found) < 3 * ITERATIONS and all(
            iteration <= ITERATIONS
            and 0 <= cluster < 3
            and numbers.printed(places).agrees(ours[iteration, cluster]).all()
            for iteration, cluster, places in found
        ):
            return found
    return []


def _iteration_by_iteration(numbers: Numbers, vectors: Indices, ours: Floats) -> Indices:
    """A script may print all that became of centroid 1, then of 2, then of 3; or each one old and new."""
    if len(vectors) % 6 == 0:
        old_then_new = vectors.reshape(-1, 3, 2, vectors.shape[1]).swapaxes(1, 2).reshape(vectors.shape)
        if numbers.printed(old_then_new[:3]).agrees(ours[0]).mean() > 0.9:
            return old_then_new
    if len(vectors) % 3:
        return vectors

    def error(order: Indices) -> float:
        printed = numbers.values[order].reshape(-1, *ours.shape[1:])[-ITERATIONS:]
        return float(np.nansum(np.abs(printed - ours[-len(printed) :]).clip(max=1)))

    regrouped = vectors.reshape(3, -1, vectors.shape[1]).swapaxes(0, 1).reshape(vectors.shape)
    return regrouped if 2 * error(regrouped) < error(vectors) else vectors


def _blocks(numbers: Numbers, vectors: Indices, ours: Floats) -> list[_Block]:
    blocks, orders, end = [], [], 0
    for first in range(0, len(vectors), 3):
        three = vectors[first : first + 3]
        starts = numbers.starts[three[:, 0]]
        heading = "\n" * (not blocks) + numbers.text[end : starts[0]]
        blocks.append(_Block(three, heading, numbers.printed(three)))
        orders.append(_order_of_labels(numbers.text[end : starts[-1]]) if len(three) == 3 else _IN_ORDER)
        end = numbers.ends[three.max()]
    # Numbers that follow their centroids, or belong to remarks, leave some block without its three.
    shuffled = [] if None in orders else [place for place, order in enumerate(orders) if order != _IN_ORDER]
    for place in shuffled:
        # A hash prints in any order. One odd block among many is no hash, and gets no benefit of the doubt.
        if len(shuffled) > 1 or len(blocks) < 3 or any(blocks[place].agreement(each) == 1 for each in ours):
            three = blocks[place].vectors[orders[place]]
            blocks[place] = _Block(three, blocks[place].heading, numbers.printed(three))
    return blocks


def _order_of_labels(text: str) -> list[int] | None:
    """Where centroids 1, 2 and 3 stand; None unless all are numbered."""
    labels = [int(label) for label in (CLUSTER_LABEL.findall(text) or _KEY.findall(text))[-3:]]
    return np.argsort(labels).tolist() if sorted(labels) in ([0, 1, 2], [1, 2, 3]) else None


def _iterations(blocks: list[_Block], ours: Floats) -> list[int]:
    starts = len(list(takewhile(lambda block: _is_start(block, ours), blocks)))
    if starts and _are_old_and_new(blocks):
        pairs = zip(blocks[::2], blocks[1::2], strict=True)
        updated = _counted([new._replace(heading=old.heading + new.heading) for old, new in pairs], ours)
        return [iteration for pair in pairwise([0, *updated]) for iteration in pair]
    later = blocks[starts:]
    if len(later) > ITERATIONS and _is_start(later[-2], ours):
        # It ends by showing the centroids before and after.
        return [0] * starts + _counted(later[:-2], ours) + [0, ITERATIONS]
    if later and _is_summary(later):
        return [0] * starts + _counted(later[:-1], ours) + [ITERATIONS]
    return [0] * starts + _counted(later, ours)


def _is_start(block: _Block, ours: Floats) -> bool:
    return block.agreement(ours[0]) > max(0.5, block.agreement(ours[1]))


def _are_old_and_new(blocks: list[_Block]) -> bool:
    """Whether each iteration prints the centroids before its update too."""
    if len(blocks) <= ITERATIONS + 2 or len(blocks) % 2:
        return False
    return blocks[2].agreement(blocks[1].printed.values) > 0.5


def _is_summary(blocks: list[_Block]) -> bool:
    """Whether the last block gives the final centroids, under a heading of its own."""
    *_, before, last = "", *(_title(block) for block in blocks[-2:])
    is_called_final = bool(_FINAL.search(last)) and not _FINAL.search(before)
    return is_called_final or (len(blocks) == ITERATIONS + 1 and last != before)


def _counted(blocks: list[_Block], ours: Floats) -> list[int]:
    """The last iterations may all be equal, so that only labels and counting show that one is missing."""
    if not blocks:
        return []
    printed = _labels(blocks)
    labels = printed or list(range(1, len(blocks) + 1))
    if len(set(labels)) < len(labels):
        # A number that comes again is one more iteration all the same.
        labels = list(accumulate(labels, lambda before, label: max(before + 1, label)))
    first = min(labels)
    # Scripts count from 0 or 1, and print before or after the update, so the values have a say.
    likely = 1 - first if first <= 2 else 0
    fitting = (
        shift
        for shift in (likely, *((0, 1, -1) if printed else range(ITERATIONS)))
        if first + shift >= 1
        and max(labels) + shift <= ITERATIONS
        and blocks[labels.index(first)].agreement(ours[first + shift]) == 1
    )
    shift = next(fitting, likely)
    return [label + shift for label in labels]


def _labels(blocks: list[_Block]) -> list[int] | None:
    """The numbers in the headings, by the first way of reading them that tells the blocks apart."""
    for pattern in _ITERATION_LABELS:
        found = [pattern.findall(block.heading)[-1:] for block in blocks]
        # Larger numbers may be counts of genes.
        distinct = {int(label) for each in found for label in each if int(label) <= 2 * ITERATIONS}
        if len(distinct) >= max(len(blocks) - 2, min(len(blocks), 2)):
            # A block without a number follows the one before it, or leads up to the first that has one.
            labels = [next(int(each[0]) - place for place, each in enumerate(found) if each)]
            for each in found[1:]:
                labels.append(int(each[0]) if each else labels[-1] + 1)
            return labels
    return None


def _title(block: _Block) -> str:
    """The end of the heading, without what closed the block before."""
    lines = [line for line in block.heading.split("\n")[1:] or [block.heading] if re.search(r"\w", line)]
    return outline("\n".join(lines[-3:]))
