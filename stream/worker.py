"""The Faust app on Kafka. Any number of workers share the groups between them."""

import asyncio
import logging
import tempfile
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import faust
from aiokafka.errors import KafkaError
from msgspec.structs import replace

from talktree.core.errors import DeviceError
from talktree.core.events import ModelChoice
from talktree.stream.agent import APP_OPTIONS, add_agent
from talktree.stream.answerer import MODELS, Answerer, Model
from talktree.stream.broker import MAX_MESSAGE_BYTES, REQUESTS, RESPONSES, Broker
from talktree.stream.messages import Kind, Request, Response

STOP_LIMIT_S = 5.0

log = logging.getLogger(__name__)


class _OwnModels(Answerer):
    """A message never makes a worker open a folder: its models are those that it was given."""

    def __init__(self, own: ModelChoice, models: dict[Kind, Model]) -> None:
        super().__init__(models)
        self._folders = {"link_folder": own.link_folder, "score_folder": own.score_folder}

    async def respond(self, request: Request) -> Response:
        if request.models.link_folder or request.models.score_folder:
            reason = "With a broker, give a trained model's folder to `talktree worker` instead."
            return Response(request.ticket, unavailable=reason)
        return await super().respond(
            replace(request, models=replace(request.models, **self._folders))
        )


async def work(
    broker: Broker, own: ModelChoice, ready: Callable[[], None], models: dict[Kind, Model] = MODELS
) -> None:
    """Answer requests until cancelled. It opens no port."""
    logging.getLogger("aiokafka").setLevel(logging.CRITICAL + 1)
    answerer = _OwnModels(own, models)
    try:
        try:
            await broker.create_topics()
        except (KafkaError, OSError) as error:
            raise DeviceError(f"Kafka at {', '.join(broker.servers)} refused: {error!r}") from error
        # Before joining, so that no group waits on a worker that is still loading.
        for kind in models:
            await answerer.load(kind, "en")
        while True:
            await _run_app(broker, answerer, ready)
            log.warning("The connection to Kafka was lost. Joining again.")
            await asyncio.sleep(1)
    finally:
        answerer.close()


async def _run_app(broker: Broker, answerer: Answerer, ready: Callable[[], None]) -> None:
    with tempfile.TemporaryDirectory(prefix="talktree-") as folder:
        app = _app(broker, folder)
        add_agent(app, app.topic(REQUESTS), app.topic(RESPONSES), answerer)
        try:
            with suppress(KafkaError, OSError):
                await app.start()
                ready()
                await app.wait_until_stopped()
        finally:
            with suppress(TimeoutError):
                await asyncio.wait_for(app.stop(), STOP_LIMIT_S)


def _app(broker: Broker, folder: str) -> Any:
    credentials = None
    if broker.username:
        credentials = faust.SASLCredentials(
            username=broker.username,
            password=broker.password,
            ssl_context=broker.tls,
            mechanism=broker.mechanism,
        )
    return faust.App(
        "talktree-workers",
        broker=[f"kafka://{server}" for server in broker.servers],
        broker_credentials=credentials,
        ssl_context=broker.tls,
        datadir=folder,
        key_serializer="raw",
        value_serializer="raw",
        topic_allow_declare=False,
        topic_disable_leader=True,
        consumer_max_fetch_size=MAX_MESSAGE_BYTES,
        # Rooms ask again for whatever is unanswered, so nothing old needs reading or finishing.
        consumer_auto_offset_reset="latest",
        stream_wait_empty=False,
        stream_recovery_delay=0,
        table_standby_replicas=0,
        # The defaults leave a killed worker's groups waiting for two minutes.
        broker_session_timeout=6,
        broker_heartbeat_interval=1,
        broker_rebalance_timeout=6,
        broker_request_timeout=10,
        **APP_OPTIONS,
    )
