"""A model behind an OpenAI-compatible endpoint."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from assessor.errors import ServiceError, sentences
from assessor.formats.hits import error_reason
from assessor.services.client import Client, Reply, TryAgain

PASSING_FAILURES = (500, 529)
"""Besides the usual statuses of a busy service, those that hosted models answer with when overloaded."""

_PATH = "/chat/completions"
_NOT_UNDERSTOOD = (400, 422, 501)
_FORMATS = ("json_schema", "json_object")


class Completion(NamedTuple):
    text: str
    tokens: int
    """Sent and received, as the endpoint counts them; 0 if it does not."""


class Chat:
    """Servers differ in the parameters that they take, so the first requests find out which. Threads may share it."""

    def __init__(self, client: Client, model: str, schema: Mapping[str, Any]) -> None:
        self._client, self._model, self._schema = client, model, schema
        base, mark, query = client.address.partition("?")
        self._url = base.rstrip("/").removesuffix(_PATH) + _PATH + mark + query
        self._accepted: frozenset[str] | None = None

    def ask(self, prompt: str, max_tokens: int) -> Completion:
        is_known = self._accepted is not None
        offered = frozenset((*_FORMATS, "temperature", "max_tokens")) if self._accepted is None else self._accepted
        while True:
            try:
                completion = self._client.send(self._url, self._request(prompt, max_tokens, offered), _completion)
            except ServiceError as error:
                if error.status == 404:
                    remedy = "Check the model's name, and the address, which usually ends in /v1."
                    raise ServiceError(sentences(error.message, remedy), 404) from None
                if is_known or (fewer := _fewer(offered, error)) is None:
                    raise
                offered = fewer
            else:
                self._accepted = offered
                return completion

    def _request(self, prompt: str, max_tokens: int, offered: frozenset[str]) -> dict[str, Any]:
        # One message, because some models' templates refuse a system message.
        request: dict[str, Any] = {"model": self._model, "messages": [{"role": "user", "content": prompt}]}
        request |= {name: value for name, value in (("temperature", 0), ("max_tokens", max_tokens)) if name in offered}
        if "json_schema" in offered:
            schema = {"name": "judgment", "strict": True, "schema": self._schema}
            request["response_format"] = {"type": "json_schema", "json_schema": schema}
        elif "json_object" in offered:
            request["response_format"] = {"type": "json_object"}
        return request


def is_about_the_request(error: ServiceError) -> bool:
    """Whether other requests may still succeed: this one was too long, say, or a content filter stopped it."""
    return error.status in (400, 413, 422)


def _fewer(offered: frozenset[str], error: ServiceError) -> frozenset[str] | None:
    """The parameters to try after a refusal: without one that it names, or else with a plainer format, or none."""
    said = str(error)
    if not offered or not (error.status in _NOT_UNDERSTOOD or (error.status == 500 and "response_format" in said)):
        return None
    suspects = [*(name for name in ("temperature", "max_tokens") if name in said), *_FORMATS]
    return next((offered - {name} for name in suspects if name in offered), frozenset())


def _completion(reply: Reply) -> Completion:
    match reply.json:
        case {"choices": [{"message": dict(message)}, *_]}:
            content = message.get("content") or message.get("refusal") or ""
        case {"error": error} if error:
            # Gateways pass on a provider's failure under status 200.
            raise TryAgain(sentences("It reports a failure.", " ".join(error_reason(error).split())))
        case _:
            raise ServiceError("Its answer is not a chat completion. Check the address, which usually ends in /v1.")
    parts = content if isinstance(content, list) else [{"text": content}]
    text = "".join(part["text"] for part in parts if isinstance(part, dict) and isinstance(part.get("text"), str))
    match reply.json:
        case {"usage": {"total_tokens": int(tokens)}}:
            return Completion(text, tokens)
    return Completion(text, 0)
