import asyncio
import shutil

import psutil
import pytest
from aiokafka import AIOKafkaProducer

from talktree.core import events as ev
from talktree.core.erasure import ErasePerson
from talktree.core.errors import InputError
from talktree.core.imports import ImportOptions
from talktree.core.view.transcripts import transcripts
from talktree.exports.jsonl import encode_jsonl
from talktree.stream.broker import PARTITIONS, REQUESTS, Broker
from talktree.wiring.hosting import hosting
from tests.builders import Story, debate, discussion
from tests.conftest import needs
from tests.stream.cluster import PASSWORD, USERNAME, Kafka, Workers
from tests.stream.turmoil import FAULTS, Turmoil

pytestmark = pytest.mark.kafka


@pytest.fixture(scope="module")
def kafka(tmp_path_factory):
    needs(shutil.which("java") and shutil.which("mvn"), "Java 25 and Maven")
    node = Kafka(tmp_path_factory.mktemp("kafka"))
    node.start()
    yield node
    node.kill()


async def analysed(host, tmp_path, *given):
    (tmp_path / "input.jsonl").write_bytes(encode_jsonl(given))
    intake = await host.prepare(tmp_path / "input.jsonl", ImportOptions())
    session, filling = host.take_in(intake, None)
    await asyncio.wait_for(filling, 300)
    return session


async def eventually(condition):
    async with asyncio.timeout(120):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.1)


async def test_the_real_models_answer_alike_embedded_and_on_kafka(kafka, home, tmp_path):
    results = []
    async with Workers(kafka.address, real=True) as workers:
        worker = psutil.Process((await workers.add()).pid)
        for broker in (None, kafka.address):
            async with hosting(home, broker) as host:
                session = await analysed(host, tmp_path, discussion(30), debate())
            results.append(transcripts(session.board()))
        family = [worker, *worker.children()]
        assert not [c for each in family for c in each.net_connections() if c.status == "LISTEN"]
    assert results[0] == results[1]
    assert any(each.parent for each in results[0][0].utterances)
    assert results[0][1].speeches[0].score is not None


async def test_nothing_is_lost_or_repeated_when_things_break(kafka, home):
    async with Turmoil(kafka, home) as turmoil:
        for fault in FAULTS:
            await turmoil.survive(fault)
    assert turmoil.lines > 0
    assert (turmoil.unlinked, turmoil.repeated, turmoil.wrong) == (0, 0, 0)


async def test_tls_and_sasl_pass_through_and_a_malformed_message_stalls_nothing(
    kafka, home, tmp_path, monkeypatch
):
    for name, value in {
        "CAFILE": kafka.authority,
        "USERNAME": USERNAME,
        "PASSWORD": PASSWORD,
    }.items():
        monkeypatch.setenv(f"TALKTREE_KAFKA_{name}", str(value))
    address = kafka.secure_address
    async with Workers(address) as workers, hosting(home, address) as host:
        await workers.add()
        await analysed(host, tmp_path, discussion(3))
        async with AIOKafkaProducer(**Broker.parse(address).client_options()) as producer:
            for partition in range(PARTITIONS[REQUESTS]):
                for value in (b"\xff", b"{}", b'{"x":' + b"[" * 100_000, None):
                    await producer.send(REQUESTS, value, b"key", partition)
        session = await analysed(host, tmp_path, discussion())
    assert transcripts(session.board()) == transcripts(Story.read(discussion()).board())


async def test_one_viewer_watches_another_room_and_sees_its_erasures(kafka, home, tmp_path):
    async with (
        Workers(kafka.address) as workers,
        hosting(home, kafka.address) as room,
        hosting(tmp_path / "hub", kafka.address, all_rooms=True) as hub,
    ):
        await workers.add()
        session = await analysed(room, tmp_path, discussion(1500))

        def is_mirrored():
            return (mirror := hub.session(session.id)) and mirror.entries == session.entries

        await eventually(is_mirrored)
        assert [each.id for each in await hub.summaries()] == [session.id]
        await room.erase(session.id, ErasePerson("p1"))
        await eventually(is_mirrored)
        assert "Aki" not in repr(hub.session(session.id).entries)
        with pytest.raises(InputError, match="Only the room"):
            await hub.command(session.id, ev.TextCorrected("t1u2", "Changed."))
    assert not (tmp_path / "hub").exists()
