"""A Kafka broker's address and credentials, and talktree's topics on it."""

import os
import ssl
from dataclasses import dataclass, field
from typing import Any

from talktree.core.errors import InputError

REQUESTS, RESPONSES = "talktree-requests", "talktree-responses"
LOGS, WANTED = "talktree-logs", "talktree-wanted"
PARTITIONS = {REQUESTS: 24, RESPONSES: 1, LOGS: 1, WANTED: 1}
MAX_MESSAGE_BYTES = 64 * 2**20
# Kafka deletes only closed segments, so a message lives for up to the sum of the two.
TOPIC_CONFIG = {
    "retention.ms": str(10 * 60_000),
    "segment.ms": str(10 * 60_000),
    "cleanup.policy": "delete",
    "max.message.bytes": str(MAX_MESSAGE_BYTES),
}
SASL_MECHANISMS = ("PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512")


@dataclass(frozen=True)
class Broker:
    servers: tuple[str, ...]
    tls: ssl.SSLContext | None = None
    mechanism: str = "PLAIN"
    username: str | None = None
    password: str | None = field(default=None, repr=False)

    @classmethod
    def parse(cls, address: str) -> Broker:
        """`kafka://host:port,...`, or `kafkas://` for TLS. Secrets come from the environment."""
        scheme, _, hosts = address.rpartition("://")
        if scheme not in ("", "kafka", "kafkas") or not hosts or "@" in hosts:
            raise InputError("Give the broker as kafka://HOST:PORT, or kafkas://HOST:PORT for TLS.")
        mechanism = (_setting("MECHANISM") or "PLAIN").upper()
        if mechanism not in SASL_MECHANISMS:
            raise InputError(
                f"TALKTREE_KAFKA_MECHANISM must be one of {', '.join(SASL_MECHANISMS)}."
            )
        servers = (host.strip(" /") for host in hosts.split(","))
        return cls(
            tuple(host if ":" in host else f"{host}:9092" for host in servers),
            _tls_context() if scheme == "kafkas" else None,
            mechanism,
            _setting("USERNAME"),
            _setting("PASSWORD"),
        )

    def client_options(self) -> dict[str, Any]:
        transport = "SSL" if self.tls else "PLAINTEXT"
        return {
            "bootstrap_servers": list(self.servers),
            "security_protocol": f"SASL_{transport}" if self.username else transport,
            "ssl_context": self.tls,
            "sasl_mechanism": self.mechanism,
            "sasl_plain_username": self.username,
            "sasl_plain_password": self.password,
            "request_timeout_ms": 10_000,
        }

    async def create_topics(self) -> None:
        """Before any use: a topic that Kafka made by itself would keep speech for a week."""
        from aiokafka.admin import AIOKafkaAdminClient, NewTopic
        from aiokafka.errors import TopicAlreadyExistsError, for_code

        admin = AIOKafkaAdminClient(**self.client_options())
        try:
            await admin.start()
            existing = await admin.list_topics()
            copies = min(3, len((await admin.describe_cluster())["brokers"]))
            missing = [
                NewTopic(name, partitions, copies, topic_configs=TOPIC_CONFIG)
                for name, partitions in PARTITIONS.items()
                if name not in existing
            ]
            for _, code, *_ in (await admin.create_topics(missing)).topic_errors if missing else ():
                if code not in (0, TopicAlreadyExistsError.errno):
                    raise for_code(code)
        finally:
            await admin.close()


def _setting(name: str) -> str | None:
    return os.environ.get(f"TALKTREE_KAFKA_{name}") or None


def _tls_context() -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=_setting("CAFILE"))
        if certificate := _setting("CERTFILE"):
            context.load_cert_chain(certificate, _setting("KEYFILE"))
    except OSError as error:
        raise InputError(f"The broker's certificates could not be read: {error}") from error
    return context
