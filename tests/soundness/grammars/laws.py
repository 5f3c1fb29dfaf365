"""Drafts about a finite distribution, and about samples from it."""

from tests.soundness.grammars.numbers import ARITHMETIC, HASTY, INEQUALITIES, TRAPS
from tests.soundness.grammars.writing import Grammar

_ATOMS = INEQUALITIES.extended(
    Grammar(
        declarations={
            "X": 'X = random_variable("<name>")',
            "Y": 'Y = random_variable("Y")',
            "v": 'v = vector("v", "integer")',
            "q": 'q = distribution("q")',
        },
        leaves={"atom": ["X", "X", "X", "Y", "{num}"]},
        forms={"atom": ARITHMETIC},
        premises=("X >= {lower}", "X >= 0", "X > 0", "X <= {upper}", "X <= 1"),
    )
)

_PAIRS = [
    "E({A})**2; E({A}**2)", "0; Var({A})", "E({A}); largest({A})", "Var({A}); E({A}**2)", "E({A}); {A}",
    "E({A} + {B}); E({A}) + E({B})", "E({A}*{B})**2; E({A}**2)*E({B}**2)", "E(Min({A}, {B})); E({A})",
    "Var({A}); E({A})", "summed({A} + 1); summed({A}) + n_atoms", "E({A}, {W:weights}); summed({W:weights}*{A})",
    "Var({A}, {W:weights}); E({A}**2, {W:weights})", "E({A}*q/law); E({A}, q)", "1/n_atoms; summed({weights}**2)",
    "0; kl({weights}, {weights})", "kl({V:weights}, {W:weights}); E(log({V:weights}/{W:weights}), {V:weights})",
    "summed(Abs({V:weights} - {W:weights}))**2/2; kl({V:weights}, {W:weights})", "E(log({A})); log(E({A}))",
    "E({A}/{A}); 1", "X; E(X); Var(X) == 0", "X; 0; E(Abs(X)) <= 0", "X; Y; E(Max(X - Y, 0)) == 0", "0; {weights}",
    "kl(Min(Abs({A}), 1), 0.5); 1",
]  # fmt: skip

LAWS = _ATOMS.extended(
    Grammar(
        leaves={
            "atom": ["law", "{other}"],
            "other": ["v", "q"],
            "weights": ["law", "q", "law", "q", "(law + q)/2"],
            "risky": [
                "kl({weights}, {weights})",
                "E(log({atom}))",
                "E(1/law, q)",
                "summed(q/law)",
                "1/Var(X)",
                "X/law",
            ],
        },
        forms={
            "num": ["E({atom})", "E({atom})", "Var({atom})", "summed({atom})", "largest({atom})", "E({atom}, q)"] * 3,
            "atom": ["{num}", "{num}", "exp({*})", "{*}**{*}", "series({atom+I}*{I}, {I}, 1, {last})"],
        },
        pairs={"atom": [*_PAIRS, *TRAPS, *HASTY[::2]], "num": HASTY},
        premises=("{atom} {sign} {small}", "law > 0"),
        depths=(0, 1, 1, 2, 2),
    )
)

_OF_SAMPLES = [
    "sample_sum({A:atom}); sample_size*(E({A:atom}) + {num})",
    "Abs(sample_sum(X)/sample_size - E(X)); {num}/sqrt(sample_size)",
    "sample_sum({A:atom}); summed(sample_counts*{A:atom})",
    "sample_counts; sample_size*law + {num}",
    "sample_sum({atom}); {num}",
    "sample_sum(log(X)); {num}",
    "{*}; {*}",
]

SAMPLES = _ATOMS.extended(
    Grammar(
        leaves={
            "sampled": ["sample_sum({atom})", "sample_size", "largest(sample_counts)", "{num}"],
            "allowance": ['"1/2"', "0.1", '"3/4"'],
        },
        forms={"sampled": ARITHMETIC},
        pairs={"sampled": _OF_SAMPLES},
        claims=(
            'claim = concentration("case", holds=<holds>, given=[<premises>], allowance={allowance}<constants>)',
            'claim = concentration("case", holds=<holds>, given=[<premises>], allowance={allowance}, at=3<constants>)',
            'claim = concentration("case", holds=<holds>, given=[<premises>], allowance={allowance}, at=m<constants>)',
        ),
        depths=(0, 0, 1),
    )
)
