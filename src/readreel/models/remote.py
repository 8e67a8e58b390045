"""A model on an OpenAI-compatible server."""

import math
import os
import re
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate
from threading import Thread
from time import sleep
from typing import Any, TypeVar
from urllib.parse import urlsplit

import httpx2

from readreel import progress
from readreel.errors import ContextOverflowError, ModelError, ModelUnavailableError
from readreel.hosts import is_loopback
from readreel.jpeg import data_url
from readreel.models.complaints import Complaint
from readreel.models.pictures import PICTURE_PIXELS, PictureLimitError, within
from readreel.models.protocol import Picture, Prompt, Reply
from readreel.models.replies import refuses, unwrapped
from readreel.models.tokens import shares
from readreel.settings import Settings
from readreel.timecodes import format_time

Result = TypeVar("Result")

RETRY_WAITS = 0.5, 1, 2  # seconds
RATE_LIMIT_WAITS = 2, 8, 20, 35  # they outlast a limit per minute, which often comes without Retry-After
LONGEST_WAIT = 120  # seconds that a server may ask for
REPLY_TOKENS = 256  # far above a short answer, so that a cut reply means that something is wrong
THINKING_TOKENS = 4096  # more let a model think longer, and one that is stuck cost more
CHOICE_TOKENS = 8
ALTERNATIVES, FEW_ALTERNATIVES = 20, 5  # first tokens to ask for; some servers allow only the few
SMALLEST_CONTEXT, PICTURE_TOKENS = 2048, 1400  # Ollama's, and the most that one of our pictures takes
_MARKUP = " \n*_\"'`("


class _Fields(dict[str, Any]):
    """A JSON object whose fields are attributes. Servers leave many out, and those are None."""

    def __getattr__(self, name: str) -> Any:
        return self.get(name)


