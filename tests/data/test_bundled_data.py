import gzip
import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control, hypergeom
from sklearn.datasets import load_iris

from clustty import data
from clustty.data import rebuild


def table(name):
    return pd.read_csv(data.DATASETS[name].path, sep="\t", index_col=0)


@pytest.mark.parametrize("name", data.DATASETS)
def test_the_catalogue_describes_the_files(name):
    dataset, read = data.DATASETS[name], table(name)
    assert read.select_dtypes("number").shape == dataset.shape
    assert [*read.select_dtypes(exclude="number")] == [*filter(None, [dataset.labels])]
    assert read.notna().all(axis=None)


def test_the_classes_are_the_published_ones():
    assert table("tumours")["type"].value_counts().to_dict() == {"EWS": 29, "RMS": 25, "NB": 18, "BL": 11}
    assert table("breast")["event"].value_counts().to_dict() == {"no event": 96, "event": 48}
    np.testing.assert_array_equal(table("iris").iloc[:, 1:], load_iris().data)


def test_chos_names_lead_to_their_genes():
    genes = pd.read_csv(data.YEAST_GENES, sep="\t", index_col="orf")
    assert genes.loc[data.orf_of("YER070w/RNR1"), "symbol"] == "RNR1"
    assert genes.index.is_unique
    assert table("yeast").index.map(data.orf_of).isin(genes.index).mean() > 0.8


def test_dna_replication_leads_the_first_yeast_cluster(clustty):
    facts = json.loads(clustty("legacy", "run", "--json").stdout)
    everything, cluster = (set(map(data.orf_of, facts[key])) for key in ("names", "cluster1"))
    lines = gzip.decompress(data.YEAST_GO_SLIM.read_bytes()).decode().splitlines()
    sets = {name: everything.intersection(orfs) for name, _, *orfs in (line.split("\t") for line in lines)}
    p = {
        name: hypergeom.sf(len(orfs & cluster) - 1, len(everything), len(orfs), len(cluster))
        for name, orfs in sets.items()
    }
    assert min(p, key=p.get) == "DNA replication"
    assert (len(sets["DNA replication"] & cluster), len(sets["DNA replication"])) == (13, 16)
    assert false_discovery_control([*p.values()]).min() < 1e-3


def test_annotations_climb_is_a_and_part_of_but_not_regulates():
    links = {"A": "subset: goslim_yeast", "B": "is_a: A ! a", "C": "relationship: part_of B ! b"}
    links["D"] = "relationship: regulates A ! a"
    ontology = "\n\n".join(
        f"[Term]\nid: {term}\nname: {term.lower()}\n{link}" for term, link in links.items()
    )
    annotations = [
        {"orf": "PART", "term": "C", "relation": "involved_in"},
        {"orf": "REGULATOR", "term": "D", "relation": "involved_in"},
        {"orf": "DENIED", "term": "B", "relation": "NOT|involved_in"},
    ]
    assert rebuild.go_slim_sets(annotations, ontology) == [["a", "A", "PART"]]


def test_datasets_lists_them(clustty):
    listed = json.loads(clustty("datasets", "--json").stdout)["datasets"]
    assert [(each["name"], each["rows"]) for each in listed][:2] == [("yeast", 390), ("yeast-raw", 6601)]
    assert len(clustty("datasets").stdout.splitlines()) == 6
