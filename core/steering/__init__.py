"""Changing the course of a clustering, and asking why it took the one that it did."""
