"""Times clustty against its peers, and every feature at three sizes. Run it with `make bench`."""
