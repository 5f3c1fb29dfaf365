"""An installation in which numba has nowhere to keep its machine code."""

import os
import subprocess
import sys

SCRIPT = """
import pkgutil, importlib, auditor.agents, auditor.simulate
from auditor.simulate.jit import cached
from auditor.theory.streams import mix

for package in (auditor.agents, auditor.simulate):
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)
compiled = cached(mix)
compiled(1)
print(len(compiled.signatures), compiled.stats.cache_path)
"""


def test_functions_compile_without_a_cache_folder():
    """Root may write anywhere, so numba is told to look only in a folder that is not given."""
    environment = os.environ | {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": ""}
    ran = subprocess.run([sys.executable, "-c", SCRIPT], env=environment, capture_output=True, text=True, check=False)
    assert ran.stdout.split() == ["1", "None"], ran.stderr
