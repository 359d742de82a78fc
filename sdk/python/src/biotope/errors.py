"""The exceptions that mean something to the host. Any other ends the run with its traceback."""


class Invalid(ValueError):
    """A constructor's refusal of a parameter, or with the key "" of its setup. The host adds file and line."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(f"{key}: {message}" if key else message)
        self.key = key
        self.message = message


class NoExport(LookupError):
    """There is no export of the name asked for."""


class LabError(RuntimeError):
    """The host could not do what an analysis asked of the lab."""
