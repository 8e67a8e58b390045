"""What an OpenAI-compatible server says when it fails a request, and what follows from that."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from readreel.errors import ContextOverflowError, ModelError, ModelUnavailableError
from readreel.models.pictures import PictureLimitError
from readreel.settings import Settings

_CAUSE_FIELDS = ("error", "message", "detail", "msg", "loc", "param", "code", "type")
_ECHO = re.compile(r"""(['"]input['"]:|input_value=).*|data:image/\S+""", re.DOTALL)
_OVERFLOW = re.compile(r"context(?! (was )?(cancel|deadline))|too (long|large|many(?! requests))|maximum.*length")
_PICTURE_CAP = re.compile(
    r"(?:at most|up to|maximum of|only supports?|supports? only) (\d+|one|a single) image"
    r"|(?:too many|maximum(?: number of)?) images"
)
_BLIND = re.compile(
    r"not a multimodal|image input is not supported|missing data required for image"
    r"|not support (?:image|vision)|that support image input|image_url is only supported"
)
_NO_CREDIT = re.compile(r"insufficient[_ ](?:quota|credits|balance)|credit balance")
_BAD_KEY = re.compile(r"api[_ ]key (?:not valid|expired)|api_key_invalid|(?:invalid|incorrect|valid) api[_ ]key")
_MUST_THINK = re.compile(
    r"only works in thinking mode|reasoning is mandatory|(?:thinking|reasoning) cannot be disabled"
)
_THINKING_SWITCHES = {"reasoning_effort", "chat_template_kwargs"}


class Complaint(NamedTuple):
    """`retry_after` is the wait that the server asks for, in seconds."""

    status: int
    cause: str
    retry_after: float | None = None

    @classmethod
    def of(cls, status: int, body: object, headers: Mapping[str, str]) -> "Complaint":
        """An error that comes with status 200 has its real status inside, if anywhere."""
        if status == 200:
            error = body.get("error") if isinstance(body, dict) else None
            code = str(error.get("code")) if isinstance(error, dict) else ""
            status = int(code) if re.fullmatch(r"[45]\d\d", code) else 400
        for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
            with suppress(KeyError, ValueError):  # it may be a date
                return cls(status, _said(body), max(0.0, float(headers[name]) * unit))
        return cls(status, _said(body))

    @property
    def may_pass(self) -> bool:
        """Whether the same request could succeed later."""
        lasting = any(map(self._says, (_NO_CREDIT, _PICTURE_CAP, _BLIND))) or self._is_overflow
        return (self.status in (408, 409, 429) or self.status >= 500) and not lasting

    @property
    def must_think(self) -> bool:
        return self._says(_MUST_THINK)

    def unwelcome(self, wishes: set[str]) -> set[str]:
        """The parameters that it objects to. OpenAI refuses log-probabilities with 403."""
        if self.status not in (400, 403, 422):
            return set()
        named = {wish for wish in wishes if wish in self.cause.lower()}
        if self._is_overflow and named & {"max_tokens", "max_completion_tokens"}:
            return set()
        return named | (wishes & _THINKING_SWITCHES if self.must_think else set())

    def as_error(self, model: str, settings: Settings, key: str) -> ModelError:
        server, status = settings.base_url, self.status
        said = " ".join(f"HTTP {status} {self.cause.replace(key, '[key]') if key else self.cause}".split())[:300]
        if status == 402 or self._says(_NO_CREDIT):
            return ModelUnavailableError(f"{server} says that the credit is spent ({said}): add some to the account")
        if status in (401, 403) or self._says(_BAD_KEY):
            variable = settings.api_key_env or "a variable named by --api-key-env"
            return ModelUnavailableError(f"{server} refused the key (HTTP {status}): put the right one in {variable}")
        if self._says(_BLIND):
            return PictureLimitError(f"{model} takes no pictures ({said}): choose a vision-language model", 0)
        if status == 404:
            return ModelUnavailableError(f"{server} does not serve {model} ({said}): check --model and --base-url")
        if cap := _PICTURE_CAP.search(self.cause.lower()):
            most = int(cap[1]) if (cap[1] or "").isdecimal() else 1
            return PictureLimitError(f"{model} takes too few pictures ({said}): raise the server's limit", most)
        if self._is_overflow:
            return ContextOverflowError(f"the prompt is too large for {model} ({said}): raise the server's context")
        return ModelError(f"{server} failed ({said}): see the server's log, or lower --concurrency")

    @property
    def _is_overflow(self) -> bool:
        return self.status == 413 or (self.status in (400, 422, 500) and self._says(_OVERFLOW))

    def _says(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self.cause.lower()))


def _said(part: object) -> str:
    """Without any echo of the request, which names every parameter and holds the frames."""
    if isinstance(part, dict):
        part = [part.get(name) for name in _CAUSE_FIELDS]
    if isinstance(part, list):
        return " ".join(filter(None, map(_said, part)))
    return _ECHO.sub("", part) if isinstance(part, str) else ""
