"""How much of an MDP a routine knows when it is compiled."""

from dataclasses import dataclass

from auditor.terms.axes import Axis, cell_axes
from auditor.theory.layout import Layout

# So many runs are played side by side.
LANES = 8

MOST_UNROLLED_EDGES = 1000
WIDEST_UNROLLED_ROW = 8

# Actions are always unrolled, so a search keeps below this many.
MANY_ACTIONS = 64


@dataclass(frozen=True)
class Shape:
    """What a routine is compiled for.

    With ``support``, the number of successors that every pair has, the loops over these are unrolled.
    With ``rows``, each pair's successors, all but the loop over steps are, and the MDP's numbers become constants.
    """

    n_actions: int
    layered: bool
    support: int | None = None
    rows: tuple[tuple[int, ...], ...] | None = None
    chances: tuple[float, ...] = ()
    rewards: tuple[float, ...] = ()

    @classmethod
    def of(cls, layout: Layout, *, unrolled: bool) -> "Shape":
        mdp = layout.mdp
        if not unrolled:
            return cls(mdp.n_actions, mdp.is_layered)
        is_even = layout.widest_row * len(mdp.flat) == len(layout.successors)
        support = layout.widest_row if is_even and layout.widest_row <= WIDEST_UNROLLED_ROW else None
        if mdp.is_layered or len(layout.successors) > MOST_UNROLLED_EDGES:
            return cls(mdp.n_actions, mdp.is_layered, support)
        rows = tuple(tuple(successor for successor, _ in pair.successors) for pair in mdp.flat)
        chances = tuple(float(chance) for pair in mdp.flat for _, chance in pair.successors)
        return cls(mdp.n_actions, False, support, rows, chances, tuple(float(pair.mean_reward) for pair in mdp.flat))

    def axes(self, axes: Axis) -> Axis:
        """The axes that index a table with these axes."""
        return cell_axes(axes, self.layered)

    @property
    def n_states(self) -> int | None:
        """The number of states, if the loop over them is unrolled."""
        return None if self.rows is None else len(self.rows) // self.n_actions

    @property
    def rolled(self) -> "Shape":
        """The same with loops over the states, which compiles faster."""
        return Shape(self.n_actions, self.layered, self.support)
