"""Dialogs that open data and write results."""
