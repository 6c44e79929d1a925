"""Sending task ids through Celery. A send may fail or be lost; the sweep sends it again."""

import logging
from typing import Any
from uuid import UUID

import redis
from celery import Celery
from kombu.exceptions import KombuError

from pqzone.broker_url import celery_settings
from pqzone.protocol import TASK_NAME

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 2
BROKER_ERRORS = (KombuError, redis.RedisError, OSError)


class Broker:
    def __init__(self, url: str) -> None:
        timeouts = {"socket_timeout": TIMEOUT_SECONDS, "socket_connect_timeout": TIMEOUT_SECONDS}
        self._celery = Celery(set_as_current=False)
        self._celery.conf.update(
            celery_settings(url, {**timeouts, "max_retries": 0}),
            task_publish_retry_policy={"max_retries": 1, "interval_start": 0},
        )

    def send(self, task_id: UUID, queue: str) -> None:
        try:
            self._celery.send_task(TASK_NAME, [str(task_id)], queue=queue, ignore_result=True)
        except BROKER_ERRORS as error:
            log.warning("The broker did not take a task, which will be sent again: %s", error)

    def length(self, queue: str) -> int | None:
        """How many messages wait on a queue; None if the broker does not answer."""
        try:
            with self._celery.connection_for_write() as connection:
                channel: Any = connection.default_channel
                return int(channel.client.llen(queue))
        except BROKER_ERRORS as error:
            log.warning("The broker does not answer: %s", error)
            return None
