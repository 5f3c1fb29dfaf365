"""What a proof's script is given: the methods with which it writes its lines and blocks."""

import inspect
import operator
import os
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import reduce
from itertools import count, starmap
from pathlib import Path
from typing import Any, Literal, TypeAlias

from auditor.claims.claim import Claim
from auditor.claims.lemma import Lemma
from auditor.errors import DeclarationError
from auditor.numbers.exact import brief
from auditor.proofs.language.outline import (
    Block,
    Citation,
    ForEach,
    Induction,
    Line,
    Principle,
    Role,
    Step,
    Suppose,
    WithProbability,
    bellman,
)
from auditor.terms.expressions import INFINITY, Expr, Expression, apply, as_number
from auditor.theory import quantities as q
from auditor.theory.conditions import Statement, listed, statements_of
from auditor.theory.kinds import WITH_HIGH_PROBABILITY
from auditor.theory.matrices import Matrix, matrix

Reasons: TypeAlias = Any
"""An earlier line, a chain, a block, a claim, a lemma, a principle or a `cite`; or a list of these."""

_MACHINERY = (f"{Path(__file__).parent}{os.sep}", inspect.getfile(contextmanager))
_STRICTEST_FIRST = ("lt", "gt", "le", "ge", "eq")


@dataclass(eq=False)
class Shown:
    """What a line or a block shows. Later lines name it in their ``by``."""

    id: int


def cite(fact: Reasons, values: Mapping[Expr, Expr] | None = None, /, **named: Expr) -> Citation:
    """A claim, a lemma or an earlier line, at values of its symbols that matching does not find.

    A number, a table or a matrix is given by its symbol or its name, and a family by an entry, as in ``{z[i]: 1 / i}``.
    """
    citations = _citations(fact)
    if len(citations) != 1 or isinstance(citations[0].source, Principle):
        raise DeclarationError("cite(...) takes one claim, lemma or line, and then the values of its symbols")
    (citation,) = citations
    given = dict(starmap(_as_expressions, {**(values or {}), **named}.items()))
    return replace(citation, values={**citation.values, **given})


def _as_expressions(symbol: Expr, value: Expr) -> tuple[Expression | str, Expression]:
    """A symbol and its value. A vector or a matrix is given by its entry in any row and column."""
    if not isinstance(value, Matrix):
        if isinstance(symbol, Matrix):
            raise DeclarationError(f"{symbol} is a vector or a matrix, and {brief(value)} is not")
        return symbol, as_number(value)
    own = matrix(symbol, value.rows, value.columns) if isinstance(symbol, str) else symbol
    if not isinstance(own, Matrix):
        raise DeclarationError(f"{value} is a vector or a matrix, and {brief(symbol)} is not")
    return own.formula, value.formula


