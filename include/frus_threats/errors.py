"""The error that users are meant to read."""


class FrusError(Exception):
    """A fault in the input or the surroundings. Its message names the cause, and needs no traceback."""
