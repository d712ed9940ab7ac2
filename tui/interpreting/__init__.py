"""The Interpret screen."""
