"""Drafts about numbers, and the arithmetic that every other kind of draft has too."""

from tests.soundness.grammars.writing import Grammar

# These serve any sort of number or table.
ARITHMETIC = [
    "{*} + {*}", "{*} + {*}", "{*} - {*}", "{*} - {*}", "{*}*{*}", "{*}*{*}", "{*}/{*}", "Min({*}, {*})",
    "Max({*}, {*})", "Abs({*})", "-{*}", "{*}**2", "sqrt({*})", "log({*})", "indicator({*} {sign} {*})",
    "where({*} {sign} {small}, {*}, {*})",
]  # fmt: skip
_FUNCTIONS = [
    "exp({*})", "floor({*})", "floor_log2({*})", "sqrt(Abs({*}))", "log(1 + {*}**2)", "{*}**3", "{*}**-1", "{*}**0.5",
    "{*}**0", '{*}**"1/3"', "2**{*}", "{*}**{*}", "log({*}, {*})", "factorial({int})", "binomial({*}, {int})",
    "kl({chance}, {chance})", 'named("L", {*})', 'operator("sq(#1)", "#1^2", {A}*{A}, {A})', "indicator({relation})",
    "where({relation}, {*}, {*})",
]  # fmt: skip
_RANGES = [
    "series({num+I}, {I}, {first}, {last})", "series({num+I}, {I}, {first}, {last})",
    "product({num+I}, {I}, {first}, {last})", "largest({num+I}, {I}, {first}, {last})",
    "series(x*{num+I}, {I}, {first}, {last}).subs(x, {bound})",
]  # fmt: skip

HASTY = [
    "{A}/{A}; 1", "0*{A}; 0", "{A} - {A}; 0", "{A}**0; 1", "1/(1/{A}); {A}", "{A}*{B}/{B}; {A}", "{A}; {A} + {B}**2",
    "{A}; {A} + Abs({B})", "Min({A}, {B}); {A}", "{A}; Max({A}, {B})", "2*{A}*{B}; {A}**2 + {B}**2", "{A}; Abs({A})",
    "0; {A}**2", "{A}; {B}", "{A}; {B}", "{A}; {B}",
]  # fmt: skip
# Each is true wherever the `risky` term is a finite number, so a prover that forgets the other cases proves it.
TRAPS = [
    "0*{risky}; 0", "{A:risky} - {A:risky}; 0", "{A:risky}; {A:risky}", "{A:risky}; {A:risky} + 1", "0; {risky}**2",
    "Min({risky}, 0); 0", "indicator({risky} > 0); 1", "where({*} > 0, 0*{risky}, 0); 0", "{A:risky}/2; Abs({A:risky})",
    "0; 1/(1 + Abs({risky}))", "indicator({A:risky} < {A:risky} + 1); 1",
]  # fmt: skip
_PAIRS = [
    "sqrt({A})**2; {A}", "exp(log({A})); {A}", "sqrt({A}**2); {A}", "log({A}*{B}); log({A}) + log({B})",
    "sqrt({A}*{B}); sqrt({A})*sqrt({B})", "log({A}**2); 2*log({A})", "floor({A}); {A}", "1 + {A}; exp({A})",
    "log({A}); {A} - 1", "0.1*{A} + 0.2*{A}; 0.3*{A}", "{A} + 1e-18; {A}", "{A}; {A} + indicator({A} == {B})",
    "{A}; {A}**2", "where({A} == 0, 1, {A}); {A}", "{A} - {B}; -({B} - {A})", "Abs({A} + {B}); Abs({A}) + Abs({B})",
    "{A} - 1; floor({A})", "log({A}, {B})*log({B}); log({A})", "{A}; oo", "Min({A}, oo); {A}", "{A}; pi*e",
    "factorial({K:int} + 1); ({K:int} + 1)*factorial({K:int})", "1; factorial({int})",
    "binomial({A} + 1, {K:int} + 1); binomial({A}, {K:int}) + binomial({A}, {K:int} + 1)",
    "binomial({N:int}, {K:int}); binomial({N:int}, {N:int} - {K:int})", "binomial({A}, 2); {A}*({A} - 1)/2",
    "series(binomial(m, {I}), {I}, 0, m); 2**m", "0; kl({chance}, {chance})", "kl({A:chance}, {A:chance}); 0",
    "2*({A:chance} - {B:chance})**2; kl({A:chance}, {B:chance})", "kl({chance}, {chance}); 2000",
]  # fmt: skip

