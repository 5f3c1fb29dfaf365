"""What import-linter does not check about the layout."""

import ast
import re
from fractions import Fraction
from pathlib import Path
from string import Formatter

import pytest

import auditor
from auditor.claims.claim import built
from auditor.claims.declaring import constructor
from auditor.notes import note
from auditor.replay.witness import PointCase
from auditor.report import kinds as wordings
from auditor.report.sentences import SENTENCES
from auditor.search import kinds as searches
from auditor.search.driver import drive
from auditor.search.optimiser import Effort
from auditor.search.spaces.points.numbers import Numbers
from auditor.search.spaces.points.space import PointSpace
from auditor.search.studies.exact import ExactStudy
from auditor.theory import kinds

ENGINE = Path(auditor.__file__).parent
TESTS = Path(__file__).parent

x = auditor.reals("x")


def nodes_of(kind, word):
    texts = {path: path.read_text(encoding="utf-8") for path in sorted(ENGINE.rglob("*.py"))}
    trees = {path: ast.parse(text) for path, text in texts.items() if word in text}
    return [(path, node) for path, tree in trees.items() for node in ast.walk(tree) if isinstance(node, kind)]


def test_the_core_knows_nothing_of_a_papers_stopping_time():
    core = ("numbers", "terms", "replay", "logic", "simulate/compile")
    paths = (path for package in core for path in (ENGINE / package).glob("*.py"))
    assert [path for path in paths if re.search("doubled|doubling", path.read_text(), re.I)] == []


def test_the_tests_mirror_the_packages():
    packages = {path.parent.name for path in ENGINE.glob("*/__init__.py")}
    folders = {path.parent.name for path in TESTS.glob("*/test_*.py")}
    assert folders == packages | {"soundness", "theorems"}


def test_no_code_compares_the_name_of_a_kind():
    def names_a_kind(node):
        return any(isinstance(part, ast.Constant) and part.value in kinds.KINDS for part in ast.walk(node))

    comparisons = nodes_of(ast.Compare, word="kind")
    about_kinds = ((path, node) for path, node in comparisons if ast.unparse(node.left).endswith("kind"))
    assert [f"{path}:{node.lineno}" for path, node in about_kinds if names_a_kind(node)] == []


def test_every_note_has_its_sentence_and_every_sentence_its_note():
    used = set()
    for path, node in nodes_of(ast.Call, word="note("):
        if ast.unparse(node.func) == "note":
            topics = {part.value for part in ast.walk(node.args[0]) if isinstance(part, ast.Constant)}
            assert topics, f"{path}:{node.lineno} does not spell its topic out"
            for topic in topics:
                gaps = {name for _, name, _, _ in Formatter().parse(SENTENCES[topic]) if name}
                given = {keyword.arg for keyword in node.keywords}
                assert gaps <= given or None in given, f"{path}:{node.lineno}"
            used |= topics
    assert used == SENTENCES.keys()


@pytest.fixture
def on_the_unit_grid(monkeypatch):
    """A new kind of claim, made by the steps that the architecture page lists. Its search tries x at each tenth."""

    class Grid(PointSpace):
        def draw(self, draw):
            tenths = {variable.value.name: draw(0, 10) for variable in self.numbers.order}
            return PointCase({name: Fraction(count, 10) for name, count in tenths.items()})

        def shrink(self, case):
            return ()

    def search(job):
        space, effort = Grid(Numbers(job.problem)), job.effort(Effort(draws=300))
        yield drive(job, ExactStudy(job.problem, space, effort, 50, lambda count: note("points.tried", count=count)))

    kind = kinds.Space("GRID", has_numbers=True), kinds.ALWAYS
    monkeypatch.setitem(kinds.KINDS, "grid", kind)
    monkeypatch.setitem(kinds.NAMES, kind, "grid")
    monkeypatch.setitem(searches._SEARCHES, kind, search)
    monkeypatch.setitem(wordings.WORDINGS, "grid", wordings.Wording("at every point of the grid"))
    return constructor(lambda id, holds: built(id, "grid", holds, {}, assumptions=[x >= 0, x <= 1]))


def test_a_new_kind_needs_its_constructor_its_space_and_its_wording(on_the_unit_grid):
    true = auditor.audit(on_the_unit_grid("d.true", x**2 <= x))
    (tried,) = [said.values["count"] for said in true.notes if said.topic == "points.tried"]
    assert (true.stands, tried) == (True, 11)
    finding = auditor.audit(on_the_unit_grid("d.false", x * (1 - x) < 0.25))
    assert (finding.verdict, finding.example.values) == ("refuted", "x = 1/2")
    assert "every point of the grid" in finding._repr_html_() + on_the_unit_grid("d.shown", x <= 1)._repr_html_()
