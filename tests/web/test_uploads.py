import time
from contextlib import closing
from http.client import HTTPConnection

import pytest

from talktree.web import uploads


def upload(server, files, options="{}"):
    parts = [("files", each) for each in files.items()]
    return server.http.post("/api/imports", files=parts, data={"options": options})


def test_a_dropped_transcript_becomes_a_session_and_its_copy_goes(server, home):
    response = upload(server, {"talk.txt": "Aki: Why does it melt?\nBen: The tray is warm.\n"})
    session = server.call(server.host.session, response.json()["id"])
    deadline = time.monotonic() + 120
    while list((home / "uploads").iterdir()) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert list((home / "uploads").iterdir()) == []
    assert [answer.event.parent for answer in session.state.answers.values()] == [None, "t1u1"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"noise.wav": "not audio"}, "noise.wav"),
        ({"../out.txt": "A: hi"}, "cannot be used"),
        ({"a/b/c/d.wav": "x"}, "too deep"),
        ({"a.txt": "A: hi", "b.txt": "B: hi"}, "one transcript at a time"),
    ],
)
def test_a_bad_upload_names_its_cause_and_leaves_nothing(server, home, files, message):
    response = upload(server, files)
    assert response.status_code == 400
    assert message in response.json()["error"]
    assert str(home) not in response.json()["error"]
    assert [path for path in home.rglob("*") if path.is_file()] == []


def test_an_oversized_upload_is_refused_before_its_body_is_read(server):
    with closing(HTTPConnection(server.address.removeprefix("http://"), timeout=60)) as client:
        client.request("POST", "/api/imports", headers={"Content-Length": str(10**11)})
        assert client.getresponse().status == 413


@pytest.mark.parametrize("name", ["Why does it melt?.txt", "Aux.txt", "Class 3./talk.txt"])
def test_a_name_is_refused_only_where_it_cannot_be_stored(server, monkeypatch, name):
    empty = {name: ""}
    assert repr(name) not in upload(server, empty).json()["error"] or uploads.ON_WINDOWS
    monkeypatch.setattr(uploads, "ON_WINDOWS", True)
    assert "Rename the file" in upload(server, empty).json()["error"]


def test_a_file_that_cannot_be_saved_is_explained(server):
    assert "could not be read or saved" in upload(server, {"長" * 190: "x"}).json()["error"]
