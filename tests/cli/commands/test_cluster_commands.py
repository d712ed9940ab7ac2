"""kmeans, tree and enrich, from the command line."""

import csv
import json
import subprocess
import sys

import pytest

from clustty.cli.printing.printer import Printer


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setattr(Printer, "on_terminal", True)
    monkeypatch.setenv("COLUMNS", "100")


@pytest.fixture
def yeast_run(clustty, tmp_path):
    clustty("legacy", "run", "-o", tmp_path / "yeast.clustty")
    return tmp_path / "yeast.clustty"


def records(text):
    return list(csv.DictReader(text.splitlines(), delimiter="\t"))


def test_kmeans_on_iris_gives_the_known_result(clustty):
    facts = json.loads(clustty("kmeans", "iris", "-k", 3, "--json").stdout)
    assert (facts["sizes"], facts["errors"], facts["stop_reason"]) == ([62, 50, 38], 16, "no row moved")
    assert (facts["sse"], facts["adjusted_rand"]) == pytest.approx((78.8514414261, 0.7302382723))
    assert len(facts["sse_by_iteration"]) == facts["iterations"]


def test_kmeans_pipes_only_the_members_and_says_the_rest_on_stderr(clustty):
    result = clustty("kmeans", "iris", "-k", 3)
    assert [row["cluster"] for row in records(result.stdout)].count("1") == 62
    assert "of 10 restarts found this best result" in result.stderr


def test_kmeans_without_k_points_to_choose_k_before_reading(clustty):
    assert "choose-k" in clustty("kmeans", "absent.tsv", status=2).stderr


@pytest.mark.parametrize("source", [["iris"], ["yeast", "--distance", "correlation"]])
def test_the_centroids_written_start_the_same_clustering_again(clustty, tmp_path, source):
    path = tmp_path / "centroids.tsv"
    first = json.loads(clustty("kmeans", *source, "-k", 3, "--json", "-o", f"centroids={path}").stdout)
    again = json.loads(clustty("kmeans", *source, "--init", path, "--json").stdout)
    assert (again["clusters"], again["moved"]) == (first["clusters"], [0])


def test_kmeans_with_labels_imports_nothing_heavy():
    code = (
        "import sys; from clustty.cli.main import main;"
        "main(['kmeans', 'iris', '-k', '3', '--quiet'], standalone_mode=False);"
        "print({'numba', 'scipy', 'pandas', 'rich'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith("set()\n")


def test_kmeans_on_a_terminal_plots_and_lists(clustty, terminal):
    shown = clustty("kmeans", "iris", "-k", 3).stdout
    for part in ("Centroids", "petal_length", " 2  50 rows", "Misplaced rows", "16 errors in 150 rows"):
        assert part in shown


def test_a_tree_has_clusters_only_when_cut(clustty):
    assert "clusters" not in json.loads(clustty("tree", "iris", "--json").stdout)
    assert len(records(clustty("tree", "iris").stdout)) == 149
    by_k = json.loads(clustty("tree", "iris", "-k", 3, "--json").stdout)
    by_height = json.loads(clustty("tree", "iris", "--height", by_k["cut_height"], "--json").stdout)
    assert by_k == by_height
    assert (by_k["sizes"], by_k["errors"]) == ([50, 64, 36], 14)


def test_the_members_of_a_cut_are_ordered_as_its_leaves(clustty):
    members = sorted(records(clustty("tree", "iris", "-k", 3).stdout), key=lambda row: int(row["order"]))
    assert [row["name"] for row in members] == json.loads(clustty("tree", "iris", "--json").stdout)[
        "leaf_order"
    ]


def test_a_tree_on_a_terminal_folds_to_the_lines_asked_for(clustty, terminal):
    lines = clustty("tree", "iris", "-k", 2, "--lines", 2).stdout.splitlines()
    assert lines[0].endswith(" 1   50× setosa")
    assert "cut 3.013" in lines[3]


def test_cluster_1_of_the_yeast_workflow_is_dna_replication(clustty, yeast_run, tmp_path):
    facts = json.loads(clustty("enrich", yeast_run, "--json", "-o", tmp_path / "sets.tsv").stdout)
    leader = facts["table"][0]
    assert [leader[key] for key in ("cluster", "set", "overlap", "set_size")] == [
        1,
        "DNA replication",
        13,
        16,
    ]
    assert 1e-5 < leader["q"] < 1e-3
    assert "RNR1" in leader["genes"]
    assert records((tmp_path / "sets.tsv").read_text()) == records(clustty("enrich", yeast_run).stdout)


def test_enrich_on_a_terminal_gives_the_sets_and_the_columns(clustty, yeast_run, terminal):
    shown = clustty("enrich", yeast_run).stdout
    for part in ("DNA replication", "13 of 16", "Descriptive, not a test", "of 390 names"):
        assert part in shown


def test_names_are_matched_through_a_table_given_to_enrich(clustty, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "x.tsv").write_text("id\tu\tv\nENSG01.2\t0\t1\nENSG02.1\t1\t0\nENSG03.7\t9\t9\n")
    (tmp_path / "symbols.csv").write_text("id,symbol\nENSG02,MYC\nENSG01,TP53\nENSG03,EGFR\n")
    (tmp_path / "sets.gmt").write_text("growth\t\tMYC\tTP53\n")
    clustty("tree", "x.tsv", "-k", 2, "-o", "run.clustty")
    assert "--annotate" in clustty("enrich", "run.clustty", "--sets", "sets.gmt", status=2).stderr
    (row,) = records(
        clustty("enrich", "run.clustty", "--sets", "sets.gmt", "--annotate", "symbols.csv").stdout
    )
    assert (row["genes"], float(row["p"])) == ("ENSG01.2, ENSG02.1", pytest.approx(1 / 3))
