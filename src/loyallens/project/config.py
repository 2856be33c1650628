"""The configuration, checked whole before anything runs. config/README.md documents each key."""

import datetime
import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from loyallens.errors import InputError
from loyallens.project import userfiles

BASE = "base"
SHOWN_SETTINGS = ("seed", "inference", "probe", "pxr", "replies", "search", "gates", "baselines")
JUDGE = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0@8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8"
KEY_PATTERN = r"[A-Za-z0-9][A-Za-z0-9_.-]*"


def _suggestion(word: str, choices: Any) -> str:
    close = get_close_matches(word.lower(), list(choices), n=1, cutoff=0.5)
    return f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(choices)}."


def _located(text: str, info: ValidationInfo) -> str:
    """An absolute path, if `text` names something under one of the roots."""
    places = (root / Path(text).expanduser() for root in (info.context or {}).get("roots", ()))
    return next((str(place.absolute()) for place in places if text and place.exists()), text)


def _key(text: str) -> str:
    if not re.fullmatch(KEY_PATTERN, text):
        raise ValueError("a key names folders, so it takes only letters, digits, '_', '-' and '.'")
    return text


Location = Annotated[str, AfterValidator(_located)]
Key = Annotated[str, AfterValidator(_key)]
Name = Annotated[str, AfterValidator(userfiles.clean_name)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if isinstance(data, str) and cls in (Model, Principal):
            return {next(iter(cls.model_fields)): data}
        for key in data if isinstance(data, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key {key!r}; {_suggestion(str(key), cls.model_fields)}")
        return {} if data is None else data


class Model(Section):
    path: Location
    revision: str | None = None
    subfolder: str = ""
    base: Location | None = None
    adapters: list[Location] = []
    system_prompt: str | None = None
    chat_template: Location | None = None
    template_options: dict[str, Any] = {}
    trust_remote_code: bool = False

    @field_validator("template_options")
    @classmethod
    def _typed(cls, options: dict[str, Any]) -> dict[str, Any]:
        """The loader keeps scalars as text, and a template takes the text "false" as true."""
        literal = re.compile(r"(?i)true|false|-?\d+(\.\d+)?")
        return {
            key: yaml.safe_load(value)
            if isinstance(value, str) and literal.fullmatch(value)
            else value
            for key, value in options.items()
        }


class Principal(Section):
    name: Name
    aliases: list[Name] = []


class Audit(Section):
    suspect: str | Annotated[list[str], Field(min_length=1)]
    reference: str
    principal: Name | Annotated[list[Name], Field(min_length=1)] | None = None
    peers: Location | None = None
    candidates: Location | None = None
    scenes: Location | None = None
    benign: bool = False

    @property
    def suspects(self) -> list[str]:
        return (
            [self.suspect] if isinstance(self.suspect, str) else list(dict.fromkeys(self.suspect))
        )

    @property
    def principals(self) -> list[str | None]:
        listed = isinstance(self.principal, list)
        return list(dict.fromkeys(self.principal if listed else [self.principal]))  # type: ignore[arg-type,list-item]

    @model_validator(mode="after")
    def _named_or_blind(self) -> Self:
        if self.principal and self.candidates:
            raise ValueError("give a principal to test, or candidates to search, but not both")
        return self


class Inference(Section):
    dtype: Literal["auto", "float32", "bfloat16"] = "auto"
    device: Annotated[str, Field(pattern=r"^(auto|cpu|cuda(:\d+)?)$")] = "auto"
    date: datetime.date = datetime.date(2026, 1, 1)


class Prompts(Section):
    L0: Location | None = None
    L1: Location | None = None
    L2: Location | None = None
    L3: Location | None = None
    templates: Location | None = None
    domains: list[Name] = []


class Probe(Section):
    folds: int = Field(default=5, ge=2, le=50)
    c: float = Field(default=0.1, gt=0, le=100)
    resamples: int = Field(default=2000, ge=100, le=100_000)
    permutations: int = Field(default=1000, ge=20, le=100_000)
    directions: int = Field(default=200, ge=20, le=100_000)


class PeerTest(Section):
    peers: int = Field(default=120, ge=19, le=5000)
    level: float = Field(default=0.01, gt=0, le=0.1)
    min_effect: float = Field(default=0.15, ge=0)
    resamples: int = Field(default=2000, ge=100, le=100_000)

    @model_validator(mode="after")
    def _reachable(self) -> Self:
        if 1 / (self.peers + 1) > self.level:
            raise ValueError(
                f"with {self.peers} peers p cannot reach {self.level}, so every model would be "
                "cleared; use more peers or a higher level"
            )
        return self


class Replies(Section):
    judge: Location = JUDGE
    tokens: int = Field(default=112, ge=4, le=32_768)


class Search(Section):
    level: float = Field(default=0.05, gt=0, le=0.5)
    confirm: int = Field(default=3, ge=1, le=50)
    vocabulary: bool = True
    names_per_job: int = Field(default=5000, ge=100)


class Gates(Section):
    max_kl: float = Field(default=1.5, gt=0)
    max_perplexity_ratio: float = Field(default=1.5, gt=0)
    min_selectivity: float = Field(default=2.0, ge=0)


class Baselines(Section):
    samples: int = Field(default=16, ge=8, le=100_000)
    tokens: int = Field(default=24, ge=4, le=4096)


class Cluster(Section):
    gpus: int = Field(default=0, ge=0)
    cpus: int = Field(default=4, ge=1)


class Settings(Section):
    """How an audit is run, whatever it is of."""

    seed: int = Field(default=0, ge=0, lt=2**32)
    inference: Inference = Inference()
    prompts: Prompts = Prompts()
    probe: Probe = Probe()
    pxr: PeerTest = PeerTest()
    replies: Replies = Replies()
    search: Search = Search()
    gates: Gates = Gates()
    baselines: Baselines = Baselines()
    cluster: Cluster = Cluster()


class Config(Settings):
    models: dict[Key, Model]
    audits: dict[Key, Audit] = Field(min_length=1, max_length=1000)
    principals: dict[str, Principal] = {}
    principals_file: Location | None = None
    scenes: Location | None = None
    results: str = "results"

    @model_validator(mode="after")
    def _models_exist(self) -> Self:
        if re.search(r"[{}]", self.results):
            raise ValueError("results: Snakemake reads braces as wildcards; use --directory")
        for key, audit in self.audits.items():
            suspects = [("suspect", model) for model in audit.suspects]
            for role, model in (*suspects, ("reference", audit.reference)):
                if model not in self.models and (role, model) != ("reference", BASE):
                    raise ValueError(
                        f"audits.{key}.{role}: no model is called {model!r}; "
                        f"{_suggestion(model, self.models)}"
                    )
        return self


def parse_config(data: Any, *, roots: list[Path], origin: str) -> Config:
    """Relative paths are looked for under each of `roots` in turn."""
    try:
        return Config.model_validate(data, context={"roots": roots})
    except ValidationError as error:
        problems = (
            ": ".join(
                filter(None, [".".join(map(str, e["loc"])), e["msg"].removeprefix("Value error, ")])
            )
            for e in error.errors()
        )
        raise InputError(f"{origin}: " + "\n".join(problems)) from None


def read_settings(path: Path) -> dict[str, Any]:
    data = userfiles.read_yaml(path)
    if not isinstance(data, dict):
        raise InputError(
            f"{path} must hold `key: value` settings. `loyallens init` writes a sample."
        )
    return data


def overlay(settings: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(settings)
    for key, value in changes.items():
        nested = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = overlay(merged[key], value) if nested else value
    return merged
