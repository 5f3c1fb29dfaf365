"""Drafts about MDPs and policies of one's own: discounted, with a horizon, and with the average reward."""

from tests.soundness.grammars.numbers import HASTY, TRAPS
from tests.soundness.grammars.one_mdp import TABLES
from tests.soundness.grammars.writing import Grammar

_CLAIM = 'claim = structural("case", holds=<holds>, assuming=[<premises>], given=[{guard}]<constants>{layers})'
_UNIT = "{M:mdp}.reward >= 0; {M:mdp}.reward <= 1"

_INDEXED = ["series({I}*{*+I}, {I}, {small}, 2)", "largest({*+I} - {I}, {I}, 0, n_states - 1)"]

_OF_ANY = [
    "series(in_state(f, {I}), {I}, {small}, n_states - 1); sum_over_cells(f, 'state')",
    "{M:mdp}.P({A:node}); summed({M:mdp}.probability*at_successor({A:node}))",
    "{M:mdp}.variance({A:node}); {M:mdp}.P({A:node}**2)",
    "{P:policy}.average({A}); max_over_actions({A})",
    "{P:policy}.average({A}); max_over_actions({A}); {P:policy}.is_greedy({A})",
    "{P:policy}.probability**2; {P:policy}.probability; {P:policy}.is_deterministic",
    "indicator({policy}.is_deterministic); {small}",
    "indicator({policy}.is_greedy({A})); {small}",
    "summed({policy}.probability); 1",
    "kl(p.probability, q.probability); p.average(log(p.probability/q.probability)); "
    "p.probability > 0; q.probability > 0",
    "0; kl(M.probability, N.probability)",
    "p.average(q.probability/p.probability); 1",
    "{mdp}.P({A:node}/{A:node}); 1",
]
_OF_VALUES = [
    "{P:policy}.average({M:mdp}.Q({P:policy})); {M:mdp}.V({P:policy})",
    "{M:mdp}.V({policy}); {M:mdp}.V_star",
    "max_over_actions({M:mdp}.Q_star); {M:mdp}.V_star",
    "{M:mdp}.V(p); {M:mdp}.V_star; p.is_greedy({M:mdp}.Q_star)",
    "{M:mdp}.V(p) - {M:mdp}.V(q); {M:mdp}.along(p, {M:mdp}.Q(q) - {M:mdp}.V(q))",
    "{M:mdp}.along({P:policy}, {A} + {B}); {M:mdp}.along({P:policy}, {A}) + {M:mdp}.along({P:policy}, {B})",
    "{M:mdp}.along({P:policy}, {A} + {B:partial}); "
    "{M:mdp}.along({P:policy}, {A}) + {M:mdp}.along({P:policy}, {B:partial})",
    "0; {mdp}.along({policy}, Abs({partial}))",
    "{mdp}.along({policy}, 1); {length}",
    "{mdp}.along(q, p.probability/q.probability); {length}",
    f"{{M:mdp}}.V({{policy}}); {{length}}; {_UNIT}",
    f"0; {{M:mdp}}.V_star; {_UNIT}",
    "M.V(p); N.V(p); M.reward <= N.reward; equal(M.probability, N.probability)",
    "M.V_star; N.V_star; M.reward <= N.reward",
    "sum_over_cells({mdp}.occupancy({policy}), 'state'); 1",
    "0; {mdp}.occupancy({policy}, {start})",
    "{mdp}.occupancy({policy}, {start}); {node}",
    "{M:mdp}.along(p, {M:mdp}.along(q, {A})); {M:mdp}.along(q, {M:mdp}.along(p, {A}))",
    "series(series({mdp}.along(p, {I}*{A} + {J}), {I}, 1, {J}), {J}, 1, 2); {B}",
    "series({M:mdp}.along(p, {I}*{A}), {I}, 1, 2); 3*{M:mdp}.along(p, {A})",
]

_MODELS = TABLES.extended(
    Grammar(
        declarations={"p": 'p = policies("p")', "q": 'q = policies("q")'},
        leaves={
            "mdp": ["M", "M", "N"],
            "policy": ["p", "p", "q"],
            "partial": ["log({policy}.probability)", "1/{mdp}.reward", "sqrt({mdp}.reward)", "log(f)", "1/(x - state)"],
            "risky": ["{policy}.average({partial})", "{mdp}.P(1/f)", "kl(p.probability, q.probability)"],
            "pair": ["{mdp}.reward", "{mdp}.reward", "{policy}.probability"],
        },
        forms={
            "node": [*["{policy}.average({pair})"] * 4, *_INDEXED],
            "pair": ["{mdp}.P({node})", "{mdp}.backup({node})", "{mdp}.variance({node})"] * 3,
        },
        pairs={"pair": [*_OF_ANY, *TRAPS, *HASTY[-4:]]},
        premises=("M.reward >= 0", "M.reward <= 1", "{policy}.probability > 0", "M.probability > 0", "n_states <= 2"),
        claims=(_CLAIM,),
    )
)

