"""The two ways in which work ends early."""


class InputError(ValueError):
    """Bad input or usage. The message is one sentence for the user: the cause, and what to do."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""
