"""Reads every file that a folder's expected.tsv lists, and compares its shape, missing count and sum.

python .ci/check_specimens.py FOLDER
"""

import csv
import math
import sys
from pathlib import Path

import numpy as np

from clustty.core import InputError, read_matrix


def fault(folder: Path, expected: dict[str, str]) -> str | None:
    try:
        values = read_matrix(folder / expected["file"]).values
    except InputError as error:
        return str(error)
    counts = (*values.shape, int(np.isnan(values).sum()))
    wanted = tuple(int(expected[key]) for key in ("rows", "columns", "missing"))
    if counts != wanted:
        return f"rows, columns and missing are {counts}, not {wanted}"
    total = np.nansum(values)
    is_close = math.isclose(total, float(expected["sum"]), rel_tol=1e-8, abs_tol=1e-9)
    return None if is_close else f"the sum is {total}, not {expected['sum']}"


def main(folder: Path) -> int:
    specimens = list(csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t"))
    faults = [f"{each['file']}: {found}" for each in specimens if (found := fault(folder, each))]
    print(*faults, f"{len(specimens) - len(faults)} of {len(specimens)} specimens read as expected", sep="\n")
    return 1 if faults or not specimens else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
