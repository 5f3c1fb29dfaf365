"""Checking the outline of a proof, step by step. A line that fails is noted, and the rest is still checked."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from auditor.claims.claim import Claim
from auditor.claims.typesetting import typeset
from auditor.errors import InputError
from auditor.logic.formulas import FALSE, Formula, conjunction, conjuncts, lift
from auditor.logic.goals import Goal
from auditor.logic.runs import H
from auditor.logic.sequents import NotDerived, Sequent, arithmetic, assume, discharge, generalise
from auditor.proofs.language.closing import at_a_glance, close, granted
from auditor.proofs.language.failures import Cause, Failure, LinesFail, MistakenLine
from auditor.proofs.language.induction import Course
from auditor.proofs.language.known import THE_SETTING, Known, for_all
from auditor.proofs.language.outline import ForEach, Induction, Line, Principle, Step, Suppose
from auditor.proofs.language.reasons import Deriver, Reasons
from auditor.proofs.language.scope import Scope
from auditor.proofs.language.setting import Setting
from auditor.proofs.language.site import Hand
from auditor.proofs.language.transcript import Transcript
from auditor.proofs.language.translation import INDICES, Sentence, Translation, index_variable
from auditor.tactics.proof import Proof
from auditor.terms.axes import Axis
from auditor.terms.expressions import Expression
from auditor.terms.operators import Declined
from auditor.theory import quantities as q
from auditor.theory.conditions import Condition, Statement, parts_of
from auditor.theory.problem import Problem, has_matrices

SMALL_EFFORT = 0.25
"""The prover's effort on what is only worth a try."""

_WORDS = {
    "chain": "So",
    "base": "At the start,",
    "step": "So",
    "case": "So",
    "cases": "In every case,",
    "allowance": "The chances of failing add up:",
    "claim": "So",
}
_HYPOTHESIS = "the induction hypothesis"


class Library(NamedTuple):
    """What a proof takes from outside itself.

    The ``background`` is what holds in every MDP or run. ``derive`` proves another claim, and ``start`` gives a proof
    in formulas that knows the claim's premises. ``compare`` derives a bound on the values of the claim's own MDPs, by
    contraction or backward induction. A check that ``stops_early`` ends at the first line that fails.
    One that is only a guess may put less ``effort`` into each line, and less again into the premises of its lemmas.
    """

    background: Sequence[Sequent]
    derive: Deriver
    start: Callable[[], Proof]
    compare: Callable[[Condition], Sequent]
    stops_early: bool = False
    effort: float = 1


