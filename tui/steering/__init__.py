"""Dialogs that question a run and change its course."""
