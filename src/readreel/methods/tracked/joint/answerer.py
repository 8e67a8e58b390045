"""Put the timeline and a few pictures to the model, run the queries that it calls, and take its answer as given."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from readreel.answer import Answer
from readreel.errors import ContextOverflowError, ModelError, UsageError
from readreel.index.clip import Clip
from readreel.methods.tracked.joint.citations import answer_from
from readreel.methods.tracked.joint.focus import Focus
from readreel.methods.tracked.joint.follow_ups import FollowUps
from readreel.methods.tracked.joint.reply import Query, queries_in, verdict_in
from readreel.methods.tracked.joint.request import Budget, Dossier, Request
from readreel.methods.tracked.joint.snapshots import Snapshot
from readreel.models import Prompt, Reply, VisionLanguageModel
from readreel.models.embedder import Embedder
from readreel.models.pictures import PictureLimitError
from readreel.models.replies import unwrapped

REPLY_TOKENS = 400  # a list of about forty items
QUERIES_A_ROUND = 3
SHORTEST_LOG = 300  # characters: a context that cannot hold this much is an error


@dataclass(frozen=True)
class Joint:
    """`rounds` is how many requests a question may take. The last one offers no queries."""

    budget: Budget = Budget()  # noqa: RUF009 (a tuple)
    rounds: int = 4
    embedder: Embedder = field(default_factory=Embedder, compare=False, repr=False)

    def answer(self, clip: Clip, question: str, model: VisionLanguageModel) -> Answer:
        answer = self.answer_across([clip], question, model)
        return replace(answer, warnings=clip.scan().warnings + answer.warnings)

    def answer_across(self, clips: Sequence[Clip], question: str, model: VisionLanguageModel) -> Answer:
        if not clips:
            raise UsageError("there is no video to ask about: name one")
        self.embedder.fetch()  # even if these clips have no need of it, so that the next one works offline
        dossier = Dossier(question, clips, Focus(question, clips, self.embedder))
        exchange, left = _Exchange(model, self.budget), self.rounds
        asked: set[Query] = set()
        while True:
            request, reply = exchange.ask(dossier, QUERIES_A_ROUND if (left := left - 1) > 0 else 0)
            if not (queries := queries_in(reply.text)) or left <= 0:
                break
            new = [query for query in queries if query not in asked][:QUERIES_A_ROUND]
            dossier.findings += map(FollowUps(dossier, request.names, self.embedder).run, new)
            asked.update(new)
            left = left if new else 1  # it is going in circles
        seen = tuple(thing.evidence() for thing in request.names.things.values() if isinstance(thing, Snapshot))
        if queries:
            stuck = "the model still asked for more after its last query: narrow the question"
            return Answer("", declined=True, considered=seen, warnings=(*exchange.warnings, stuck))
        answer = answer_from(verdict_in(reply.text), request.names, dossier.focus)
        is_rated = reply.log_probability is not None and not answer.declined
        confidence = math.exp(reply.log_probability or 0) if is_rated else None
        return replace(answer, confidence=confidence, considered=seen, warnings=exchange.warnings)


class _Exchange:
    """Sends requests, and less in them when the model cannot take so much."""

    def __init__(self, model: VisionLanguageModel, budget: Budget) -> None:
        self._model, self._budget, self._full = model, budget, budget
        self._most_pictures: int | None = None

    def ask(self, dossier: Dossier, most_queries: int) -> tuple[Request, Reply]:
        while True:
            request = dossier.request(self._budget, self._most_pictures, most_queries)
            prompt = Prompt(request.text, self._model.encode(request.pictures), max_tokens=REPLY_TOKENS)
            try:
                [reply] = self._model.generate([prompt])
            except ContextOverflowError as error:
                if isinstance(error, PictureLimitError) and error.most < len(request.pictures):
                    self._most_pictures = error.most
                elif self._budget.characters // 2 >= SHORTEST_LOG:
                    self._budget = self._budget.halved()
                else:
                    raise
                continue
            if not unwrapped(reply.text):
                raise ModelError("the model gave an empty reply: reword the question or choose another model")
            return request, reply

    @property
    def warnings(self) -> tuple[str, ...]:
        share = f"1/{round(self._full.characters / self._budget.characters)}"
        cut = f"the model's context is small, so it got {share} of the usual text and pictures: raise the context"
        blind = "the model takes no pictures, so it answered from the text alone: choose a vision-language model"
        return (cut,) * (self._budget != self._full) + (blind,) * (self._most_pictures == 0)