class Checker:
    """Checks the steps of one proof. ``failures`` has the lines that failed so far."""

    def __init__(self, claim: Claim, problem: Problem, goal: Goal, library: Library) -> None:
        self.failures: list[Failure] = []
        self.transcript = Transcript(claim)
        self.translation = Translation(claim, problem, goal.meaning)
        self.setting = Setting(problem, goal, self.translation, library.background)
        self.reasons = Reasons(
            problem, goal, self.translation, self.setting, self.transcript, library.derive, library.effort**2
        )
        self.transcript.named([*self.setting.premises, *self.setting.equations])
        self._compare, self._stops_early, self._effort = library.compare, library.stops_early, library.effort

    def check(self, steps: Sequence[Step], scope: Scope) -> None:
        """Check some steps, and add what each shows to the scope."""
        for step in steps:
            match step:
                case Line():
                    scope.facts[step.id] = self.line(step, scope)
                case ForEach():
                    self._for_each(step, scope)
                case Suppose():
                    self._suppose(step, scope)
                case Induction():
                    scope.facts[step.id] = self._induction(step, scope)

    def line(self, line: Line, scope: Scope) -> list[Known]:
        """Check one line, and record it. Whether it fails or not, later lines may use the facts that this returns."""
        try:
            sentences = self.sentences(line.statements, scope)
            self.notice_matrices(sentences, scope, line.id)
            shown: list[Known] = []
            for sentence in sentences:
                sequent = self._shown(line, sentence, scope, shown)
                shown.append(Known("", sequent, sentence.variables, sentence.condition))
            if line.role in ("line", "cases") and not self._has_failed(line):
                self._check_defined(line, sentences, scope, shown)
        except Declined as error:
            raise MistakenLine(line.place, f"the logic cannot state {error}") from None
        except InputError as error:
            raise MistakenLine(line.place, str(error)) from None
        recorded = self._recorded(_WORDS.get(line.role, ""), line.statements, scope, shown)
        scope.absurd.update(known for known in recorded if self._is_absurd(known, scope))
        return recorded

    def sentences(self, statements: Sequence[Statement], scope: Scope) -> list[Sentence]:
        conditions = self.translation.conditions(statements)
        return [self.translation.sentence(condition, scope.frame) for condition in conditions]

    def notice_matrices(self, sentences: Sequence[Sentence], scope: Scope, id: int) -> None:
        """Add to the scope what is known of the matrices of the line with this id."""
        conditions = [sentence.condition for sentence in sentences if sentence.condition]
        if self.reasons.problem.has_matrices or has_matrices(*parts_of(conditions)):
            from auditor.proofs.language.matrices import matrix_facts  # it is large, and few proofs need it

            signs, definite = matrix_facts(sentences, self.translation, scope.frame, self.reasons.hand([], scope))
            scope.facts[-1 - id] = self.transcript.named(signs)  # no step has a negative id, so none can cite them
            scope.verbatim.update(
                {known.sequent.conclusion: known.sequent for known in self.transcript.named(definite)}
            )

    def closed(self, sentence: Sentence, cited: Sequence[Known], scope: Scope, effort: float = 1) -> Sequent:
        """Derive a sentence from the facts that it cites, and all else in its scope. Raises `NotDerived`."""
        return close(sentence, self.reasons.hand(cited, scope), effort * self._effort)

    def fail(
        self, line: Line, scope: Scope, cause: Cause, missing: Sequence[str] = (), at: Sentence | None = None
    ) -> None:
        """Note that a line fails, unless that is known. ``at`` is the sentence that more reasons might close."""
        if self._has_failed(line):
            return
        scope = replace(scope, facts=dict(scope.facts))
        cited = [known for citation in line.by for known in scope.facts.get(citation.source, ())]  # type: ignore[arg-type]
        names = [known.name for known in (*cited, *scope.supposed, *self.setting.premises)]
        facts = [self.transcript.spelled(name) for name in dict.fromkeys(names) if name != THE_SETTING]
        facts += [str(citation.source.id) for citation in line.by if isinstance(citation.source, Claim)]
        goal, _ = typeset(self.transcript.claim, line.statements)
        suggest = partial(self.reasons.suggestions, line.by, at, scope)
        claim, problem, needs = self.transcript.claim, self.reasons.problem, list(dict.fromkeys(missing))
        self.failures.append(Failure(claim, problem, line, scope.blocks, cause, goal, facts, needs, suggest))
        if self._stops_early:
            raise LinesFail(self.failures)

    # One line

    def _shown(self, line: Line, sentence: Sentence, scope: Scope, before: Sequence[Known]) -> Sequent:
        """Derive one sentence of a line, which may use those ``before`` it. One that fails is taken for granted."""
        if any(citation.source is Principle.LEFT_OPEN for citation in line.by):
            self.fail(line, scope, "open", at=sentence)
            return granted(sentence.formula)
        if sentence.condition and not scope.blocks and [cited.source for cited in line.by] == [Principle.BELLMAN]:
            with suppress(NotDerived):
                return self._by_comparing(sentence, sentence.condition)
        gathered = self.reasons.gather(line.by, sentence, scope)
        if line.role in ("chain", "cases"):
            with suppress(NotDerived):
                return close(sentence, Hand(gathered.facts, fixed=scope.frame.fixed), SMALL_EFFORT)
        try:
            may_use = scope if line.role == "line" else replace(scope, absurd=set())
            sequent = self.closed(sentence, [*gathered.facts, *before], may_use)
        except NotDerived:
            self.fail(line, scope, "unproved", gathered.unmet, sentence)
            return granted(sentence.formula)
        if gathered.unproved:
            self.fail(line, scope, "cited", gathered.unproved)
        return sequent

    def _by_comparing(self, sentence: Sentence, condition: Condition) -> Sequent:
        """A bound on values may take more than one step of their equations."""
        compared = Known("the Bellman equations, at every step", self._compare(condition))
        self.transcript.named([compared])
        return arithmetic(sentence.formula, [compared.sequent], False)

    def _check_defined(self, line: Line, sentences: Sequence[Sentence], scope: Scope, shown: Sequence[Known]) -> None:
        """The rules take 1/0 for 0, so each partial operation must be shown to be inside its domain."""
        for sentence in sentences:
            assert sentence.condition
            for relation, need in self.translation.needs(sentence.condition, scope.frame):
                if need.formula not in scope.defined:
                    try:
                        self.closed(need, [], replace(scope, facts={**scope.facts, line.id: list(shown)}))
                    except NotDerived:
                        self.fail(line, scope, "undefined", [self.translation.spelled(relation, line.statements)])
                    scope.defined.add(need.formula)

    def _is_absurd(self, known: Known, scope: Scope) -> bool:
        if FALSE not in known.sequent.hypotheses:
            return False
        with suppress(NotDerived):
            return bool(at_a_glance(Sentence(FALSE, known.variables), FALSE, self.reasons.hand([known], scope)))
        return False

    def _has_failed(self, line: Line) -> bool:
        return any(failure.line is line for failure in self.failures)

    def _recorded(self, word: str, statements: Sequence[Statement], scope: Scope, shown: list[Known]) -> list[Known]:
        name = self.transcript.write(word, statements, len(scope.blocks), [known.sequent for known in shown])
        return self.transcript.named(replace(known, name=name) for known in shown)

    # Blocks

    def _for_each(self, block: ForEach, scope: Scope) -> None:
        course = self._course(block.index, 1, block.first, block.last, scope)
        limits = [block.index >= block.first] + ([] if block.last is None else [block.index <= block.last])
        self.transcript.head("For each integer with", limits, len(scope.blocks))
        supposed = self._supposed(course.bounds(), ", ".join(map(str, limits)))
        inner = scope.inside(block, [course.index], supposed, {self._unknown(block.index): course.index})
        self._through(block, scope, inner, [course.index], course.bounds())

    def _suppose(self, block: Suppose, scope: Scope) -> None:
        """It fixes the cell, as far as its statements depend on that, and any symbol that the claim does not have."""
        variables = [index for sentence in self.sentences(block.statements, scope) for index in sentence.variables]
        fixed = list(dict.fromkeys(variable for variable in variables if variable.value[1] != "index"))
        sentences = self.sentences(block.statements, scope.inside(block, fixed, (), {}))
        name = self.transcript.write("Suppose", block.statements, len(scope.blocks))
        ranges = self.translation.ranges(fixed)
        supposed = [Known(name, assume(stated.formula), stated.variables, stated.condition) for stated in sentences]
        inner = scope.inside(block, fixed, [*self.transcript.named(supposed), *self._supposed(ranges, THE_SETTING)], {})
        self._through(block, scope, inner, fixed, [*ranges, *(sentence.formula for sentence in sentences)])

    def _through(
        self, block: ForEach | Suppose, scope: Scope, inner: Scope, fixed: list[Formula], hypotheses: list[Formula]
    ) -> None:
        """Check the steps of a block, and carry what they show to the scope around it."""
        self.check(block.steps, inner)
        carried: dict[Known, Known] = {}
        for id in [id for id in inner.facts if id not in scope.facts]:
            for known in inner.facts[id]:
                if known not in carried:
                    carried[known] = known.outside(fixed, hypotheses)
            scope.facts[id] = [carried[known] for known in inner.facts[id]]
        scope.facts[block.id] = list(carried.values())

    def _induction(self, block: Induction, scope: Scope) -> list[Known]:
        statements, depth = block.base.statements, len(scope.blocks)
        course = self._course(block.index, block.direction, block.start, block.end, scope)
        if course.index in scope.frame.fixed:
            raise MistakenLine(block.base.place, f"a block around this induction has already fixed {block.index}")
        indices = {} if block.start is None else {self._unknown(block.index): course.index}
        sentences = self.sentences(statements, scope.inside(block, [course.index], (), indices))
        if all(course.index not in sentence.body.free for sentence in sentences):
            raise MistakenLine(block.base.place, f"what the induction shows does not depend on {block.index}")
        self.transcript.head(f"By {'backward ' if block.direction < 0 else ''}induction on", [block.index], depth)
        sentences, base = self._base(block, course, sentences, scope)
        whole, later = conjunction(sentence.formula for sentence in sentences), course.bounds(skipped=1)
        hypothesis = [Known(_HYPOTHESIS, assume(course.before(each.formula)), each.variables) for each in sentences]
        limits = self._supposed(later, THE_SETTING if block.start is None else _past_the_start(block))
        inner = scope.inside(block, [course.index], limits, indices)
        inner.facts[block.id] = self.transcript.named(hypothesis)
        self.check(block.steps, inner)
        steps = []
        for sentence, known in zip(sentences, inner.facts[block.steps[-1].id], strict=True):
            step = arithmetic(sentence.body, [known.at({}), *map(assume, later)], False)
            premises = [*later, *(earlier.sequent.conclusion for earlier in hypothesis)]
            steps.append(generalise(discharge(for_all(step, sentence.variables), premises), [course.index]))
        concluded = course.concluded(whole, base, steps)
        shown = []
        for sentence in sentences:
            part = arithmetic(sentence.formula, [concluded, *map(assume, course.bounds())], False)
            known = Known("", part, sentence.variables, sentence.condition)
            shown.append(known.outside([course.index], course.bounds()))
        self._check_induction_is_defined(block, course, sentences, scope.inside(block, [], (), indices), shown)
        if block.end is not None and course.end is not None:
            shown += [known.specialised({course.index: course.end}) for known in shown]
        return self._recorded("By this induction,", statements, scope, shown)

    def _base(
        self, block: Induction, course: Course, sentences: list[Sentence], scope: Scope
    ) -> tuple[list[Sentence], list[Sequent]]:
        """The sentences of an induction, and that they hold at its start.

        One on the step or the episode starts just outside their range, where a line says nothing. But if a sentence
        holds after the last step too, where every value is 0, then the hypothesis says so.
        """
        if block.start is not None:
            there = scope.with_indices({self._unknown(block.index): course.start})
            statements = tuple(
                each.map(lambda part: part.subs(block.index, block.start)) for each in block.base.statements
            )
            at_start = replace(block.base, statements=statements)
            shown: list[Known] = []
            for sentence in sentences:
                first = replace(sentence, body=course.at(course.start, sentence.body))
                shown.append(Known("", self._shown(at_start, first, there, shown), first.variables))
            inner = replace(scope, blocks=(*scope.blocks, block))
            return sentences, [known.sequent for known in self._recorded(_WORDS["base"], statements, inner, shown)]
        widened, base = [], []
        for sentence in sentences:
            try:
                if course.start is not H:
                    raise NotDerived("nothing is known before the first step or episode")
                wider = replace(sentence, body=_up_to_the_horizon(sentence.body, course.index))
                last = replace(wider, body=course.at(H, wider.body))
                base.append(
                    self.closed(last, self.reasons.gather(block.base.by, last, scope).facts, scope, SMALL_EFFORT)
                )
            except NotDerived:
                wider = sentence
                base.append(for_all(arithmetic(course.at(course.start, sentence.body), [], False), sentence.variables))
            widened.append(wider)
        return widened, base

    def _check_induction_is_defined(
        self, block: Induction, course: Course, sentences: list[Sentence], scope: Scope, shown: list[Known]
    ) -> None:
        if not self.failures:
            inner = scope.inside(block, [course.index], self._supposed(course.bounds(), THE_SETTING), {})
            self._check_defined(block.base, sentences, replace(inner, blocks=scope.blocks[:-1]), shown)

    def _course(
        self, index: Expression, direction: int, start: Expression | None, end: Expression | None, scope: Scope
    ) -> Course:
        if start is None:
            axis = Axis.STEP if index is q.step else Axis.EPISODE
            size = self.translation.size_of(axis)
            return Course(INDICES[axis], direction, *((lift(-1), size - 1) if direction > 0 else (size, lift(0))))

        def limit(value: Expression) -> Formula:
            return self.translation.number(self.translation.term(value), scope.frame)

        return Course(index_variable(str(index)), direction, limit(start), None if end is None else limit(end))

    def _unknown(self, symbol: Expression) -> Formula:
        return self.translation.meaning.unknown(symbol.term)

    def _supposed(self, hypotheses: Iterable[Formula], name: str) -> list[Known]:
        return self.transcript.named(Known(name, assume(hypothesis)) for hypothesis in hypotheses)


def _past_the_start(block: Induction) -> str:
    return f"{block.index} {'>' if block.direction > 0 else '<'} {block.start}"


def _up_to_the_horizon(statement: Formula, step: Formula) -> Formula:
    """The statement without its premise that the step is before the horizon."""
    if statement.op != "implies":
        return statement
    premises = (premise for premise in conjuncts(statement.args[0]) if premise not in (step < H, step <= H - 1))
    return conjunction(premises) >> _up_to_the_horizon(statement.args[1], step)
