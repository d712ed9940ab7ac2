"""One partition of the rows against another: known labels, another run, or an earlier iteration."""
