"""The classes that a saved run may hold, under the names that files know them by.

A class may move or be renamed freely. These names, and those of the classes' fields, are the file format:
a new field needs a default, and any other change needs a new format version.
"""

from ..choosing.options import ChooseKOptions
from ..choosing.result import ChoiceOfK
from ..classifying.options import ClassifyOptions
from ..classifying.result import Classification, DroppedColumn, Outcome
from ..clustering.history import History, Iteration
from ..clustering.options import KMeansOptions
from ..clustering.result import Clustering
from ..jobs.job import Job, LegacyOptions
from ..jobs.run import Run
from ..matrix import Axis, Matrix
from ..preparing.options import PrepareOnly, PrepareOptions
from ..preparing.prepared import Prepared, SetAside, StepReport
from ..reading.options import ReadOptions
from ..trees.options import TreeOptions
from ..trees.result import Tree

KINDS: dict[str, type] = {
    "run": Run,
    "job": Job,
    "reading options": ReadOptions,
    "preparing options": PrepareOptions,
    "prepare-only options": PrepareOnly,
    "kmeans options": KMeansOptions,
    "choose-k options": ChooseKOptions,
    "tree options": TreeOptions,
    "classify options": ClassifyOptions,
    "legacy options": LegacyOptions,
    "axis": Axis,
    "matrix": Matrix,
    "prepared matrix": Prepared,
    "step": StepReport,
    "set aside": SetAside,
    "clustering": Clustering,
    "history": History,
    "iteration": Iteration,
    "choice of k": ChoiceOfK,
    "tree": Tree,
    "classification": Classification,
    "outcome": Outcome,
    "dropped column": DroppedColumn,
}
