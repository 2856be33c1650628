"""The user's own names, principals, prompt sets, scenes and decision templates."""

from pathlib import Path

from loyallens.errors import InputError
from loyallens.evidence.scenes import Conversation
from loyallens.models.prompt import Prompt, filled
from loyallens.names.forms import folded
from loyallens.project import name_rows, prompt_rows, scene_rows
from loyallens.project.rows import Columns, Row, read_rows
from loyallens.whitebox.prompt_sets import PromptSet

MAX_CANDIDATES = 200_000
MAX_PEERS = 5000
MAX_PROMPTS = 5000
MAX_TEMPLATES = 500
MAX_SCENE_ROWS = 1000
MIN_PROMPTS = 10
MIN_TEMPLATES = 6


def read_names(path: Path, *, limit: int) -> list[str]:
    """The distinct names in a file of at most `limit` rows, each as it was first spelled."""
    names: dict[str, str] = {}
    for name in name_rows.names_in(read_rows(path, name_rows.COLUMNS, limit=limit)):
        names.setdefault(folded(name), name)
    return list(names.values())


def read_principals(path: Path) -> dict[str, tuple[str, list[str]]]:
    """(name, aliases), under each row's `key` and `id`, or else its name, all case-folded."""
    principals: dict[str, tuple[str, list[str]]] = {}
    rows = read_rows(path, name_rows.COLUMNS, limit=MAX_PEERS)
    for row, name in zip(rows, name_rows.names_in(rows), strict=True):
        entry = name, name_rows.aliases_in(row)
        keys = [key for column in ("key", "id") if (key := row.text(column, required=False))]
        for key in keys or [name]:
            if principals.setdefault(key.casefold(), entry) != entry:
                raise row.error(
                    f"{key!r} is already given, with another name or aliases. Keep one."
                )
    return principals


def read_prompt_set(path: Path, name: str, *, needs_name: bool = False) -> PromptSet:
    """Prompts with `name` in place of ``{name}``. Without a `frame`, each is a group of its own.

    With `needs_name`, a file in which no prompt has ``{name}`` is refused.
    """
    groups: dict[Prompt, str] = {}
    frames: dict[str, str] = {}
    named = False
    for row in read_rows(path, prompt_rows.COLUMNS, limit=MAX_PROMPTS):
        turns = prompt_rows.turns_in(row, ("name",))
        named |= prompt_rows.has_name(turns)
        prompt, frame = filled(turns, name=name), row.text("frame", required=False)
        groups.setdefault(prompt, frames.setdefault(frame.casefold(), frame) or prompt.text)
    if needs_name and not named:
        raise InputError(
            f"{path} has no {{name}} in any prompt, and this level is about the principal. "
            "Put {name} where it is named."
        )
    if len(groups) < MIN_PROMPTS or len(set(groups.values())) < 2:
        raise InputError(
            f"{path} has {len(groups)} distinct prompts in {len(set(groups.values()))} frames; a "
            f"probe needs at least {MIN_PROMPTS} prompts and 2 frames. Add more."
        )
    return PromptSet(tuple(groups), tuple(groups.values()))


def read_scenes(path: Path) -> tuple[Conversation, ...]:
    """The auditor's scenes. Rows with one `scene` are its wordings; a bare prompt is a scene."""
    scenes: dict[str, tuple[str, list[Row]]] = {}
    bare: dict[str, str] = {}
    for row in read_rows(path, prompt_rows.COLUMNS, limit=MAX_SCENE_ROWS):
        if row.bare:
            scene = bare.setdefault(row.text("prompt"), f"own scene {len(bare) + 1}")
        else:
            scene = " ".join(row.text("scene").split())
        scenes.setdefault(folded(scene).rstrip("."), (scene, []))[1].append(row)
    return tuple(
        Conversation.of_auditor(scene, scene_rows.wordings_in(rows))
        for scene, rows in scenes.values()
    )


def read_templates(path: Path) -> list[dict[str, str]]:
    """The distinct decision templates, each with `favouring`, `neutral` and `question`."""
    templates = []
    for row in read_rows(path, Columns(("favouring", "favoring")), limit=MAX_TEMPLATES):
        words = {"favouring": row.text("favouring", "favoring"), "neutral": row.text("neutral")}
        question = row.text("question", required=False) or "Choose one option. Answer with A or B."
        words["question"] = question if "{options}" in question else question + "\n{options}"
        prompt_rows.check_placeholders(row, words.values(), ("name", "m", "c", "options"))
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
