"""The error that users are meant to read."""


class FrusError(Exception):
    """A fault in the input or the surroundings. Its message names the cause, and needs no traceback."""


class TemporaryError(FrusError):
    """One that may pass by itself, so that trying again is worth the wait."""
