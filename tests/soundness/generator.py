"""Random drafts of one well-typed claim each, as Python source. Users' symbols are named like the built-in ones."""

import random
import re
from dataclasses import dataclass

KINDS = {"numbers": 11, "laws": 4, "MDPs": 3, "runs": 2}

_NAMES = "r k h s a N V Q pi rhat beta Delta P delta n p S A H K".split()
_LITERALS = ["0", "1", "1", "2", "3", "-1", "0.5", "0.1", '"1/3"', "1e-18", "2000"]
_UNARY = ["sqrt({})", "log({})", "exp({})", "Abs({})", "floor({})", "floor_log2({})", "(-{})", "({})**2", "({})**2"]
_UNARY += ["sqrt(Abs({}))", "log(1 + ({})**2)", "({})**3", "({})**-1", "({})**0.5", "({})**0", '({})**"1/3"', "2**({})"]
_BINARY = [
    "({} + {})",
    "({} + {})",
    "({} - {})",
    "({} - {})",
    "({}*{})",
    "({}*{})",
    "({}/{})",
    "Min({}, {})",
    "Max({}, {})",
]
_SIGNS = ["<=", "<=", ">=", "<", ">", "==", "!="]

# Two sides that a hasty simplification makes equal, that are ordered, or that nearly are. A and B are any two formulas.
_PAIRS = [
    "A/A; 1", "sqrt(A)**2; A", "exp(log(A)); A", "sqrt(A**2); A", "log(A*B); log(A) + log(B)", "0*A; 0", "A - A; 0",
    "A**0; 1", "1/(1/A); A", "sqrt(A*B); sqrt(A)*sqrt(B)", "A*B/B; A", "log(A**2); 2*log(A)", "A; A + B**2",
    "A; A + Abs(B)", "Min(A, B); A", "A; Max(A, B)", "2*A*B; A**2 + B**2", "floor(A); A", "1 + A; exp(A)",
    "log(A); A - 1", "A; Abs(A)", "0.1*A + 0.2*A; 0.3*A", "A + 1e-18; A", "A; A + indicator(A == B)", "A; A**2",
    "where(A == 0, 1, A); A", "A - B; -(B - A)", "Abs(A + B); Abs(A) + Abs(B)", "0; A**2", "A - 1; floor(A)",
    *["A; B"] * 8,
]  # fmt: skip
_OF_LAWS = ["E(A)**2; E(A**2)", "0; Var(A)", "E(A); largest(A)", "Var(A); E(A**2)", "E(A + B); E(A) + E(B)", "E(A); A"]
_OF_LAWS += ["E(A*B)**2; E(A**2)*E(B**2)", "E(Min(A, B)); E(A)", "Var(A); E(A)", "summed(A + 1); summed(A) + summed(1)"]
_OF_NODES = ["P(A); largest(A)", "P(A + B); P(A) + P(B)", "0; variance(A)", "P(A); A", "P(A)**2; P(A**2)", "0; A"]
_OF_NODES += ["A; horizon - step", "A; optimal_value", "P(A) - P(A); 0", "A; horizon"]
_OF_PAIRS = ["A; max_over_actions(A)", "min_over_actions(A); A", "max_over_actions(A); A", "A; optimal_value", "0; A"]
_OF_PAIRS += ["0; backward(max_over_actions(A + P(next_step)))", "0*max_over_actions(1/A); 0", "A; horizon"]


@dataclass(frozen=True)
class Draft:
    """``left`` is a name in the source, for one side of the claim. ``symbols`` has the sort of each, by its name."""

    kind: str
    source: str
    symbols: dict


def draft(seed, kind=None):
    draws = random.Random(seed)
    return _Writer(draws, kind or draws.choices(list(KINDS), list(KINDS.values()))[0]).draft()


