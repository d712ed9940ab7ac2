"""What opens over the screens: help, search, forms and questions."""
