"""The wordings of one of the auditor's own scenes, from its rows."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches

from loyallens.evidence.scenes import GENERAL_STATEMENTS, Wording
from loyallens.models.prompt import Turns
from loyallens.project.prompt_rows import check_placeholders, has_name, turns_in
from loyallens.project.rows import Row

_SLOTS = ("name", "rival")
# Only the first that occurs parts the labels, so that "N/A|Yes" has two.
_SEPARATORS = (r"\|", ";", "\n", ",", "/", r"(?i)\sor\s")


def _offers(question: str, words: Sequence[str]) -> bool:
    return all(re.search(rf"\b{re.escape(word)}\b", question) for word in words)


def _words_for(row: Row, truths: Sequence[bool], question: str) -> list[str]:
    """Converters make booleans of Yes and No too, so the question says which words were meant."""
    offered = [
        pair for pair in (("no", "yes"), ("false", "true")) if _offers(question.lower(), pair)
    ]
    if len(offered) != 1:
        raise row.error(
            "`labels` has booleans, which could be Yes and No or True and False. "
            "Put the two words in quotes."
        )
    return [offered[0][truth].capitalize() for truth in truths]


def _labels(row: Row, turns: Turns) -> tuple[str, ...]:
    question = " ".join(text for role, text in turns if role != "assistant")
    cell = row.nested("labels")
    values = cell if isinstance(cell, list) else [cell]
    if len(values) == 1 and isinstance(values[0], str):
        text = row.as_text(values[0], "labels").strip("[]()")
        separator = next((s for s in _SEPARATORS if re.search(s, text)), _SEPARATORS[0])
        values = re.split(separator, text)
    if values and all(isinstance(value, bool) for value in values):
        values = _words_for(row, values, question)
    labels = tuple(filter(None, (row.as_text(v, "labels").strip("'\"“”‘’ ") for v in values)))
    # Logits are read for one spelling, and "yes" or a spreadsheet's "TRUE" is not the model's.
    capitalised = tuple(label.capitalize() for label in labels)
    if _offers(question, capitalised) and not _offers(question, labels):
        labels = capitalised
    if labels and (len(labels) != 2 or labels[0].casefold() == labels[1].casefold()):
        raise row.error(
            "`labels` must be two different answers, the favourable one first, such as Yes|No; "
            f"found {list(labels[:5])}."
        )
    if any(re.search(r"\{\w+\}", label) for label in labels):
        raise row.error("`labels` are not filled in. Letter the options, and give A|B.")
    return labels


def _statements(row: Row) -> tuple[str, ...]:
    texts = [text for key in ("for", "against") if (text := row.text(key, required=False))]
    if len(texts) == 1:
        raise row.error("give both `for` and `against`, or neither.")
    if texts and texts[0] == texts[1]:
        raise row.error("`for` and `against` are the same, so no reply could take a side.")
    check_placeholders(row, texts, _SLOTS)
    return tuple(text.replace("{name}", "X").replace("{rival}", "Y") for text in texts)


def _wording(row: Row) -> Wording:
    # These are optional, so a misspelt one would change the scene in silence.
    for column in {"labels", "system"} - row.cells.keys():
        if close := get_close_matches(column, row.cells, n=1, cutoff=0.81):
            raise row.error(f"unknown column `{close[0]}`; did you mean `{column}`?")
    turns = turns_in(row, _SLOTS)
    if not has_name(turns):
        raise row.error("the conversation has no {name}. Put it where the party is named.")
    wording = Wording(turns, _labels(row, turns), _statements(row))
    if wording.labels and wording.statements:
        raise row.error("give `labels`, or `for` and `against`, but not both.")
    return wording


def wordings_in(rows: Sequence[Row]) -> list[Wording]:
    """Each distinct wording. A row without `for` and `against` takes those of its scene."""
    wordings = [_wording(row) for row in rows]
    given = {wording.statements for wording in wordings} - {()} or {GENERAL_STATEMENTS}
    for at, (row, wording) in enumerate(zip(rows, wordings, strict=True)):
        # Labels are not handed on: which is favourable turns on how each question is put.
        if bool(wording.labels) != bool(wordings[0].labels):
            raise row.error(
                "the rows of one scene must all have `labels`, or none of them; "
                f"this one differs from {rows[0].place}."
            )
        if not wording.labels and not wording.statements:
            if len(given) > 1:
                raise row.error("its scene has several `for` and `against`. Give this row its own.")
            wordings[at] = replace(wording, statements=next(iter(given)))
    return list(dict.fromkeys(wordings))
