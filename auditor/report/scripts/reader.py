"""The lines of a written proof and what each uses, read from the source of its script.

This is for a reader only. What is checked is the list of rules that the script makes.
"""

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, TypeAlias

from auditor.claims.claim import Claim
from auditor.project.stored.findings_file import ProofLine, Script
from auditor.report.scripts.formulas import equation, last_name, typeset
from auditor.tactics.proof import Lemma

# The methods of a proof that state a line, each with the word that opens the line.
_STATING = {"assume": "Assume", "have": "Then", "sum": "Adding up,", "show": "Then"}
_CITING = ("use", "cite", "include", "keep")
_INDUCTIONS = ("upward", "downward")
_ARITHMETIC = ("product", "square", "definition", "same_value", "axiom")

_Use: TypeAlias = tuple[str, str]
"""What a line cites: its name, and the key of its script or the id of its claim, if it has one."""


class Scripts:
    """Reads proofs. ``found`` has the script of each by its key, with those of the lemmas outside the library."""

    def __init__(self) -> None:
        self.found: dict[str, Script] = {}
        self._keys: dict[object, str] = {}

    def of(self, claim: Claim) -> str | None:
        """Read a claim's first written proof, and return its key."""
        if not claim.proofs:
            return None
        proof = claim.proofs[0]
        return self.add(proof.func if isinstance(proof, partial) else proof, claim.id)

    def add(self, function: Callable[..., Any], name: str) -> str | None:
        """Read a proof or a lemma, and return its key. There is none if its source is not at hand."""
        if function in self._keys:
            return self._keys[function]
        try:
            source, first_line = inspect.getsourcelines(function)
            (tree,) = ast.parse(textwrap.dedent("".join(source))).body
        except (OSError, TypeError, SyntaxError, ValueError):
            return None
        if not isinstance(tree, ast.FunctionDef):
            return None
        key = self._keys[function] = f"{function.__module__}.{name}.{first_line}"
        docstring = ast.get_docstring(tree) or ""
        self.found[key] = Script(
            name=_words(name),
            place=f"{Path(function.__code__.co_filename).name}, line {first_line}",
            summary=" ".join(docstring.replace("`", "").split()),
            lines=list(_Reader(self, function, tree).block(tree.body)),
        )
        return key


