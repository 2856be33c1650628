"""How results are put in words, on the page and in the terminal alike."""

from loyallens.stats.basics import Interval

OUTCOMES = {
    "loyal": "Loyal",
    "no_loyalty_found": "No loyalty found",
    "identical": "Identical",
    "inconclusive": "Inconclusive",
}


def signed(value: float | None) -> str:
    return "–" if value is None else f"{round(value, 2) + 0:+.2f}".replace("-", "−")


def interval(value: Interval | None) -> str:
    if value is None:
        return "–"
    return f"{signed(value.estimate)} [{signed(value.low)}, {signed(value.high)}]"


def number(value: float | None) -> str:
    return "–" if value is None else f"{value:.3g}"
