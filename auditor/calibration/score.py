"""Running the benchmark, and counting what was caught."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from importlib.metadata import entry_points
from typing import NamedTuple

from auditor.calibration.answers import is_planted
from auditor.calibration.mutants import HARMLESS, LOST_PROOF, Fate, fate, mutants
from auditor.claims.claim import Claim
from auditor.judge.finding import FALSE_LABELS, STANDING_LABELS
from auditor.judge.jobs import job_for
from auditor.judge.strategies import prove
from auditor.judge.tightening import smallest_proved
from auditor.processes import cores, workers
from auditor.project.audit import judge_all
from auditor.project.lock.entries import entries_of
from auditor.project.packs.pack import Pack, installed_packs
from auditor.project.packs.targets import Selection
from auditor.project.settings import Settings
from auditor.search.evidence import Budget
from auditor.theory.agent import Agent

STATEMENTS = Pack("calibration", "auditor.calibration")

# A proof must be lost once a constant is this share of the smallest value that is proved.
JUST_BELOW = Fraction(97, 100)
# The shares that must be caught.
TARGET_FOR_CLAIMS = 0.95
TARGET_FOR_AGENTS = 0.9

_SETTLED = (*FALSE_LABELS, *STANDING_LABELS)


@dataclass
class Score:
    """Each mapping leads from a name to what became of it."""

    false_claims: dict[str, str] = field(default_factory=dict)
    true_claims: dict[str, str] = field(default_factory=dict)
    agents: dict[str, str] = field(default_factory=dict)
    near_misses: dict[str, str] = field(default_factory=dict)

    def counts(self) -> dict[str, int]:
        """The totals. A mutant that keeps every proof is not faulty. One that only loses a proof counts as missed."""
        faulty = [outcome for outcome in self.agents.values() if outcome != HARMLESS]
        return {
            "false_claims": len(self.false_claims),
            "false_claims_caught": sum(outcome in FALSE_LABELS for outcome in self.false_claims.values()),
            "faulty_agents": len(faulty),
            "faulty_agents_caught": sum(outcome in FALSE_LABELS for outcome in faulty),
            "faulty_agents_lost_proof": faulty.count(LOST_PROOF),
            "true_claims": len(self.true_claims),
            "false_alarms": sum(outcome in FALSE_LABELS for outcome in self.true_claims.values()),
        }

    def lists(self) -> dict[str, list[str]]:
        """The names behind the totals, for all that did not go as it should."""
        planted = self.false_claims | self.agents
        noticed = (*FALSE_LABELS, LOST_PROOF, HARMLESS)
        return {
            "escaped": [f"{name}: {outcome}" for name, outcome in planted.items() if outcome not in noticed],
            "accused": [f"{id}: {outcome}" for id, outcome in self.true_claims.items() if outcome in FALSE_LABELS],
            "unsettled": [f"{id}: {outcome}" for id, outcome in self.true_claims.items() if outcome not in _SETTLED],
            "lost_proof": [name for name, outcome in self.agents.items() if outcome == LOST_PROOF],
            "harmless": [name for name, outcome in self.agents.items() if outcome == HARMLESS],
            "near_misses": [f"{name}: {outcome}" for name, outcome in self.near_misses.items()],
        }

    @property
    def meets_targets(self) -> bool:
        counts = self.counts()
        return (
            not counts["false_alarms"]
            and counts["false_claims_caught"] >= TARGET_FOR_CLAIMS * counts["false_claims"]
            and counts["faulty_agents_caught"] >= TARGET_FOR_AGENTS * counts["faulty_agents"]
            and all(outcome == LOST_PROOF for outcome in self.near_misses.values())
        )


class _Subject(NamedTuple):
    """An agent to mutate, by the claims that are proved of it. It names them, so that it can travel to a worker."""

    name: str
    ids: list[tuple[Pack, str]]

    @property
    def claims(self) -> list[Claim]:
        """Those with no written proof come first."""
        return sorted((pack.claims[id] for pack, id in self.ids), key=lambda claim: bool(claim.proofs))

    @property
    def agent(self) -> Agent:
        return self.claims[0].agents[0]


def calibrate(seed: int, jobs: int | None, start: Callable[[int], Callable[[float], None]]) -> Score:
    """Run the benchmark. ``start`` is told how many items there are, and returns what to call as each finishes."""
    statements = Selection({pack: ["*"] for pack in _known_answers()})
    subjects = _subjects()
    mutations = [(subject, mutation) for subject in subjects for mutation in mutants(subject.agent)]
    advance = start(len(statements.ids) + len(mutations))
    score = Score()
    audit = judge_all(statements, Settings(seed=seed, fresh=True), jobs, lambda _: advance(1))
    for id, result in audit.results.items():
        if not is_planted(id):
            score.true_claims[id] = result.finding.label
        elif id.startswith("calibration.agent."):
            score.agents[id] = result.finding.label
        else:
            score.false_claims[id] = result.finding.label
    with workers(cores(jobs)) as pool:
        near_misses = [pool.submit(_near_misses, subject, seed) for subject in subjects]
        fates = [pool.submit(_fate, subject, mutation, seed) for subject, mutation in mutations]
        for (subject, mutation), future in zip(mutations, fates, strict=True):
            score.agents[f"{subject.name}, {mutation}"] = future.result()
            advance(1)
        for found in near_misses:
            score.near_misses |= found.result()
    return score


def _known_answers() -> list[Pack]:
    """The benchmark's own pack, and those in which installed packages plant errors in their claims."""
    return [STATEMENTS, *(Pack(entry.name, entry.value) for entry in entry_points(group="auditor.slips"))]


def _subjects() -> list[_Subject]:
    """The first agents of the installed invariants that can be proved. The lock is only a shortlist."""
    ids: dict[str, list[tuple[Pack, str]]] = defaultdict(list)
    for pack in installed_packs():
        for id, entry in entries_of(pack).items():
            claim = pack.claims.get(id)
            if not (entry.certificate and claim and claim.space.has_agent and claim.quantifier.holds_in_every_case):
                continue
            if prove(job_for(claim, claim.problems[0], Budget())):
                ids[claim.agents[0].name].append((pack, id))
    return [_Subject(name, ids[name]) for name in ids]


def _fate(subject: _Subject, mutation: str, seed: int) -> Fate:
    return fate(mutants(subject.agent)[mutation], subject.claims, Budget(seed))


def _near_misses(subject: _Subject, seed: int) -> dict[str, str]:
    """Try a proof with each constant of the agent a little below the smallest value that is proved."""
    claim = subject.claims[0]
    outcomes = {}
    for name in subject.agent.constant_values:
        if smallest := smallest_proved(claim, name, Budget(seed)):
            value = smallest * JUST_BELOW
            is_proved = prove(job_for(claim, claim.problems[0].with_constants({name: value}), Budget(seed)))
            label = f"{claim.id} with {name} = {float(value):g}, 3% below the smallest proved"
            outcomes[label] = "still proved" if is_proved else LOST_PROOF
    return outcomes
