"""The lines of a written proof and what each uses, read from the source of its script.

This is for a reader only. What is checked is the list of rules that the script makes.
"""

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from auditor.claims.claim import Claim
from auditor.project.stored.findings_file import ProofLine, Script
from auditor.report.scripts.formulas import equation, last_name, typeset
from auditor.tactics.proof import Lemma

_STATING = {"assume": "Assume", "have": "Then", "sum": "Adding up,", "show": "Then"}
_CITING = ("use", "cite", "include", "keep")
_INDUCTIONS = {"upward": "By induction upward,", "downward": "By induction downward,"}
_ARITHMETIC = ("product", "square", "definition", "same_value", "axiom")


class Scripts:
    """``found`` has those of the claims that were added, and the lemmas in them that are not the library's."""

    def __init__(self) -> None:
        self.found: dict[str, Script] = {}
        self._keys: dict[object, str] = {}

    def of(self, claim: Claim) -> str | None:
        script = next(iter(claim.proofs), None)
        return self.add(script.func if isinstance(script, partial) else script, claim.id) if script else None

    def add(self, function: Callable[..., Any], name: str) -> str | None:
        """None if its source is not at hand."""
        if function not in self._keys:
            try:
                lines, first = inspect.getsourcelines(function)
                (tree,) = ast.parse(textwrap.dedent("".join(lines))).body
            except (OSError, TypeError, SyntaxError, ValueError):
                return None
            if not isinstance(tree, ast.FunctionDef):
                return None
            key = self._keys[function] = f"{function.__module__}.{name}.{first}"
            place, summary = f"{Path(function.__code__.co_filename).name}, line {first}", ast.get_docstring(tree) or ""
            read = _Reader(self, function, tree).lines()
            self.found[key] = Script(
                name=_words(name), place=place, summary=" ".join(summary.replace("`", "").split()), lines=read
            )
        return self._keys[function]


