import os
from contextlib import closing

from talktree.core.events import ModelChoice
from talktree.core.linking import LinkAnswer, Turn, link_question
from talktree.stream.answerer import Answerer
from talktree.stream.messages import Failure, Request
from tests import fakes


def request(*texts, **models):
    questions = [link_question([Turn("a", text, None, None)], 0) for text in texts]
    return Request("ticket", "link", ModelChoice(**models), questions)


async def test_a_model_is_loaded_once_for_each_choice(monkeypatch):
    with closing(Answerer({"link": fakes.link})) as answerer:
        process, sizes = answerer._processes["link"], []

        async def call(model, choice, questions, limit_s):
            sizes.append(len(questions))
            return model(choice, questions)

        monkeypatch.setattr(process, "call", call)
        for each in (request("One."), request("Two."), request("Three.", link_threshold=0.3)):
            await answerer.respond(each)
    assert sizes == [0, 1, 1, 0, 1]


async def test_a_process_that_died_while_idle_is_not_blamed_on_the_next_line():
    with closing(Answerer({"link": fakes.link})) as answerer:
        await answerer.respond(request())
        os.kill(await answerer._processes["link"].call(os.getpid, limit_s=None), 9)
        assert (await answerer.respond(request("So."))).outcomes == [LinkAnswer(None, 0.9)]
        assert (await answerer.respond(request("RAISE"))).outcomes == [Failure("ValueError")]
