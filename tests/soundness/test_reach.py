"""Every public name is in a random draft on which the engine and the plain evaluator have been compared."""

import ast
from pathlib import Path

from tests.soundness import generator, reach
from tests.soundness.trial import QUICK, try_draft
from tests.tex.trial import try_paper

SEEDS = 400


def test_every_public_name_is_reached_or_has_a_reason(tmp_path):
    """A draft counts only if both gave the whole claim a truth value at some case. So a refused one does not."""
    missing = reach.public_names() - reach.NOT_REACHED.keys()
    if any(try_paper(seed, "plain", tmp_path) in ("proved", "refuted") for seed in range(SEEDS)):
        missing.remove("Manuscript")
    for source in (generator.draft(seed, kind) for seed in range(SEEDS) for kind in generator.KINDS):
        if (new := missing & reach.names_in(source)) and try_draft(source, QUICK)["replays"]:
            missing -= new
        if not missing:
            break
    assert not missing


def test_each_reason_is_for_a_public_name():
    assert reach.NOT_REACHED.keys() <= reach.public_names()


def test_a_name_counts_only_where_the_draft_itself_uses_it():
    names = reach.names_in('M, p, value = mdps("M", discount=0.5), policies("p"), 1\nM.Q(p) + value')
    assert names & reach.public_names() == {"mdps", "policies", "Model.Q"}


def test_the_plain_evaluator_imports_nothing_of_the_engine():
    folder = Path(__file__).parent
    files = [*folder.glob("plain/*.py"), folder / "arithmetic.py", folder / "reference.py"]
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_text()))]
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    assert "fractions" in modules
    assert not [name for name in modules if name.partition(".")[0] in ("auditor", "theorems")]
