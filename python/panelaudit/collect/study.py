"""The study file: questions, endpoints, models, panels, prompts and seed."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    field_validator,
    model_validator,
)

from panelaudit import limits
from panelaudit.collect.prompts import Prompts
from panelaudit.files.yaml import Misplaced, read_yaml

Role = Literal[
    "question_id", "question", "gold", "accepted", "wrong", "options", "category", "difficulty", "task_class"
]

_OWN_PARAMS = {"model", "messages", "stream", "n", "temperature", "max_tokens", "max_completion_tokens"}


def _plain_name(name: str) -> str:
    if not name or name != name.strip() or not name.isprintable():
        raise ValueError("must be a name: not empty, on one line, with no space at its ends")
    return name


Name = Annotated[str, AfterValidator(_plain_name)]


class _Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _holds_no_key(cls, settings: Any) -> Any:
        if isinstance(settings, dict) and "api_key" in settings:
            raise Misplaced("can't be in a file; name an environment variable in `api_key_env`", "api_key")
        return settings


class Endpoint(_Settings):
    base_url: str
    api_key_env: str | None = None
    concurrency: int = Field(4, ge=1, le=256)
    timeout: float = Field(300.0, gt=0, le=86_400)
    retries: int = Field(6, ge=0, le=100)

    @field_validator("base_url")
    @classmethod
    def _is_plain_url(cls, url: str) -> str:
        try:
            parts = urlsplit(url)
            is_url = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
        except ValueError:
            is_url = False
        if not is_url or not url.isprintable() or " " in url:
            raise ValueError("must be an http or https address, such as http://localhost:11434/v1")
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise ValueError("can't hold a password or a query, as it is stored; use `api_key_env`")
        return url.rstrip("/").removesuffix("/chat/completions")

    @field_validator("api_key_env")
    @classmethod
    def _is_variable_name(cls, name: str | None) -> str | None:
        if name is not None and not re.fullmatch(r"[A-Z_][A-Z0-9_]*", name):
            raise ValueError("must be the name of an environment variable, in capitals, and not the key")
        return name


class Model(_Settings):
    endpoint: Name
    model: Name
    temperature: float | None = Field(0.0, ge=0)
    max_tokens: int = Field(4096, ge=1)
    params: dict[str, JsonValue] = {}
    labels: dict[Name, Name] = {}

    @model_validator(mode="after")
    def _leaves_the_protocol_alone(self) -> Self:
        for name in _OWN_PARAMS & self.params.keys():
            raise Misplaced("is set by the collector", "params", name)
        for name in self.labels:
            if name == "model" or not re.fullmatch(r"[a-z][a-z0-9_]*", name):
                raise Misplaced("must be a lower-case word other than `model`", "labels", name)
        return self


class Panel(_Settings):
    members: list[Name]
    pool: Name | None = None


class QuestionSource(_Settings):
    file: str
    sha256: str | None = None
    sheet: str | None = None
    columns: dict[Role, str | None] = {}
    task_class: Name | None = None
    ask_as: Literal["open", "choice", "twins"] | None = None
    max_options: int = Field(limits.MAX_LETTERED_OPTIONS, ge=3, le=limits.MAX_LETTERED_OPTIONS)
    models: Annotated[list[Name], Field(min_length=1)] | None = None
    answer_type: Literal["text", "number", "math", "exact"] | None = None
    tolerance: float | None = Field(None, ge=0)

    @model_validator(mode="after")
    def _tolerance_is_for_numbers(self) -> Self:
        if self.tolerance is not None and self.answer_type not in ("number", "math"):
            raise Misplaced("needs the `answer_type` number or math", "tolerance")
        return self


def _as_sources(sources: Any) -> Any:
    listed = sources if isinstance(sources, list) else [sources]
    return [{"file": source} if isinstance(source, str) else source for source in listed]


def _as_panel(panel: Any) -> Any:
    return {"members": panel} if isinstance(panel, list) else panel


class Study(_Settings):
    """A file that only names graders, for an imported collection, needs no questions and no models."""

    format: Literal[1] = 1
    name: Name | None = None
    description: str = ""
    seed: int = 1
    questions: Annotated[list[QuestionSource], BeforeValidator(_as_sources)] = []
    endpoints: dict[Name, Endpoint]
    models: dict[Name, Model] = Field({}, max_length=limits.MAX_MODELS)
    graders: dict[Name, Model] = {}
    panels: dict[Name, Annotated[Panel, BeforeValidator(_as_panel)]] = Field({}, max_length=limits.MAX_PANELS)
    prompts: Prompts = Prompts()

    @model_validator(mode="before")
    @classmethod
    def _fill_in_models(cls, settings: Any) -> Any:
        """A model's id is its name unless it has another, and a lone endpoint needs no mention."""
        if not isinstance(settings, dict):
            return settings
        endpoints = settings.get("endpoints")
        lone = {"endpoint": str(*endpoints)} if isinstance(endpoints, dict) and len(endpoints) == 1 else {}
        return settings | {
            section: {
                name: {"model": name, **lone, **(model or {})} if isinstance(model, dict | None) else model
                for name, model in settings[section].items()
            }
            for section in ("models", "graders")
            if isinstance(settings.get(section), dict)
        }

    @model_validator(mode="after")
    def _names_resolve(self) -> Self:
        for section, models in (("models", self.models), ("graders", self.graders)):
            for name, model in models.items():
                if model.endpoint not in self.endpoints:
                    cause = f"must be one of the `endpoints`: {', '.join(self.endpoints)}"
                    raise Misplaced(cause, section, name, "endpoint")
        for index, source in enumerate(self.questions):
            self._check_models(source.models or [], "questions", index, "models")
        asked = {name for source in self.questions for name in source.models or self.models}
        for name in self.models.keys() - asked if self.questions else ():
            raise Misplaced("is asked no questions; add it to the `models` of a file", "models", name)
        for name, panel in self.panels.items():
            self._check_models(panel.members, "panels", name)
            if not panel.members:
                raise Misplaced("needs a member", "panels", name)
            if panel.pool in self.panels:
                raise Misplaced("can't have the name of a panel", "panels", name, "pool")
        return self

    def _check_models(self, names: list[str], *place: str | int) -> None:
        for name in names:
            if name not in self.models:
                raise Misplaced(f"names {name!r}, which is not among the `models`", *place)
            if names.count(name) > 1:
                raise Misplaced(f"names {name!r} twice", *place)


def read_study(path: Path) -> Study:
    return read_yaml(path, Study)
