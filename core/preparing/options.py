"""The options of preparing."""

from dataclasses import dataclass

from ..options import DEFAULT_SEED, Options, option


@dataclass(frozen=True, kw_only=True)
class PrepareOptions(Options):
    prep: str = option("", "Steps applied in order, separated by commas.", metavar="STEPS")
    missing: str = option(
        "knn", "Fill gaps from the nearest rows, drop their rows, or stop.", choices=("knn", "drop", "error")
    )
    seed: int = option(DEFAULT_SEED, "As R's set.seed.", least=-(2**31) + 1, most=2**32 - 1)
