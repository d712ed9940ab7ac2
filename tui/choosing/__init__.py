"""The Choose k screen."""
