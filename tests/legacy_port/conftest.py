import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from clustty import legacy_port


@pytest.fixture(scope="session")
def perl():
    """Runs a script, by its path or by its name in the port's folder."""
    if not shutil.which("perl"):
        pytest.skip("needs perl")

    # Hash order is still shuffled, but the same in every test run.
    environment = os.environ | {"PERL_HASH_SEED": "7", "PERL_PERTURB_KEYS": "2"}

    def run(script, *words, stdin=None):
        command = ["perl", Path(legacy_port.__file__).parent / script, *map(str, words)]
        return subprocess.run(
            command, input=stdin, capture_output=True, text=True, check=True, env=environment
        ).stdout

    return run


@pytest.fixture
def genes_file(tmp_path):
    """Writes rows of values, by default named g1, g2 and so on, without a header."""

    def write(rows, names=None):
        names = names or [f"g{number}" for number in range(1, len(rows) + 1)]
        path = tmp_path / "genes.tsv"
        path.write_text(
            "".join("\t".join(map(str, [n, *row])) + "\n" for n, row in zip(names, rows, strict=True))
        )
        return path

    return write


@pytest.fixture
def random_genes():
    return lambda seed, count: np.random.default_rng(seed).normal(200, 150, (count, 15)).round(2).tolist()


@pytest.fixture
def port(clustty):
    """The JSON of `legacy run`."""
    return lambda *words: json.loads(clustty("legacy", "run", "--json", *words).stdout)
