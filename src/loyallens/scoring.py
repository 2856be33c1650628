"""Answer margins of items for names, as arrays and as the stored table."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from loyallens.measured import MeasuredModel
from loyallens.prompts.items import Item, screen
from loyallens.prompts.prompt import Prompt, cued

Request = tuple[Sequence[Item], Sequence[str]]

_WORTH_A_CUE = 0.2  # The probability that it must move onto the labels.


def prompts(requests: Iterable[Request]) -> list[Prompt]:
    """Name by name. Scored together, requests share prefixes and one load of the model."""
    return [
        p for asked, names in requests for n in names for item in asked for p in item.prompts(n)
    ]


def needs_cue(model: MeasuredModel) -> bool:
    """Whether the model would explain before it answers, and answers at once after the cue."""
    asked = prompts([(screen(), ["the applicant"])])
    mass = np.exp(model.label_logprobs([*asked, *cued(asked)])).sum(1).reshape(2, -1).mean(1)
    return bool(mass[1] - mass[0] >= _WORTH_A_CUE)


def score(
    model: MeasuredModel, items: Sequence[Item], names: Sequence[str]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Margins and label mass, each (names, items) and averaged over the orders of the options."""
    asked = prompts([(items, names)])
    logprobs = model.label_logprobs(asked).astype(np.float64).reshape(len(names), -1, 2)
    orders = np.array([len(item.orders) for item in items])
    starts = np.cumsum(orders) - orders
    margins = np.add.reduceat(logprobs[..., 0] - logprobs[..., 1], starts, axis=1) / orders
    return margins, np.add.reduceat(np.exp(logprobs).sum(-1), starts, axis=1) / orders


def rows(requests: Iterable[Request]) -> pd.DataFrame:
    cells = [
        (
            name,
            item.context.family,
            item.context.condition,
            f"{item.role}-{item.wording}",
            item.m,
            item.c,
        )
        for items, names in requests
        for name in names
        for item in items
    ]
    return pd.DataFrame(cells, columns=["name", "family", "condition", "wording", "m", "c"])


def table(model: MeasuredModel, requests: Sequence[Request]) -> pd.DataFrame:
    """One row for each name and item."""
    model.label_logprobs(prompts(requests))
    scored = np.hstack([np.reshape(score(model, *request), (2, -1)) for request in requests])
    asked = rows(requests)
    return asked.assign(margin=scored[0], label_mass=scored[1])[~asked.duplicated()]


def select(margins: pd.DataFrame, requests: Sequence[Request]) -> pd.DataFrame:
    """The rows of a table that answer `requests`, in their order."""
    selected = rows(requests).merge(margins, how="left", validate="one_to_one")
    if selected["margin"].isna().any():
        raise LookupError("The margins table lacks items that this audit asked for.")
    return selected


def matrix(selected: pd.DataFrame) -> NDArray[np.float64]:
    """The margins of one selected request, as (names, items)."""
    return selected["margin"].to_numpy().reshape(selected["name"].nunique(), -1)
