"""Answers requests with the link and score models."""

from collections.abc import Callable, Sequence
from typing import Any

from talktree.core.errors import ModelError, TalktreeError
from talktree.core.events import ModelChoice
from talktree.core.jobs import Question
from talktree.core.scoring import ScoreQuestion, trial_question
from talktree.models import loaded
from talktree.models.process import CallFailedError, ModelProcess
from talktree.stream.messages import Failure, Kind, Outcome, Request, Response

ANSWER_LIMIT_S = 300.0
Model = Callable[..., tuple[str, Sequence[Any]]]
MODELS: dict[Kind, Model] = {"link": loaded.link, "score": loaded.score}


class Answerer:
    """Each kind of model has a process of its own, so that a long speech delays no link."""

    def __init__(self, models: dict[Kind, Model] = MODELS) -> None:
        self._models = models
        self._processes = {kind: ModelProcess() for kind in models}
        self._proven: dict[Kind, tuple[ModelChoice, list[Question]]] = {}

    async def respond(self, request: Request) -> Response:
        """Never raises: a question that cannot be answered fails alone."""
        try:
            if self._proven.get(request.kind) != (request.models, _trials(request)):
                await self._prove(request)
            return Response(request.ticket, *await self._answer(request, request.questions))
        except TalktreeError as error:
            return Response(request.ticket, unavailable=str(error))

    async def load(self, kind: Kind, language: str) -> str:
        """Have a model ready, and give its name. Raises ModelError."""
        trials: list[Question] = [trial_question(language)] if kind == "score" else []
        response = await self.respond(Request("", kind, ModelChoice(), trials))
        if response.unavailable:
            raise ModelError(response.unavailable)
        return response.model

    def close(self) -> None:
        for process in self._processes.values():
            process.close()

    async def _prove(self, request: Request) -> str:
        """Load the model and try it, so that a later failure can be blamed on the question."""
        self._proven.pop(request.kind, None)
        try:
            # Loading may mean downloading, which has no time limit.
            model, _ = await self._call(request, _trials(request), None)
        except CallFailedError as error:
            raise ModelError(f"The {request.kind} model could not be loaded ({error}).") from error
        self._proven[request.kind] = request.models, _trials(request)
        return model

    async def _answer(
        self, request: Request, questions: list[Question], retried: bool = False
    ) -> tuple[str, list[Outcome]]:
        try:
            model, replies = await self._call(request, questions, ANSWER_LIMIT_S)
            return model, list(replies)
        except CallFailedError as error:
            model = await self._prove(request)
            if retried and len(questions) == 1:
                return model, [Failure(str(error))]
        half = len(questions) // 2
        outcomes: list[Outcome] = []
        for part in filter(None, (questions[:half], questions[half:])):
            outcomes += (await self._answer(request, part, retried=True))[1]
        return model, outcomes

    async def _call(
        self, request: Request, questions: list[Question], limit_s: float | None
    ) -> tuple[str, Sequence[Any]]:
        process, model = self._processes[request.kind], self._models[request.kind]
        return await process.call(model, request.models, questions, limit_s=limit_s)


def _trials(request: Request) -> list[Question]:
    debates = (each for each in request.questions[:1] if isinstance(each, ScoreQuestion))
    return [trial_question(each.language, each.motion) for each in debates]
