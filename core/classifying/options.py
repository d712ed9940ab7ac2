"""The options of classifying."""

from dataclasses import dataclass
from typing import ClassVar

from ..options import Options, option


@dataclass(frozen=True, kw_only=True)
class ClassifyOptions(Options):
    command: ClassVar[str] = "classify"

    method: str = option("knn", "knn, qda or lda; several, with commas, are compared.", metavar="METHODS")
