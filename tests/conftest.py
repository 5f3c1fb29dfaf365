import gc
import json
import os
import signal
import textwrap
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from auditor.cli.main import run

pytest_plugins = ["pytester"]

# A shell starts a background job with Ctrl-C ignored, and the tests that send one would then wait for ever.
signal.signal(signal.SIGINT, signal.default_int_handler)

# A worker keeps gigabytes of formulas, and at the usual 700 it spends much of its time on collecting.
gc.set_threshold(50_000)

settings.register_profile(
    "seeded", derandomize=True, max_examples=40, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The manual's examples take longest, so they must not be left for one core at the end."""
    items.sort(key=lambda item: item.path.name != "test_docs.py")


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    """Tests never read a result that an earlier audit left behind."""
    os.environ["AUDITOR_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def refused(self, *words):
        """Whether it ended with exit code 2 and one line that has these words."""
        return self.code == 2 and self.err.count("\n") == 1 and all(word in self.err for word in words)


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """The command line, in an empty folder and in this process."""
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments):
        return Ran(run(list(map(str, arguments))), *capsys.readouterr())

    return invoke


@pytest.fixture
def draft(tmp_path):
    """Writes draft.py, with the public names imported and the real symbols x and y declared."""

    def write(body, name="draft.py"):
        path = tmp_path / name
        path.write_text('from auditor import *\nx, y = reals("x y")\n' + textwrap.dedent(body).lstrip("\n"))
        return path

    return write


@pytest.fixture
def bridge_folder():
    folder = Path(__file__).parents[2] / "shared" / "data" / "bridge"
    if not folder.is_dir():
        pytest.skip("the BRIDGE files are not beside this checkout")
    return folder
