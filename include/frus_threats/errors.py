"""The error that users are meant to read."""


class FrusError(Exception):
    """A fault in the input or the surroundings. Its message names the cause, and needs no traceback."""


class TemporaryError(FrusError):
    """One that may pass by itself, so that trying again is worth the wait."""


class NotMadeYet(FrusError):
    """What is asked for comes of a run, which has not been started or has not got so far."""

    def __str__(self) -> str:
        return f"{self.lacking} Start `frus-threats run`, or wait for a run that is under way."

    @property
    def lacking(self) -> str:
        return self.args[0]