class ProofWriter:
    """The ``p`` of a proof. Its methods only write the proof down, and it is checked when the script has ended.

    Every line may use the claim's premises, what the blocks around it suppose, and the earlier lines.
    The script of a claim about several agents runs once for each, and ``agent`` says for which.
    """

    def __init__(self, claim: Claim, agent: str | None = None) -> None:
        self.agent = next((own for own in claim.agents if own.name == agent), None)
        self.steps: list[Step] = []
        self._claim = claim
        self._ids = count()
        self._open: list[Block] = []
        self._hidden: set[int] = set()
        self._cases: list[tuple[int, tuple[Statement, ...], list[Suppose]]] = []

    def have(self, relation: Expr, by: Reasons = ()) -> Shown:
        """State one line: a relation, or a list of them."""
        return Shown(self._write(_statements(relation), by).id)

    def calc(self, first: Expr) -> "Chain":
        """Start a chain of comparisons. As a reason, it compares its first term with its last."""
        return Chain(self, as_number(first))

    @contextmanager
    def for_each(self, index: Expr, first: Expr, last: Expr) -> Iterator[Shown]:
        """A block about any one integer from ``first`` to ``last``. Afterwards its lines hold for each of them."""
        block = ForEach(next(self._ids), self._new_index(index), _limit(first), _end(last))
        with self._inside(block):
            yield Shown(block.id)

    @contextmanager
    def suppose(self, relation: Expr) -> Iterator[Shown]:
        """A block about any cell in which a relation holds. Afterwards its lines hold wherever that does."""
        block = Suppose(next(self._ids), _statements(relation))
        with self._inside(block):
            yield Shown(block.id)

    @contextmanager
    def cases(self, shows: Expr = None) -> Iterator[Shown]:
        """A block of `case` blocks, each of which shows the same. By default that is the claim."""
        statements, whole, place = self._or_the_claim(shows), Shown(next(self._ids)), _place()
        cases: list[Suppose] = []
        self._cases.append((len(self._open), statements, cases))
        self._hidden.add(whole.id)
        yield whole
        self._cases.pop()
        self._hidden.remove(whole.id)
        if not cases:
            raise DeclarationError("p.cases(...) has no case; write `with p.case(relation):` inside it")
        coverage = self._write(statements_of(_any_of(cases)), (), "coverage", place)
        by = [Citation(coverage.id), *(Citation(case.id) for case in cases)]
        self._current.append(Line(whole.id, place, statements, tuple(by), "cases"))

    @contextmanager
    def case(self, relation: Expr = None) -> Iterator[Shown]:
        """One case of `cases`. With no relation, it is what the earlier ones leave."""
        if not self._cases or self._cases[-1][0] != len(self._open):
            raise DeclarationError("p.case(...) belongs directly inside `with p.cases():`")
        _, statements, cases = self._cases[-1]
        if relation is None and not cases:
            raise DeclarationError("the first case needs a relation")
        block, place = (
            Suppose(next(self._ids), _statements(~_any_of(cases) if relation is None else relation)),
            _place(),
        )
        with self._inside(block):
            yield Shown(block.id)
            self._write(statements, (), "case", place)
        cases.append(block)

    def induction(
        self, index: Expr, first: Expr = None, last: Expr = None, *, shows: Expr = None, base: Reasons = ()
    ) -> AbstractContextManager[Shown]:
        """A block that shows a statement at ``index``, given the same at ``index - 1``. By default that is the claim.

        The statement at ``first`` is checked with the reasons ``base``. The index may also be `step` or `episode`,
        which need no limits. Inside the block, its result is the hypothesis. Afterwards it is the whole statement.
        """
        return self._induction(index, 1, first, last, shows, base)

    def backward_induction(
        self, index: Expr = q.step, first: Expr = None, last: Expr = None, *, shows: Expr = None, base: Reasons = ()
    ) -> AbstractContextManager[Shown]:
        """As `induction`, from ``last`` down to ``first``. By default it goes over the steps of an episode."""
        return self._induction(index, -1, last, first, shows, base)

    def likely(self, relation: Expr, allowance: Expr) -> Claim:
        """The event that a relation holds in all episodes, which is to fail with at most this probability.

        It is for `with_probability`, and is proved as a 1 - delta claim with no script is.
        """
        premises = tuple(premise for premise in self._claim.assumptions if premise.implication.term.is_static)
        stated = replace(self._claim, statements=_statements(relation), assumptions=premises)
        stated = replace(stated, allowance=as_number(allowance))
        return replace(stated, id=f"{stated.id}.event", part_of=stated.id, proofs=[], cited=())

    @contextmanager
    def with_probability(self, *events: Reasons) -> Iterator[Shown]:
        """The last block of a 1 - delta claim's proof. It is about a run in which some likely events hold.

        An event is a 1 - delta claim, or comes from `likely`. Their allowances must add up to at most the claim's.
        """
        citations = self._checked(events)
        if self._claim.quantifier is not WITH_HIGH_PROBABILITY:
            raise DeclarationError("only the proof of a 1 - delta claim may suppose likely events")
        if not all(isinstance(block, WithProbability) for block in self._open):
            raise DeclarationError("p.with_probability(...) cannot stand inside another kind of block")
        if not all(isinstance(citation.source, Claim) for citation in citations):
            raise DeclarationError("an event is a 1 - delta claim, or p.likely(relation, allowance)")
        block = WithProbability(next(self._ids), _place(), citations)
        with self._inside(block):
            yield Shown(block.id)

    def conclusion(self, by: Reasons, place: str) -> Line:
        """The line that ends the proof, with the reasons that the script returned."""
        return Line(next(self._ids), place, self._claim.statements, self._checked(by, is_the_end=True), "claim")

    @contextmanager
    def _induction(
        self, index: Expr, direction: Literal[1, -1], start: Expr, end: Expr, shows: Expr, base: Reasons
    ) -> Iterator[Shown]:
        statements, place = self._or_the_claim(shows), _place()
        if index is q.step or index is q.episode:
            if start is not None or end is not None:
                raise DeclarationError(f"an induction on {index} goes over all its values, so leave out its limits")
        elif start is None:
            raise DeclarationError(f"the induction on {index} needs the value at which it starts")
        else:
            index, start, end = self._new_index(index), _limit(start), _end(end)
            if end is None and index.term in self._claim.problems[0].inputs:
                end = index  # up to the value that it has in the claim
        first = Line(next(self._ids), place, statements, self._checked(base), "base")
        block = Induction(next(self._ids), index, direction, start, end, first)
        with self._inside(block):
            yield Shown(block.id)
            self._write(statements, [Shown(block.id), bellman], "step", place)
        self._hidden.update(_ids_within(block))

    @property
    def _current(self) -> list[Step]:
        """The steps to which the next one is added."""
        steps = self._open[-1].steps if self._open else self.steps
        if steps and isinstance(steps[-1], WithProbability):
            raise DeclarationError("a proof ends with its `with p.with_probability(...)`; move this line inside that")
        return steps

    @contextmanager
    def _inside(self, block: Block) -> Iterator[None]:
        self._current.append(block)
        self._open.append(block)
        yield
        self._open.pop()

    def _write(self, statements: tuple[Statement, ...], by: Reasons, role: Role = "line", place: str = "") -> Line:
        line = Line(next(self._ids), place or _place(), statements, self._checked(by), role)
        self._current.append(line)
        return line

    def _checked(self, by: Reasons, *, is_the_end: bool = False) -> tuple[Citation, ...]:
        """The reasons as citations. Raises at one that this line may not name."""
        citations, claim = _citations(by), self._claim
        takes_means = is_the_end and claim.quantifier.bounds_a_mean
        for source in (citation.source for citation in citations):
            if isinstance(source, int) and source in self._hidden:
                raise DeclarationError("a line of an induction holds only inside it, and cases only once they end")
            if isinstance(source, Claim) and not _may_cite(claim, source):
                raise DeclarationError(f"the proof of {claim.id} cites {source.id}, so put that in its `uses`")
            if isinstance(source, Claim) and source.quantifier.bounds_a_mean and not takes_means:
                raise DeclarationError(
                    f"{source.id} bounds a mean, and says nothing of one run; return it from the proof of another such"
                    " bound"
                )
        return tuple(citations)

    def _or_the_claim(self, shows: Expr) -> tuple[Statement, ...]:
        return self._claim.statements if shows is None else _statements(shows)

    def _new_index(self, index: Expr) -> Expression:
        is_a_symbol = isinstance(index, Expression) and index.op == "symbol" and index.value[0].own
        if not is_a_symbol or index.term.axes or index.term.sort != "integer":
            raise DeclarationError(f'{brief(index)} cannot be the index of a block; make one with integers("i")')
        if any(isinstance(block, ForEach | Induction) and block.index is index for block in self._open):
            raise DeclarationError(f"{index} is the index of a block around this one; take another")
        return as_number(index)


