"""What the field takes for granted of V and Q: Bellman's equations and a range, in the paper's own letters."""

from collections.abc import Iterator

from auditor.tex.formulas.atoms import Atom, Row, latex, rows_in
from auditor.tex.lines.meaning.vocabulary import OPERATOR, Vocabulary
from auditor.tex.lines.relations import Relation
from auditor.tex.lines.spelling import row_from

_KERNELS, _REWARDS = ("P", "p", r"\mathbb{P}"), ("r", "R")


def of_the_values(line: Relation, vocabulary: Vocabulary) -> Iterator[Relation]:
    """The equations are given only to a line that also has what they lead to."""
    letters = {atom.letter for row in rows_in(line.row) for atom in row}
    takes_a_step = not letters.isdisjoint([*_KERNELS, *_REWARDS, r"\mathbb{E}"])
    values = (_Value(atom, vocabulary, letters) for atom in _values_in(line.row))
    for value in {value.key: value for value in values}.values():
        said = {"a value is at most the rewards that remain": list(value.ranges())}
        said["Bellman's equation"] = list(value.of_a_pair()) if takes_a_step else []
        said["Bellman's equation"] += value.of_a_state() if takes_a_step or {"V", "Q"} <= letters else []
        said["Bellman's equation"] += value.of_an_operator(line.row)
        for name, sources in said.items():
            for source in sources:
                relation = Relation(row_from(source, line.at), "assumption", is_displayed=False, convention=name)
                relation.chain, relation.quantified = [relation], {"s", "a", "h"}
                yield relation


def _values_in(row: Row) -> Iterator[Atom]:
    """The optimal ones and those of a policy, whose subscript can only be a step."""
    for atom in (atom for inner in rows_in(row) for atom in inner if atom.letter in ("V", "Q")):
        script = (*atom.mark, *atom.sup)
        is_true = latex(script) == "*" or (bool(script) and script[0].letter == r"\pi")
        if is_true and all(inner.kind != "NAME" or inner.text in "htH" for inner in atom.sub):
            yield atom


class _Value:
    """One value function. An accent on it is looked for on the kernel and the reward too."""

    def __init__(self, atom: Atom, vocabulary: Vocabulary, of_the_line: set[str]) -> None:
        self._atom, self._vocabulary, self._of_the_line = atom, vocabulary, of_the_line
        self._policy, self._has_steps = latex((*atom.mark, *atom.sup)), bool(atom.sub)
        self.key = self._named("V", "h")

    def ranges(self) -> Iterator[str]:
        """They presume rewards in [0, 1]. The sharp one also needs steps that are numbered from 1."""
        if not self._vocabulary.has("[0,1]"):
            return
        if self._has_steps:
            top = "H-h+1" if self._vocabulary.has("_{H+1}") else "H"
        else:
            top = r"\frac{1}{1-\gamma}" if self._vocabulary.has(r"1-\gamma") else ""
        for value in (f"{self._named('V', 'h')}(s)", f"{self._named('Q', 'h')}(s,a)") if top else ():
            yield rf"{value} \in [0, {top}]"

    def of_a_pair(self) -> Iterator[str]:
        kernel, reward = self._found(_KERNELS), self._found(_REWARDS) or self._found(_REWARDS, is_plain=True)
        discount = "" if self._has_steps else r"\gamma"
        if kernel and (self._has_steps or self._vocabulary.has(discount)):
            onward = rf"{discount} \sum_{{s'}} {kernel}(s'|s,a) {self._named('V', 'h+1')}(s')"
            yield f"{self._named('Q', 'h')}(s,a) = {reward or 'r'}(s,a) + {onward}"

    def of_a_state(self) -> Iterator[str]:
        value, of_a_pair = f"{self._named('V', 'h')}(s)", self._named("Q", "h")
        policy = self._policy + ("_h" if self._has_steps and r"\pi" in self._vocabulary.subscripted else "")
        if self._policy == "*":
            yield rf"{value} = \max_a {of_a_pair}(s,a)"
        elif "_" in self._policy:
            return
        elif r"\pi" in self._vocabulary.conditional:
            yield rf"{value} = \sum_a {policy}(a|s) {of_a_pair}(s,a)"
        else:
            yield f"{value} = {of_a_pair}(s,{policy}(s))"

    def of_an_operator(self, row: Row) -> Iterator[str]:
        """That it is the fixed point of the operator that has its policy and its accent."""
        for operator in dict.fromkeys(atom for inner in rows_in(row) for atom in inner if OPERATOR.match(atom.text)):
            is_its_own = (latex((*operator.mark, *operator.sup)) or "*") == self._policy
            if is_its_own and operator.text == self._accented(operator.letter) and not self._has_steps:
                yield from (
                    f"{operator.latex} {self._named(letter, '')} = {self._named(letter, '')}" for letter in "VQ"
                )

    def _accented(self, letter: str) -> str:
        return self._atom.text.replace(self._atom.letter, letter)

    def _named(self, letter: str, step: str) -> str:
        return f"{self._accented(letter)}^{{{self._policy}}}" + (f"_{{{step}}}" if self._has_steps else "")

    def _found(self, letters: tuple[str, ...], *, is_plain: bool = False) -> str | None:
        """The first of these that the line has, or else the paper, with the step if the paper gives it one."""
        ordered = sorted(letters, key=lambda letter: letter not in self._of_the_line)
        texts = (letter if is_plain else self._accented(letter) for letter in ordered)
        text = next((text for text in texts if text in self._vocabulary.names), None)
        return text and text + ("_h" if self._has_steps and text in self._vocabulary.subscripted else "")
