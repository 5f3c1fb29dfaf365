"""A theory checker for tabular reinforcement learning.

The public names load on first use, so that the command line and the pytest plugin start quickly.
"""

import lazy_loader

from auditor import deferring, displayed

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

deferring.register(lambda: list(map(__getattr__, __all__)))
displayed.register(deferring.Deferred("auditor.report.renderer"))
