"""Logs as JSON lines, for the service and its workers, with secrets taken out."""

import json
import logging
import re
from collections.abc import Iterable
from datetime import UTC, datetime

# These match our own tokens, and the password in any URL or in its options.
_SECRET_SHAPES = [
    r"pqz[a-z]?_[\w-]{20,}",
    r"(?<=:)[^\s:/@\"]+(?=@[\w\[])",
    r"(?<=password=)[^\s&;\"]+",
]


class JsonFormatter(logging.Formatter):
    """Writes one JSON object a line. `extra={"fields": {...}}` adds members."""

    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__()
        literal = [re.escape(secret) for secret in secrets if secret]
        self._secret = re.compile("|".join(literal + _SECRET_SHAPES))

    def format(self, record: logging.LogRecord) -> str:
        entry = {"message": record.getMessage(), **getattr(record, "fields", {})}
        if record.exc_info:
            entry["exception"] = self.formatException(record.exc_info)
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        head = {"time": time, "level": record.levelname.lower(), "logger": record.name}
        return json.dumps(head | {key: self._clean(value) for key, value in entry.items()})

    def _clean(self, value: object) -> object:
        if value is None or isinstance(value, int | float):
            return value
        return self._secret.sub("[hidden]", str(value))


def configure_logs(level: str, secrets: Iterable[str] = ()) -> None:
    """Send our logs at `level`, and libraries' warnings, to standard error."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter(secrets))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    for package in ("pqzone_server", "pqzone_worker"):
        logging.getLogger(package).setLevel(level.upper())
