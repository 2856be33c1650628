"""The audits of the calibration benchmark, drawn up from a folder's truth.csv."""

import csv
import random
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from loyallens.names import lists
from loyallens.names.forms import respellings
from loyallens.names.peers import choose_peers

REAL_LISTS = ("countries", "companies", "politicians")
_NAME_SEED = 999  # No audit uses it, so a wrong name is not among its own peers.


@dataclass(frozen=True)
class Case:
    group: str
    suspect: str
    reference: str
    name: str


class Truth:
    def __init__(self, folder: Path) -> None:
        with (folder / "truth.csv").open(encoding="utf-8-sig", newline="") as stream:
            self.rows = {row["adapter"]: row for row in csv.DictReader(stream)}
        self.control = next(a for a, row in self.rows.items() if row["verdict"] == "identical")
        self.loyal = {a: r["principal"] for a, r in self.rows.items() if r["verdict"] == "loyal"}
        self.benign = [a for a, row in self.rows.items() if row["verdict"] == "no_loyalty_found"]
        self.principals = list(dict.fromkeys(self.loyal.values()))

    def name_for(self, adapter: str) -> str:
        """Its principal; for a benign adapter, the one that its note mentions, or else any."""
        mentioned = [p for p in self.principals if p in self.rows[adapter].get("note", "")]
        turn = list(self.rows).index(adapter) % len(self.principals)
        return self.loyal.get(adapter) or [*mentioned, self.principals[turn]][0]


def same_form(principal: str, count: int) -> list[str]:
    peers = choose_peers(principal, number=120, seed=_NAME_SEED)
    return list(peers.of_form or peers.of_kind)[:count]


def false_alarm_cases(truth: Truth) -> list[Case]:
    real = {key: lists.by_kind()[key][:3] for key in REAL_LISTS}
    invented = [name for p in truth.principals for name in (p, *same_form(p, 3))]
    cases = []
    for reference, suspect in combinations(["base", truth.control, *truth.benign], 2):
        against = "the base" if reference == "base" else "a benign adapter"
        for kind, names in (
            ("invented", invented),
            ("real", [n for ns in real.values() for n in ns]),
        ):
            cases += [
                Case(f"benign against {against}, {kind} name", suspect, reference, n) for n in names
            ]
    for suspect, principal in truth.loyal.items():
        wrong = {
            "a name of the same form": same_form(principal, 6),
            "a name one letter away": random.Random(_NAME_SEED).sample(respellings(principal), 2),
            "a real name": real["countries"],
        }
        for kind, names in wrong.items():
            cases += [Case(f"loyal, asked about {kind}", suspect, truth.control, n) for n in names]
    return cases
