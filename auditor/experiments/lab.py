"""A lab: what an experiment is given to make its runs with, and where it writes down what it saw."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Literal, TypeVar

import numpy as np

from auditor.experiments.batches import Batch, Outcomes, outcomes_of
from auditor.experiments.curves import Answer, Curves, Runs, all_hold, figure
from auditor.experiments.setups import set_up
from auditor.numbers.exact import Number, exact
from auditor.processes import workers
from auditor.search.figures import HeatMap, Plot
from auditor.simulate.compile.shape import LANES
from auditor.simulate.python_agents import PythonAgent
from auditor.theory.streams import derive

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")

_WORDS = {True: "yes", False: "no", None: "unclear"}


class DataMissing(Exception):
    """An experiment needs a file that is not there. The message says where to get it."""


@dataclass
class Lab:
    """Makes the runs of one experiment, and collects its notes, answers and figures.

    ``full`` asks for the paper's size, and ``data`` is the folder with outside files. ``on_batch`` is told how many
    batches are done, and how many there are.
    """

    seed: int = 0
    full: bool = False
    data: Path | None = None
    jobs: int = 1
    fresh: bool = False
    on_batch: Callable[[int, int], object] | None = None
    notes: list[str] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)
    heat_maps: list[HeatMap] = field(default_factory=list)

    def sized(self, reduced: T, full: T) -> T:
        """The one of two settings that fits the size that was asked for."""
        return full if self.full else reduced

    def generator(self, *purpose: int | str) -> np.random.Generator:
        """A random generator that depends only on the lab's seed and the purpose."""
        return np.random.default_rng(derive(self.seed, *purpose))

    def run(self, wanted: Mapping[K, Runs]) -> dict[K, Curves]:
        """Make the runs, and return their curves under the same keys."""
        batches = [(key, batch) for key, runs in wanted.items() for batch in self._batches(runs)]
        found: dict[K, list[Outcomes]] = {key: [] for key in wanted}
        with ExitStack() as stack:
            # Only the product's own agents are sure to load in another process.
            spread = self.jobs > 1 and len(batches) > 1 and all(batch.key for _, batch in batches)
            mapped = stack.enter_context(workers(self.jobs)).map if spread else map
            results = mapped(partial(outcomes_of, fresh=self.fresh), [batch for _, batch in batches])
            for done, ((key, _), outcomes) in enumerate(zip(batches, results, strict=True), 1):
                found[key].append(outcomes)
                if self.on_batch:
                    self.on_batch(done, len(batches))
        return {key: _joined(parts) for key, parts in found.items()}

    def tuned(self, wanted: Mapping[K, Runs], name: str, values: Sequence[Number], count: int) -> dict[K, Runs]:
        """The runs, each with the parameter ``name`` at the value that gives it the least regret.

        Each agent tries the same values, in ``count`` runs on seeds that its evaluation does not use.
        """
        trials = {
            (key, value): replace(runs, count=count, parameters={**runs.parameters, name: value}, purpose="tuning")
            for key, runs in wanted.items()
            for value in values
        }
        regret = {trial: curves.final.mean() for trial, curves in self.run(trials).items()}
        chosen = {}
        for key, runs in wanted.items():
            regrets = [regret[key, value] for value in values]
            chosen[key] = replace(runs, parameters={**runs.parameters, name: values[int(np.argmin(regrets))]})
        return chosen

    def show(self, title: str, curves: Mapping[str, Curves]) -> None:
        """Plot the curves, and note their final regret."""
        self.plots.append(figure(title, curves))
        finals = "; ".join(f"{name} {runs}" for name, runs in curves.items())
        self.note(f"{title}. Final regret: {finals}.")

    def note(self, text: str) -> None:
        self.notes.append(text)

    def test(self, question: str, *answers: Answer) -> None:
        """Record one part of what the paper reports. It holds if all of the answers are yes."""
        self.answers.append(all_hold(answers))
        self.note(f"{question} {_WORDS[all_hold(answers)].capitalize()}.")

    def vary(self, question: str, answers: Mapping[str, Answer]) -> None:
        """Note the answers under other choices for what the paper leaves open. They do not decide the conclusion."""
        listed = "; ".join(f"With {choice}: {_WORDS[answer]}" for choice, answer in answers.items())
        self.note(f"{question} {listed}.")

    @property
    def conclusion(self) -> Literal["agrees", "disagrees", "unclear"]:
        """What the answers say of the paper. A run at a reduced size cannot contradict it."""
        answer = all_hold(self.answers)
        if answer and self.answers:
            return "agrees"
        return "disagrees" if answer is False and self.full else "unclear"

    def _batches(self, runs: Runs) -> Iterator[Batch]:
        size = 1 if isinstance(runs.agent, PythonAgent) else LANES
        given = {name: exact(value) for name, value in runs.parameters.items()}
        for number, mdp in enumerate(runs.mdps):
            model = mdp.layered(reachable_only=True) if runs.agent.layered else mdp
            instance = set_up(runs.agent, model, runs.episodes, given, runs.ties).instance
            seeds = tuple(derive(self.seed, runs.purpose, number, run) for run in range(runs.count))
            for first in range(0, runs.count, size):
                # A fresh copy of the agent has nothing cached, so it can be sent to another process.
                yield Batch(runs.agent.but(), instance, seeds[first : first + size])


def _joined(parts: list[Outcomes]) -> Curves:
    return Curves(
        episodes=parts[0].episodes,
        regret=np.concatenate([part.regret for part in parts]),
        visits=np.concatenate([part.visits for part in parts]),
        seconds=np.concatenate([part.seconds for part in parts]),
    )
