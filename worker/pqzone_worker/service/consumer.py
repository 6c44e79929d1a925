"""Celery, set up for tasks whose state lives in PostgreSQL."""

import ssl
import warnings
from collections.abc import Callable
from typing import Any

import redis
from celery import Celery, signals
from celery.exceptions import SecurityWarning

from pqzone.broker_url import celery_settings
from pqzone.errors import InputError
from pqzone.protocol import TASK_NAME
from pqzone.retry import Unreachable

# Threads only wait for engines, which take turns at the host's lock. There are enough for the
# three measurements that the server hands over at once, and for reading and preparing beside them.
THREADS = 8
REDIS_OPTIONS = {
    "socket_timeout": 30,
    "socket_connect_timeout": 5,
    "socket_keepalive": True,
    "health_check_interval": 10,
}


def ping(broker: str) -> None:
    """Raises Unreachable if the broker may yet answer, and InputError if waiting cannot help."""
    app = Celery(set_as_current=False)
    app.conf.update(celery_settings(broker, REDIS_OPTIONS))
    try:
        with app.connection_for_read() as connection:
            # Opening a channel pings Redis once. `connect` would retry, and hide the cause.
            channel: Any = connection.transport.create_channel(connection.transport)
            channel.close()
    except (redis.AuthenticationError, redis.ResponseError, ValueError) as error:
        raise InputError(f"The broker cannot be used: {error}", "Check --broker.") from error
    except (redis.RedisError, OSError) as error:
        if isinstance(error.__context__, ssl.SSLCertVerificationError):
            cause = f"The broker's certificate was refused: {error.__context__.verify_message}"
            remedy = "If your own CA signed it, add ?ssl_ca_certs=FILE to --broker."
            raise InputError(f"{cause.rstrip('.')}.", remedy) from error
        raise Unreachable(str(error)) from error


def consume(
    broker: str, queues: list[str], run_task: Callable[[str], None], on_stop: Callable[[], None]
) -> None:
    """Runs tasks until SIGTERM or Ctrl-C, and returns once the running ones have ended."""
    app = Celery("pqzone")
    app.conf.update(
        celery_settings(broker, REDIS_OPTIONS),
        # A message is acknowledged on receipt, so Celery never starts a long task a second time.
        # If a worker dies with a task, the server sends that again.
        task_acks_late=False,
        task_ignore_result=True,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_redirect_stdouts=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
    )

    @app.task(name=TASK_NAME)
    def run(task_id: str) -> None:
        run_task(task_id)

    signals.setup_logging.connect(lambda **_: None, weak=False)  # keeps our logging
    signals.worker_shutting_down.connect(lambda **_: on_stop(), weak=False)
    warnings.simplefilter("ignore", SecurityWarning)  # Celery warns of running as root
    app.Worker(
        pool="threads",
        concurrency=THREADS,
        queues=queues,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()
