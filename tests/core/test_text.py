from clustty.core.text import column_text


def test_a_column_that_reaches_a_trillion_keeps_one_notation():
    values = [3.56e12, 969579459238.0, float("nan")]
    assert list(map(column_text(values), values)) == ["3.560e+12", "9.696e+11", ""]
