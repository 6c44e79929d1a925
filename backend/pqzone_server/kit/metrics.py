"""The counters that this process keeps for /metrics."""

from prometheus_client import Counter, Histogram

REQUEST_SECONDS = Histogram(
    "pqzone_request_seconds", "Time to answer a request", ["method", "route", "status"]
)
RETRIES = Counter("pqzone_task_retries", "Attempts that failed or were lost", ["kind"])
