import json

import pytest
from rich.console import Console

from clustty.cli.printing.printer import Printer


def test_json_holds_the_scores_that_were_asked_for(clustty):
    facts = json.loads(clustty("choose-k", "iris", "-k", "1..4", "--by", "sse,silhouette", "--json").stdout)
    assert facts["best"] == {"sse": 2, "silhouette": 2}
    assert list(facts["table"][0]) == ["k", "sse", "sse_mean", "sse_sd", "sse_drop", "silhouette"]
    assert [row["sse"] for row in facts["table"][:3]] == pytest.approx([681.3706, 152.347952, 78.851441])
    assert facts["table"][0]["silhouette"] is None


def test_a_pipe_gets_one_table_and_the_verdict_is_a_note(clustty):
    result = clustty("choose-k", "iris", "-k", "2-4", "--by", "intra")
    assert [line.split("\t")[0] for line in result.stdout.splitlines()] == ["k", "2", "3", "4"]
    assert "The criteria disagree" in result.stderr


@pytest.mark.parametrize("width", [40, 80, 160])
def test_a_terminal_shows_every_curve_with_its_pick(clustty, monkeypatch, width):
    monkeypatch.setattr(Printer, "on_terminal", True)
    monkeypatch.setattr(Printer, "console", Console(width=width))
    shown = clustty("choose-k", "iris", "--by", "sse,silhouette,gap,intra", "--references", 5).stdout
    for text in (
        "SSE elbow: k = 2",
        "Silhouette: k = 2",
        "Each row's silhouette at k = 2",
        "Gap: k = ",
        "coloured at k = ",
        "intra_penalised",
    ):
        assert text in shown
    assert "…" not in shown
    assert max(map(len, shown.splitlines())) <= width


def test_a_bad_range_is_refused_before_the_file_is_read(clustty):
    assert "rising range" in clustty("choose-k", "absent.tsv", "-k", "9..2", status=2).stderr
