import json

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from talktree.core import events as ev
from talktree.web import viewing
from tests.builders import Story, discussion


def viewer(server, session, **options):
    url = server.socket_url(f"/api/sessions/{session}/view")
    return connect(url, proxy=None, max_size=None, **options)


def ask(client, type, **fields):
    client.send(json.dumps({"type": type, **fields}))


def frame_with(client, condition):
    while not condition(frame := json.loads(client.recv(60))):
        pass
    return frame


def test_a_late_viewer_gets_everything_and_then_patches(server, home):
    session = Story.read(discussion(500)).store(home).name
    with viewer(server, session) as client:
        first = json.loads(client.recv(60))
        assert (first["reset"], first["tiles"]["t1"]["lines"]) == (True, 500)
        ask(client, "Watch", talks=["t1"])
        nodes = frame_with(client, lambda frame: "trees" in frame)["trees"]["t1"]["nodes"]
        assert len(nodes) == 500
        server.command(session, "TextCorrected", line=nodes[-1]["id"], text="Changed.")
        patch = frame_with(client, lambda frame: "trees" in frame)["trees"]["t1"]
        assert (patch["keep"], patch["nodes"][0]["pieces"]) == (499, ["Changed."])


def test_seeking_shows_that_moment_and_playing_reaches_the_end(server, home):
    story = Story.read(discussion(30))
    tenth = story.state.talks["t1"].lines[9]
    with viewer(server, story.store(home).name) as client:
        ask(client, "Seek", time=tenth.end)
        frame = frame_with(client, lambda frame: frame["moment"]["replaying"])
        assert frame["tiles"]["t1"]["lines"] == 10
        ask(client, "Seek", time=0, speed=500)
        frame = frame_with(client, lambda frame: not frame["moment"]["replaying"])
        assert frame["tiles"]["t1"]["lines"] == 30
    assert server.host.session(server.host.library.summaries()[0].id).progress.stage == "idle"


def test_a_stalled_viewer_holds_nobody_back(server, home):
    session_id = Story.lesson().store(home).name
    session = server.call(server.host.session, session_id)
    with (
        viewer(server, session_id, max_queue=1, ping_interval=None) as stalled,
        viewer(server, session_id) as reading,
    ):
        for client in (stalled, reading):
            ask(client, "Watch", talks=["t1"])
        for batch in range(1, 31):
            lines = [
                ev.LineRead(f"{batch}-{n}", "t1", "p1", "words " * 3000, batch, batch)
                for n in range(50)
            ]
            server.call(session.record, lines)
            last = lines[-1].line
            frame_with(reading, lambda frame, last=last: last in json.dumps(frame.get("trees")))
        frames = 0
        while "30-49" not in stalled.recv(60):
            frames += 1
        assert frames < 30


def test_a_link_does_not_wait_behind_the_frame_with_its_text(server, home, monkeypatch):
    monkeypatch.setattr(viewing, "FRAME_S", 6000)
    session = server.call(server.host.session, Story.lesson().store(home).name)
    with viewer(server, session.id) as client:
        client.recv(60)
        for count in (1, 2, 3):
            server.call(session.record, [ev.LineRead(f"u{count}", "t1", "p1", "So.", count, count)])
            assert json.loads(client.recv(60))["tiles"]["t1"]["lines"] == count


def test_viewers_are_told_when_their_session_is_erased(server, home):
    session = Story.read(discussion()).store(home).name
    with viewer(server, session) as client:
        client.recv(60)
        assert server.http.delete(f"/api/sessions/{session}").is_success
        with pytest.raises(ConnectionClosed) as closed:
            frame_with(client, lambda _: False)
    assert closed.value.rcvd.code == 4404
