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
    """``full`` asks for the paper's size. ``data`` is the folder with outside files."""

    seed: int = 0
    full: bool = False
    data: Path | None = None
    jobs: int = 1
    fresh: bool = False
    on_batch: Callable[[int, int], object] = max
    notes: list[str] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)
    heat_maps: list[HeatMap] = field(default_factory=list)

    def sized(self, reduced: T, full: T) -> T:
        return full if self.full else reduced

    def generator(self, *purpose: int | str) -> np.random.Generator:
        return np.random.default_rng(derive(self.seed, *purpose))

    def run(self, wanted: Mapping[K, Runs]) -> dict[K, Curves]:
        batches = [(key, batch) for key, runs in wanted.items() for batch in self._batches(runs)]
        found: dict[K, list[Outcomes]] = {key: [] for key in wanted}
        with ExitStack() as stack:
            # Only the product's own agents are sure to load in another process.
            spread = self.jobs > 1 and len(batches) > 1 and all(batch.key for _, batch in batches)
            mapped = stack.enter_context(workers(self.jobs)).map if spread else map
            results = mapped(partial(outcomes_of, fresh=self.fresh), [batch for _, batch in batches])
            for done, ((key, _), outcomes) in enumerate(zip(batches, results, strict=True), 1):
                found[key].append(outcomes)
                self.on_batch(done, len(batches))
        return {key: _joined(parts) for key, parts in found.items()}

    def tuned(self, wanted: Mapping[K, Runs], name: str, values: Sequence[Number], count: int) -> dict[K, Runs]:
        """Each agent gets the same values to try, on seeds that its evaluation does not use."""
        trials = {
            (key, value): replace(runs, count=count, parameters={**runs.parameters, name: value}, purpose="tuning")
            for key, runs in wanted.items()
            for value in values
        }
        regret = {trial: curves.final.mean() for trial, curves in self.run(trials).items()}
        best = {key: min(values, key=partial(lambda key, value: regret[key, value], key)) for key in wanted}
        return {key: replace(runs, parameters={**runs.parameters, name: best[key]}) for key, runs in wanted.items()}

    def show(self, title: str, curves: Mapping[str, Curves]) -> None:
        self.plots.append(figure(title, curves))
        self.note(f"{title}. Final regret: {'; '.join(f'{name} {each}' for name, each in curves.items())}.")

    def note(self, text: str) -> None:
        self.notes.append(text)

    def test(self, question: str, *answers: Answer) -> None:
        """One part of what the paper reports."""
        self.answers.append(all_hold(answers))
        self.note(f"{question} {_WORDS[all_hold(answers)].capitalize()}.")

    def vary(self, question: str, answers: Mapping[str, Answer]) -> None:
        """The same question under other choices for what the paper leaves open."""
        self.note(f"{question} {'; '.join(f'With {choice}: {_WORDS[a]}' for choice, a in answers.items())}.")

    @property
    def conclusion(self) -> Literal["agrees", "disagrees", "unclear"]:
        """A run at a reduced size cannot contradict a paper."""
        answer = all_hold(self.answers)
        return "agrees" if answer and self.answers else "disagrees" if answer is False and self.full else "unclear"

    def _batches(self, runs: Runs) -> Iterator[Batch]:
        size, given = (
            1 if isinstance(runs.agent, PythonAgent) else LANES,
            {n: exact(v) for n, v in runs.parameters.items()},
        )
        for number, mdp in enumerate(runs.mdps):
            model = mdp.layered(reachable_only=True) if runs.agent.layered and not mdp.is_layered else mdp
            instance = set_up(runs.agent, model, runs.episodes, given, runs.ties).instance
            seeds = tuple(derive(self.seed, runs.purpose, number, run) for run in range(runs.count))
            yield from (Batch(runs.agent.but(), instance, seeds[i : i + size]) for i in range(0, runs.count, size))


def _joined(parts: list[Outcomes]) -> Curves:
    regret, visits, seconds = (
        np.concatenate([getattr(part, name) for part in parts]) for name in ("regret", "visits", "seconds")
    )
    return Curves(parts[0].episodes, regret, visits, seconds)
