"""A model on an OpenAI-compatible server."""

import math
import re
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from threading import Thread
from typing import Any, TypeVar
from urllib.parse import urlsplit

import openai

from readreel import progress
from readreel.errors import ContextOverflowError, ModelError, ModelUnavailableError
from readreel.hosts import is_loopback
from readreel.jpeg import data_url
from readreel.models.pictures import PICTURE_PIXELS, within
from readreel.models.protocol import Picture, Prompt, Reply
from readreel.models.tokens import shares
from readreel.settings import Settings
from readreel.timecodes import format_time

Result = TypeVar("Result")

RETRIES = 3
REPLY_TOKENS = 256  # far above a short answer, so that a cut reply means that something is wrong
CHOICE_TOKENS = 8
ALTERNATIVES, FEW_ALTERNATIVES = 20, 5  # first tokens to ask for; some servers allow only the few
_OVERFLOW = re.compile(
    r"context(?! (was )?(cancel|deadline))|too (long|large|many)|at most \d+ image|maximum.*(length|images)",
    re.IGNORECASE,
)
_CAUSE_FIELDS = ("error", "message", "detail", "msg", "loc", "param", "code")
_ECHO = re.compile(r"""(['"]input['"]:|input_value=).*|data:image/\S+""", re.DOTALL)
_THOUGHT = re.compile(r"<think>.*?(</think>|$)", re.DOTALL)
_MARKUP = " \n*_\"'`("


