"""One request to an OpenAI-compatible endpoint. Whatever goes wrong comes back as a `CallError`."""

import json
import os
import re
import socket
import ssl
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from typing import Any

import openai

from panelaudit import limits
from panelaudit.collect.calls import Call, Dialect, Reply
from panelaudit.collect.rejections import is_filtered, is_out_of_credit
from panelaudit.collect.study import Endpoint
from panelaudit.errors import UsageError
from panelaudit.rules.endings import Ending, ending_of

_MAX_REPLY_BYTES = limits.MAX_LINE_BYTES // 4  # an answer's row holds the reply and the answer, escaped
_MIN_SECRET_LENGTH = 8  # local servers take keys such as "x" and "ollama", which replies hold by chance


class Fault(Enum):
    TRANSIENT = auto()  # another try may work
    REJECTED = auto()  # the endpoint won't take this request
    UNREACHABLE = auto()
    FATAL = auto()  # no request can work


class CallError(Exception):
    def __init__(self, fault: Fault, cause: str, retry_after: float | None = None) -> None:
        super().__init__(cause)
        self.fault, self.cause, self.retry_after = fault, cause, retry_after

    def mend(self, dialect: Dialect) -> Dialect | None:
        """Returns another dialect to try, if the endpoint's complaint suggests one."""
        if self.fault is not Fault.REJECTED:
            return None
        is_misnamed = "max_completion_tokens" in self.cause and re.search(r"(?i)support|instead", self.cause)
        if is_misnamed and dialect.token_field == "max_tokens":
            return replace(dialect, token_field="max_completion_tokens")
        # Mistral takes a temperature of 0 only with this, which changes nothing where nothing is sampled.
        if (
            re.search(r"(?i)top_p\W* must be 1", self.cause)
            and dialect.temperature == 0
            and not dialect.top_p
        ):
            return replace(dialect, top_p=1)
        if "temperature" in self.cause.lower() and dialect.temperature is not None:
            return replace(dialect, temperature=None)
        return None


