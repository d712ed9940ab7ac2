"""The regression check: what a Perl script printed, in whatever layout, against the port."""
