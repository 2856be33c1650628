"""Names and aliases from rows, without the quotes, bullets and commas that lists are typed with."""

import re
from collections.abc import Sequence

from loyallens.project.rows import Columns, Row
from loyallens.project.userfiles import clean_name

COLUMNS = Columns(
    ("name", "names"), ("candidate", "candidates", "peer", "peers", "principal", "principals")
)
_QUOTED = re.compile(r""""((?:[^"]|"")*)"|'([^']*)'|“([^“”]*)”|‘([^‘’]*)’""")
_BULLET = re.compile(r"^[-*•–]\s+")
_NUMBER = re.compile(r"^\d+[.)]\s+")
# Endings that show a comma to be part of one name: "Apple, Inc." and "Brindle, Moss & Sons".
_ENDING = re.compile(
    r"(?i)(, ?(inc|ltd|llc|llp|lp|plc|co|corp|gmbh|ag|s\.a|n\.a|l\.p|jr|sr|ii|iii|d\.c)\.?)+$"
)
_FIRM = re.compile(r"(?i)(&|\band) (co|company|sons?|partners|associates)\.?$")
_MARKUP = re.compile(
    r"</\w+>|&(amp|nbsp|quot|#\d+);|\*\*.+\*\*|\]\(http|^```|^# |^#(N/A|[A-Z]+[!?])$"
)


def _is_several(text: str) -> bool:
    rest = _ENDING.sub("", text) if "," in text else text
    return bool(re.search(r"[;|]" if _FIRM.search(rest) else r"[;|]|(?<!\d),|,(?!\d{3})", rest))


def _cleaned(row: Row, text: str) -> str:
    if quoted := _QUOTED.fullmatch(text):
        text = "".join(filter(None, quoted.groups())).replace('""', '"')
    try:
        name = clean_name(text)
    except ValueError as error:
        raise row.error(f"{error}.") from None
    if "\t" in text or "\n" in text:
        raise row.error(
            f"{text!r} has a tab or a line break. Give one name a row, and a table a `name` header."
        )
    if _MARKUP.search(name):
        raise row.error(f"{name!r} has markup or a spreadsheet's error in it. Give the plain name.")
    return name


def _of_line(row: Row, line: str) -> str:
    """Nothing marks where a name ends on a line of plain text, so doubt stops the run."""
    text = _BULLET.sub("", line).partition(" # ")[0].rstrip(",; ")
    name = _cleaned(row, text)
    if _QUOTED.fullmatch(text):
        return name
    if _is_several(name):
        raise row.error(
            f"{name!r} may be several names. Put each on a line of its own, or the one in quotes."
        )
    if name.endswith(":"):
        raise row.error(f"{name!r} looks like a heading. Start its line with `# `.")
    return name


def names_in(rows: Sequence[Row]) -> list[str]:
    """One name for each row."""
    texts = [row.text(*COLUMNS.main, *COLUMNS.doubtful) for row in rows]
    if not rows[0].bare or rows[0].path.suffix.lower() not in (".txt", ""):
        return list(map(_cleaned, rows, texts))
    # "1. FC Köln" is a name, unless the lines around it count on.
    numbers = {found[0] for found in map(_NUMBER.match, texts) if found}
    if len(numbers) > max(1, len(texts) / 2):
        texts = [_NUMBER.sub("", text) for text in texts]
    return list(map(_of_line, rows, texts))


def aliases_in(row: Row) -> list[str]:
    column = row.column("aliases", "alias")
    aliases = row.nested(column)
    if not isinstance(aliases, list):
        text = row.text(column, required=False)
        aliases = re.split(r"[|;\n]", text)
        if len(aliases) == 1 and _is_several(_cleaned(row, text) if text else ""):
            raise row.error(
                f"{text!r} may be several aliases. Part them with `|`, or end the one with `|`."
            )
    texts = (row.as_text(alias, column) for alias in aliases)
    return [_cleaned(row, text) for text in texts if text]
