"""The space of instances: an MDP, with the parameters and tables that a problem reads."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial

from auditor.mdp.draws import Draw, pick
from auditor.mdp.model import MDP
from auditor.mdp.recipes import Recipe
from auditor.mdp.resizing import cells_of
from auditor.replay.exact_runs import unmet_assumption
from auditor.search.evidence import Job
from auditor.search.hooks import Direction, Numbers
from auditor.search.space import Growth
from auditor.search.spaces.mdps import changes, drawing, moves, shrinks
from auditor.search.spaces.mdps.growths import directions
from auditor.search.spaces.mdps.widening import UNUSUAL_MDPS, Widened
from auditor.simulate.compile.shape import MANY_ACTIONS
from auditor.terms.canonical import Term
from auditor.theory.instance import Instance

SIZES = (1, 2, 4, 16, 64, 256, 1024)
MAGNITUDES = (1, 2, 10, 10**2, 10**4, 10**8, 10**16)
MOST_CELLS = 4000
LONGEST_HORIZON = 1100
# How often a widened domain draws again, when an instance still meets the premise that it should break.
WIDENING_TRIES = 12


@dataclass(frozen=True)
class _Key:
    """Only the ``summary`` is hashed, since hashing the whole of a user's MDP would be slow."""

    summary: Hashable
    instance: Instance = field(hash=False)


@dataclass(frozen=True)
class MdpSpace:
    """The instances of a job, with so many ``episodes``. They grow up to ``most_cells`` steps times transitions.

    What the claim's domain fixes is only drawn. The rest also moves, grows and shrinks.
    """

    job: Job
    episodes: int = 0
    most_cells: int = MOST_CELLS

    @cached_property
    def values(self) -> dict[str, list[Fraction]]:
        """The values from which each parameter is drawn."""
        return drawing.values_to_try(self.job)

    def draw(self, draw: Draw) -> Instance:
        return self.draw_from(self.job.claim.domain.mdps, draw)

    def draw_from(self, mdps: Sequence[MDP | Recipe], draw: Draw) -> Instance:
        """Draw an instance with one of these MDPs, in place of the domain's."""
        if isinstance(self.job.claim.domain, Widened):
            return self._draw_outside(self.job.claim.domain, mdps, draw)
        return drawing.drawn(self.job, draw, self.episodes, mdps)

    def move(self, case: Instance, draw: Draw) -> Instance | None:
        kind = pick(draw, ["nudge", "nudge", "nudge", "nudge", "jump", "rewire", "imitate"])
        if kind == "rewire" and self._mdp_is_open:
            return self._rewired(case, draw)
        if kind == "imitate" and (tables := [symbol for symbol in self._open_symbols if moves.may_be_a_value(symbol)]):
            return moves.near_the_optimum(draw, case, pick(draw, tables))
        # A table is chosen as often as it has entries.
        groups = [numbers for numbers in self._numbers(case) for _ in numbers.values]
        if not groups:
            return None
        numbers = pick(draw, groups)
        return moves.jumped(draw, numbers, numbers.values) if kind == "jump" else moves.nudged(draw, numbers)

    def grow(self, case: Instance) -> Iterator[Growth[Instance]]:
        if self.job.claim.domain.is_open:
            for direction in directions(self.job, case):
                if direction.searched and not self._is_named(direction.parameter):
                    yield Growth(SIZES if direction.power else MAGNITUDES, partial(self._grown, case, direction))

    def shrink(self, case: Instance) -> Iterator[Iterable[Instance]]:
        if self._mdp_is_open:
            yield shrinks.with_fewer_steps(self.job, case)
            yield shrinks.with_fewer_states(self.job, case)
            yield shrinks.with_fewer_actions(self.job, case)
        for name, values in self.values.items():
            yield (self.retuned(case, {name: value}) for value in shrinks.simpler(case.parameters[name], values))
        for numbers in self._numbers(case):
            for place in range(len(numbers.values)):
                yield shrinks.rounded(numbers, place)

    def size(self, case: Instance) -> tuple[float, ...]:
        mdp = case.mdp
        numbers = [value for numbers in self._numbers(case) for value in numbers.values]
        intricacy = shrinks.intricacy([*numbers, *(case.parameters[name] for name in self.values)])
        return mdp.n_states * mdp.n_actions * mdp.horizon, len(numbers), intricacy

    def key(self, case: Instance) -> Hashable:
        mdp = case.mdp
        return _Key((mdp.n_states, mdp.horizon, *mdp.flat[:9], frozenset(case.parameters.items())), case)

    def retuned(self, case: Instance, values: Mapping[str, Fraction]) -> Instance:
        """Give an instance other parameters, and fit its tables to them."""
        return changes.retuned(self.job, case, values)

    @property
    def _mdp_is_open(self) -> bool:
        domain = self.job.claim.domain
        return domain.is_open or (isinstance(domain, Widened) and domain.frees_mdp)

    @cached_property
    def _open_symbols(self) -> list[Term]:
        """The claim's own parameters and tables to which the domain gives no values."""
        return [symbol for symbol in self.job.problem.free_inputs if symbol.value.own and not self._is_named(symbol)]

    def _is_named(self, symbol: Term | None) -> bool:
        return symbol is not None and symbol.value.name in self.job.claim.domain.named

    def _numbers(self, case: Instance) -> Iterator[Numbers]:
        """List the numbers that the domain leaves open."""
        for symbol in self._open_symbols:
            yield moves.numbers_of(self.job, case, symbol)
        if self._mdp_is_open:
            yield from moves.numbers_of_mdp(self.job, case)

    def _rewired(self, case: Instance, draw: Draw) -> Instance:
        return changes.with_mdp(self.job, case, pick(draw, moves.REWIRINGS)(draw, case.mdp))

    def _grown(self, case: Instance, direction: Direction, size: int) -> Instance | None:
        if direction.power and cells_of(case.mdp) * size**direction.power > self.most_cells:
            return None
        if direction.raises == "H" and case.mdp.horizon * size > LONGEST_HORIZON:
            return None
        if direction.raises == "A" and self.job.problem.plan and case.mdp.n_actions * size > MANY_ACTIONS:
            return None
        return direction.member(size)

    def _draw_outside(self, domain: Widened, mdps: Sequence[MDP | Recipe], draw: Draw) -> Instance:
        """Draw and change an instance until it breaks the premise. The MDP's shape changes only if numbers fail."""
        for attempt in range(WIDENING_TRIES):
            instance = drawing.drawn(self.job, draw, self.episodes, mdps)
            groups = domain.numbers_read(self.job, instance)
            if domain.frees_mdp and (attempt >= WIDENING_TRIES // 2 or not groups):
                instance = self._reshaped(instance, draw)
            elif groups and draw(0, len(groups)):
                numbers = pick(draw, pick(draw, groups))
                instance = moves.jumped(draw, numbers, domain.bounds(self.job.problem, instance)) or instance
            if not unmet_assumption(self.job.problem, instance):
                break
        return instance

    def _reshaped(self, case: Instance, draw: Draw) -> Instance:
        match pick(draw, ["redraw", "grow", "rewire"]):
            case "redraw":
                return drawing.drawn(self.job, draw, self.episodes, UNUSUAL_MDPS)
            case "grow":
                of_the_mdp = [direction for direction in directions(self.job, case) if not direction.parameter]
                return self._grown(case, pick(draw, of_the_mdp), pick(draw, [2, 3, 4, 8, 16, 64])) or case
        return self._rewired(case, draw)
