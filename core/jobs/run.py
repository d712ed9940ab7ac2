"""A job with its results."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..clustering.result import Clustering
from ..preparing.prepared import Prepared
from .job import Job

if TYPE_CHECKING:
    from ..choosing.result import ChoiceOfK
    from ..classifying.result import Classification
    from ..trees.result import Tree


@dataclass(frozen=True, eq=False)
class Run:
    """What is shown, printed, exported and saved. A tree that is cut has a clustering too."""

    job: Job
    data: Prepared
    clustering: Clustering | None = None
    choice: ChoiceOfK | None = None
    tree: Tree | None = None
    classification: Classification | None = None
    cluster_names: Mapping[int, str] = field(default_factory=dict)
    """The names that the user gave, by cluster from 0."""

    def cluster_title(self, cluster: int) -> str:
        """'2', or '2 G1 phase' once it is named."""
        return f"{cluster + 1} {self.cluster_names.get(cluster, '')}".strip()