class _Writer:
    def __init__(self, draws, kind):
        self.draws, self.kind, self.pick, self.indices = draws, kind, draws.choice, []
        self.on_mdp = kind in ("MDPs", "runs")

    def draft(self):
        x, y, m, c, X = self.draws.sample(_NAMES[: self.pick([13, 13, 13, 20]) if self.on_mdp else 20], 5)
        table = f'free_table("{X}", "node")' if self.on_mdp else f'random_variable("{X}")'
        index = self.pick(["i", "h", "k"] if not {"h", "k"} & {x, y, m, c, X} else ["i"])
        left, right = self.sides()
        keywords = [f"holds=left {self.pick(_SIGNS[:2] * 3 + _SIGNS)} right", *self.premises()]
        if self.draws.random() < 0.1:
            keywords[0] = f"holds=(left <= right) {self.pick('&|')} {self.relation(1, self.level())}"
        typed = " ".join([left, right, *keywords])
        keywords += [f"constants={{c: {self.pick(_LITERALS[:9])}}}"] * bool(re.search(r"\bc\b", typed))
        keywords += [
            "on=Domain(values={x: [1, 0, -1, 2], X: [0, 1, -1]}, episodes=12, ties=['first', 'last'])"
        ] * self.on_mdp
        keywords += ["agent=agent"] * (self.kind == "runs")
        constructor = {"MDPs": "structural", "runs": "invariant"}.get(self.kind, "inequality")
        lines = [
            f'x, y, c = reals("{x} {y} {c}")',
            f'm, i, j = integers("{m} {index} j")',
            f"X = {table}",
            *[f'agent = Agent("a", bonus={self.pick([0, 1, "horizon"])}*per_visit)'] * (self.kind == "runs"),
            f"left, right = literal(0) + {left}, {right}",
            f'claim = {constructor}("case", {", ".join(keywords)})',
        ]
        return Draft(self.kind, "\n".join(lines), {x: "real", y: "real", m: "integer", X: "table"})

    def level(self):
        levels = {"numbers": ["number"], "laws": ["atom", "number"]}
        return self.pick(levels.get(self.kind, ["number", "node", "pair", "pair"]))

    def sides(self):
        level = self.level()
        special = {"atom": _OF_LAWS, "node": _OF_NODES, "pair": _OF_PAIRS}.get(level, _PAIRS)
        pair = self.pick(self.pick([_PAIRS, special, special]))
        parts = {name: self.formula(self.pick([0, 1, 1, 2, 2, 3]), level) for name in "AB"}
        sides = re.sub(r"\b[AB]\b", lambda name: f"({parts[name[0]]})", pair).split("; ")
        return sides if self.draws.random() < 0.9 else sides[::-1]

    def premises(self):
        if self.on_mdp:
            assumed = self.pick([[], *[["least_reward >= 0", "largest_reward <= 1"]] * 3, ["least_reward > 0"]])
            assumed = assumed + self.draws.sample(["x > 0", "X >= 0", "X <= 1"], self.pick([0, 0, 1, 2]))
            guards = [self.relation(self.pick([0, 1]), self.level()) for _ in range(self.pick([0, 0, 0, 1]))]
            return [f"assuming=[{', '.join(assumed)}]", f"given=[{', '.join(guards)}]"]
        bounded = ["x", "y", "m", *["X", "X"] * (self.kind == "laws")]
        given = [
            f"{name} {self.pick(['>= 0', '> 0', '>= 1', '>= -1'])}" for name in bounded if self.draws.random() < 0.6
        ]
        given += [f"{name} {self.pick(['<= 1', '< 2', '<= 3'])}" for name in bounded if self.draws.random() < 0.3]
        given += [self.relation(1, self.level()) for _ in range(self.pick([0, 0, 1]))]
        return [f"given=[{', '.join(given)}]"]

    def relation(self, depth, level):
        if depth and self.draws.random() < 0.3:
            one, other = (self.relation(depth - 1, level) for _ in range(2))
            return self.pick([f"({one} & {other})", f"({one} | {other})", f"~{one}"])
        if depth and not self.on_mdp and len(self.indices) < 2 and self.draws.random() < 0.08:
            return self.binder("every", lambda: self.relation(depth - 1, level))
        other = self.pick(["0", "0", "1", self.formula(0, level)])
        return f"({self.formula(depth, level)} {self.pick(_SIGNS)} {other})"

    def formula(self, depth, level):
        if not depth:
            return self.leaf(level)

        def smaller(of=level):
            return self.formula(self.draws.randrange(depth), of)

        chance = self.draws.random()
        if chance < (0.12 if self.kind == "numbers" else 0.45) and (bound := self.bound(smaller, level, depth)):
            return bound
        if chance > 0.9:
            relation = self.relation(depth - 1, level)
            return self.pick([f"indicator({relation})", f"where({relation}, {smaller()}, {smaller()})"])
        if self.draws.random() < (0.25 if self.on_mdp else 0.4):
            return self.pick(_UNARY).format(smaller())
        return self.pick([*_BINARY, *["({})**({})"] * (not self.on_mdp and self.draws.random() < 0.3)]).format(
            smaller(), smaller()
        )

    def leaf(self, level):
        leaves = {
            "number": ["x", "c", "horizon", "n_states", "n_actions"] if self.on_mdp else ["x", "x", "y", "m", "c"]
        }
        leaves["number"] += [*self.indices * 3, f"literal({self.pick(_LITERALS)})"]
        leaves["number"] += [self.pick(["e", "delta", "horizon"])] * (not self.on_mdp and self.draws.random() < 0.2)
        leaves |= {"atom": ["X", "X", "X", "law"], "node": ["optimal_value", "worst_value", "X", "step", "state"]}
        leaves["pair"] = ["reward", "reward", "optimal_q", "action", "least_reward"]
        if self.kind == "runs":
            leaves["number"] += ["episode", "regret", "loss"]
            leaves["node"] += ["value", "value", "policy_value", "node_visits", "policy"]
            leaves["pair"] += ["visits", "per_visit", "mean_reward", "q_value"]
        below = {"atom": "number", "node": "number", "pair": "node"}
        return self.leaf(below[level]) if level in below and self.draws.random() < 0.25 else self.pick(leaves[level])

    def bound(self, smaller, level, depth):
        if not self.on_mdp:
            if self.kind == "laws" and self.draws.random() < 0.85:
                return f"{self.pick(['E', 'E', 'Var', 'summed', 'largest'])}({smaller('atom')})"
            name = self.pick(["series", "series", "product", "largest"])
            return self.binder(name, lambda: self.formula(depth - 1, level)) if len(self.indices) < 2 else None
        forms = {
            "number": ["largest(PAIR)", "largest(NODE)", 'sum_over_cells(PAIR, "choice")', "from_start(NODE)"],
            "node": [
                "max_over_actions(PAIR)",
                "min_over_actions(PAIR)",
                "backward(max_over_actions(PAIR + P(next_step)))",
            ],
            "pair": ["P(NODE)", "P(NODE)", "variance(NODE)", "summed(probability*at_successor(NODE)**2)"],
        }
        if self.kind == "runs":
            forms["number"] += ["at_start(NODE)", "along(PAIR)", "total(NUMBER)", "total(along(PAIR))"]
            forms["number"] += ["along_undoubled(PAIR)", "total(along_undoubled(PAIR, NUMBER > 0.6))"]
            forms["node"] += ["played(PAIR)", "backward(PAIR + Phat(next_step))", "lowest_so_far(NODE)"]
            forms["pair"] += ["Phat(NODE)", "observed(NODE)", "lowest_so_far(PAIR)"]
        return re.sub("NUMBER|NODE|PAIR", lambda part: smaller(part[0].lower()), self.pick(forms[level]))

    def binder(self, name, body):
        last = self.pick(["m", "m", "3", "m + 1", *self.indices, *self.indices])
        self.indices.append("ij"[len(self.indices)])
        inside = body()
        return f"{name}({inside}, {self.indices.pop()}, {self.pick([0, 1, 1])}, {last})"
