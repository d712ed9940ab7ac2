"""The Classify screen."""