class _Reader:
    def __init__(self, scripts: Scripts, function: Callable[..., Any], tree: ast.FunctionDef) -> None:
        self._scripts, self._tree, self._globals = scripts, tree, function.__globals__
        self._proof = next((each.arg for each in tree.args.args), "p")
        self._count, self._bound, self._explained = 0, dict[str, list[tuple[str, str]]](), set[str]()

    def lines(self) -> list[ProofLine]:
        return list(self._block(self._tree.body))

    def _block(self, body: Sequence[ast.stmt]) -> Iterator[ProofLine]:
        for node in body:
            match node:
                case ast.FunctionDef(decorator_list=[ast.Call() as decorator]):
                    yield from self._shown(node, decorator)
                case ast.FunctionDef(name, arguments, [ast.Return(ast.expr() as value)]) if self._is_formula(value):
                    yield from self._let(name, [each.arg for each in arguments.args], value)
                case ast.FunctionDef(name):
                    inner = list(self._block(node.body))
                    yield self._numbered(ProofLine(word=f"An argument for {_words(name)}:", lines=inner), name)
                case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
                    for target, value in zip(targets, values, strict=True):
                        yield from self._assigned(target, value)
                case ast.Assign([target], value):
                    yield from self._assigned(target, value)
                case ast.Expr(value):
                    yield from self._assigned(None, value)
                case ast.Return(ast.expr() as value):
                    yield from self._stated_in(value)
                    yield from (
                        [line]
                        if (line := self._by(ProofLine(word="Conclude"), [value])).uses or line.arithmetic
                        else []
                    )
                case ast.For() | ast.With() | ast.If():
                    yield from self._block([*node.body, *getattr(node, "orelse", [])])

    def _shown(self, node: ast.FunctionDef, decorator: ast.Call) -> Iterator[ProofLine]:
        """A line with a proof of its own."""
        name, args = last_name(decorator.func), [each for each in decorator.args if last_name(each) != self._proof]
        place = int(name in _INDUCTIONS)
        statement = args[place] if len(args) > place else None
        yield from self._helpers(args[place : place + 1])
        word = _INDUCTIONS.get(name) or ("On likely events," if name == "consequence" else "Then")
        if name in _INDUCTIONS and isinstance(statement, ast.Lambda):
            word = f"{word[:-1]} on {', '.join(each.arg for each in statement.args.args)},"
            statement = statement.body
        line = self._by(ProofLine(word=word, formula=typeset(statement) if statement else None), args[place + 1 :])
        self._numbered(line, node.name)
        for each in node.args.args:
            if each.annotation and last_name(each.annotation) == "Fact":
                self._bound[each.arg] = [
                    ("the induction hypothesis" if name in _INDUCTIONS else f"the event on {_words(each.arg)}", "")
                ]
        line.lines = list(self._block(node.body))
        yield line

    def _assigned(self, target: ast.expr | None, value: ast.expr) -> Iterator[ProofLine]:
        names = [each.id for each in ast.walk(target) if isinstance(each, ast.Name)] if target else []
        if self._is_formula(value):
            yield from self._let(names[0], [], value) if len(names) == 1 else ()
            return
        yield from self._stated_in(value)
        line = self._by(ProofLine(word="Use"), [value])
        if not self._is_a_line(value) and (line.uses or line.arithmetic):
            yield self._numbered(line)
        self._bound |= {name: [(f"({self._count})", "")] for name in names}

    def _let(self, name: str, parameters: Sequence[str], value: ast.expr) -> Iterator[ProofLine]:
        self._bound.pop(name, None)
        yield from self._helpers([value])
        formula, shown = equation(name, parameters, value), typeset(value).latex
        if formula.latex != f"{shown} = {shown}":
            yield ProofLine(word="Let", formula=formula)

    def _helpers(self, formulas: Sequence[ast.expr]) -> Iterator[ProofLine]:
        """The abbreviations of its own module that these formulas are the first to use."""
        for name in (each.id for formula in formulas for each in ast.walk(formula) if isinstance(each, ast.Name)):
            helper = self._globals.get(name)
            if name not in self._explained and isinstance(helper, FunctionType) and helper.__globals__ is self._globals:
                self._explained.add(name)
                match ast.parse(textwrap.dedent(inspect.getsource(helper))).body:
                    case [ast.FunctionDef(_, arguments, [*inner, ast.Return(ast.expr() as value)])]:
                        yield from self._block(inner)
                        yield from self._let(name, [each.arg for each in arguments.args], value)

    def _stated_in(self, node: ast.AST) -> Iterator[ProofLine]:
        """The lines that an expression states, innermost first."""
        for child in ast.iter_child_nodes(node):
            yield from self._stated_in(child)
        if isinstance(node, ast.Call) and self._is_a_line(node):
            method = last_name(node.func)
            stated = node.args if method == "assume" else node.args[:1] * self._is_formula(node.args[0])
            yield from self._helpers(stated)
            formula = typeset(ast.Tuple(stated, ast.Load())) if stated else None
            line = self._numbered(self._by(ProofLine(word=_STATING[method], formula=formula), node.args[len(stated) :]))
            self._bound[str(id(node))] = [(f"({line.number})", "")]
            yield line

    def _is_a_line(self, node: ast.AST) -> bool:
        return self._method(node) in _STATING and isinstance(node, ast.Call) and bool(node.args)

    def _method(self, node: ast.AST) -> str | None:
        is_call = isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
        return node.func.attr if is_call and last_name(node.func.value) == self._proof else None  # type: ignore[attr-defined]

    def _is_formula(self, node: ast.expr) -> bool:
        line = self._by(ProofLine(word=""), [node])
        return not (
            line.uses or line.arithmetic or any(self._method(e) in (*_STATING, *_CITING) for e in ast.walk(node))
        )

    def _numbered(self, line: ProofLine, name: str | None = None) -> ProofLine:
        self._count += 1
        line.number = self._count
        self._bound |= {name: [(f"({self._count})", "")]} if name else {}
        return line

    def _by(self, line: ProofLine, reasons: Sequence[ast.AST]) -> ProofLine:
        for node in reasons:
            if isinstance(node, ast.Call) and last_name(node.func) in _ARITHMETIC:
                line.arithmetic.append(typeset(node))
            elif cited := self._bound.get(str(id(node))) or self._cited(node):
                line.uses += [each for each in cited if each not in line.uses]
            else:
                self._by(line, list(ast.iter_child_nodes(node)))
        return line

    def _cited(self, node: ast.AST) -> list[tuple[str, str]]:
        if isinstance(node, ast.Name) and node.id in self._bound:
            return self._bound[node.id]
        value = self._global(node)
        if isinstance(value, Claim):
            return [(value.id, value.id)]
        is_proving = isinstance(value, FunctionType) and _is_about_proofs(value)
        function = value.script if isinstance(value, Lemma) else value if is_proving else None
        if function is None:
            return []
        is_ours = function.__module__.partition(".")[0] == __name__.partition(".")[0]
        return [(_words(function.__name__), "" if is_ours else self._scripts.add(function, function.__name__) or "")]

    def _global(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Attribute):
            module = self._global(node.value)
            return getattr(module, node.attr, None) if isinstance(module, ModuleType) else None
        return self._globals.get(node.id) if isinstance(node, ast.Name) else None


def _is_about_proofs(function: FunctionType) -> bool:
    """It takes a proof, or gives a fact."""
    first = function.__code__.co_varnames[: min(function.__code__.co_argcount, 1)]
    return first == ("p",) or any(word in str(function.__annotations__.get("return")) for word in ("Fact", "Reason"))


def _words(name: str) -> str:
    return name.strip("_").replace("_", " ")
