"""Every route against every role, and against another site's page."""

import asyncio
import ssl
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest
from starlette.routing import WebSocketRoute
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from talktree.web.app import ROUTES
from tests.devices import OnlyRecognition, open_lesson, server_errors
from tests.serving import served

# A route that is not named here is the teacher's alone.
OPEN_TO = {
    "/join": {"none", "seat", "watcher", "judge"},
    "/api/reach": {"none", "seat", "watcher", "judge"},
    "/api/me": {"seat", "watcher", "judge"},
    "/api/seats": {"seat"},
    "/api/sessions/{session}/microphone": {"seat"},
    "/api/sessions/{session}/view": {"watcher", "judge"},
    "/api/sessions/{session}/search": {"watcher"},
    "/api/sessions/{session}/words": {"watcher"},
    "/api/sessions/{session}/sheets": {"judge"},
}
CALLS = [
    (method, route.path)
    for route in ROUTES
    for method in (["SOCKET"] if isinstance(route, WebSocketRoute) else sorted(route.methods))
]
REFUSED = (401, 403)


class Site:
    def __init__(self, server):
        self.server, self.other, self.session = server, open_lesson(server), open_lesson(server)
        (self.origin,) = server.post("/api/network")["origins"]
        self.tls = ssl.create_default_context(cafile=server.host.library.home / "certificate.pem")
        self.http = httpx.Client(verify=self.tls, trust_env=False, timeout=120)
        links = server.http.get(f"/api/sessions/{self.session}/links").json()
        roles = {"seat": "join", "watcher": "watch", "judge": "judge", "teacher": "teacher"}
        self.keys = {r: parse_qs(urlsplit(links[k]).query)["key"][0] for r, k in roles.items()}
        self.keys |= {"none": "", "code": links["code"]}

    def status(self, method, path, key="", session=None, origin=None, headers=None):
        path = path.format(session=session or self.session, format="csv", line="u1", person="p1")
        url = f"{origin or self.origin}{path}?key={key}"
        if method != "SOCKET":
            return self.http.request(method, url, headers=headers).status_code
        return asyncio.run(self._socket_status(url, headers))

    async def _socket_status(self, url, headers):
        # The threaded client reads and writes one TLS socket at once, and now and then hangs.
        tls = self.tls if url.startswith("https") else None
        try:
            async with connect("ws" + url[4:], ssl=tls, proxy=None, additional_headers=headers):
                return 101
        except InvalidStatus as refused:
            return refused.response.status_code


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with served(tmp_path_factory.mktemp("home"), OnlyRecognition) as server:
        site = Site(server)
        with site.http:
            yield site


@pytest.fixture(autouse=True)
def no_errors(caplog):
    yield
    assert not server_errors(caplog)


@pytest.mark.parametrize("holder", ["none", "code", "seat", "watcher", "judge"])
def test_each_role_reaches_only_its_own_routes(site, holder):
    role = "seat" if holder == "code" else holder
    reached = {call for call in CALLS if site.status(*call, site.keys[holder]) not in REFUSED}
    assert reached == {call for call in CALLS if role in OPEN_TO.get(call[1], ())}


@pytest.mark.parametrize("holder", ["code", "seat", "watcher", "judge"])
def test_a_key_is_for_one_session(site, holder):
    calls = [call for call in CALLS if "{session}" in call[1]]
    assert {site.status(*call, site.keys[holder], site.other) for call in calls} == {403}


def test_the_teacher_reaches_every_route(site):
    # Closing the network would end the test; it has one of its own.
    calls = [call for call in CALLS if call != ("DELETE", "/api/network")]
    statuses = {site.status(*call, site.keys["teacher"], "no-such-session") for call in calls}
    assert statuses <= {101, 200, 400, 404}


def test_a_key_cannot_be_altered_into_another(site):
    role, session, proof = site.keys["watcher"].split(".")
    forged = [f"teacher..{proof}", f"teacher.{session}.{proof}", f"{role}.{site.other}.{proof}"]
    for key in [*forged, f"{role}..{proof}", f"{role}.{session}.", ".", "teacher..é"]:
        assert site.status("GET", "/api/me", key) == 401


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://elsewhere.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "audio"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
    ],
    ids=lambda headers: " ".join(headers.values()),
)
def test_another_sites_page_reaches_nothing_even_with_the_teachers_key(site, headers):
    for origin in (site.origin, site.server.address):
        key = site.keys["teacher"]
        assert {site.status(*call, key, origin=origin, headers=headers) for call in CALLS} == {403}


def test_another_name_for_this_computer_reaches_nothing(site):
    for origin in (site.origin, site.server.address):
        headers = {"Host": f"elsewhere.example:{urlsplit(origin).port}"}
        assert site.status("GET", "/api/me", site.keys["teacher"], None, origin, headers) == 403


def test_a_link_from_another_site_opens_a_page_that_cannot_be_framed(site):
    followed = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    response = site.http.get(f"{site.origin}/join", headers=followed)
    assert response.status_code == 200
    assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]
    assert response.headers["Cache-Control"] == "no-store"


def test_only_static_files_are_served_without_a_key(site):
    assert site.status("GET", "/kit/kit.css") == 200
    assert site.status("GET", "/%2e%2e/app.py") == 404
    assert site.status("SOCKET", "/kit/kit.css") == 404
