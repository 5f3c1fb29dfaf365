"""Terms as Python expressions in the step h, the state s, the action a and the successor or outcome y.

It shares no code with the replay or the simulator, so an exported script checks them independently.
"""

from auditor.terms import canonical
from auditor.terms.axes import Axis, cell_axes
from auditor.terms.canonical import Term
from auditor.terms.operators import PARTIAL, POINTWISE
from auditor.theory import run_state as run
from auditor.theory.problem import Problem

_INDICES = {Axis.STEP: "h", Axis.STATE: "s", Axis.ACTION: "a", Axis.SUCCESSOR: "y"}
_INFIX = {"add": " + ", "mul": " * ", "and": " and ", "or": " or "}
_REDUCERS = {"add": "sum", "min": "least", "max": "most", "mul": "prod"}
_RUN = {run.EPISODE: "num(now.k)", run.POLICY: "num(policy(h, s))", run.START_STATE: "num(now.moves[0][0])"}


class Program:
    """Writes the terms of one problem as Python.

    A recursion, a total or a sum over an MDP becomes one of the ``functions``, which remember their values. The update
    of a table of the run becomes one of the ``rules``.
    """

    def __init__(self, problem: Problem, *, layered: bool) -> None:
        self._problem = problem
        self._layered = layered
        self._on_mdp = problem.space.has_mdp
        self._names: dict[Term, str] = {}
        self.functions: dict[Term, str] = {}
        self.rules: dict[Term, str] = {}

    def indices(self, term: Term) -> str:
        """The letters of the indices that a term depends on."""
        axes = cell_axes(term.axes, self._layered) if self._on_mdp else term.axes
        return "".join(index for axis, index in _INDICES.items() if axes & axis)

    def carried(self) -> list[Term]:
        """What has to be evaluated in every episode, since it builds on the one before."""
        return [term for term in self._names if term.op == "running"]

    def of(self, term: Term) -> str:
        """A term as a Python expression."""
        if term is canonical.TRUE:
            return "True"
        if term.op in ("and", "or") and any(part.op in (*PARTIAL, "series") for part in canonical.walk(term.args[0])):
            return f"settled({term.op == 'or'}, {', '.join(f'lambda: {self.of(arg)}' for arg in term.args)})"
        if term.op in _INFIX:
            return "(" + _INFIX[term.op].join(map(self.of, canonical.operands_of(term.op, term))) + ")"
        match term.op:
            case "const" if not self._on_mdp and term is canonical.ENDLESS:
                return "sympy.oo"
            case "const":
                return f'num("{term.value}")'
            case "input":
                return self._input(term)
            case "previous":
                return "previous"
            case "received":
                return "num(now.moves[h][2])"
            case "not":
                return f"(not {self.of(term.args[0])})"
            case "where":
                return "({1} if {0} else {2})".format(*map(self.of, term.args))
            case "min" | "max":
                return f"{_REDUCERS[term.op]}([{', '.join(map(self.of, term.args))}])"
            case "next":
                return f"(lambda h, s: {self.of(term.args[0])})(h + 1, y)"
            case "series":
                body, index, first, last = term.args
                terms = f"series(lambda: {self.of(body)}, {index.value.name!r}, {self.of(first)}, {self.of(last)})"
                return terms if term.value == "row" else f"({_REDUCERS.get(term.value, term.value)}({terms}) + num(0))"
            case "entry":
                return f"entry({term.value.name!r}, {', '.join(map(self.of, term.args))})"
            case "over_successors" if not self._on_mdp:
                return f"{_REDUCERS[term.value]}({self.of(term.args[0])} for y in atoms)"
        if term.op in POINTWISE:
            return f"{'power' if term.op == 'pow' else term.op}({', '.join(map(self.of, term.args))})"
        return self._call(term)

    def _input(self, term: Term) -> str:
        plan = self._problem.plan
        if plan and term in (run.VALUE, run.Q_VALUE):
            return self.of(plan.value if term is run.VALUE else plan.q_value)
        if self._on_mdp and term in _RUN:
            return _RUN[term]
        if term.rule:
            return f"entry({self._rule(term)}, {', '.join(self.indices(term))})"
        indices = ["now.k"] if self._on_mdp and term.axes & Axis.EPISODE else self.indices(term)
        return f"given({', '.join([repr(self.key(term)), *indices])})"

    def key(self, table: Term) -> str:
        """The name under which the script has a table. A user's symbol may be called like one of the MDP's."""
        return f"the MDP's {table}" if self._on_mdp and table.axes and not table.value.own else str(table)

    def _rule(self, table: Term) -> int:
        """Write the rule of a table of the run, and return its number."""
        assert table.rule
        if table not in self.rules:
            initial, update = map(self.of, table.rule)
            indices = self.indices(table)
            self.rules[table] = (
                f"({indices!r}, lambda h=0, s=0, a=0, y=0: {initial}, lambda h, s, a, y, previous: {update})"
            )
        return list(self.rules).index(table)

    def _call(self, term: Term) -> str:
        """Write a function for a term, and return the call of it."""
        arguments = ", ".join(self.indices(term))
        if term not in self._names:
            name = self._names[term] = f"{term.op}_{len(self._names) + 1}"
            body = self._body(term, name, arguments)
            ended = "num(0) if h == H else " if "h" in arguments else ""
            defaults = "".join(f"    {index} = 0\n" for index in "hs" if index not in arguments)
            memory = "@cache" if term.is_static else "@this_episode"
            self.functions[term] = f"{memory}\ndef {name}({arguments}):\n{defaults}    return {ended}{body}"
        return f"{self._names[term]}({arguments})"

    def _body(self, term: Term, name: str, arguments: str) -> str:
        if term.op == "backward":
            return self.of(canonical.unfold(term))
        if term.op == "forward":
            flow = f"(lambda h, s, a, y: {self.of(canonical.unfold(term))})(h - 1, before, a, s)"
            return f"{self.of(term.args[0])} if h == 0 else sum(({flow} for before, a in edges_into(h, s)), num(0))"
        if term.op == "written":
            return f"steps({self._rule(term.args[0])})[1][h]"
        (inner,) = term.args
        if term.op == "running":
            return f"carry(({name!r}, {arguments}), {_REDUCERS[term.value]}, {self.of(inner)})"
        loops = {
            "over_successors": "for y in model(h, s, a)[0]",
            "over_actions": "for a in actions",
            "over_states": f"for h, s, a, y in cells({self.indices(inner)!r})",
            "over_first_layer": "for s in states(0)",
            "over_visits": "for h, (s, a, _, y) in enumerate(now.moves)",
        }
        return f"{_REDUCERS[term.value]}({self.of(inner)} {loops[term.op]})"
