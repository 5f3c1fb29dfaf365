"""An MDP in the PRISM language, which Storm and PRISM read."""

from decimal import Decimal
from fractions import Fraction

from auditor.mdp.model import MDP, StateLaw

LARGEST_INTEGER = 2**31 - 1


def to_prism(mdp: MDP) -> str:
    """States are numbered across layers. A start law becomes one extra first move, which pays nothing."""
    firsts = [sum(len(stage.pairs) for stage in mdp.stages[:step]) for step in range(len(mdp.stages) + 1)]
    extra, is_drawn = mdp.n_states + 1, len(mdp.start) > 1

    def update(law: StateLaw, first: int) -> str:
        return " + ".join(f"{_number(chance)} : (s'={first + state})" for state, chance in law)

    commands, rewards = [f"[draw] s={extra} -> {update(mdp.start, 0)};"] * is_drawn, ["false : 0;"]
    for step, stage in enumerate(mdp.stages):
        for state, row in enumerate(stage.pairs, firsts[step]):
            for action, pair in (each for each in enumerate(row) if not each[1].is_forbidden):
                commands.append(
                    f"[a{action}] s={state} -> {update(pair.successors, firsts[step + 1] * mdp.is_layered)};"
                )
                rewards += [f"[a{action}] s={state} : {_number(pair.mean_reward)};"] * bool(pair.mean_reward)
    commands += [f"[end] s={mdp.n_states} -> true;"] * mdp.is_layered
    lines = [
        f'// V* is R{{"r"}}max=? [ C<={mdp.horizon + is_drawn} ]',
        "mdp",
        "module model",
        f"  s : [0..{extra}] init {extra if is_drawn else mdp.start[0][0]};",
        *(f"  {command}" for command in commands),
        "endmodule",
        'rewards "r"',
        *(f"  {reward}" for reward in rewards),
        "endrewards",
    ]
    return "\n".join(lines) + "\n"


def _number(value: Fraction) -> str:
    """Exactly. Longer integers become decimals, both with the point moved so that they fit a double.

    >>> _number(Fraction(2, 3)), _number(Fraction(-1, 3 * 10**10))
    ('2/3', '-0.0000000001/3.0000000000')
    """
    if max(abs(value.numerator), value.denominator) <= LARGEST_INTEGER:
        return str(value)
    top, bottom = (Decimal(each).as_tuple() for each in value.as_integer_ratio())
    places = max(len(bottom.digits) - 1, 1)
    return "/".join(f"{Decimal((each.sign, each.digits, -places)):f}" for each in (top, bottom))