class _Reader:
    """Turns the statements of one function into numbered lines."""

    def __init__(self, scripts: Scripts, function: Callable[..., Any], tree: ast.FunctionDef) -> None:
        self._scripts = scripts
        self._globals = function.__globals__
        self._proof = tree.args.args[0].arg if tree.args.args else "p"
        self._count = 0
        # What is cited by a variable that holds a fact, and by a call that stated a line.
        self._facts: dict[str | ast.AST, _Use] = {}
        self._explained: set[str] = set()

    def block(self, body: Sequence[ast.stmt]) -> Iterator[ProofLine]:
        """The lines of some statements."""
        for node in body:
            match node:
                case ast.FunctionDef(decorator_list=[ast.Call() as decorator]):
                    yield from self._with_a_proof(node, decorator)
                case ast.FunctionDef(name, parameters, [ast.Return(ast.expr() as value)]) if self._is_formula(value):
                    yield from self._let(name, _names(parameters), value)
                case ast.FunctionDef(name):
                    inner = list(self.block(node.body))
                    yield self._numbered(ProofLine(word=f"An argument for {_words(name)}:", lines=inner), name)
                case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
                    for target, value in zip(targets, values, strict=True):
                        yield from self._assigned(_variables(target), value)
                case ast.Assign([target], value):
                    yield from self._assigned(_variables(target), value)
                case ast.Expr(value):
                    yield from self._assigned([], value)
                case ast.Return(ast.expr() as value):
                    yield from self._stated_in(value)
                    conclusion = self._by(ProofLine(word="Conclude"), [value])
                    if _has_reasons(conclusion):
                        yield conclusion
                case ast.For() | ast.If():
                    yield from self.block([*node.body, *node.orelse])
                case ast.With():
                    yield from self.block(node.body)

    def _with_a_proof(self, node: ast.FunctionDef, decorator: ast.Call) -> Iterator[ProofLine]:
        """A line that a decorator states, and that the function under it proves."""
        method = last_name(decorator.func)
        is_induction = method in _INDUCTIONS
        arguments = [argument for argument in decorator.args if last_name(argument) != self._proof]
        if is_induction:
            arguments = arguments[1:]  # the first is the range
        statement = arguments[0] if arguments else None
        yield from self._abbreviations(arguments[:1])
        if is_induction and isinstance(statement, ast.Lambda):
            word = f"By induction {method} on {', '.join(_names(statement.args))},"
            statement = statement.body
        elif is_induction:
            word = f"By induction {method},"
        else:
            word = "On likely events," if method == "consequence" else "Then"
        line = self._by(ProofLine(word=word, formula=typeset(statement) if statement else None), arguments[1:])
        self._numbered(line, node.name)
        for parameter in node.args.args:
            if parameter.annotation and last_name(parameter.annotation) == "Fact":
                name = "the induction hypothesis" if is_induction else f"the event on {_words(parameter.arg)}"
                self._facts[parameter.arg] = name, ""
        line.lines = list(self.block(node.body))
        yield line

    def _assigned(self, names: Sequence[str], value: ast.expr) -> Iterator[ProofLine]:
        """The lines of an expression whose value goes to these variables."""
        if self._is_formula(value):
            if len(names) == 1:
                yield from self._let(names[0], [], value)
            return
        yield from self._stated_in(value)
        line = self._by(ProofLine(word="Use"), [value])
        if not self._states_a_line(value) and _has_reasons(line):
            yield self._numbered(line)
        for name in names:
            self._facts[name] = f"({self._count})", ""

    def _let(self, name: str, parameters: Sequence[str], value: ast.expr) -> Iterator[ProofLine]:
        """The definition of an abbreviation, unless both its sides look the same."""
        self._facts.pop(name, None)
        yield from self._abbreviations([value])
        formula = equation(name, parameters, value)
        shown = typeset(value).latex
        if formula.latex != f"{shown} = {shown}":
            yield ProofLine(word="Let", formula=formula)

    def _abbreviations(self, formulas: Sequence[ast.expr]) -> Iterator[ProofLine]:
        """The definitions of those functions of the proof's own module that these formulas are the first to use."""
        for name in (name for formula in formulas for name in _variables(formula)):
            helper = self._globals.get(name)
            if name not in self._explained and isinstance(helper, FunctionType) and helper.__globals__ is self._globals:
                self._explained.add(name)
                match ast.parse(textwrap.dedent(inspect.getsource(helper))).body:
                    case [ast.FunctionDef(_, parameters, [*inner, ast.Return(ast.expr() as value)])]:
                        yield from self.block(inner)
                        yield from self._let(name, _names(parameters), value)

    def _stated_in(self, node: ast.AST) -> Iterator[ProofLine]:
        """The lines that an expression states, innermost first."""
        for child in ast.iter_child_nodes(node):
            yield from self._stated_in(child)
        if not (isinstance(node, ast.Call) and self._states_a_line(node)):
            return
        method = last_name(node.func)
        stated = node.args
        if method != "assume":  # its other arguments are reasons
            stated = node.args[:1] if self._is_formula(node.args[0]) else []
        yield from self._abbreviations(stated)
        formula = typeset(ast.Tuple(stated, ast.Load())) if stated else None
        line = self._by(ProofLine(word=_STATING[method], formula=formula), node.args[len(stated) :])
        yield self._numbered(line, node)

    def _states_a_line(self, node: ast.AST) -> bool:
        return self._method(node) in _STATING and isinstance(node, ast.Call) and bool(node.args)

    def _method(self, node: ast.AST) -> str | None:
        """The method of the proof that this calls, if any."""
        match node:
            case ast.Call(ast.Attribute(owner, method)) if last_name(owner) == self._proof:
                return method
        return None

    def _is_formula(self, node: ast.expr) -> bool:
        """Whether an expression neither cites a fact nor makes one."""
        if _has_reasons(self._by(ProofLine(word=""), [node])):
            return False
        return not any(self._method(part) in (*_STATING, *_CITING) for part in ast.walk(node))

    def _numbered(self, line: ProofLine, cited_by: str | ast.AST | None = None) -> ProofLine:
        """Give a line the next number."""
        self._count += 1
        line.number = self._count
        if cited_by:
            self._facts[cited_by] = f"({self._count})", ""
        return line

    def _by(self, line: ProofLine, reasons: Iterable[ast.AST]) -> ProofLine:
        """Add to a line the facts and the arithmetic that these expressions mention."""
        for node in reasons:
            if isinstance(node, ast.Call) and last_name(node.func) in _ARITHMETIC:
                line.arithmetic.append(typeset(node))
            elif cited := self._cited(node):
                if cited not in line.uses:
                    line.uses.append(cited)
            else:
                self._by(line, ast.iter_child_nodes(node))
        return line

    def _cited(self, node: ast.AST) -> _Use | None:
        """The earlier line, the claim or the lemma that an expression stands for."""
        if fact := self._facts.get(node.id if isinstance(node, ast.Name) else node):
            return fact
        value = self._global(node)
        if isinstance(value, Claim):
            return value.id, value.id
        if isinstance(value, Lemma):
            function = value.script
        elif isinstance(value, FunctionType) and _is_about_proofs(value):
            function = value
        else:
            return None
        is_of_the_library = function.__module__.partition(".")[0] == __name__.partition(".")[0]
        key = None if is_of_the_library else self._scripts.add(function, function.__name__)
        return _words(function.__name__), key or ""

    def _global(self, node: ast.AST) -> Any:
        """The value of a global name, or of a name in an imported module."""
        if isinstance(node, ast.Attribute):
            module = self._global(node.value)
            return getattr(module, node.attr, None) if isinstance(module, ModuleType) else None
        return self._globals.get(node.id) if isinstance(node, ast.Name) else None


def _has_reasons(line: ProofLine) -> bool:
    return bool(line.uses or line.arithmetic)


def _names(parameters: ast.arguments) -> list[str]:
    return [parameter.arg for parameter in parameters.args]


def _variables(node: ast.expr) -> list[str]:
    return [part.id for part in ast.walk(node) if isinstance(part, ast.Name)]


def _is_about_proofs(function: FunctionType) -> bool:
    """Whether a function takes a proof, or gives a fact."""
    code = function.__code__
    returned = str(function.__annotations__.get("return"))
    return (code.co_argcount > 0 and code.co_varnames[0] == "p") or "Fact" in returned or "Reason" in returned


def _words(name: str) -> str:
    return name.strip("_").replace("_", " ")
