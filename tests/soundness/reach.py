"""Which public names the random drafts reach, and why the others cannot be reached."""

import ast
import sys

import auditor
from tests.soundness import reference

_NO_FORMULA = "It is a type or an error, and states nothing."
_NO_STATEMENT = "It says where to search or where a claim is printed, and is no part of a statement."
_NO_VERDICT = "Its verdict is only measured, or absent: it is never proved or refuted."
_FRONT_DOOR = "It runs an audit. The drafts go through `examine`, which it calls."
_CONVERSION = "It converts a formula, and no verdict reads the result."
_INTERNAL = "It serves the engine, and the manual does not list it."

NOT_REACHED = {
    **dict.fromkeys(["Claim", "DeclarationError", "Event", "Expr", "Finding", "InputError"], _NO_FORMULA),
    **dict.fromkeys(["Domain", "Family", "MDP", "Paper"], _NO_STATEMENT),
    **dict.fromkeys(["experiment", "sublinear_regret", "unchecked"], _NO_VERDICT),
    **dict.fromkeys(["audit", "assert_holds"], _FRONT_DOOR),
    **dict.fromkeys(["to_latex", "to_sympy"], _CONVERSION),
    "lemma": "It picks the constructor by what its statement mentions, and each of those is reached.",
    "big_o": "It is a bound with an open constant. No case refutes it, and its proof is of a plain inequality.",
    "from_sympy": "Its meaning is whatever sympy has made of the formula.",
    "library_agent": "It drives another library's training loop. A claim about it is that about a `python_agent`.",
    **dict.fromkeys(["Model.name", "Model.is_episodic", "Policy.name"], _INTERNAL),
    **dict.fromkeys(["Matrix.at", "Matrix.added_over", "Matrix.formula", "Matrix.is_a_bound"], _INTERNAL),
}

_OPERATORS_OF_MATRICES = "getitem add sub neg mul rmul truediv matmul eq"


def public_names():
    """Those of `auditor`, and the attributes of its MDPs, policies and matrices."""
    owners = {
        "Model": auditor.mdps("M", average=True),
        "Policy": auditor.policies("p"),
        "Matrix": auditor.matrix("A", 2, 2),
    }
    attributes = (f"{owner}.{name}" for owner, made in owners.items() for name in dir(made) if name[0] != "_")
    operators = (f"Matrix.__{name}__" for name in _OPERATORS_OF_MATRICES.split())
    return {*auditor.__all__, *attributes, *operators}


def names_in(source):
    """The names that a draft reads, and the attributes that its own lines call as it runs on the plain evaluator."""
    nodes = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)]
    names = {node.id for node in nodes} - {node.id for node in nodes if isinstance(node.ctx, ast.Store)}

    def record(frame, event, _):
        if event == "call" and frame.f_back.f_code.co_filename == "<draft>" and "." in frame.f_code.co_qualname:
            names.add(frame.f_code.co_qualname)

    code, before = compile(source, "<draft>", "exec"), sys.getprofile()
    sys.setprofile(record)
    try:
        exec(code, dict(reference.NAMES))
    finally:
        sys.setprofile(before)
    return names
