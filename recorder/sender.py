"""Sends one seat's audio, from any source, to a server's microphone socket.

server = await Server.at("http://127.0.0.1:8470")
seating = await server.seating()
sender = Sender(server, seating.session, "p1")
running = asyncio.create_task(sender.run())
sender.hear(samples)
"""

import asyncio
import hashlib
import http.client
import secrets
import ssl
from collections import deque
from contextlib import closing, suppress
from dataclasses import dataclass
from urllib.parse import parse_qs, quote, urlencode, urlsplit

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from talktree.clock import steady_time
from talktree.core import microphone_protocol as protocol
from talktree.core.errors import DeviceError, InputError
from talktree.core.microphone_protocol import RATE, Closing, Frame, Hello, Seating, Status
from talktree.core.timeline import Samples

ANSWER_S = 10.0
RETRY_S = 1.0
_REFUSALS = {
    Closing.TAKEN: "Another microphone has this seat.",
    Closing.NO_SEAT: "The session has no such seat.",
    Closing.MALFORMED: "The server did not understand. Use the same version of talktree on both.",
}


@dataclass
class Server:
    """Where a talktree server is, the key to it, and how its certificate is trusted."""

    host: str
    key: str | None
    tls: ssl.SSLContext | None

    @classmethod
    async def at(cls, link: str, fingerprint: str | None = None) -> Server:
        """`fingerprint` is the SHA-256 of a certificate that no authority vouches for."""
        try:
            parts = urlsplit(link if "://" in link else f"https://{link}")
            if parts.scheme not in ("http", "https") or not parts.hostname:
                raise ValueError(link)
            address = parts.hostname, parts.port or 443
        except ValueError:
            raise InputError("Give the join link, such as https://HOST:8471/join?key=…") from None
        tls = None
        if parts.scheme == "https":
            tls = await asyncio.to_thread(_trust, address, fingerprint)
        return cls(parts.netloc, parse_qs(parts.query).get("key", [None])[0], tls)

    async def seating(self) -> Seating:
        seating = await asyncio.to_thread(self._fetch_seating)
        self.key = seating.key or self.key
        return seating

    def socket(self, session: str) -> connect:
        path = self._keyed(f"/api/sessions/{quote(session)}/microphone")
        url = f"{'wss' if self.tls else 'ws'}://{self.host}{path}"
        return connect(
            url, ssl=self.tls, proxy=None, compression=None, ping_interval=None, close_timeout=1
        )

    def _keyed(self, path: str) -> str:
        return f"{path}?{urlencode({'key': self.key})}" if self.key else path

    def _fetch_seating(self) -> Seating:
        connection = (
            http.client.HTTPSConnection(self.host, timeout=ANSWER_S, context=self.tls)
            if self.tls
            else http.client.HTTPConnection(self.host, timeout=ANSWER_S)
        )
        try:
            with closing(connection):
                connection.request("GET", self._keyed("/api/seats"))
                response = connection.getresponse()
                if response.status != 200:
                    refusal = msgspec.json.decode(response.read(), type=dict[str, str])
                    raise DeviceError(refusal["error"])
                return msgspec.json.decode(response.read(), type=Seating)
        except ssl.SSLCertVerificationError as error:
            raise DeviceError(
                f"The certificate of {self.host} is not trusted ({error.verify_message}). "
                "Give its --fingerprint, which is on the teacher's screen."
            ) from error
        except (msgspec.DecodeError, KeyError, http.client.HTTPException) as error:
            raise DeviceError(f"{self.host} did not answer as talktree does.") from error
        except OSError as error:
            raise DeviceError(f"{self.host} could not be reached: {error}.") from error


def _trust(address: tuple[str, int], fingerprint: str | None) -> ssl.SSLContext:
    if fingerprint is None:
        return ssl.create_default_context()
    try:
        certificate = ssl.get_server_certificate(address, timeout=ANSWER_S)
    except OSError as error:
        raise DeviceError(f"{address[0]} could not be reached: {error}.") from error
    digest = hashlib.sha256(ssl.PEM_cert_to_DER_cert(certificate)).hexdigest()
    if digest != "".join(filter(str.isalnum, fingerprint)).lower():
        raise DeviceError(f"The certificate of {address[0]} does not have that fingerprint.")
    context = ssl.create_default_context(cadata=certificate)
    context.check_hostname = False
    context.verify_flags = ssl.VERIFY_X509_PARTIAL_CHAIN
    return context


class Sender:
    """`status` is the server's latest word, and None while there is no connection."""

    def __init__(self, server: Server, session: str, seat: str, take: bool = False) -> None:
        self._server, self._session, self._seat, self._take = server, session, seat, take
        self._id = secrets.token_hex(8)
        self._kept: deque[Frame] = deque()
        self._count = self._received = 0
        self._more = asyncio.Event()
        self.status: Status | None = None

    @property
    def unconfirmed(self) -> int:
        """How many frames the server has yet to acknowledge."""
        return self._count - self._received

    def hear(self, samples: Samples, captured: float | None = None) -> None:
        """Queue 16 kHz mono, about 100 ms at a time. An empty block says "muted".

        `captured` is the `steady_time()` of its first sample. By default the block ends now.
        """
        captured = steady_time() - len(samples) / RATE if captured is None else captured
        pcm = (samples.clip(-1, 1) * protocol.FULL_SCALE).round().astype("<i2")
        for first in range(0, max(1, len(pcm)), protocol.MAX_FRAME_SAMPLES):
            piece = pcm[first : first + protocol.MAX_FRAME_SAMPLES].tobytes()
            self._kept.append(Frame(self._count, captured + first / RATE, 0.0, piece))
            self._count += 1
        while self._kept[0].captured < captured - protocol.KEPT_S:
            self._kept.popleft()
        self._more.set()

    async def run(self) -> None:
        """Send, and reconnect as needed, until the session is over.

        Raises DeviceError if the seat or the key is refused.
        """
        while True:
            try:
                async with self._server.socket(self._session) as socket:
                    await self._converse(socket)
            except ConnectionClosed as closed:
                if closed.rcvd and closed.rcvd.code == Closing.OVER:
                    return
                for code, refusal in _REFUSALS.items():
                    if closed.rcvd and closed.rcvd.code == code:
                        raise DeviceError(refusal) from None
            except InvalidStatus as refused:
                if refused.response.status_code in (401, 403):
                    raise DeviceError("This link no longer works. Ask for a new one.") from None
            except OSError, WebSocketException:
                pass
            finally:
                self.status = None
            await asyncio.sleep(RETRY_S)

    async def _converse(self, socket: ClientConnection) -> None:
        hello = Hello(
            seat=self._seat, device=self._id, stream=self._id, sent=steady_time(), take=self._take
        )
        await socket.send(msgspec.json.encode(hello), text=True)
        await self._read_status(socket)
        self._take = False
        sending = asyncio.create_task(self._send(socket, self._received))
        try:
            while True:
                await self._read_status(socket)
        finally:
            sending.cancel()

    async def _read_status(self, socket: ClientConnection) -> None:
        """A connection that has died in silence shows itself here, as a timeout."""
        async with asyncio.timeout(ANSWER_S):
            self.status = msgspec.json.decode(await socket.recv(), type=Status)
        self._received = self.status.received

    async def _send(self, socket: ClientConnection, number: int) -> None:
        with suppress(ConnectionClosed):
            while True:
                self._more.clear()
                while number < self._count:
                    frame = self._kept[max(number - self._count, -len(self._kept))]
                    await socket.send(frame._replace(sent=steady_time()).encode())
                    number = frame.number + 1
                await self._more.wait()
