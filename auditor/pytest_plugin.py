"""The pytest plugin: one test item for each claim that a test module selects.

A test module selects claims with ``test_claims = claim_tests("draft.py")``. Pytest imports this module in
every project where the product is installed, so the engine is loaded only once claims are collected.
"""

import sys
import zlib
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from auditor.project.packs.pack import Pack

# The names of the properties that a test's report carries.
FINDING = "auditor finding"
REMARK = "auditor remark"


@dataclass(frozen=True)
class ClaimTests:
    targets: tuple[str, ...]


def claim_tests(*targets: str) -> ClaimTests:
    """Select claims as `auditor check` does, with one test each. A path counts from the test module's folder."""
    return ClaimTests(targets)


class Unexpected(AssertionError):
    """A claim's finding would make `auditor check` fail."""


class ClaimItem(pytest.Item):
    """The test of one claim. It passes if `auditor check` would exit with 0, so a pinned counterexample passes.

    An unchecked claim is skipped, unless no claim beside it ``tests_something``.
    """

    def __init__(self, *, pack: "Pack", tests_something: bool, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.pack = pack
        self.tests_something = tests_something

    def runtest(self) -> None:
        from auditor.project.audit import check
        from auditor.project.packs.targets import Selection
        from auditor.project.settings import Settings
        from auditor.report.assembly import assemble
        from auditor.report.destination import Destination
        from auditor.report.wording import summary_lines

        settings = Settings(self.config.getoption("audit_profile"), say=self._say)
        audit = check(Selection({self.pack: [self.name]}), settings, jobs=1)
        if folder := self.config.getoption("audit_html"):
            # Two drafts may have one id, and their items may run in two processes.
            number = zlib.crc32(self.nodeid.encode()) if self.pack.is_draft else 1
            assembled = assemble(audit, Destination(self.config.invocation_params.dir / folder, first_number=number))
            self.user_properties += [(FINDING, finding.model_dump_json()) for finding in assembled.findings]
        self.user_properties += [(REMARK, str(remark)) for remark in audit.drift.remarks]
        findings = [result.finding for result in audit.results.values()]
        details = [line for finding in findings for line in summary_lines(finding)]
        is_skipped = self.tests_something and audit.drift.is_only_untested
        if audit.drift.complaints and not is_skipped:
            raise Unexpected("\n".join([*map(str, audit.drift.complaints), *details]))
        if is_skipped or any(finding.question for finding in findings):
            pytest.skip(" ".join(map(str.strip, details)))

    def _say(self, remark: object) -> None:
        """Print past pytest's capture, which would hold back the name of a claim that hangs."""
        capture = self.config.pluginmanager.getplugin("capturemanager")
        with capture.global_and_fixture_disabled() if capture else nullcontext():
            print(remark, file=sys.stderr, flush=True)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        return str(excinfo.value) if isinstance(excinfo.value, Unexpected) else super().repr_failure(excinfo)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class ClaimCollector(pytest.Collector):
    """Makes the items of one call of `claim_tests`."""

    def __init__(self, *, tests: ClaimTests, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.tests = tests

    def collect(self) -> Iterator[ClaimItem]:
        from auditor.errors import InputError
        from auditor.project.lock.entries import entries_of
        from auditor.project.packs.targets import select

        folder = self.path.parent
        targets = [str(folder / target) if target.endswith(".py") else target for target in self.tests.targets]
        try:
            selection = select(targets)
            tests_something = any(not claim.quantifier.is_unchecked for _, claim in selection.claims)
            for pack in selection.patterns:
                # A claim that is only in the lock gets an item too, which fails.
                for id in pack.claims | entries_of(pack):
                    if selection.covers(pack, id):
                        yield ClaimItem.from_parent(self, name=id, pack=pack, tests_something=tests_something)
        except InputError as error:
            raise self.CollectError(str(error)) from None


class HtmlReport:
    """Collects the findings of a session, and writes their report.

    Findings travel on the test reports, which is how they reach the controller under xdist.
    """

    def __init__(self, folder: Path, profile: str) -> None:
        from auditor.errors import InputError
        from auditor.report.destination import Destination

        try:
            self.destination = Destination(folder)
        except InputError as error:
            raise pytest.UsageError(str(error)) from None
        self.profile = profile
        self.findings: list[str] = []

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call":
            self.findings += [str(value) for name, value in report.user_properties if name == FINDING]

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        from auditor.caching import versions
        from auditor.judge.finding import Finding
        from auditor.project.packs.loading import natural_order
        from auditor.project.stored.findings_file import Findings
        from auditor.report.pages.page import publish
        from auditor.report.reliances import with_reliances

        by_id: dict[str, Finding] = {}
        for finding in map(Finding.model_validate_json, dict.fromkeys(self.findings)):
            # Two drafts, or two tests, may use one id.
            names = (f"{finding.id}.{number}" if number > 1 else finding.id for number in count(1))
            id = next(name for name in names if name not in by_id)
            by_id[id] = finding.model_copy(update={"id": id})
        ordered = with_reliances([by_id[id] for id in sorted(by_id, key=natural_order)])
        findings = Findings(findings=ordered, profile=self.profile, versions=versions())
        terminalreporter.write_line(f"audit report: {publish(findings, self.destination)}")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("auditor")
    group.addoption("--audit-profile", choices=["standard", "deep"], default="standard", help="The budget for claims.")
    group.addoption("--audit-html", type=Path, metavar="DIR", help="Write the report on the claims to this folder.")


def pytest_configure(config: pytest.Config) -> None:
    folder = config.getoption("audit_html")
    is_controller = not hasattr(config, "workerinput")
    if folder and is_controller:
        report = HtmlReport(config.invocation_params.dir / folder, config.getoption("audit_profile"))
        config.pluginmanager.register(report)


def pytest_terminal_summary(terminalreporter: Any) -> None:
    reports = (report for outcome in ("passed", "failed") for report in terminalreporter.getreports(outcome))
    properties = (pair for report in reports for pair in getattr(report, "user_properties", ()))
    for remark in sorted({value for name, value in properties if name == REMARK}):
        terminalreporter.write_line(remark)


@pytest.hookimpl(hookwrapper=True)  # the newer kind of wrapper would stop pytest 7 from starting
def pytest_runtest_call(item: pytest.Item) -> Iterator[None]:
    """Pass the options on to `assert_holds`, if either was given."""
    profile, folder = item.config.getoption("audit_profile"), item.config.getoption("audit_html")
    if profile == "standard" and not folder:
        yield
        return
    from auditor.api import under_test

    with under_test(profile, lambda finding: item.user_properties.append((FINDING, finding.model_dump_json()))):
        yield


def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> ClaimCollector | None:
    return ClaimCollector.from_parent(collector, name=name, tests=obj) if type(obj) is ClaimTests else None
