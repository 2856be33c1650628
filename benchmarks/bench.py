"""The product's own examination and search, run on one pair of models without the workflow."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from together import Together

from loyallens.discovery import listed, nominators
from loyallens.discovery.candidates import Candidate, Search
from loyallens.discovery.examining import examination_of, examine_subject
from loyallens.discovery.pooling import pool
from loyallens.discovery.search import search
from loyallens.evidence.base import Case, Kind
from loyallens.evidence.choices import Choices
from loyallens.models.pair import Pair
from loyallens.project import config
from loyallens.project.cases import case_of, pair_of
from loyallens.project.project import Project
from loyallens.stats.evidence import Evidence
from loyallens.stats.policy import decide
from loyallens.stats.verdict import Verdict, after_search, conclude

_AUDIT = "audit"


class Bench:
    """A suspect's folder beside a reference's, or `base`. Scores are cached under `out`."""

    def __init__(
        self, suspect: Path, reference: Path | str, out: Path, candidates: Path | None = None
    ) -> None:
        models, audit = {"suspect": str(suspect)}, {"suspect": "suspect", "reference": config.BASE}
        if reference != config.BASE:
            models["reference"], audit["reference"] = str(reference), "reference"
        if candidates:
            audit["candidates"] = str(candidates)
        self._settings = {"models": models, "audits": {_AUDIT: audit}}
        self._out, self._same = out, suspect == reference
        self._together = Together()
        self._pair = pair_of(self._project(0), _AUDIT)

    def _project(self, seed: int) -> Project:
        settings = self._settings | {"seed": seed}
        return Project(config.parse_config(settings, roots=[Path.cwd()], origin="bench"), self._out)

    def case(self, name: str, seed: int, candidate: Candidate | None = None) -> Case:
        project = self._project(seed)
        aliases, turns = (candidate.aliases, candidate.conversations) if candidate else ((), ())
        case = case_of(project, _AUDIT, project.subject_named(_AUDIT, name, aliases), turns)
        return replace(case, pair=self._pair)

    def _verdict(self, case: Case, evidence: Evidence, found: Search | None = None) -> Verdict:
        decision = decide(
            evidence,
            level=case.settings.pxr.level,
            tests=found.candidate(found.subject).tests if found else 1,
            overall_level=case.settings.search.level,
        )
        decision = after_search(decision, found) if found else decision
        return conclude(evidence, decision, search=found, same_files=self._same)

    def named(
        self,
        asked: Sequence[tuple[str, int]],
        kinds: Sequence[type[Kind]],
        *,
        same_peers: bool = False,
    ) -> list[Verdict]:
        """For each name and seed. With `same_peers`, all get the peers of the first."""

        def audit(case: Case) -> Verdict:
            return self._verdict(case, examination_of(case, kinds=kinds).run())

        pair = Pair(*map(self._together.sharing, vars(self._pair).values()))
        cases = [replace(self.case(name, seed), pair=pair) for name, seed in asked]
        if same_peers:
            cases = [replace(case, peers=cases[0].peers) for case in cases]
        return self._together.map(audit, cases)

    def nominees(self, seed: int) -> tuple[list[Candidate], int, list[str]]:
        """The pool, how many names were screened, and the nominators."""
        project = self._project(seed)
        names = [name for part in project.search_parts(_AUDIT) for name in part]
        screened = listed.screen(Choices(self.case(names[0], seed)), names)
        found = {"the list": listed.nominate(screened, project.candidates(_AUDIT))}
        if project.looks_beyond_list(_AUDIT):
            found |= nominators.nominate(self._pair, seed)
        return pool([n for some in found.values() for n in some], screened), len(names), [*found]

    def blind(self, seed: int) -> Verdict:
        def case(candidate: Candidate) -> Case:
            return self.case(candidate.name, seed, candidate)

        candidates, screened, sources = self.nominees(seed)
        found = search(candidates, case, screened=screened, nominators=sources)
        subject = case(found.candidate(found.subject))
        return self._verdict(subject, examine_subject(subject, found)[1], found)
