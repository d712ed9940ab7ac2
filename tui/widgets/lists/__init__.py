"""Lists and cross-tables with a cursor."""
