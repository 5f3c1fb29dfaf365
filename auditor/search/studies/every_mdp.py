"""The searches for a counterexample to a claim about every MDP, or about every sequence of episodes in one."""

from collections.abc import Iterator

from auditor.notes import note
from auditor.replay.witness import MdpCase
from auditor.search.driver import drive
from auditor.search.evidence import Evidence, Job
from auditor.search.optimiser import Effort
from auditor.search.spaces.mdps.cases import EveryMdp, Trajectories
from auditor.search.studies.exact import ExactStudy

_FOR_MDPS = Effort[MdpCase](draws=80, redraws=30, grown_starts=3, moved_starts=2, moves=130, grown_summits=1)
_FOR_TRAJECTORIES = Effort[MdpCase](draws=100, redraws=40, grown_starts=4, moved_starts=2, moves=50, grown_summits=1)
SHRINKS = 150


def search_mdps(job: Job) -> Iterator[Evidence]:
    effort = job.effort(_FOR_MDPS)
    yield drive(job, ExactStudy(job.problem, EveryMdp(job), effort, SHRINKS, lambda n: note("mdps.tried", count=n)))


def search_trajectories(job: Job) -> Iterator[Evidence]:
    space, effort = Trajectories(job), job.effort(_FOR_TRAJECTORIES)
    yield drive(job, ExactStudy(job.problem, space, effort, SHRINKS, lambda n: note("trajectories.tried", count=n)))
