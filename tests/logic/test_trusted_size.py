"""docs/logic.md lists all the code that `proved` trusts, with its true size."""

from fnmatch import fnmatch

import pytest

from tests.logic import trusted_size

TOLERANCE = 0.04


@pytest.fixture(scope="module")
def page():
    return trusted_size.PAGE.read_text()


@pytest.fixture(scope="module")
def modules():
    return trusted_size.imported_modules()


def test_the_page_covers_every_module_that_is_imported(page, modules):
    patterns = trusted_size.patterns_of(page)
    assert "logic/sequents" in modules
    assert [module for module in modules if trusted_size.part_of(module, patterns) is None] == []


def test_the_page_names_no_module_that_is_not_imported(page, modules):
    patterns = [pattern for listed in trusted_size.patterns_of(page).values() for pattern in listed]
    assert [pattern for pattern in patterns if not any(fnmatch(module, pattern) for module in modules)] == []


def test_the_figures_are_those_of_the_code(page, modules):
    published = trusted_size.published(page)
    assert published
    for part, size in trusted_size.measured(page, modules).items():
        assert published[part] == pytest.approx(size, rel=TOLERANCE), f"{part}: run python -m tests.logic.trusted_size"


def test_a_module_of_another_package_is_not_covered(page):
    assert trusted_size.part_of("tactics/proof", trusted_size.patterns_of(page)) is None