_VALUED = _MODELS.extended(
    Grammar(
        leaves={
            "node": ["{mdp}.V({policy})", "{mdp}.V_star", "{mdp}.occupancy({policy})"],
            "pair": ["{mdp}.Q({policy})", "{mdp}.Q_star"],
            "risky": [
                "{mdp}.along({policy}, {partial})", "{mdp}.along({policy}, {partial})",
                "{mdp}.occupancy({policy}, 1/f)", "M.along(p, M.along(q, {partial}))",
                "series(M.along(p, 1/({I} - f)), {I}, 1, 2)", "M.along(p, kl(p.probability, q.probability))",
            ],
            "start": ["indicator(state == 0)", "1/n_states", "start_probability", "f", "1/f"],
        },
        forms={"node": ["{mdp}.along({policy}, {pair})", "{mdp}.along({policy}, {partial})"] * 2},
        pairs={"pair": [*_OF_VALUES, *_OF_VALUES]},
    )
)  # fmt: skip

DISCOUNTED = _VALUED.extended(
    Grammar(
        declarations={
            "gamma": 'gamma = reals("gamma")',
            "M": 'M = mdps("M", discount=gamma)',
            "N": 'N = mdps("N", discount={discount})',
        },
        leaves={
            "discount": ["gamma", "gamma", "gamma", "0.5", "gamma**2"],
            "narrowed": ["gamma <= 1", "gamma >= -1", "gamma > 0", "gamma <= 0.5", "gamma >= 0.5", "gamma < 1"],
            "length": ["1/(1 - gamma)"],
            "layers": [""],
            "num": ["gamma"],
        },
        pairs={
            "pair": [
                "{M:mdp}.backup({A:node}); {M:mdp}.reward + {M:mdp}.discount*{M:mdp}.P({A:node})",
                "(1 - gamma)*from_start(M.V(p)); sum_over_cells(M.occupancy(p)*p.average(M.reward), 'state')",
                f"{{M:mdp}}.V({{policy}}); {{length}}; {_UNIT}; gamma >= 0; gamma <= 1",
            ]
        },
        premises=("{narrowed}",),
        depths=(0, 0, 0, 1, 1, 2),
    )
)

EPISODIC = _VALUED.extended(
    Grammar(
        declarations={"M": 'M = mdps("M", horizon=horizon)', "N": 'N = mdps("N", horizon=horizon)'},
        leaves={
            "length": ["horizon - step"],
            "layers": ["", "", ", layered=True"],
            "node": ["X", "step"],
            "pair": ["T"],
        },
        pairs={"pair": ["from_start(M.V(p)); sum_over_cells(M.occupancy(p)*p.average(M.reward), 'node')"]},
        depths=(0, 0, 0, 1, 1, 2),
    )
)

_OF_AVERAGES = [
    "{M:mdp}.backup({M:mdp}.bias()); {M:mdp}.gain() + {M:mdp}.bias()",
    "p.average({M:mdp}.backup({M:mdp}.bias(p))); {M:mdp}.gain(p) + {M:mdp}.bias(p)",
    "{M:mdp}.gain({policy}); {M:mdp}.gain()",
    "{M:mdp}.gain(); largest({M:mdp}.reward)",
    f"{{M:mdp}}.bias(); {{M:mdp}}.diameter; {_UNIT}",
    "{M:mdp}.travel_time({target}); {M:mdp}.diameter",
    "{M:mdp}.travel_time({T:target}); {M:mdp}.travel_time({T:target}, p)",
    "M.diameter; n_states - 1; M.probability*(1 - M.probability) == 0",
    "largest({M:mdp}.travel_time({I}), {I}, 0, n_states - 1); {M:mdp}.diameter",
    "indicator({mdp}.diameter < oo); 1",
    "{M:mdp}.gain(p); {M:mdp}.gain(); {M:mdp}.has_gain(); {M:mdp}.has_gain(p)",
    "indicator({mdp}.has_gain({policy})); {small}",
    "{M:mdp}.gain(); largest({M:mdp}.reward); {M:mdp}.has_gain(); {M:mdp}.probability <= 1",
    "{node}; {node}",
    "{A}; oo",
    "0; {mdp}.bias()",
    "0*{A}; 0",
]

AVERAGE = _MODELS.extended(
    Grammar(
        declarations={"M": 'M = mdps("M", average=True)', "N": 'N = mdps("N", average=True)'},
        leaves={
            "layers": [""],
            "target": ["0", "0", "0", "n_states - 1", "n_states - 1", "1", "state"],
            "risky": ["{mdp}.diameter", "{mdp}.travel_time({target})", "{mdp}.travel_time({target}, {policy})"] * 3,
            "num": ["{mdp}.gain()", "{mdp}.gain({policy})", "{mdp}.diameter"],
            "node": ["{mdp}.bias()", "{mdp}.bias({policy})", "{mdp}.travel_time({target})"],
        },
        pairs={"pair": [*_OF_AVERAGES, *_OF_AVERAGES, *TRAPS]},
        depths=(0, 0, 0, 1),
    )
)
