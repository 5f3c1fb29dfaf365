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

FINDING, REMARK = "auditor finding", "auditor remark"


@dataclass(frozen=True)
class ClaimTests:
    targets: tuple[str, ...]


def claim_tests(*targets: str) -> ClaimTests:
    """Targets are those of `auditor check`. A file's path counts from the test module's folder."""
    return ClaimTests(targets)


class Unexpected(AssertionError):
    """A claim's finding would make `auditor check` fail."""


class ClaimItem(pytest.Item):
    """It passes if `auditor check` on this claim would exit with 0. A known error passes by replaying.

    An unchecked claim is skipped, unless no claim beside it ``tests_something``.
    """

    def __init__(self, *, pack: "Pack", tests_something: bool, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.pack, self.tests_something = pack, tests_something

    def runtest(self) -> None:
        from auditor.project.lock.drift import NOTHING_TESTED
        from auditor.project.packs.targets import Selection
        from auditor.project.settings import Settings
        from auditor.report.assembly import check
        from auditor.report.destination import Destination
        from auditor.report.wording import summary_lines

        settings = Settings(self.config.getoption("audit_profile"), say=self._say)
        audit = check(Selection({self.pack: [self.name]}), settings, jobs=1)
        if folder := self.config.getoption("audit_html"):
            # Two drafts may have one id, and their items may run in two processes.
            number = zlib.crc32(self.nodeid.encode()) if self.pack.is_draft else 1
            findings = audit.findings(Destination(self.config.invocation_params.dir / folder, first_number=number))
            self.user_properties += [(FINDING, each.model_dump_json()) for each in findings.findings]
        self.user_properties += [(REMARK, each) for each in audit.remarks]
        details = [line for result in audit.results.values() for line in summary_lines(result.finding)]
        if self.tests_something and {each.message for each in audit.complaints} == {NOTHING_TESTED}:
            pytest.skip(" ".join(map(str.strip, details)))
        if audit.complaints:
            raise Unexpected("\n".join([*map(str, audit.complaints), *details]))
        if any(result.finding.question for result in audit.results.values()):
            pytest.skip(" ".join(map(str.strip, details)))

    def _say(self, remark: str) -> None:
        """Past pytest's capture, which would hold back the name of a claim that hangs."""
        capture = self.config.pluginmanager.getplugin("capturemanager")
        with capture.global_and_fixture_disabled() if capture else nullcontext():
            print(remark, file=sys.stderr, flush=True)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        return str(excinfo.value) if isinstance(excinfo.value, Unexpected) else super().repr_failure(excinfo)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class ClaimCollector(pytest.Collector):
    def __init__(self, *, tests: ClaimTests, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.tests = tests

    def collect(self) -> Iterator[ClaimItem]:
        from auditor.errors import InputError
        from auditor.project.lock.entries import entries_of
        from auditor.project.packs.targets import select

        try:
            selection = select([str(self.path.parent / t) if t.endswith(".py") else t for t in self.tests.targets])
            tests_something = any(claim.kind != "unchecked" for _, claim in selection.claims)
            for pack in selection.patterns:
                # A claim that is only in the lock gets an item too, which fails.
                for id in pack.claims | entries_of(pack):
                    if selection.covers(pack, id):
                        yield ClaimItem.from_parent(self, name=id, pack=pack, tests_something=tests_something)
        except InputError as error:
            raise self.CollectError(str(error)) from None


class HtmlReport:
    """Findings travel on the test reports, which is how they reach the controller under xdist."""

    def __init__(self, folder: Path, profile: str) -> None:
        from auditor.errors import InputError
        from auditor.report.destination import Destination

        try:
            self.destination, self.profile, self.findings = Destination(folder), profile, list[str]()
        except InputError as error:
            raise pytest.UsageError(str(error)) from None

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.findings += [
            str(value) for name, value in report.user_properties if name == FINDING and report.when == "call"
        ]

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        from auditor.caching import versions
        from auditor.files import exclusively
        from auditor.judge.finding import Finding
        from auditor.project.packs.pack import natural_order
        from auditor.project.stored.findings_file import Findings
        from auditor.report.pages.page import write_page
        from auditor.report.reliances import with_reliances

        by_id: dict[str, Finding] = {}
        for finding in map(Finding.model_validate_json, dict.fromkeys(self.findings)):
            names = (f"{finding.id}.{number}" if number > 1 else finding.id for number in count(1))
            id = next(each for each in names if each not in by_id)
            by_id[id] = finding.model_copy(update={"id": id})
        ordered = with_reliances([by_id[id] for id in sorted(by_id, key=natural_order)])
        findings = Findings(findings=ordered, profile=self.profile, versions=versions())
        with exclusively(self.destination.folder):
            self.destination.save(findings)
            page = write_page(findings, self.destination.folder)
        terminalreporter.write_line(f"audit report: {page}")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("auditor")
    group.addoption("--audit-profile", choices=["standard", "deep"], default="standard", help="The budget for claims.")
    group.addoption("--audit-html", type=Path, metavar="DIR", help="Write the report on the claims to this folder.")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("audit_html") and not hasattr(config, "workerinput"):
        config.pluginmanager.register(
            HtmlReport(config.invocation_params.dir / config.getoption("audit_html"), config.getoption("audit_profile"))
        )


def pytest_terminal_summary(terminalreporter: Any) -> None:
    reports = (report for outcome in ("passed", "failed") for report in terminalreporter.getreports(outcome))
    properties = (each for report in reports for each in getattr(report, "user_properties", ()))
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
