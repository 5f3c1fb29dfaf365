"""The experiments of Section 7 and Appendices F to J."""

from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import numpy as np

from auditor import experiment
from auditor.agents import practical
from auditor.agents.distillation import distilled
from auditor.agents.model_selection import balancing, corral
from auditor.experiments import Curves, Lab, all_hold, compared, lower_than, visit_map, with_interval
from auditor.mdp import families
from auditor.mdp.families import maze_mdp
from auditor.mdp.solve import solve
from auditor.pruning.sets import Pruning
from theorems.shaping.mazes import OUR_CHOICES, VARIANTS, WIDTHS, maze_runs, reshaped, sandwiched, three_mazes
from theorems.shaping.notation import SHAPING

ROUNDING = 1e-3  # a shaping has four decimals
SHAPED_AND_PLAIN = {name: VARIANTS[name] for name in ("Shaped", "UCBVI")}
SHAPED = {"Shaped": VARIANTS["Shaped"]}


def in_order(curves: dict[str, Curves]) -> bool | None:
    return all_hold([compared(better, [worse]) for better, worse in pairwise(curves.values())])


@experiment(
    "shaping.exp-7.1", source=SHAPING.at("Figure 4"), title="Best to worst: Shaped, -P, -BS, UCBVI", reading=OUR_CHOICES
)
def ablations(lab: Lab) -> None:
    for title, maze in three_mazes(lab).items():
        for beta in lab.sized(["1.5"], list(WIDTHS)):
            curves = lab.run(maze_runs(lab, maze_mdp(maze), beta))
            lab.show(f"The {title}, beta = {beta}", curves)
            if beta != "1.2":
                lab.test("Is the order the paper's?", in_order(curves))
    if lab.full:
        maze = three_mazes(lab)["corridor"]
        usual = maze_runs(lab, maze_mdp(maze), "1.5")
        one_wall = frozenset(wall for wall in maze.walls if wall[0] > maze.rows / 2)
        varied = {
            "ties to the first action": {name: replace(runs, ties="first") for name, runs in usual.items()},
            "half as many steps again": maze_runs(lab, maze_mdp(maze, maze_mdp(maze).horizon * 3 // 2), "1.5"),
            "one wall": maze_runs(lab, maze_mdp(replace(maze, walls=one_wall)), "1.5"),
            "counts pooled over steps": {n: replace(r, agent=r.agent.but(layered=False)) for n, r in usual.items()},
            "no special Q at unvisited pairs": {
                n: replace(r, agent=r.agent.but(unvisited=None)) for n, r in usual.items()
            },
        }
        results = {choice: lab.run(wanted) for choice, wanted in varied.items()}
        lab.vary(
            "Is the order the paper's in the corridor, at beta = 1.5?", {c: in_order(r) for c, r in results.items()}
        )
        lab.vary("Does Shaped beat UCBVI there?", {c: compared(r["Shaped"], [r["UCBVI"]]) for c, r in results.items()})


@experiment(
    "shaping.exp-7.2",
    source=SHAPING.at("Figure 6"),
    title="Shaping gains more in the double corridor",
    reading=OUR_CHOICES,
)
def corridors(lab: Lab) -> None:
    gains = []
    for title, maze in list(three_mazes(lab).items())[1:]:
        curves = lab.run(maze_runs(lab, maze_mdp(maze), "1.5", SHAPED_AND_PLAIN))
        lab.show(f"The {title}, beta = 1.5", curves)
        lab.heat_maps += [visit_map(f"Visits of {name} in the {title}", maze, each) for name, each in curves.items()]
        gains.append(curves["UCBVI"].final - curves["Shaped"].final)
    lab.test(
        f"Is the regret saved larger there ({' against '.join(map(with_interval, gains[::-1]))})?", lower_than(*gains)
    )


@experiment(
    "shaping.exp-7.3",
    source=SHAPING.at("Figures 4 and 5"),
    title="A large beta hurts, and least in the open grid",
    reading="To differ little is read as by under a factor of 2, and sensitivity as the regret that 1.9 adds to "
    f"1.2. {OUR_CHOICES}",
)
def beta_sweep(lab: Lab) -> None:
    added = {}
    for title, maze in three_mazes(lab).items():
        curves = lab.run({f"beta = {beta}": maze_runs(lab, maze_mdp(maze), beta, SHAPED)["Shaped"] for beta in WIDTHS})
        small, middle, large = (each.final for each in curves.values())
        lab.show(f"Shaped in the {title}", curves)
        lab.test("Do 1.2 and 1.5 differ little?", lower_than(middle, 2 * small), lower_than(small, 2 * middle))
        lab.test("Does 1.9 hurt?", lower_than(small, large))
        added[title] = large - small
    lab.test(
        "Is the open grid the least sensitive?", *(lower_than(added["open grid"], added[t]) for t in list(added)[1:])
    )


@experiment(
    "shaping.exp-7.4",
    source=SHAPING.at("Figure 7"),
    title="Choosing beta online comes close to knowing it",
    reading=f"""The open grid, with the candidates 1, 2 and 4. Close is read as within a factor of 4, one more than
    the number of candidates. Our CORRAL is unconfirmed. {OUR_CHOICES}""",
)
def online_beta(lab: Lab) -> None:
    finals = []
    for beta in WIDTHS:
        known = maze_runs(lab, maze_mdp(three_mazes(lab)["open grid"]), beta, SHAPED)["Shaped"]
        masters = {"CORRAL": corral, "Regret Balancing": balancing}
        online = {name: replace(known, agent=agent, parameters={"practical": 1}) for name, agent in masters.items()}
        curves = lab.run({"known beta": known, **online})
        lab.show(f"The open grid, beta = {beta}", curves)
        lab.test(
            "Is CORRAL close to the known beta?", lower_than(curves["CORRAL"].final, 4 * curves["known beta"].final)
        )
        finals.append(curves["CORRAL"].final)
    lab.test("Is it worse at 1.9 than at 1.2?", lower_than(finals[0], finals[-1]))


@experiment(
    "shaping.exp-F",
    source=SHAPING.at("Figure 8"),
    title="About half of a chain is pruned",
    reading="""A chain of 21 states, entered in the middle, where the discount is a chance of 0.2 of ending. A state
    counts if all its reachable nodes are in PathPseudoSub. Delta is not given: we take 0.001. About half is 35% to
    65%.""",
)
def pruned_chain(lab: Lab) -> None:
    lab.full = True  # nothing is run, so the full size is quick

    def shares(length: int, gap: str) -> np.ndarray:
        found = []
        for mdp in sandwiched(lab, families.discounted(families.chain(length, 40), "4/5"), 0.3):
            path = Pruning(mdp, Fraction("1.3")).at(Fraction(gap)).path_pseudo_sub
            found.append(np.mean([all((step, s) in path for step in range(mdp.horizon)) for s in range(length)]))
        return np.array(found)

    def is_about_half(found: np.ndarray) -> bool | None:
        return all_hold([lower_than(np.full(2, 0.35), found), lower_than(found, np.full(2, 0.65))])

    lab.test(f"Is the share, {with_interval(shares(21, '0.001'))}, about half?", is_about_half(shares(21, "0.001")))
    others = {"11 states": shares(11, "0.001"), "Delta = 0.1": shares(21, "0.1"), "Delta = 1": shares(21, "1")}
    lab.vary("Is it about half?", {choice: is_about_half(found) for choice, found in others.items()})


@experiment(
    "shaping.exp-G",
    source=SHAPING.at("Figure 9"),
    title="Noise in the shaping costs less than having none",
    reading=f"The noise is drawn once for each state, and the shaping is then cut off at 0. {OUR_CHOICES}",
)
def noisy_shaping(lab: Lab) -> None:
    mdp = maze_mdp(three_mazes(lab)["corridor"])
    noisy = lab.run({f"variance {v}": maze_runs(lab, mdp, "1.5", SHAPED, v)["Shaped"] for v in (0, 0.1, 0.5, 1.0)})
    plain = lab.run(maze_runs(lab, mdp, "1.5", SHAPED_AND_PLAIN))["UCBVI"]
    lab.show("The corridor, beta = 1.5", noisy | {"UCBVI": plain})
    lab.test("Does regret rise with the noise?", compared(noisy["variance 0"], [noisy["variance 1.0"]]))
    lab.test("Does it stay below UCBVI's?", *(compared(each, [plain]) for each in noisy.values()))


@experiment(
    "shaping.exp-H",
    source=SHAPING.at("Figure 10"),
    title="Pseudo-counts are much slower than counts",
    reading=f"""The open grid. The network's error replaces 1/sqrt(N) in the bonus, and its learning rate is the
    best of three. Much slower is read as half as much regret again. {OUR_CHOICES}""",
)
def pseudo_counts(lab: Lab) -> None:
    exact = maze_runs(lab, maze_mdp(three_mazes(lab)["open grid"]), "1.5")["Shaped-BS"]
    tuned = lab.tuned(
        {"distillation": replace(exact, agent=distilled, parameters={})}, "rate", ["1/1000", "1/300", "1/100"], 1
    )
    curves = lab.run({"counts": exact, **tuned})
    lab.show("Shaped-BS in the open grid", curves)
    lab.test("Are pseudo-counts much slower?", lower_than(1.5 * curves["counts"].final, curves["distillation"].final))


@experiment(
    "shaping.exp-J.1",
    source=SHAPING.at("Figure 11"),
    title="Adding a poor shaping to the reward gets stuck",
    reading=f"""The poor shaping is V*, but for a decoy at the start of the open grid that is worth all the steps that
    remain. Stuck is read as still losing over half of V* in the last tenth of the run. {OUR_CHOICES}""",
)
def additive_shaping(lab: Lab) -> None:
    maze = three_mazes(lab)["open grid"]
    mdp = maze_mdp(maze)
    usual = maze_runs(lab, mdp, "1.9", {**SHAPED, "additive": practical.additive})

    def is_stuck(curves: Curves) -> bool | None:
        return lower_than(np.full(2, solve(mdp).value / 2), curves.rate(0.9, 1))

    def with_decoy(at: tuple[int, int]) -> dict[str, Curves]:
        decoy = np.array([cell == at for cell in maze.cells])
        poor = reshaped(mdp, lambda best: np.where(decoy, np.arange(mdp.horizon, 0, -1)[:, None], best))
        return lab.run({name: replace(runs, mdps=[poor], count=5, parameters={}) for name, runs in usual.items()})

    curves = with_decoy(maze.start)
    lab.show("The open grid, with a decoy", curves)
    lab.test(
        "Is the additive agent stuck, and Shaped not?",
        is_stuck(curves["additive"]),
        is_stuck(curves["Shaped"]) is False,
    )
    others = {"the decoy in a far corner": with_decoy((0, maze.columns - 1)), "a random shaping": lab.run(usual)}
    lab.vary("Is the additive agent stuck?", {choice: is_stuck(each["additive"]) for choice, each in others.items()})


@experiment(
    "shaping.exp-setup",
    source=SHAPING.at("Section 7 and Appendix E"),
    title="The experiments meet the paper's assumptions",
    reading="""The shaping is u V* with u in [1 - w, 1 + w], and beta is 1 + w. Assumption 1 then needs (1 + w) u >=
    1, which only beta = 1/(1 - w) would ensure. Assumptions 2 and 3 hold by construction.""",
)
def setup(lab: Lab) -> None:
    lab.full = True  # nothing is run, so the full size is quick
    for title, maze in three_mazes(lab).items():
        best = np.array(solve(maze_mdp(maze)).v[:-1])
        for beta, width in WIDTHS.items():
            ceilings = (
                float(beta) * np.array(mdp.shaping, dtype=float) for mdp in sandwiched(lab, maze_mdp(maze), width)
            )
            shares = np.array([np.mean((best > ceiling + ROUNDING)[best > 0]) for ceiling in ceilings])
            lab.note(
                f"In the {title} at beta = {beta}, V* > beta Vt at a share {with_interval(shares)} of the "
                "nodes with V* > 0."
            )
            lab.test("Does Assumption 1 hold?", not shares.any())
