"""Curves, dots and bands on axes."""
