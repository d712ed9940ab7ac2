"""What the explorer is looking at, and the work that it runs. Nothing here draws."""
