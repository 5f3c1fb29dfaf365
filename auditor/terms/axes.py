"""The standard indices, as a set of flags."""

from enum import IntFlag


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
