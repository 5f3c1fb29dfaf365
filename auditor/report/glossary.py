"""The product's own symbols, in words. Each key is the text of a symbol, or the template of an operator."""

from auditor.judge.typeset import Typeset
from auditor.report.extensions import GLOSSARY_ROWS

_ENTRIES = {
    "S": ("S", "the number of states; in a layered MDP, of all layers together"),
    "A": ("A", "the number of actions"),
    "H": ("H", "the number of steps in an episode"),
    "K": ("K", "the number of episodes in the run"),
    "k": ("k", "the episode, from 1"),
    "h": ("h", "the step, from 0. States and actions also count from 0."),
    "r": ("r", "the mean reward of a state and an action"),
    "least reward": (r"R_{\min}", "the least reward that a state and an action can pay"),
    "largest reward": (r"R_{\max}", "the largest reward that they can pay"),
    "V*": ("V^{*}", "the optimal value. Every value is 0 after the last step."),
    "Q*": ("Q^{*}", "the optimal value of an action"),
    "V": ("V^k", "the agent's own value in episode k"),
    "Q": ("Q^k", "the agent's own value of an action"),
    "V^pi": (r"V^{\pi^k}", "the true value of the policy of episode k"),
    "Regret(k)": (r"\operatorname{Regret}(k)", "the value lost at the start state, over episodes 1 to k"),
    "N": ("N", "the visits to a state and an action, before episode k"),
    "N(s')": ("N(s')", "how many of those visits led to the next state s'"),
    "1/N": (r"\frac{1}{N}", "one over the visits, or 1 if there are none"),
    "rhat": (r"\hat r", "the mean of the rewards seen so far"),
    "P[#1]": (r"P\left[f\right]", "the mean of f at the next step and state, under the true model"),
    "Phat[#1]": (r"\hat P\left[f\right]", "that mean under the transitions seen so far; 0 if there are none"),
    "(Phat - P)[#1]": (r"(\hat P - P)\left[f\right]", "the error of that estimate"),
    "[#1](start)": (r"\left[f\right](s_1^k)", "f at the start state of episode k"),
    "[#1](pi)": (r"\left[f\right]_{a=\pi^k(s)}", "f at the action of the policy"),
    "sum_h[#1]": (r"\sum_h\left[f\right](s_h^k,a_h^k)", "the sum of f along episode k"),
    "sum_t[#1]": (r"\sum_{t\le n}\left[X\right]", "the sum over the first n independent samples"),
    "backward[#1]": (
        r"\operatorname{backward}\left[f\right]",
        "a recursion from the last step to the first, at the policy's action. A dot in it stands for itself.",
    ),
    **GLOSSARY_ROWS,
}

GLOSSARY = {key: (Typeset(text=key.replace("#1", "f"), latex=latex), words) for key, (latex, words) in _ENTRIES.items()}
