import gzip
import json

TABLE = "Counts of May\ngene,length,a,b\ng1,100,1,2\ng1,200,NA,4.5\n"


def test_json_has_the_shape_the_sum_and_every_decision(clustty):
    facts = json.loads(clustty("info", "-", "--json", stdin=gzip.compress(TABLE.encode())).stdout)
    assert [facts[key] for key in ("rows", "columns", "missing", "sum")] == [2, 2, 1, 7.5]
    assert (facts["row_names"], facts["column_names"]) == (["g1", "g1"], ["a", "b"])
    assert "Separator: comma (--separator overrides)." in facts["notes"]
    assert sum("length" in note for note in facts["notes"]) == 1
    assert any("repeated" in note for note in facts["notes"])


def test_a_pipe_gets_a_table_of_findings_with_their_options(clustty):
    result = clustty("info", "-", "--transpose", stdin=TABLE)
    rows = [line.split("\t") for line in result.stdout.splitlines()]
    assert rows[:2] == [["what", "found", "to change it"], ["Rows", "2: a, b", "use --transpose"]]
    assert ["Header", "line 2", "use --header"] in rows
    assert "repeated" in result.stderr


def test_every_option_that_a_decision_names_exists(clustty):
    named = {line.split("\t")[2][4:] for line in clustty("info", "-", stdin=TABLE).stdout.splitlines()[1:]}
    assert len(named) > 8
    assert named - {""} <= set(clustty("info", "--help").stdout.split())


def test_labels_are_counted(clustty):
    assert "species: setosa 50, versicolor 50, virginica 50" in clustty("info", "iris").stdout


def test_values_without_a_finite_sum_are_strict_json(clustty):
    facts = json.loads(clustty("info", "-", "--json", stdin="id,a,b\ng1,inf,NA\ng2,-inf,1\n").stdout)
    assert (facts["sum"], facts["missing"]) == (None, 1)


def test_a_bad_file_is_one_line_and_status_2(clustty):
    result = clustty("info", "-", stdin="id,a\ng1,1\ng2,\x1b[2J\ng3,3\n", status=2)
    assert result.stdout == ""
    assert result.stderr.startswith("clustty: Line 3 of standard input has '\\x1b[2J' in column 2 (a)")
    assert result.stderr.count("\n") == 1


def test_a_saved_run_in_a_pipe_is_told_to_come_by_name(clustty, tmp_path):
    clustty("kmeans", "iris", "-k", 2, "-o", tmp_path / "run.clustty")
    refused = clustty("info", "-", stdin=(tmp_path / "run.clustty").read_bytes(), status=2)
    assert "A saved run cannot be read from standard input" in refused.stderr