class RemoteModel:
    def __init__(self, name: str, settings: Settings) -> None:
        self.name, self._settings = name, settings
        self._key = next(iter(settings.key_variables().values()), "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelUnavailableError("the API key holds characters that no key has: set it again")
        server = urlsplit(settings.base_url)
        self._address = server._replace(path=f"{server.path.rstrip('/')}/chat/completions").geturl()
        self._client = httpx2.Client(
            headers=_headers(self._key, settings),
            timeout=settings.timeout,
            limits=httpx2.Limits(max_connections=None),  # --concurrency is the limit
            follow_redirects=False,  # frames go only to the named server
            mounts=_unproxied(settings.base_url),
        )
        # Servers differ in which of these they accept, and each is dropped once a server objects to it.
        self._wishes = {"logprobs", "temperature", "max_tokens", "chat_template_kwargs", "reasoning_effort"}
        self._most_alternatives, self._most_pictures = ALTERNATIVES, settings.max_pictures
        self._longest_prompt = 0  # in tokens, of those that the server has read
        self.thinks: bool | None = None  # in spite of being asked not to; None until it is known

    def encode(self, pictures: Sequence[Picture]) -> list[str]:
        return [data_url(within(picture.convert("RGB"), PICTURE_PIXELS), quality=92) for picture in pictures]

    def generate(self, prompts: Sequence[Prompt]) -> list[Reply]:
        return self._each(prompts, self._reply)

    def choose(self, prompts: Sequence[Prompt], options: Sequence[str]) -> list[list[float]]:
        return self._each(prompts, lambda prompt: self._choice(prompt, options))

    def _reply(self, prompt: Prompt) -> Reply:
        choice = self._thought_out(prompt, max(prompt.max_tokens, REPLY_TOKENS), 0, lambda text: False)
        if choice.finish_reason == "length":
            raise ModelError(f"{self.name}'s reply was cut off at the token limit: turn its thinking off on the server")
        tokens = _tokens(choice)
        return Reply(self._text(choice), sum(token.logprob for token in tokens) if tokens else None)

    def _choice(self, prompt: Prompt, options: Sequence[str]) -> list[float]:
        """Without log-probabilities, the option that the model wrote takes all of the probability."""
        choice = self._thought_out(prompt, CHOICE_TOKENS, ALTERNATIVES, lambda text: any(_written(text, options)))
        first = next((token for token in _tokens(choice) if token.token.strip(_MARKUP)), None)
        starts = [(top.token, math.exp(top.logprob)) for top in (first and first.top_logprobs) or []]
        masses = [sum(mass for start, mass in starts if _means(start, option, options)) for option in options]
        return shares(options, masses if any(masses) else _written(self._text(choice), options))

    def _text(self, choice: Any) -> str:
        text = unwrapped(_content_of(choice))
        if getattr(choice.message, "refusal", None) or choice.finish_reason == "content_filter" or refuses(text):
            raise ModelError(f"{self.name} refused the request: reword the question or choose another model")
        if not text:
            raise ModelError(f"{self.name} gave an empty reply: turn its thinking off on the server, or choose another")
        return text

    def _thought_out(self, prompt: Prompt, tokens: int, alternatives: int, suffices: Callable[[str], bool]) -> Any:
        """A reply that is cut off may be the start of a thought, which shows only once it has room to end."""
        if not (thinks := self.thinks):
            choice = self._complete(prompt, tokens, alternatives)
            text = unwrapped(_content_of(choice))
            if choice.finish_reason != "length" or suffices(text) or (thinks is False and text):
                self.thinks = _has_thought(choice) or self.thinks
                return choice
        try:
            choice = self._complete(prompt, tokens + THINKING_TOKENS, alternatives)
        except ContextOverflowError:  # some servers count the room for the reply, and without a limit give what is left
            choice = self._complete(prompt, None, alternatives)
        hid_its_thought = not thinks and not text and choice.finish_reason != "length"  # as OpenAI's models do
        self.thinks = self.thinks or hid_its_thought or _has_thought(choice)
        return choice

    def _complete(self, prompt: Prompt, tokens: int | None, alternatives: int) -> Any:
        if (count := len(prompt.pictures)) > (most := self._most_pictures):
            remedy = "raise --max-pictures" if most == self._settings.max_pictures else "choose another model or server"
            raise PictureLimitError(f"the prompt has {count} pictures, and {self.name} takes {most}: {remedy}", most)
        response = self._response(prompt, tokens, alternatives)
        if self._lost_a_picture(prompt, response):
            raise ContextOverflowError(f"the prompt is too large for {self.name}: raise OLLAMA_CONTEXT_LENGTH")
        return response.choices[0]

    def _lost_a_picture(self, prompt: Prompt, response: Any) -> bool:
        """Ollama drops the first pictures when its context is full, and says nothing.

        It may have done so if the prompt ends just under a power of two. Then it is no shorter without its first one.
        """
        if getattr(response, "system_fingerprint", None) != "fp_ollama" or not (read := _prompt_tokens(response)):
            return False
        self._longest_prompt = max(self._longest_prompt, read, SMALLEST_CONTEXT)
        if not prompt.pictures or read + PICTURE_TOKENS < 2 ** math.ceil(math.log2(self._longest_prompt)):
            return False
        return _prompt_tokens(self._response(replace(prompt, pictures=prompt.pictures[1:]), 1, 0)) >= read

    def _response(self, prompt: Prompt, tokens: int | None, alternatives: int) -> Any:
        waits, rate_waits, server = iter(RETRY_WAITS), iter(RATE_LIMIT_WAITS), self._settings.base_url
        while True:
            wishes, alternatives = set(self._wishes), min(alternatives, self._most_alternatives)
            try:
                outcome = self._attempt(prompt, _parameters(wishes, tokens, alternatives))
            except httpx2.RequestError as error:
                if (wait := next(waits, None)) is not None:
                    sleep(wait)
                    continue
                if isinstance(error, httpx2.TimeoutException):
                    limit = self._settings.timeout
                    raise ModelError(f"{server} did not answer in {limit:g} s: raise --timeout") from None
                raise ModelUnavailableError(f"cannot reach {server}: check that the server is running") from None
            if not isinstance(outcome, Complaint):
                return outcome
            if unwelcome := outcome.unwelcome(wishes):
                self._give_up(unwelcome, outcome, alternatives)
            elif outcome.may_pass and (wait := next(rate_waits if outcome.status == 429 else waits, None)) is not None:
                sleep(wait if outcome.retry_after is None else min(outcome.retry_after, LONGEST_WAIT))
            else:
                failure = outcome.as_error(self.name, self._settings, self._key)
                if isinstance(failure, PictureLimitError):
                    self._most_pictures = min(failure.most, self._most_pictures)
                raise failure

    def _attempt(self, prompt: Prompt, parameters: dict[str, Any]) -> Any:
        """A completion, or the server's `Complaint`."""
        request = {"model": self.name, "messages": [{"role": "user", "content": _content(prompt)}], **parameters}
        sent = self._client.post(self._address, json=request)
        try:
            response = sent.json(object_hook=_Fields)
        except (ValueError, RecursionError):
            response = sent.text
        if not sent.is_success:
            return Complaint.of(sent.status_code, response, sent.headers)
        choice = next(iter(getattr(response, "choices", None) or ()), None)
        if said := getattr(response, "error", None) or getattr(choice, "error", None):
            return Complaint.of(200, {"error": said}, {})
        if not isinstance(getattr(choice, "message", None), _Fields):
            raise ModelError(f"{self._settings.base_url} sent no completion: check that it ends in /v1")
        return response

    def _give_up(self, unwelcome: set[str], complaint: Complaint, alternatives: int) -> None:
        """Each wish makes way for the next best, if there is one."""
        is_about_number = complaint.status != 403 and re.search(r"top_logprobs|\d", complaint.cause)
        if "logprobs" in unwelcome and alternatives > FEW_ALTERNATIVES and is_about_number:
            self._most_alternatives, unwelcome = FEW_ALTERNATIVES, unwelcome - {"logprobs"}
        self._wishes = (self._wishes | ({"max_completion_tokens"} if "max_tokens" in unwelcome else set())) - unwelcome
        self.thinks = complaint.must_think or self.thinks

    def _each(self, prompts: Sequence[Prompt], ask: Callable[[Prompt], Result]) -> list[Result]:
        """On daemon threads: an executor's would hold up Ctrl-C until a server that hangs has timed out."""
        results = [Future[Result]() for _ in prompts]
        waiting = deque(zip(prompts, results, strict=True))

        def work() -> None:
            with suppress(IndexError):  # none is left
                while True:
                    prompt, result = waiting.popleft()
                    try:
                        result.set_result(ask(prompt))
                    except BaseException as error:  # noqa: BLE001 (raised again below)
                        waiting.clear()
                        result.set_exception(error)

        try:
            for _ in prompts[: self._settings.concurrency]:
                Thread(target=work, daemon=True).start()
            return [result.result() for result in progress.counted(results, "Asking the server", len(prompts))]
        finally:
            waiting.clear()


def _headers(key: str, settings: Settings) -> dict[str, str]:
    """OpenAI's variables for billing go to OpenAI alone."""
    billing = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}
    named = {header: os.environ[name] for header, name in billing.items() if settings.is_openai and os.getenv(name)}
    return named | {"Authorization": f"Bearer {key or 'none'}", "Accept": "application/json"}


