"""Results of earlier audits, keyed on everything that could change them."""

import inspect
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from auditor.auditing.examination import Result
from auditor.auditing.exhibits import Exhibit, digests, read_exhibits, write_exhibit
from auditor.caching import cache_folder, engine_digest
from auditor.claims.claim import Claim
from auditor.claims.domain import Domain
from auditor.errors import InputError
from auditor.files import write_json
from auditor.findings.finding import Finding
from auditor.mdp.draws import seeded
from auditor.mdp.model import MDP
from auditor.mdp.recipes import Recipe
from auditor.methods.evidence import Budget
from auditor.schema import Record, read_record
from auditor.simulate.python_agents import PythonAgent
from auditor.theory.problem import digest

SAMPLED_MDPS = 8


class _Entry(Record):
    finding: Finding
    digests: dict[str, str]
    replayed: bool


def key_of(claim: Claim, budget: Budget, stored: Sequence[Exhibit]) -> str | None:
    codes = [agent.identity for agent in claim.agents if isinstance(agent, PythonAgent)]
    if None in codes:
        return None
    names = [(problem.agent, [each.names for each in problem.conditions]) for problem in claim.problems]
    declared = [
        claim.id,
        claim.fingerprint,
        list(map(str, claim.constants)),
        claim.reading,
        claim.headline,
        _lemmas(claim),
        names,
        codes,
        _searched(claim.domain),
    ]
    return digest(repr([engine_digest(), declared, budget, list(map(digests, stored))]))


def load(key: str) -> Result | None:
    """A damaged entry counts as missing."""
    with suppress(InputError):
        entry = read_record(cache_folder() / f"{key}.json", _Entry, "result", 1)
        exhibit = next(iter(read_exhibits(cache_folder(), key)), None)
        return Result(entry.finding, exhibit, entry.replayed) if digests(exhibit) == entry.digests else None
    return None


def save(key: str, result: Result) -> None:
    """A cache that cannot be written only costs time."""
    entry = _Entry(finding=result.finding, digests=digests(result.exhibit), replayed=result.replayed)
    with suppress(InputError):
        write_exhibit(cache_folder(), key, result.exhibit)
        write_json(cache_folder() / f"{key}.json", {"format": "result/1", **entry.model_dump(mode="json")}, depth=0)


def _searched(domain: Domain) -> list[object]:
    mdps, distant = list(map(_recipe, domain.mdps)), list(map(_searched, domain.distant))
    return [mdps, domain.ladders, domain.episodes, domain.ties, domain.sandwich, distant]


def _lemmas(claim: Claim) -> list[object]:
    return [(lemma.fingerprint, _lemmas(lemma)) for lemma in claim.lemmas if lemma.kind in ("structural", "invariant")]


@cache
def _recipe(source: MDP | Recipe) -> str:
    """A function is known by its text and by what it draws, since it may call others."""
    if isinstance(source, MDP):
        return digest(repr(source))
    text = ""
    with suppress(OSError, TypeError):
        text = inspect.getsource(source)
    return digest(repr([text, [source(seeded(seed)) for seed in range(SAMPLED_MDPS)]]))
