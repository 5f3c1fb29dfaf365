"""Shaping and the pruning sets live in auditor/pruning. Any other file that mentions them is listed here."""

import re
from pathlib import Path

import pytest

import auditor

ENGINE = Path(auditor.__file__).parent

# Each file that a released name keeps outside the package, with that name as the file spells it.
KEPT_BY_A_RELEASED_NAME = {
    # The public names of `auditor`, and the three symbols that the agents and the exact replay read.
    "__init__.pyi": "in_pseudo_sub",
    "theory/quantities.py": "shaping",
    # `MDP.shaping`: the field, its key in files, its value in a claim, and its Hypothesis strategy.
    "mdp/base.py": "shaping",
    "mdp/tables.py": '"shaping"',
    "mdp/npz.py": '"shaping"',
    "theory/instance.py": "q.shaping",
    "mdp/strategies.py": "shaped_mdps",
    # Keywords of `Domain`, and of an agent that is Python code.
    "claims/domain.py": "sandwich",
    "simulate/python_agents.py": '"shaping"',
    # The agents.
    "agents/ucbvi_shaped.py": '"ucbvi-shaped"',
    "agents/practical.py": '"ucbvi-shaped-practical"',
    "agents/model_selection.py": '"ucbvi-shaped-corral"',
    "agents/distillation.py": '"ucbvi-shaped-bs-rnd"',
    "agents/shaped_learner.py": "ShapedLearner",  # the base of the last two
    # The command `auditor sets`, and the option `auditor run --beta`.
    "cli/sets.py": "def sets(",
    "cli/runs.py": "beta:",
    # Keys of findings.json, and names in witness/1.
    "judge/description.py": "mentions_pruning",
    "judge/details.py": "shaped:",
    "project/stored/findings_file.py": "shaped:",
    "project/stored/first_format.py": "in_pseudo_sub",
    # The page's templates.
    "report/templates/sets.html": "PseudoSub",
    "report/templates/sets_page.html": "pruning sets",
    "report/templates/sets.css": ".boundary",
    "report/templates/sets.js": '"pseudo"',
}

# Where the search and the report are given the package's hooks.
HOOKS = {"judge/jobs.py": "SHAPING_HOOKS", "report/extensions.py": "GLOSSARY_ROWS"}

LISTED = KEPT_BY_A_RELEASED_NAME | HOOKS

MENTION = re.compile(
    r"""
      (?i: (?<!re)shap(?:ing|ed) | prun | pseudo | boundary | sandwich | (?<![a-z])beta(?![a-z]) )
    # "gap" is an everyday word too, so only the ways to reach the built-in symbol count:
    | \b(?:q|quantities|auditor)\.gap\b
    | (?<!["\w])GAP\b
    | ["']Delta["']
    | from\ auditor(?:\.theory\.quantities)?\ import\ (?:\([^)]*|.*)\bgap\b
    """,
    re.VERBOSE,
)
# The same words where they mean something else: the Greek alphabet, LaTeX, the beta distribution, a paper's title.
OTHER_MEANINGS = ("alpha beta gamma", r"\\beta", "|beta|", "stats.beta", '"Unpacking Reward Shaping"')


def mentions(text):
    for phrase in OTHER_MEANINGS:
        text = text.replace(phrase, "")
    return sorted({found[0] for found in MENTION.finditer(text)})


def files_outside_the_package():
    paths = (path.relative_to(ENGINE) for path in ENGINE.rglob("*") if path.is_file())
    return [path.as_posix() for path in paths if path.parts[0] != "pruning" and "__pycache__" not in path.parts]


def text_of(name):
    return (ENGINE / name).read_text(encoding="utf-8")


def test_no_other_file_mentions_shaping_or_the_sets():
    names = files_outside_the_package()
    assert {"search/driver.py", "report/templates/page.html", *LISTED} <= set(names)
    found = {name: mentions(text_of(name)) for name in names if name not in LISTED}
    assert {name: words for name, words in found.items() if words} == {}


@pytest.mark.parametrize("name", LISTED)
def test_a_listed_file_still_needs_its_place(name):
    assert LISTED[name] in text_of(name)
    assert mentions(text_of(name))


@pytest.mark.parametrize(
    "line",
    [
        "mdp.shaping",
        "class Shaped:",
        "PRUNING_SETS",
        "in_pseudo_sub",
        "in_boundary",
        "old_beta = parameters[name]",
        "q.gap.term",
        "parameters[GAP]",
        'parameters["Delta"]',
        "from auditor.theory.quantities import delta, gap",
        "from auditor import (\n    delta,\n    gap,\n)",
    ],
)
def test_each_way_to_mention_them_is_noticed(line):
    assert mentions(line)


@pytest.mark.parametrize("line", ["rows.reshape(shape)", "a gap in the proof", "stats.beta.ppf", 'kind != "GAP"'])
def test_other_meanings_are_left_alone(line):
    assert not mentions(line)
