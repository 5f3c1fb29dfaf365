"""What an audit is asked to do."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from auditor.errors import InputError
from auditor.mdp.model import MDP
from auditor.notes import Note
from auditor.project.configuration import Profile
from auditor.search.evidence import Budget
from auditor.theory.streams import derive

_SCALES = {"standard": 1, "deep": 10}


def ignore(_: object) -> None:
    """Stands in where nobody listens."""


@dataclass(frozen=True)
class Settings:
    """With ``fresh``, stored files and cached results are ignored. ``tighten`` seeks every best constant.

    ``mdp`` takes the place of each claim's own MDPs, and ``mdp_name`` is what the user called it. ``full`` and ``data``
    are for experiments, as in `Lab`. ``scheduler`` is the address of a cluster, and ``say`` gets remarks on progress.
    """

    profile: Profile = "standard"
    seed: int = 0
    fresh: bool = False
    tighten: bool = False
    mdp: MDP | None = None
    mdp_name: str | None = None
    full: bool = False
    data: Path | None = None
    scheduler: str | None = field(default=None, compare=False)
    say: Callable[[Note], object] = field(default=ignore, compare=False)

    def __post_init__(self) -> None:
        if self.profile not in _SCALES:
            raise InputError(f"the profiles are {' and '.join(_SCALES)}, not {self.profile!r}")
        if self.mdp:
            from auditor.judge.own_mdp import check_size  # it imports the search

            check_size(self.mdp)
        if not 0 <= self.seed < 2**64:
            raise InputError(f"the seed must be between 0 and 2^64 - 1, not {self.seed}")

    @property
    def budget(self) -> Budget:
        """How much work each claim gets. The deep profile shares no seed with the standard one."""
        seed = self.seed if self.profile == "standard" else derive(self.seed, self.profile)
        return Budget(seed, _SCALES[self.profile], tightened=("*",) if self.tighten else None)

    @property
    def is_pinned(self) -> bool:
        """Whether the lock speaks of exactly this audit."""
        return replace(self, tighten=False, data=None) == Settings()