class Chain(Shown):
    """Terms, each compared with the one before. Every link is a line with reasons of its own."""

    def __init__(self, writer: ProofWriter, first: Expression) -> None:
        super().__init__(-1)
        self._writer, self._first, self._last = writer, first, first
        self._links: list[tuple[str, Line]] = []

    def eq(self, term: Expr, by: Reasons = ()) -> "Chain":
        return self._linked("eq", term, by)

    def le(self, term: Expr, by: Reasons = ()) -> "Chain":
        return self._linked("le", term, by)

    def lt(self, term: Expr, by: Reasons = ()) -> "Chain":
        return self._linked("lt", term, by)

    def ge(self, term: Expr, by: Reasons = ()) -> "Chain":
        return self._linked("ge", term, by)

    def gt(self, term: Expr, by: Reasons = ()) -> "Chain":
        return self._linked("gt", term, by)

    def _linked(self, comparison: str, term: Expr, by: Reasons) -> "Chain":
        """Write one more link, and after it the line that compares the chain's ends."""
        writer, steps = self._writer, self._writer._current
        if self._links and (not steps or steps[-1].id != self.id):
            raise DeclarationError("a chain cannot go on after another line; start a new one with p.calc(...)")
        comparisons = {comparison, *(earlier for earlier, _ in self._links)}
        if comparisons & {"le", "lt"} and comparisons & {"ge", "gt"}:
            raise DeclarationError("a chain cannot go both up and down")
        if len(self._links) > 1:
            writer._hidden.add(steps.pop().id)
        line = writer._write(statements_of(apply(comparison, self._last, term)), by)
        self._links.append((comparison, line))
        self._last = as_number(term)
        if len(self._links) > 1:
            ends = apply(min(comparisons, key=_STRICTEST_FIRST.index), self._first, self._last)
            line = writer._write(statements_of(ends), [Shown(link.id) for _, link in self._links], "chain")
        self.id = line.id
        return self


