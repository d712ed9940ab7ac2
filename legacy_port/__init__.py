"""The Perl yeast workflow, ported onto the core, and the check of Perl outputs against it."""
