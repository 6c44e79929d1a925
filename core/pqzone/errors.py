"""Errors that a user should read: each has a cause and, where there is one, a remedy."""


class PqzoneError(Exception):
    """A run failed."""

    exit_status = 1

    def __init__(
        self, cause: str, remedy: str = "", *, file: str | None = None, line: int | None = None
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.remedy = remedy
        self.file = file
        self.line = line

    def __str__(self) -> str:
        where = ":".join(str(part) for part in (self.file, self.line) if part is not None)
        text = f"{self.cause} {self.remedy}".strip()
        return f"{where}: {text}" if where else text


class InputError(PqzoneError, ValueError):
    """Bad input or usage. It is a ValueError too, so that a model's validator can raise it."""

    exit_status = 2


class OriginNeeded(InputError):
    """The zone file does not say which zone it holds."""