def _citations(by: Reasons) -> list[Citation]:
    citations = []
    for reason in listed(() if by is None else by):
        if isinstance(reason, Citation):
            citations.append(reason)
        elif isinstance(reason, Shown):
            if reason.id < 0:
                raise DeclarationError("a chain with no link shows nothing; go on with .le(...) or .eq(...)")
            citations.append(Citation(reason.id))
        elif isinstance(reason, Claim | Principle):
            citations.append(Citation(reason))
        elif isinstance(reason, Expression):
            raise DeclarationError(f"`{reason}` is no reason yet; state it first with p.have(...), and name that line")
        else:
            raise DeclarationError(f"{brief(reason)} is no reason; name an earlier line, a lemma or a claim")
    return citations


def _may_cite(claim: Claim, cited: Claim) -> bool:
    """A lemma may cite any claim. A claim may cite a lemma, its own parts, and what it uses or the repair of that."""
    is_used = cited.id in claim.uses or (cited.repairs is not None and cited.repairs.of in claim.uses)
    return isinstance(cited, Lemma) or isinstance(claim, Lemma) or is_used or cited.part_of == claim.id


def _statements(relation: Expr) -> tuple[Statement, ...]:
    statements = statements_of(relation)
    if not statements:
        raise DeclarationError("a line needs a relation")
    return statements


def _limit(value: Expr) -> Expression:
    limit = as_number(value)
    if limit.term.sort != "integer" or limit.term.axes:
        raise DeclarationError(f"`{limit}` cannot be a limit of a block, which must be one integer")
    return limit


def _end(value: Expr) -> Expression | None:
    return None if value is None or value is INFINITY else _limit(value)


def all_of(statements: tuple[Statement, ...]) -> Expression:
    """Statements as one relation."""
    return reduce(Expression.__and__, (statement.implication for statement in statements))


def _any_of(cases: list[Suppose]) -> Expression:
    return reduce(operator.or_, (all_of(case.statements) for case in cases))


def _ids_within(block: Block) -> Iterator[int]:
    for step in block.steps:
        yield step.id
        if not isinstance(step, Line):
            yield from _ids_within(step)


def _place() -> str:
    """The file and the line of the script that is running."""
    frame = inspect.currentframe()
    while frame and frame.f_back and frame.f_code.co_filename.startswith(_MACHINERY):
        frame = frame.f_back
    return f"{Path(frame.f_code.co_filename).name}:{frame.f_lineno}" if frame else ""