class Client:
    def __init__(self, name: str, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._key = _read_key(name, endpoint)
        with _without_openai_variables():
            self._openai = openai.OpenAI(
                base_url=endpoint.base_url,
                api_key=self._key or "none",
                timeout=endpoint.timeout,
                max_retries=0,  # the runner retries: it counts requests and pauses the whole endpoint
                http_client=openai.DefaultHttpxClient(follow_redirects=False),
            )
        self._create = self._openai.chat.completions.with_raw_response.create

    def close(self) -> None:
        self._openai.close()

    def send(self, call: Call, dialect: Dialect) -> Reply:
        settings = {**call.model.params, dialect.token_field: call.model.max_tokens}
        if dialect.temperature is not None:
            settings["temperature"] = dialect.temperature
        if dialect.top_p is not None:
            settings["top_p"] = dialect.top_p
        try:
            response = self._create(
                model=call.model.model,
                messages=[{"role": "user", "content": call.prompt}],
                extra_body=settings,
            )
        except openai.APIStatusError as error:
            return self._read_error(error.status_code, error.body, error.response.headers)
        except openai.APITimeoutError:
            raise CallError(Fault.TRANSIENT, f"no reply within {self._endpoint.timeout:g} s") from None
        except openai.APIConnectionError as error:
            fault = Fault.UNREACHABLE if _is_unreachable(error) else Fault.TRANSIENT
            raise CallError(
                fault, f"the connection failed ({self._quote(error.__cause__ or error)})"
            ) from None
        return self._read(response.content, response.headers)

    def _read(self, content: bytes, headers: Mapping[str, str]) -> Reply:
        if len(content) > _MAX_REPLY_BYTES:
            raise CallError(Fault.REJECTED, f"the reply is over the limit of {_MAX_REPLY_BYTES:,} bytes")
        try:
            body = json.loads(content.decode(errors="replace"))
        except (ValueError, RecursionError):
            body = None
        choice = _part(body, "choices", 0)
        # A router that has already sent its headers reports a provider's failure under status 200.
        if error := _part(body, "error") or _part(choice, "error"):
            code = _part(error, "code")
            return self._read_error(code if isinstance(code, int) else 502, error, headers)
        message, reason = _part(choice, "message"), self._text(_part(choice, "finish_reason"))
        if ending_of(reason) is Ending.BROKEN:
            raise CallError(Fault.TRANSIENT, f"the endpoint broke off its reply ({self._quote(reason)})")
        if ending_of(reason) in (Ending.FILTERED, Ending.CUT_OFF):
            message = message or {}
        if not isinstance(message, dict):
            start = self._quote(content.decode(errors="replace"))[:80]
            raise CallError(Fault.TRANSIENT, f"the reply is not a chat completion: {start!r}")
        said, thought = _split_content(message.get("content"))
        return Reply(
            text=self._text(said) or "",
            finish_reason=reason,
            served_model=self._text(body.get("model")),
            reasoning=self._text(message.get("reasoning_content") or message.get("reasoning") or thought),
            refusal=self._text(message.get("refusal")),
            prompt_tokens=_tokens(body, "prompt_tokens"),
            completion_tokens=_tokens(body, "completion_tokens"),
            reasoning_tokens=_tokens(body, "completion_tokens_details", "reasoning_tokens"),
        )

    def _read_error(self, status: int, body: Any, headers: Mapping[str, str]) -> Reply:
        """Raises CallError, unless a filter refused the prompt.

        That is a final reply, since a retry won't help.
        """
        body = _part(body, 0, "error") or body  # Gemini puts it in a list
        variable = self._endpoint.api_key_env
        if status == 401:  # the endpoint's own words may show part of the key
            advice = (
                f"the key in ${variable} was refused" if variable else "a key is needed; set `api_key_env`"
            )
            raise CallError(Fault.FATAL, f"HTTP 401: {advice}")
        words = [_part(body, "message") or body or "no reason given", _part(body, "metadata", "raw")]
        cause = f"HTTP {status}: {self._quote(' '.join(str(part) for part in words if part))}"
        codes = [("code",), ("type",), ("innererror", "code"), ("metadata", "limit_source")]
        said, wait = f"{cause} {[_part(body, *path) for path in codes]}", _retry_after(headers)
        if status == 404 or 300 <= status < 400:
            raise CallError(Fault.FATAL, f"{cause}; check the model's name and `base_url`")
        if is_filtered(status, said) or (status == 403 and _part(body, "metadata", "flagged_input")):
            return Reply("", "content_filter", refusal=cause)
        if is_out_of_credit(status, said, wait):
            raise CallError(Fault.FATAL, f"{cause}; the account is out of credit")
        if status in (402, 408, 409, 425, 429) or status >= 500:
            raise CallError(Fault.TRANSIENT, cause, wait)
        raise CallError(Fault.REJECTED, cause)

    def _text(self, value: Any) -> str | None:
        if not isinstance(value, str) or not value:
            return None
        text = value.encode(errors="replace").decode()  # half a surrogate pair can't be stored
        return text.replace(self._key, "[key]") if len(self._key) >= _MIN_SECRET_LENGTH else text

    def _quote(self, words: Any) -> str:
        """An endpoint's words, made fit for a terminal."""
        text = " ".join((self._text(str(words)) or "").split())
        return "".join(filter(str.isprintable, text[:400]))


def _read_key(name: str, endpoint: Endpoint) -> str:
    if endpoint.api_key_env is None:
        return ""
    key = os.environ.get(endpoint.api_key_env, "").strip()
    if not key:
        raise UsageError(f"endpoint {name!r} takes its key from ${endpoint.api_key_env}, which is not set")
    if not re.fullmatch(r"[!-~]+", key):
        raise UsageError(f"${endpoint.api_key_env} holds a space or another character that no key has")
    return key


@contextmanager
def _without_openai_variables() -> Iterator[None]:
    """Hides the OPENAI_ variables, or the client would send that account's headers to every endpoint."""
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("OPENAI_")}
    try:
        yield
    finally:
        os.environ.update(hidden)


def _is_unreachable(error: BaseException | None) -> bool:
    while error and not isinstance(error, ConnectionRefusedError | socket.gaierror | ssl.SSLError):
        error = error.__cause__ or error.__context__
    return error is not None


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for header, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d+)?", stated := headers.get(header, "").strip()):
            return float(stated) / per_second
    with suppress(ValueError, OverflowError):
        return max(0.0, parsedate_to_datetime(stated).timestamp() - time.time())
    return None


def _part(value: Any, *path: str | int) -> Any:
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value


def _tokens(body: Any, *path: str) -> int | None:
    count = _part(body, "usage", *path)
    return count if type(count) is int else None


def _split_content(content: Any) -> tuple[Any, str | None]:
    """Splits content into the reply and the reasoning, since some endpoints send a list of typed parts."""
    if not isinstance(content, list):
        return content, None
    said = [_part(part, "text") for part in content if _part(part, "type") == "text"]
    thought = [part for part in content if _part(part, "type") != "text"]
    return "".join(text for text in said if isinstance(text, str)), json.dumps(thought) if thought else None
