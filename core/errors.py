"""The two ways in which work ends early."""


class InputError(ValueError):
    """Bad input or usage. The message is one sentence for the user: the cause, and what to do."""


class LineError(InputError):
    """A fault in one line of a file. `fault` continues the sentence 'Line 7 of FILE'."""

    def __init__(self, file: str, line: int, fault: str) -> None:
        super().__init__(f"Line {line} of {file} {fault}.")
        self.line, self.fault = line, fault


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""


def message_of(error: InputError | MemoryError | OSError) -> str:
    """The sentence for a failure that is no fault of ours."""
    if isinstance(error, MemoryError):
        return "There is not enough memory for this; keep fewer rows or columns with --prep."
    if isinstance(error, OSError):
        return f"{error.filename or 'Cannot write'}: {error.strerror or error}."
    return str(error)
