"""Drafts about vectors and matrices. The size is a symbol or a small number, and some entries lie outside it."""

from tests.soundness.grammars.numbers import INEQUALITIES, TRAPS
from tests.soundness.grammars.writing import Grammar

_PAIRS = [
    "trace({A:square} @ {B:square}); trace({B:square} @ {A:square})",
    "det({A:square} @ {B:square}); det({A:square})*det({B:square})",
    "det({A:square}.T); det({A:square})",
    "trace({A:square}); series({A:square}[{I}, {I}], {I}, 1, {A:square}.rows)",
    "{A:square}.T[{R:index}, {C:index}]; {A:square}[{C:index}, {R:index}]",
    "({A:square} @ {V:vec})[{R:index}]; series({A:square}[{R:index}, j]*{V:vec}[j], j, 1, {A:square}.columns)",
    "{A:square}[1, 1]; {A:square}[d, d]",
    "{square}[{index}, {index}]; {num}",
    "Abs({V:vec}[{index}]); norm({V:vec}, {kind})",
    "0; {vec}[{index}]**2",
    "norm({V:vec}, oo); norm({V:vec}, 1)",
    "norm({V:vec})**2; {V:vec}.T @ {V:vec}",
    "norm({V:vec}, {G:gram})**2; {V:vec}.T @ {G:gram} @ {V:vec}",
    "norm({A:square} @ {V:vec}, {K:kind}); norm({A:square}, {K:kind})*norm({V:vec}, {K:kind})",
    'norm({A:square}); norm({A:square}, "frobenius")',
    "({U:vec}.T @ {V:vec})**2; ({U:vec}.T @ {U:vec})*({V:vec}.T @ {V:vec})",
    "least_eigenvalue({G:gram})*d; trace({G:gram})",
    "least_eigenvalue({A:square}); largest_eigenvalue({A:square})",
    "{V:vec}.T @ {G:gram} @ {V:vec}; largest_eigenvalue({G:gram})*({V:vec}.T @ {V:vec})",
    "trace({A:square} @ inverse({A:square})); d",
    "det(inverse({A:square})); 1/det({A:square})",
    "0; {V:vec}.T @ A @ {V:vec}; positive_semidefinite(A)",
    "0; det(A); positive_definite(A)",
    "indicator(positive_semidefinite({gram})); 1",
    "indicator(positive_definite({square})); {small}",
    "indicator({A:square} == {A:square}.T); 1",
    "trace(diagonal({V:vec})); series({V:vec}[{I}], {I}, 1, d)",
    "matrix(lambda a, b: {num+a+b}, 2, 2)[{index}, {index}]; {num}",
    "matrix(lambda a, b: u[a].T @ u[b], m, m)[{R:index}, {C:index}]; u[{R:index}].T @ u[{C:index}]",
    "matrix([[{A}, {B}], [{C}, {D}]])[{index}, {index}]; Max({A}, {B}, {C}, {D})",
    "det(matrix([[{A}, {B}], [{C}, {D}]])); {A}*{D} - {B}*{C}",
    "matrix([{A}, {B}]).T @ matrix(lambda a: a, 2); {A} + 2*{B}",
    "series({V:vec+I}, {I}, 1, m)[{I}]; series({V:vec+I}[1], {I}, 1, m)",
    "matrix(lambda a: series(a*{A:num+I}, {I}, 1, m), d)[{I}]; {I}*series({A:num+I}, {I}, 1, m)",
    "series(trace(identity({I})), {I}, 1, m); m*(m + 1)/2",
    "series(det(matrix(lambda a, b: {num+a+b+I}, {I}, {I})), {I}, 1, 2); {num}",
    "trace(matrix(lambda a, b: {partial+a+b}, d, d)); {num}",
    "0*det(matrix(lambda a, b: {partial+a+b}, 2, 2)); 0",
    "0; norm({vec}, {square})",
    "E(det(matrix([[X, {A}], [1, X]]))); E(X**2) - {A}",
    "{A}; {B}",
    "{A} - {A}; 0",
]

MATRICES = INEQUALITIES.extended(
    Grammar(
        declarations={
            "d": "d = {size}",
            "A": 'A = matrix("A", d, d)',
            "B": 'B = matrix("B", d, d)',
            "R": 'R = matrix("R", d, 2)',
            "X": 'X = random_variable("X")',
            "v": 'v = matrix("v", d)',
            "u": 'u = indexed("u", d)',
            "W": 'W = indexed("W", d, d)',
        },
        leaves={
            "size": ['integers("d")', 'integers("d")', "2", "3"],
            "index": ["1", "1", "1", "1", "d", "d", "d", "{stray}"],
            "stray": ["2", "{bound}", "0", "d + 1", "d - 1"],
            "partial": ["1/({bound} - {bound})", "log({bound} - 1)", "1/v[{bound}]", "sqrt(A[{bound}, {bound}])"],
            "risky": [
                "trace(inverse({square}))", "largest_eigenvalue({square})", "norm({vec}, {square})", "v[{stray}]",
                "trace(matrix(lambda a, b: {partial+a+b}, d, d))", "inverse(matrix([[x, 0], [0, y]]))[1, 2]",
                "least_eigenvalue(matrix([[1, x], [y, 1]]))", "(A/x)[1, 1]", "trace(0*inverse(A))",
            ],
            "kind": ["1", "2", "oo"],
            "num": ["{entry}", "{entry}", "{entry}", "{entry}"],
            "entry": ["u[{index}].T @ u[{bound}]", "A[{index}, {index}]", "v[{index}]", "trace(W[{bound}])"],
            "vec": ["v", "v", "u[{index}]", "u[{bound}]", "matrix(lambda a: {num+a}, d)"],
            "square": [
                "A", "A", "B", "W[{bound}]", "identity(d)", "R @ R.T", "diagonal({vec})",
                "matrix(lambda a, b: {num+a+b}, d, d)", "matrix(lambda a, b: u[a].T @ u[b], d, d)",
            ],
            "gram": [
                "{A:square} @ {A:square}.T", "identity(d) + {V:vec} @ {V:vec}.T", "{A:square} + {A:square}.T",
                "identity(d) + series(u[{I}] @ u[{I}].T, {I}, 1, m)", "matrix(lambda a, b: u[a].T @ u[b], d, d)",
            ],
        },
        forms={
            "num": [
                "trace({square})", "det({square})", "norm({vec}, {kind})", "norm({square}, {kind})", "{vec}.T @ {vec}",
                "{square}[{index}, {index}]", "{vec}[{index}]", "largest_eigenvalue({gram})",
                "least_eigenvalue({gram})", "series({num+I}, {I}, 1, d)",
            ] * 2,
            "vec": [
                "{square} @ {*}", "{*} + {*}", "{*} - {*}", "{num}*{*}", "-{*}", "series({vec+I}, {I}, 1, {last})",
                "matrix(lambda a: {num+a}, d)",
            ],
            "square": [
                "{*} @ {*}", "{*} + {*}", "{*} - {*}", "{*}*{num}", "{*}/{num}", "{*}.T", "inverse({*})", "{gram}",
                "diagonal({vec})", "{vec} @ {vec}.T", "series({square+I}, {I}, 1, {last})",
                "matrix(lambda a, b: {num+a+b}, d, d)", "matrix(lambda a, b: {square}[b, a], d, d)",
            ],
        },
        pairs={"num": [*_PAIRS, *TRAPS]},
        premises=("positive_semidefinite(A)", "A == A.T", "norm(v) <= 1", "every(v[{I}] > 0, {I}, 1, d)"),
        depths=(0, 0, 0, 1, 1, 2),
    )
)  # fmt: skip
