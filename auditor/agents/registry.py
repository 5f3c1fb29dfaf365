"""Agents by name."""

import importlib
import pkgutil
import sys
from functools import cache
from pathlib import Path

from auditor import agents
from auditor.errors import InputError
from auditor.theory.agent import Agent


@cache
def known_agents() -> dict[str, Agent]:
    """Every agent that a module of this package defines, in the order of their names."""
    found = {}
    for listed in pkgutil.iter_modules(agents.__path__, f"{agents.__name__}."):
        for value in vars(importlib.import_module(listed.name)).values():
            if isinstance(value, Agent):
                found[value.name] = value
    return dict(sorted(found.items()))


def load_agent(name: str) -> Agent:
    """One of the product's agents, or ``module:name``, with the module installed or in this folder."""
    module, colon, attribute = name.partition(":")
    if not colon:
        if name not in known_agents():
            raise InputError(f"there is no agent {name!r}; use module:name, or one of {', '.join(known_agents())}")
        return known_agents()[name]
    sys.path.append(str(Path.cwd()))
    try:
        agent = getattr(importlib.import_module(module.removesuffix(".py")), attribute)
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot load the agent {name}: {error}") from None
    if not isinstance(agent, Agent):
        raise InputError(f"{name} is not an Agent")
    return agent
