"""k-means: its rules, its engines and the result that every view reads."""
