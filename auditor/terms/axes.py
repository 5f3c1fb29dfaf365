"""The standard indices, as a set of flags."""

from enum import IntFlag
from functools import cache


class Axis(IntFlag):
    """What a term's value depends on."""

    NONE = 0
    STATE = 1
    ACTION = 2
    SUCCESSOR = 4  # the next state in an MDP, or the atoms of a finite law
    EPISODE = 8
    STEP = 16
    OPEN = 32  # refers to an enclosing recursion over the steps
    UPDATING = 64  # has a value only while a table of a run is updated


NODE = Axis.STEP | Axis.STATE
PAIR = Axis.STATE | Axis.ACTION
EDGE = PAIR | Axis.SUCCESSOR
CELL = EDGE | Axis.STEP

_ORDER = (Axis.EPISODE, Axis.STEP, Axis.STATE, Axis.ACTION, Axis.SUCCESSOR)


def in_order(axes: Axis) -> list[Axis]:
    """The indices among these axes, one by one, in the order in which every table takes them."""
    return [axis for axis in _ORDER if axes & axis]


@cache
def cell_axes(axes: Axis, layered: bool) -> Axis:
    """The axes that index a table: an action belongs to a state, and a layered state to a step."""
    axes &= CELL
    if axes & Axis.SUCCESSOR:
        axes |= EDGE
    if axes & Axis.ACTION:
        axes |= PAIR
    return axes | Axis.STEP if layered and axes & Axis.STATE else axes