def _unproxied(base_url: str) -> dict[str, None]:
    """A proxy from the environment must not get what is meant for this machine. Servers print 0.0.0.0 for it too."""
    host = urlsplit(base_url).hostname or ""
    is_here = is_loopback(host) or host in ("0.0.0.0", "::") or host.endswith(".localhost")
    return {f"all://[{host}]" if ":" in host else f"all://{host}": None} if is_here else {}


def _content(prompt: Prompt) -> str | list[dict[str, Any]]:
    """Pictures first, so that a server can cache them across questions."""
    if not prompt.pictures:
        return prompt.text
    timed = prompt.times is not None and len(prompt.times) > 1
    times = f"These are video frames at {', '.join(map(format_time, prompt.times or ()))}.\n" * timed
    pictures = [{"type": "image_url", "image_url": {"url": url}} for url in prompt.pictures]
    return [*pictures, {"type": "text", "text": times + prompt.text}]


def _parameters(wishes: set[str], tokens: int | None, alternatives: int) -> dict[str, Any]:
    groups: dict[str, dict[str, Any]] = {
        "logprobs": {"logprobs": True} | ({"top_logprobs": alternatives} if alternatives else {}),
        "temperature": {"temperature": 0},
        **{name: {name: tokens} if tokens else {} for name in ("max_tokens", "max_completion_tokens")},
        "chat_template_kwargs": {"chat_template_kwargs": {"enable_thinking": False}},
        "reasoning_effort": {"reasoning_effort": "none"},
    }
    return {name: value for wish in sorted(wishes) for name, value in groups[wish].items()}


def _content_of(choice: Any) -> str:
    content = choice.message.content
    if isinstance(content, list):  # as Mistral's reasoning models send it
        return "".join(part.get("text", "") for part in content if isinstance(part, dict))
    return str(content or "")


def _has_thought(choice: Any) -> bool:
    apart = any(getattr(choice.message, name, None) for name in ("reasoning", "reasoning_content"))
    return apart or "think>" in _content_of(choice)


def _prompt_tokens(response: Any) -> int:
    return int(getattr(response.usage, "prompt_tokens", None) or 0)


def _tokens(choice: Any) -> list[Any]:
    """Those of the reply itself. Ollama and SGLang list the thought's first."""
    tokens = list(getattr(choice.logprobs, "content", None) or [])
    spelled = "".join(token.token for token in tokens)
    if not _has_thought(choice) and "think>" not in spelled and "_of_box|>" not in spelled:
        return tokens
    reply = next(iter(unwrapped(_content_of(choice)).splitlines()), "")
    start = spelled.rfind(reply) if reply else -1
    ends = accumulate(len(token.token) for token in tokens)
    return [token for token, end in zip(tokens, ends, strict=True) if end > start >= 0]


def _written(reply: str, options: Sequence[str]) -> list[float]:
    text = reply.strip(_MARKUP)
    return [float(bool(option and re.match(rf"{re.escape(option)}\b", text, re.IGNORECASE))) for option in options]


def _means(token: str, option: str, options: Sequence[str]) -> bool:
    """Whether the token starts this option and no other."""
    start = token.strip(_MARKUP).lower()
    return bool(start) and [other for other in options if other.lower().startswith(start)] == [option]
