"""The options of choosing k."""

from dataclasses import dataclass
from typing import ClassVar

from ..clustering.options import SearchOptions
from ..options import option


@dataclass(frozen=True, kw_only=True)
class ChooseKOptions(SearchOptions):
    command: ClassVar[str] = "choose-k"

    k: str = option("1..10", "The range of k to try.", flag="-k", metavar="FROM..TO")