class RemoteModel:
    def __init__(self, name: str, settings: Settings) -> None:
        self.name, self._settings = name, settings
        self._key = next(iter(settings.key_variables().values()), "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelUnavailableError("the API key holds characters that no key has: set it again")
        self._client = openai.OpenAI(
            base_url=settings.base_url,
            api_key=self._key or "none",
            timeout=settings.timeout,
            max_retries=RETRIES,
            # Frames go only to the named server.
            http_client=openai.DefaultHttpxClient(follow_redirects=False, mounts=_unproxied(settings.base_url)),
        )
        if not settings.is_openai:  # the client picks these up from OpenAI's variables
            self._client.organization = self._client.project = None
            self._client._custom_headers = {}
        # Servers differ in which of these they accept, and each is dropped once a server objects to it.
        self._wishes = {"logprobs", "temperature", "max_tokens", "chat_template_kwargs", "reasoning_effort"}
        self._most_alternatives = ALTERNATIVES

    def encode(self, pictures: Sequence[Picture]) -> list[str]:
        return [data_url(within(picture.convert("RGB"), PICTURE_PIXELS), quality=92) for picture in pictures]

    def generate(self, prompts: Sequence[Prompt]) -> list[Reply]:
        return self._each(prompts, self._reply)

    def choose(self, prompts: Sequence[Prompt], options: Sequence[str]) -> list[list[float]]:
        return self._each(prompts, lambda prompt: self._choice(prompt, options))

    def _reply(self, prompt: Prompt) -> Reply:
        choice = self._complete(prompt, max(prompt.max_tokens, REPLY_TOKENS), alternatives=0)
        if choice.finish_reason == "length":
            raise ModelError(f"{self.name}'s reply was cut off at the token limit: turn its thinking off on the server")
        tokens = _tokens(choice)
        return Reply(self._text(choice), sum(token.logprob for token in tokens) if tokens else None)

    def _choice(self, prompt: Prompt, options: Sequence[str]) -> list[float]:
        """Without log-probabilities, the option that the model wrote takes all of the probability."""
        choice = self._complete(prompt, CHOICE_TOKENS, alternatives=ALTERNATIVES)
        first = next((token for token in _tokens(choice) if token.token.strip(_MARKUP)), None)
        starts = [(top.token, math.exp(top.logprob)) for top in (first and first.top_logprobs) or []]
        masses = [sum(mass for start, mass in starts if _means(start, option, options)) for option in options]
        if not any(masses):
            written = self._text(choice).strip(_MARKUP)
            masses = [float(bool(o and re.match(rf"{re.escape(o)}\b", written, re.IGNORECASE))) for o in options]
        return shares(options, masses)

    def _text(self, choice: Any) -> str:
        if getattr(choice.message, "refusal", None) or choice.finish_reason == "content_filter":
            raise ModelError(f"{self.name} refused the request: reword the question or choose another model")
        if not (text := _THOUGHT.sub("", choice.message.content or "").strip()):
            raise ModelError(f"{self.name} gave an empty reply: turn its thinking off on the server, or choose another")
        return text

    def _complete(self, prompt: Prompt, tokens: int, alternatives: int) -> Any:
        if len(prompt.pictures) > self._settings.max_pictures:
            raise ContextOverflowError(f"the prompt has {len(prompt.pictures)} pictures: raise --max-pictures")
        messages: Any = [{"role": "user", "content": _content(prompt)}]
        while True:
            wishes, alternatives = set(self._wishes), min(alternatives, self._most_alternatives)
            try:
                response = self._client.chat.completions.create(
                    model=self.name, messages=messages, extra_body=_parameters(wishes, tokens, alternatives)
                )
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                cause = _cause(error).lower()
                unwelcome = {wish for wish in wishes if wish in cause}
                if not unwelcome or ("max_tokens" in unwelcome and _OVERFLOW.search(cause)):
                    raise self._explained(error) from None
                if "logprobs" in unwelcome and alternatives > FEW_ALTERNATIVES and re.search(r"top_logprobs|\d", cause):
                    self._most_alternatives = FEW_ALTERNATIVES
                    unwelcome.remove("logprobs")
                self._wishes -= unwelcome
            except (openai.OpenAIError, ValueError, RecursionError) as error:
                raise self._explained(error) from None  # the original may quote the key
            else:
                if not getattr(response, "choices", None) or not response.choices[0].message:
                    raise ModelError(f"{self._settings.base_url} sent no completion: check that it ends in /v1")
                return response.choices[0]

    def _explained(self, error: Exception) -> ModelError:
        server, status = self._settings.base_url, getattr(error, "status_code", None)
        cause = f"HTTP {status} {_cause(error)}" if status else str(error)
        said = " ".join((cause.replace(self._key, "[key]") if self._key else cause).split())[:300]
        if isinstance(error, openai.APITimeoutError):
            return ModelError(f"{server} did not answer in {self._settings.timeout:g} s: raise --timeout")
        if isinstance(error, openai.APIConnectionError):
            return ModelUnavailableError(f"cannot reach {server}: check that the server is running")
        if status in (401, 403):
            variable = self._settings.api_key_env or "a variable named by --api-key-env"
            return ModelUnavailableError(f"{server} refused the key (HTTP {status}): put the right one in {variable}")
        if status == 404:
            return ModelUnavailableError(f"{server} does not serve {self.name} ({said}): check --model and --base-url")
        if status == 413 or (status in (400, 422, 500) and _OVERFLOW.search(cause)):
            return ContextOverflowError(f"the prompt is too large for {self.name} ({said}): raise the server's context")
        return ModelError(f"{server} failed ({said}): see the server's log, or lower --concurrency")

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
                        result.set_exception(error)

        try:
            for _ in prompts[: self._settings.concurrency]:
                Thread(target=work, daemon=True).start()
            return [result.result() for result in progress.counted(results, "Asking the server", len(prompts))]
        finally:
            waiting.clear()


def _unproxied(base_url: str) -> dict[str, None]:
    """A proxy from the environment must not get what is meant for this machine. Servers print 0.0.0.0 for it too."""
    host = urlsplit(base_url).hostname or ""
    is_here = is_loopback(host) or host in ("0.0.0.0", "::") or host.endswith(".localhost")
    return {f"all://[{host}]" if ":" in host else f"all://{host}": None} if is_here else {}


def _cause(error: Exception) -> str:
    """What the server said, without any echo of the request, which names every parameter and holds the frames."""

    def said(part: object) -> str:
        if isinstance(part, dict):
            part = [part.get(name) for name in _CAUSE_FIELDS]
        if isinstance(part, list):
            return " ".join(filter(None, map(said, part)))
        return _ECHO.sub("", part) if isinstance(part, str) else ""

    return said(getattr(error, "body", None))


def _content(prompt: Prompt) -> str | list[dict[str, Any]]:
    """Pictures first, so that a server can cache them across questions."""
    if not prompt.pictures:
        return prompt.text
    timed = prompt.times is not None and len(prompt.times) > 1
    times = f"These are video frames at {', '.join(map(format_time, prompt.times or ()))}.\n" * timed
    pictures = [{"type": "image_url", "image_url": {"url": url}} for url in prompt.pictures]
    return [*pictures, {"type": "text", "text": times + prompt.text}]


def _parameters(wishes: set[str], tokens: int, alternatives: int) -> dict[str, Any]:
    groups: dict[str, dict[str, Any]] = {
        "logprobs": {"logprobs": True} | ({"top_logprobs": alternatives} if alternatives else {}),
        "temperature": {"temperature": 0},
        "max_tokens": {"max_tokens": tokens},
        "chat_template_kwargs": {"chat_template_kwargs": {"enable_thinking": False}},
        "reasoning_effort": {"reasoning_effort": "none"},
    }
    return {name: value for wish in sorted(wishes) for name, value in groups[wish].items()}


def _tokens(choice: Any) -> list[Any]:
    return list(getattr(choice.logprobs, "content", None) or [])


def _means(token: str, option: str, options: Sequence[str]) -> bool:
    """Whether the token starts this option and no other."""
    start = token.strip(_MARKUP).lower()
    return bool(start) and [other for other in options if other.lower().startswith(start)] == [option]
