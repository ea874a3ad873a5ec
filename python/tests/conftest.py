from pathlib import Path

import pytest
from browser import launch
from playing import PAGE, expect_need
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def page(browser):
    """A tab in which an error, or a request to the network, fails the test."""
    page, problems = browser.new_page(), []
    page.on("console", lambda message: message.type != "error" or problems.append(message.text))
    page.on("pageerror", problems.append)
    is_local = ("file:", "data:", "blob:")
    page.on("request", lambda it: it.url.startswith(is_local) or problems.append(it.url))
    yield page
    page.close()
    assert problems == []


@pytest.fixture
def ground(page):
    """The playground, as it opens."""
    page.goto(PAGE.as_uri())
    expect_need(page, 7)
    return page
