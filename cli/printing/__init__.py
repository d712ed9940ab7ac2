"""What the commands print: tables, pictures and progress on a terminal, and plain text in a pipe."""