COMMON = Grammar(
    declarations={
        "x": 'x = reals("<name>")',
        "y": 'y = reals("<name>")',
        "c": 'c = reals("<name>")',
        "m": 'm = integers("<name>")',
        "i": 'i = integers("<index>")',
        "j": 'j = integers("j")',
    },
    leaves={
        "sign": ["<=", "<=", ">=", "<", ">", "==", "!="],
        "small": ["0", "0", "1"],
        "number": ["0", "1", "1", "2", "3", "(-1)", "0.5", "0.1", '"1/3"'],
        "num": ["x", "c", "literal({number})"],
        "relation": ["{num} {sign} {small}"],
    },
    forms={
        "num": ARITHMETIC,
        "relation": [
            "{num} {sign} {small}", "{num} {sign} {small}", "{num} {sign} {num}", "equal({num}, {num})",
            "{*} & {*}", "{*} | {*}", "~{*}",
        ],
    },
)  # fmt: skip

INEQUALITIES = COMMON.extended(
    Grammar(
        leaves={
            "num": ["x", "y", "m"],
            "int": ["m", "m", "m - 1", "{bound}", "literal(2)", "literal(0)"],
            "unbound": ["m", "m", "i"],
            "first": ["0", "1", "1", "{bound}"],
            "last": ["m", "m", "3", "m + 1", "{bound}", "{bound}"],
            "lower": ["0", "0", "1", "(-1)"],
            "upper": ["1", "2", "3"],
        },
        premises=(
            "x >= {lower}", "x > {lower}", "y >= {lower}", "y > 0", "m >= {lower}", "m >= 1", "x <= {upper}",
            "y < {upper}", "m <= 3", "{relation}",
        ),
        claims=('claim = inequality("case", holds=<holds>, given=[<premises>]<constants>)',),
    )
)  # fmt: skip

NUMBERS = INEQUALITIES.extended(
    Grammar(
        leaves={
            "num": ["x", "{rare}"],
            "rare": ["e", "pi", "delta", "horizon", "literal(1e-18)", "literal(2000)"],
            "risky": ["kl({chance}, {chance})", "factorial({int})", "log({num}, {num})", "binomial(1/x, {int})", "oo"],
            "chance": ["x", "y", "x**2/(1 + x**2)", "Min(Abs(y), 1)", 'literal("1/3")', "literal({small})"],
        },
        forms={"num": [*_FUNCTIONS, *_RANGES], "relation": ["every({relation+I}, {I}, {first}, {last})"]},
        pairs={"num": [*HASTY, *TRAPS, *_PAIRS, "y; {A}; y == sqrt({A})", "y; {num}; y**2 == {num}"]},
        depths=(0, 1, 1, 2, 2, 3),
    )
)

_OF_FAMILIES = [
    "series({A:term+I} + {B:term+I}, {I}, {F:first}, {L:last}); "
    "series({A:term+I}, {I}, {F:first}, {L:last}) + series({B:term+I}, {I}, {F:first}, {L:last})",
    "series({A:term+I}, {I}, 1, m)**2; m*series({A:term+I}**2, {I}, 1, m); m >= 1",
    "series(z[{I} + 1] - z[{I}], {I}, {F:first}, {L:last}); z[{L:last} + 1] - z[{F:first}]",
    "series(series({A:term+I+J}, {I}, 1, m), {J}, 1, 2); series(series({A:term+I+J}, {J}, 1, 2), {I}, 1, m)",
    "series(series({A:term+I+J}, {J}, 1, {I}), {I}, 1, m); series(series({A:term+I+J}, {I}, {J}, m), {J}, 1, m)",
    "series(series({A:term+I}, {I}, 1, {I}), {I}, 1, m); series((m - {I} + 1)*{A:term+I}, {I}, 1, m)",
    "series({A:term+I}, {I}, 1, m + 1); series({A:term+I}, {I}, 1, m) + {A:term+I}.subs({I}, m + 1); m >= 0",
    "series(z[{I}], {I}, 1, {I}); {I}*z[{I}]",
    "series(z[{J}], {I}, 1, m); series(z[{I}], {I}, 1, m)",
    "series({A:term+I}, {I}, 1, m); m*largest({A:term+I}, {I}, 1, m)",
    "z[{K:index}]; largest(z[{I}], {I}, {first}, {last})",
    "0; series({A:term+I}, {I}, 1, m); every({A:term+I} >= 0, {I}, {first}, {last})",
    "0; series(z[{I}], {I}, 1, m); z[{I}] >= 0",
    "product(z[{I}], {I}, 1, m); 1; z[{I}] >= 0; z[{I}] <= 1",
    "0; z[{index}]; every(z[{I}] >= 0, {I}, {first}, {last})",
    "z[i]; 1; every(z[{I}] <= 1, {I}, 0, m); i >= {lower}; i <= m",
    "z[m]; z[0] + m; m >= 0; every(z[{I} + 1] {sign} z[{I}] + 1, {I}, {small}, m - 1)",
    "z[m]; 2; m >= 0; z[0] <= 2; every(z[{I} + 1] == z[{I}]/2 + 1, {I}, 0, m - {small})",
    "1 + series({A:term+I}**2, {I}, 1, m); product(1 + {A:term+I}**2, {I}, 1, m)",
    "series(log({A:term+I}), {I}, 1, m); log(product({A:term+I}, {I}, 1, m))",
    "series({A:term+I}/{A:term+I}, {I}, {first}, m); m; m >= 0",
    "series(x*{A:term+I}, {I}, 1, m).subs(x, {I}); {I}*series({A:term+I}, {I}, 1, m)",
    "series({A:term+I}, {I}, 1, {I}).subs({I}, {K:index}); series({A:term+I}, {I}, 1, {K:index})",
    "t[{K:index}]; t[{K:index}]**2",
    "0; series({term+I}**2, {I}, {first}, {last})",
]
_OF_ENDLESS = [
    "series({R:ratio}**{I}, {I}, 0, oo); 1/(1 - {R:ratio})",
    "series({I}*{R:ratio}**{I}, {I}, {small}, oo); {R:ratio}/(1 - {R:ratio})**2",
    "series(x**{I}/factorial({I}), {I}, {small}, oo); exp(x)",
    "series(1/{I}**2, {I}, {first}, oo); pi**2/6",
    "series({A:tail+I}, {I}, 1, m); series({A:tail+I}, {I}, 1, oo)",
    "series({tail+I}, {I}, {first}, oo); {num}",
    "series({tail+I}, {I}, {first}, oo); {num}",
    "series({A:tail+I}, {I}, 1, oo) - series({A:tail+I}, {I}, 1, oo); 0",
    "indicator(every({tail+I} <= {num}, {I}, {first}, oo)); 1",
    "{A:tail+I}.subs({I}, m); x; every({A:tail+I} <= x, {I}, {first}, oo)",
]

