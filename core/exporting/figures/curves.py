"""Each criterion against k, with its error bars and the k that it picks."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ...running.progress import Progress
from ...viewing.colours import HEAT_COLOURS
from ...viewing.view import View
from .parts import FAINT

if TYPE_CHECKING:
    from ...jobs.run import Run

_LINE, _BEST = HEAT_COLOURS[0], HEAT_COLOURS[-1]
_UNITS = {
    "sse": "best SSE; mean ± SD of restarts",
    "gap": "gap ± SE",
    "intra": "mean distance within",
    "silhouette": "mean silhouette width",
}


def draw(run: Run, view: View, progress: Progress) -> Figure:
    assert run.choice is not None
    ks, curves = run.choice.ks, run.choice.curves()
    across = 2 if len(curves) == 4 else min(3, len(curves))
    down = math.ceil(len(curves) / across)
    figure = Figure((2.4 * across, 2.1 * down), layout="constrained")
    for place, curve in enumerate(curves, 1):
        axes = figure.add_subplot(down, across, place, xlabel="k", xlim=(ks[0] - 0.5, ks[-1] + 0.5))
        if curve.bars:
            axes.errorbar(
                ks, *curve.bars, fmt="none", ecolor=FAINT, elinewidth=0.7, capsize=1.5, capthick=0.7
            )
        axes.plot(ks, curve.values, color=_LINE, marker="o", markersize=2.5, lw=1)
        if curve.best is not None:
            axes.plot(curve.best, curve.values[ks.index(curve.best)], "o", ms=7, mfc="none", mec=_BEST)
            axes.axvline(curve.best, color=_BEST, ls=":", lw=0.6, zorder=0)
        axes.set_title(curve.title + ("" if curve.best is None else f": k = {curve.best}"))
        axes.set_ylabel(_UNITS.get(curve.name, "mean distance within × k/n"))
        axes.xaxis.set_major_locator(MaxNLocator(10, integer=True, min_n_ticks=1))
    return figure
