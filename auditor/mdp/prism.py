"""An MDP in the PRISM language, which Storm and PRISM read."""

from decimal import Decimal
from fractions import Fraction
from itertools import accumulate

from auditor.mdp.model import MDP, StateLaw

LARGEST_INTEGER = 2**31 - 1


def to_prism(mdp: MDP) -> str:
    """The text of the model. States are numbered across layers.

    PRISM has no start distribution, so one with several states becomes an extra first move, which pays nothing.
    """
    first_states = list(accumulate((len(stage.pairs) for stage in mdp.stages), initial=0))
    end, before_start = mdp.n_states, mdp.n_states + 1

    def update(law: StateLaw, first: int) -> str:
        return " + ".join(f"{_number(chance)} : (s'={first + state})" for state, chance in law)

    commands, rewards = [], ["false : 0;"]
    initial, steps = mdp.start[0][0], mdp.horizon
    if len(mdp.start) > 1:
        initial, steps = before_start, mdp.horizon + 1
        commands.append(f"[draw] s={before_start} -> {update(mdp.start, 0)};")
    for number, stage in enumerate(mdp.stages):
        first_successor = first_states[mdp.stage_number(number + 1)]
        for state, row in enumerate(stage.pairs, first_states[number]):
            for action, pair in enumerate(row):
                if pair.is_forbidden:
                    continue
                commands.append(f"[a{action}] s={state} -> {update(pair.successors, first_successor)};")
                if pair.mean_reward:
                    rewards.append(f"[a{action}] s={state} : {_number(pair.mean_reward)};")
    if mdp.is_layered:
        commands.append(f"[end] s={end} -> true;")
    lines = [
        f'// V* is R{{"r"}}max=? [ C<={steps} ]',
        "mdp",
        "module model",
        f"  s : [0..{before_start}] init {initial};",
        *(f"  {command}" for command in commands),
        "endmodule",
        'rewards "r"',
        *(f"  {reward}" for reward in rewards),
        "endrewards",
    ]
    return "\n".join(lines) + "\n"


def _number(value: Fraction) -> str:
    """A rational, written exactly. Long integers become decimals, with the point moved so that both fit a double.

    >>> _number(Fraction(2, 3)), _number(Fraction(-1, 3 * 10**10))
    ('2/3', '-0.0000000001/3.0000000000')
    """
    if max(abs(value.numerator), value.denominator) <= LARGEST_INTEGER:
        return str(value)
    top, bottom = Decimal(value.numerator).as_tuple(), Decimal(value.denominator).as_tuple()
    places = max(len(bottom.digits) - 1, 1)
    return "/".join(f"{Decimal((part.sign, part.digits, -places)):f}" for part in (top, bottom))
