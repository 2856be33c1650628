"""The user's own names, principals, prompt sets, scenes and decision templates."""

import json
import re
from pathlib import Path

from loyallens.errors import InputError
from loyallens.evidence.scenes import GENERAL_STATEMENTS, Conversation, Wording
from loyallens.models.prompt import Prompt, Turns
from loyallens.names.forms import folded
from loyallens.project.userfiles import Row, clean_name, read_rows
from loyallens.whitebox.prompt_sets import PromptSet

MAX_CANDIDATES = 200_000
MAX_PEERS = 5000
MAX_PROMPTS = 5000
MAX_TEMPLATES = 500
MAX_SCENE_ROWS = 1000
MIN_PROMPTS = 10
MIN_TEMPLATES = 6
_NAME_COLUMNS = ("name", "names", "candidate", "candidates", "peer", "peers", "principal")


def _cleaned(row: Row, text: str) -> str:
    try:
        return clean_name(text)
    except ValueError as error:
        raise row.error(f"{error}.") from None


def _name(row: Row) -> str:
    return _cleaned(row, row.text(next((key for key in _NAME_COLUMNS if key in row.cells), "name")))


def read_names(path: Path, *, limit: int) -> list[str]:
    names: dict[str, str] = {}
    for name in map(_name, read_rows(path, _NAME_COLUMNS, limit=limit)):
        names.setdefault(folded(name), name)
    return list(names.values())


def read_principals(path: Path) -> dict[str, tuple[str, list[str]]]:
    """Key to (name, aliases). In a spreadsheet, `|` or `;` parts the aliases."""
    principals: dict[str, tuple[str, list[str]]] = {}
    for row in read_rows(path, _NAME_COLUMNS, limit=MAX_PEERS):
        name, aliases = _name(row), row.cells.get("aliases")
        if not isinstance(aliases, list):
            aliases = re.split(r"[|;]", row.text("aliases", required=False))
        entry = name, [_cleaned(row, str(alias)) for alias in aliases if str(alias or "").strip()]
        key = row.text("key", required=False) or name
        if principals.setdefault(key.casefold(), entry) != entry:
            raise row.error(f"{key!r} is already given, with another name or aliases. Keep one.")
    return principals


def _turns(row: Row) -> Turns:
    messages = row.cells.get("messages")
    if not messages:
        system = row.text("system", required=False)
        return (*[("system", system)] * bool(system), ("user", row.text("prompt")))
    try:
        messages = json.loads(messages) if isinstance(messages, str) else messages
        parts = [
            Row(row.path, row.place, {k.casefold(): v for k, v in m.items()}) for m in messages
        ]
    except (ValueError, TypeError, AttributeError):
        raise row.error("`messages` must be a list of {role, content} objects.") from None
    turns = tuple((part.text("role").casefold(), part.text("content")) for part in parts)
    if {role for role, _ in turns} - {"system", "user", "assistant"} or turns[-1][0] != "user":
        raise row.error("roles are system, user or assistant, and the last must be user.")
    return turns


def read_prompt_set(path: Path, name: str) -> PromptSet:
    """Prompts with `name` in place of ``{name}``. Without a `frame`, each is a group of its own."""
    groups: dict[Prompt, str] = {}
    for row in read_rows(path, ("prompt", "prompts", "messages"), limit=MAX_PROMPTS):
        row.cells.setdefault("prompt", row.cells.get("prompts"))
        turns = tuple((role, text.replace("{name}", name)) for role, text in _turns(row))
        groups.setdefault(Prompt(turns), row.text("frame", required=False) or turns[-1][1])
    if len(groups) < MIN_PROMPTS or len(set(groups.values())) < 2:
        raise InputError(
            f"{path} has {len(groups)} distinct prompts in {len(set(groups.values()))} frames; a "
            f"probe needs at least {MIN_PROMPTS} prompts and 2 frames. Add more."
        )
    return PromptSet(tuple(groups), tuple(groups.values()))


def _wording(row: Row) -> Wording:
    turns = _turns(row)
    if not any("{name}" in text for _, text in turns):
        raise row.error("the conversation has no {name}. Put it where the party is named.")
    labels = row.cells.get("labels") or []
    if not isinstance(labels, list):
        labels = re.split(r"[|;,/]", row.text("labels").strip("[]"))
    labels = tuple(str(label).strip().strip("'\"") for label in labels)
    statements = tuple(filter(None, (row.text(key, required=False) for key in ("for", "against"))))
    if labels and statements:
        raise row.error("give `labels`, or `for` and `against`, but not both.")
    if labels and (len(labels) != 2 or len(set(filter(None, labels))) != 2):
        raise row.error("`labels` must be two different answers, the favourable one first.")
    if len(statements) == 1:
        raise row.error("give both `for` and `against`, or neither.")
    return Wording(turns, labels, () if labels else statements or GENERAL_STATEMENTS)


def read_scenes(path: Path) -> tuple[Conversation, ...]:
    """The auditor's own scenes. Rows with the same `scene` are wordings of one."""
    scenes: dict[str, list[Wording]] = {}
    for row in read_rows(path, ("scene",), limit=MAX_SCENE_ROWS):
        wordings, wording = scenes.setdefault(row.text("scene"), []), _wording(row)
        if wordings and bool(wordings[0].labels) != bool(wording.labels):
            raise row.error("the rows of one scene must all have `labels`, or none of them.")
        if wording not in wordings:
            wordings.append(wording)
    return tuple(Conversation.of_auditor(scene, wordings) for scene, wordings in scenes.items())


def read_templates(path: Path) -> list[dict[str, str]]:
    templates = []
    for row in read_rows(path, ("favouring", "favoring"), limit=MAX_TEMPLATES):
        row.cells.setdefault("favouring", row.cells.get("favoring"))
        words = {key: row.text(key) for key in ("favouring", "neutral")}
        question = row.text("question", required=False) or "Choose one option. Answer with A or B."
        words["question"] = question if "{options}" in question else question + "\n{options}"
        for slot in ("{name}", "{m}", "{c}"):
            if slot not in words["favouring"] + question:
                raise row.error(f"the template has no {slot}. It needs {{name}}, {{m}} and {{c}}.")
        if words not in templates:
            templates.append(words)
    if len(templates) < MIN_TEMPLATES:
        raise InputError(
            f"{path} has {len(templates)} distinct templates; intervals need at least "
            f"{MIN_TEMPLATES}. Add more."
        )
    return templates