FAMILIES = INEQUALITIES.extended(
    Grammar(
        declarations={"z": 'z = indexed("<name>")', "w": 'w = indexed("w")', "t": 't = indexed("t", integer=True)'},
        leaves={
            "num": ["{term}", "{term}", "{term}"],
            "term": ["z[{bound}]", "z[{index}]", "w[{index}, {bound}]", "t[{bound}]", "{bound}*x"],
            "risky": [
                "largest(z[{I}], {I}, {first}, {last})", "series(1/z[{I}], {I}, {first}, {last})",
                "product(log({I}), {I}, {first}, {last})", "z[floor(1/x)]", "series(1, {I}, 1, floor(sqrt(m)))",
                "indicator(every(1/z[{I}] > 0, {I}, 1, m))", "factorial(t[{index}])", "series(z[{I}]**{I}, {I}, -1, m)",
            ],
            "index": ["1", "0", "m", "{bound}", "{bound} + 1", "{bound} - 1", "m - {bound}"],
        },
        forms={
            "num": [*_RANGES, *_RANGES],
            "term": ["{*} + {num}", "{*}*{*}", "{num}", "{*}/{*}", "z[t[{bound}]]", 'named("L", {*})'],
            "relation": ["every({relation+I}, {I}, {first}, {last})"] * 3,
        },
        pairs={"num": [*_OF_FAMILIES, *TRAPS, "{A}; {B}"]},
        premises=("every({term+I} {sign} {small}, {I}, {first}, {last})",) * 3,
        claims=(
            *INEQUALITIES.claims * 3,
            'claim = inequality("case", holds=every(<holds>, {I}, {first}, {last}), given=[<premises>]<constants>)',
        ),
    )
)  # fmt: skip

ENDLESS = INEQUALITIES.extended(
    Grammar(
        declarations={"z": 'z = indexed("z")'},
        leaves={
            "ratio": ["x", "x", "-x", "1/(1 + y**2)", "literal(0.5)"],
            "risky": ["series({tail+I}, {I}, {first}, oo)"],
            "tail": [
                "{ratio}**{bound}", "{K:bound}*{ratio}**{K:bound}", "x/{bound}**2", "1/{bound}", "x/({bound} - 2)**2",
                "exp(-x*{bound})", "z[{K:bound}]*x**{K:bound}", "log({K:bound})/{K:bound}**3", "z[{bound}]**2",
                "1/({K:bound}*({K:bound} + 1))", "literal(-1)**{K:bound}/{K:bound}**2", "1/{bound}**m", "log({bound})",
            ],
        },
        pairs={"num": [*_OF_ENDLESS, *_OF_ENDLESS, *TRAPS]},
        premises=("x >= 0", "x < 1", "x <= 1"),
        depths=(0,),
    )
)  # fmt: skip
