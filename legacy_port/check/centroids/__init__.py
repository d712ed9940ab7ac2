"""Which of the printed numbers are which centroid."""
