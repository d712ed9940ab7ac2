"""The port against the Perl reconstruction. `cluster.pl --decimals 15` gave the stored output."""

from pathlib import Path

import numpy as np
import pytest

from clustty.data import DATASETS

YEAST = DATASETS["yeast"].path
STORED = (Path(__file__).parent / "yeast_by_cluster_pl.txt").read_text()


def assert_agrees(printed, facts):
    centroids, _, genes = printed.partition("Genes of centroid 1:\n")
    values = [line.split()[2:] for line in centroids.splitlines() if line.startswith("Centroid")]
    ours = np.array(facts["centroids"])[1:].reshape(30, 15)
    np.testing.assert_allclose(ours, np.array(values, dtype=float), rtol=0, atol=1e-12)
    assert genes.splitlines() == facts["cluster1"]


@pytest.fixture(params=["yeast", 1, 2, 3, 25, 200])
def data(request, genes_file, random_genes):
    """With one or two genes, clusters are empty."""
    return YEAST if request.param == "yeast" else genes_file(random_genes(request.param, request.param))


def test_the_port_agrees_with_the_stored_output(port):
    assert_agrees(STORED, port())


def test_the_stored_output_is_what_perl_prints(perl):
    assert perl("cluster.pl", "--decimals", 15, YEAST) == STORED


@pytest.mark.parametrize(("ours", "theirs"), [((), ()), (("--variant", "uncentred"), ("--uncentred",))])
def test_clustering_gives_the_same_bytes_and_values(clustty, port, perl, data, ours, theirs):
    assert clustty("legacy", "run", data, *ours).stdout == perl("cluster.pl", *theirs, data)
    assert_agrees(perl("cluster.pl", "--decimals", 17, *theirs, data), port(data, *ours))


def test_normalising_gives_the_same_bytes_and_values(clustty, perl, data):
    def values(text):
        return np.array([line.split("\t")[1:] for line in text.splitlines()[1:]], dtype=float)

    assert clustty("legacy", "normalize", data, "--decimals", 6).stdout == perl(
        "normalize.pl", "--decimals", 6, data
    )
    ours, theirs = values(clustty("legacy", "normalize", data).stdout), values(perl("normalize.pl", data))
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-12)
