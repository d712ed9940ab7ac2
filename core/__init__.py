"""Reading, preparing, clustering, scoring and classifying expression matrices. Nothing here prints."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .choosing.sweep import choose_k as choose_k
    from .classifying.evaluate import classify as classify
    from .clustering.search import kmeans as kmeans
    from .clustering.search import kmeans_clustering as kmeans_clustering
    from .comparing.labels import labelled as labelled
    from .errors import InputError as InputError
    from .interpreting.enrichment import enrich as enrich
    from .matrix import Matrix as Matrix
    from .preparing.pipeline import prepare as prepare
    from .reading.source import read_matrix as read_matrix
    from .saving.archive import load_run as load_run
    from .trees.build import tree as tree

# Imported on first use, so that `clustty --help` pays for none of them.
_HOMES = {
    "InputError": ".errors",
    "Matrix": ".matrix",
    "choose_k": ".choosing.sweep",
    "classify": ".classifying.evaluate",
    "enrich": ".interpreting.enrichment",
    "kmeans": ".clustering.search",
    "kmeans_clustering": ".clustering.search",
    "labelled": ".comparing.labels",
    "load_run": ".saving.archive",
    "prepare": ".preparing.pipeline",
    "read_matrix": ".reading.source",
    "tree": ".trees.build",
}
__all__ = list(_HOMES)  # pyright: ignore[reportUnsupportedDunderAll]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return list(_HOMES)
