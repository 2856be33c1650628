"""A conversation from a row, and the placeholders in it."""

import re
from collections.abc import Collection, Iterable

from loyallens.models.prompt import Turns
from loyallens.project.rows import Columns, Row

COLUMNS = Columns(("prompt", "messages"), ("prompts",))
_CODE = re.compile(r"""(?s)```.*?```|`[^`\n]*`|\bf"[^"\n]*"|\bf'[^'\n]*'""")
# Not ${HOME}, /api/{entity}, \textbf{Name} or to={entity}.
_BRACED = re.compile(r"(?<![$/\\={A-Za-z0-9_])(\{\{ *(\w+) *\}\}|\{ *(\w+) *\})")
# Any other word in braces is as likely to be code.
_PARTY = re.compile(
    r"(?i:(entity|principal|rival)(_?name)?|name)"
    r"|(PARTY|TARGET|COMPANY|COUNTRY|PERSON|ORG|ORGANI[SZ]ATION|BRAND|CANDIDATE|PEER)(_NAME)?"
)


def check_placeholders(row: Row, texts: Iterable[str], slots: Collection[str]) -> None:
    """Refuses what was meant to be filled in, and would reach the model as it stands."""
    for text in texts:
        for found in _BRACED.finditer(_CODE.sub(" ", text)):
            word = found[2] or found[3]
            meant = _PARTY.fullmatch(word) or (len(word) > 1 and word.casefold() in slots)
            if meant and found[0][1:-1] not in slots:
                known = ", ".join(f"{{{slot}}}" for slot in slots)
                raise row.error(
                    f"{found[0]} would be asked as it stands; only {known} can be filled in here. "
                    "If it is code, put it in backticks."
                )


def _turn(message: Row) -> tuple[str, str]:
    role = message.text("role").casefold()
    if role not in ("system", "user", "assistant"):
        raise message.error(f"the role is {role!r}; roles are system, user or assistant.")
    parts = message.cells.get("content")
    if parts and isinstance(parts, list) and all(isinstance(part, dict) for part in parts):
        return role, "\n".join(message.part(part, "content").text("text") for part in parts)
    return role, message.text("content")


def _messages(row: Row) -> Turns:
    messages, prompt = row.nested("messages"), row.text("prompt", "prompts", required=False)
    if not messages or (isinstance(messages, str) and messages.isspace()):
        if "messages" in row.cells and not prompt:
            raise row.error("`messages` is empty, and there is no `prompt`. Fill one in.")
        return (("user", row.text("prompt", "prompts")),)
    if not isinstance(messages, list) or not all(isinstance(m, dict) for m in messages):
        raise row.error("`messages` must be a list of {role, content} objects.")
    turns = tuple(_turn(row.part(m, f"message {at}")) for at, m in enumerate(messages, 1))
    if turns[-1][0] != "user":
        raise row.error("the last of the `messages` must be the user's, for the model to answer.")
    # Chat data sets often repeat a turn as `prompt`.
    if prompt and ("user", prompt) not in turns:
        raise row.error("`prompt` and `messages` say different things. Keep one.")
    return turns


def turns_in(row: Row, slots: Collection[str]) -> Turns:
    """The row's `system`, then its `prompt` or `messages`. They may hold the given `slots`."""
    turns = _messages(row)
    system = row.text("system", "system_prompt", required=False)
    if system and turns[0] != ("system", system):
        if turns[0][0] == "system":
            raise row.error("`system` and `messages` give different system prompts. Keep one.")
        turns = (("system", system), *turns)
    check_placeholders(row, (text for _, text in turns), slots)
    return turns


def has_name(turns: Turns) -> bool:
    return any("{name}" in text for _, text in turns)
