"""The commands: each parses, calls the core and prints."""
