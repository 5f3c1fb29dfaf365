"""The reference page has every public name, and each of its examples is true."""

import re
from fractions import Fraction
from pathlib import Path

import pytest

import auditor
from auditor.judge.jobs import job_for
from auditor.mdp.draws import seeded
from auditor.replay.exact_runs import examine_run
from auditor.replay.witness import MdpCase
from auditor.search.evidence import Budget
from auditor.search.kinds import glance
from auditor.simulate.block import Block
from auditor.theory.instance import Instance

PAGE = (Path(__file__).parents[1] / "docs/reference.md").read_text()
PARTS = re.compile(r"^```python\n((?s:.*?))^```|^\| (`.*?) \|.*\| `(.*)` \|$", re.MULTILINE)


def entries():
    blocks = ""
    for block, names, example in PARTS.findall(PAGE):
        blocks += block
        if names:
            yield re.findall(r"`(.+?)`", names), example, blocks


ENTRIES = list(entries())


def test_every_public_name_has_an_entry():
    assert {name for names, _, _ in ENTRIES for name in names if "." not in name} == set(auditor.__all__)


@pytest.mark.parametrize(("names", "example", "blocks"), ENTRIES, ids=[names[0] for names, _, _ in ENTRIES])
def test_an_example_uses_its_names_and_holds(names, example, blocks):
    assert [name for name in names if not re.search(rf"\b{re.escape(name)}\b", example)] == []
    exec(blocks, known := {"__name__": "__main__"})
    value = eval(example, known)
    if not known["claim"]:
        assert value
        return
    claim = known["claim"](value)
    (problem,) = claim.problems
    if problem.plan:
        instance = Instance(auditor.mdp.recipes.dense_mdp(seeded(3)), {"K": Fraction(9), "delta": Fraction(1, 10)})
        outcome = examine_run(problem, MdpCase(instance, Block(problem.plan, instance, [], [0]).record(9)))
        assert (outcome.status, outcome.asserted) == ("holds", True)
        return
    evidence = glance(job_for(claim, problem, Budget(controls=False)), 0.2)
    assert (evidence.violation, evidence.undecided, evidence.vacuity) == (None, None, None)
