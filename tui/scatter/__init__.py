"""The Scatter screen."""
