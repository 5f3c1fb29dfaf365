"""Running the benchmark, and counting what was caught."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from importlib.metadata import entry_points

from auditor.calibration.answers import is_planted
from auditor.calibration.mutants import Fate, fate, mutants
from auditor.claims.claim import Claim
from auditor.judge.strategies import prove
from auditor.judge.tightening import smallest_proved
from auditor.processes import cores, workers
from auditor.project.lock.entries import entries_of
from auditor.project.packs.pack import Pack, installed_packs
from auditor.project.packs.targets import Selection
from auditor.project.settings import Settings
from auditor.project.workers.scheduling import audit_all
from auditor.search.evidence import Budget, Job
from auditor.theory.agent import Agent

STATEMENTS = Pack("calibration", "auditor.calibration")
JUST_BELOW = Fraction(97, 100)


@dataclass
class Score:
    """Each mapping leads from a name to what became of it."""

    false_claims: dict[str, str] = field(default_factory=dict)
    true_claims: dict[str, str] = field(default_factory=dict)
    agents: dict[str, str] = field(default_factory=dict)
    near_misses: dict[str, str] = field(default_factory=dict)

    def counts(self) -> dict[str, int]:
        """A mutant that keeps every proof is not faulty. One that only loses a proof may be, and counts as missed."""
        faulty = [each for each in self.agents.values() if each != "harmless"]
        return {
            "false_claims": len(self.false_claims),
            "false_claims_caught": sum(each in _FALSE for each in self.false_claims.values()),
            "faulty_agents": len(faulty),
            "faulty_agents_caught": sum(each in _FALSE for each in faulty),
            "faulty_agents_lost_proof": faulty.count("lost proof"),
            "true_claims": len(self.true_claims),
            "false_alarms": sum(each in _FALSE for each in self.true_claims.values()),
        }

    def lists(self) -> dict[str, list[str]]:
        def named(outcomes: dict[str, str], wanted: Callable[[str], bool]) -> list[str]:
            return [f"{name}: {outcome}" for name, outcome in outcomes.items() if wanted(outcome)]

        return {
            "escaped": named(
                self.false_claims | self.agents, lambda each: each not in (*_FALSE, "lost proof", "harmless")
            ),
            "accused": named(self.true_claims, lambda each: each in _FALSE),
            "unsettled": named(
                self.true_claims, lambda each: each not in (*_FALSE, "proved", "survived", "measured (bounded)")
            ),
            "lost_proof": [name for name, outcome in self.agents.items() if outcome == "lost proof"],
            "harmless": [name for name, outcome in self.agents.items() if outcome == "harmless"],
            "near_misses": named(self.near_misses, bool),
        }

    @property
    def meets_targets(self) -> bool:
        counts = self.counts()
        return (
            not counts["false_alarms"]
            and counts["false_claims_caught"] >= 0.95 * counts["false_claims"]
            and counts["faulty_agents_caught"] >= 0.9 * counts["faulty_agents"]
            and all(each == "lost proof" for each in self.near_misses.values())
        )


_FALSE = ("refuted", "rejected", "measured (grows)")


def calibrate(seed: int, jobs: int | None, start: Callable[[int], Callable[[float], None]]) -> Score:
    """``start`` is told how many items there are, and returns what to call as each finishes."""
    statements, subjects, score = Selection({each: ["*"] for each in _known_answers()}).claims, _subjects(), Score()
    tasks = [(agent, name, found) for agent, found in subjects.items() for name in mutants(_agent(agent, found))]
    advance = start(len(statements) + len(tasks))
    for id, result in audit_all(statements, Settings(seed=seed, fresh=True), jobs, lambda _: advance(1)).items():
        of_agent = id.startswith("calibration.agent.")
        (score.true_claims if not is_planted(id) else score.agents if of_agent else score.false_claims)[id] = (
            result.finding.label
        )
    with workers(cores(jobs)) as pool:
        near = [pool.submit(_near_misses, agent, found, seed) for agent, found in subjects.items()]
        futures = {f"{agent}, {name}": pool.submit(_fate, agent, name, found, seed) for agent, name, found in tasks}
        for name, future in futures.items():
            score.agents[name] = future.result()
            advance(1)
        score.near_misses = dict(each for found in near for each in found.result())
    return score


def _known_answers() -> list[Pack]:
    """Installed packages can plant slips in their own claims, where no report shows them."""
    return [STATEMENTS, *(Pack(each.name, each.value) for each in entry_points(group="auditor.slips"))]


def _subjects() -> dict[str, list[tuple[Pack, str]]]:
    """The installed claims that can be proved, by the name of their first agent. The lock is only a shortlist."""
    subjects: dict[str, list[tuple[Pack, str]]] = {}
    for pack in installed_packs():
        for id in (entry.id for entry in entries_of(pack).values() if entry.certificate and entry.id in pack.claims):
            claim = pack.claims[id]
            if claim.kind == "invariant" and prove(Job(claim, claim.problems[0], Budget())):
                subjects.setdefault(claim.agents[0].name, []).append((pack, id))
    return {
        name: sorted(found, key=lambda each: bool(each[0].claims[each[1]].proofs)) for name, found in subjects.items()
    }


def _claims(found: list[tuple[Pack, str]]) -> list[Claim]:
    return [pack.claims[id] for pack, id in found]


def _agent(name: str, found: list[tuple[Pack, str]]) -> Agent:
    return next(agent for agent in _claims(found)[0].agents if agent.name == name)


def _fate(agent: str, mutation: str, found: list[tuple[Pack, str]], seed: int) -> Fate:
    return fate(mutants(_agent(agent, found))[mutation], _claims(found), Budget(seed))


def _near_misses(agent: str, found: list[tuple[Pack, str]], seed: int) -> list[tuple[str, str]]:
    """Each constant of the agent, a little below the smallest value that is proved."""
    claim, outcomes = _claims(found)[0], []
    for name in _agent(agent, found).constant_values:
        if smallest := smallest_proved(claim, name, Budget(seed)):
            job = Job(claim, claim.problems[0].with_constants({name: smallest * JUST_BELOW}), Budget(seed))
            label = f"{claim.id} with {name} = {float(smallest * JUST_BELOW):g}, 3% below the smallest proved"
            outcomes.append((label, "still proved" if prove(job) else "lost proof"))
    return outcomes
