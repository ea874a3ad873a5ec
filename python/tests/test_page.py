"""The page of `minhp show`, by real clicks and keys."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from browser import launch
from playwright.sync_api import expect, sync_playwright

PRINCESS = "examples/princess.json"


def minhp(*args):
    return subprocess.run([sys.executable, "-m", "minhp", *args], capture_output=True, text=True)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def show(browser):
    page, problems = browser.new_page(), []
    page.on("console", lambda message: message.type != "error" or problems.append(message.text))
    page.on("pageerror", problems.append)
    page.on("request", lambda r: r.url.startswith(("file:", "data:")) or problems.append(r.url))

    def show(*args):
        assert minhp("show", *args, "-o", "page.html").returncode in (0, 1)
        page.goto(Path("page.html").resolve().as_uri())
        return page

    yield show
    page.close()
    assert problems == []


def point(page, row, col, rows, cols):
    box = page.locator("#veil").bounding_box()
    x, y = (col + 0.5) / cols, (row + 0.5) / rows
    page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])


def faded(page):
    return page.evaluate("""() => {
        const { data } = veil.getContext("2d").getImageData(0, 0, veil.width, veil.height);
        return [...data].filter((_, at) => at % 4 === 3).flatMap((alpha, at) => alpha ? [at] : []);
    }""")


def test_pointing_and_arrow_keys_show_a_room(show):
    page = show(PRINCESS)
    point(page, 1, 0, 3, 3)
    expect(page.locator("#room")).to_have_text(
        "Row 1, column 0: value -5, need 6. Best route: D R R"
    )
    assert len(page.locator("#trail").get_attribute("points").split()) == 4
    for key in ["Tab", "ArrowRight", "ArrowLeft", "ArrowLeft", "ArrowRight"]:
        page.keyboard.press(key)
    expect(page.locator("#room")).to_contain_text("Row 1, column 1: value -10, need 11.")


def test_the_slider_fades_the_rooms_that_need_more(show):
    page = show(PRINCESS)
    assert faded(page) == []
    page.locator("#health").focus()
    for _ in range(5):
        page.keyboard.press("ArrowLeft")
    expect(page.locator("#enough")).to_contain_text("6 is not enough from the start.")
    expect(page.locator("#enough")).to_contain_text("7 of 9 rooms")
    assert faded(page) == [0, 4]


def test_the_route_plays_to_its_end(show):
    page = show(PRINCESS)
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#visit")).to_have_text("Move 4 of 4. Row 2, column 2: health 1.")
    page.locator("#move").press("ArrowLeft")
    expect(page.locator("#visit")).to_have_text("Move 3 of 4. Row 1, column 2: health 6.")


def test_the_table_fills_forwards_and_backwards(show):
    page = show(PRINCESS)
    page.get_by_role("button", name="Restart").click()
    assert len(faded(page)) == 9
    page.get_by_role("button", name="Forward").click()
    expect(page.locator("#formula")).to_contain_text("max(1, 1 − (-5)) = 6")
    for _ in range(4):
        page.keyboard.press("Enter")
    expect(page.locator("#formula")).to_contain_text("max(1, min(5, 1) − (-10)) = 11")
    expect(page.locator("[data-need-of]:visible")).to_have_count(5)
    page.get_by_role("button", name="Back").click()
    expect(page.locator("#formula")).to_contain_text("Row 1, column 2")
    assert faded(page) == [0, 1, 2, 3, 4]


def test_tradeoff_routes_are_drawn(show):
    page = show(PRINCESS)
    page.get_by_role("button", name="8 arrives with 36").click()
    expect(page.locator("#room")).to_contain_text("Route: D D R R")


def test_other_rules_show_what_they_can(show):
    page = show("examples/levels/crypt.txt", "--rules", "examples/crypt.toml")
    point(page, 7, 13, 9, 27)
    expect(page.locator("#room")).to_contain_text("the key “iron”")
    expect(page.locator("#fill-panel")).to_be_hidden()
    page = show("--grid", "0,1,0,-20,0", "--moves", "4", "--floor", str(2**60))
    point(page, 0, 2, 1, 5)
    expect(page.locator("#room")).to_contain_text(f"need {2**60}. Best route: L R, where a loop")
    page = show("--grid", "0,X,0")
    expect(page.locator("h1")).to_have_text("The grid is impossible")


def test_a_file_name_stays_text(show):
    page = show(shutil.copy(PRINCESS, '<b>&".txt'))
    expect(page.locator("h1")).to_have_text('<b>&".txt needs 7')
    assert (page.title(), page.locator("b").count()) == ('<b>&".txt needs 7', 0)


@pytest.mark.parametrize("side", [3, 200, 201])
def test_the_page_fits_a_narrow_screen_and_says_when_it_is_reduced(show, side):
    minhp("gen", "--rows", str(side), "-o", "grid.csv")
    page = show("grid.csv")
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    assert ("too large to explore" in page.content()) == (side > 200)
    if side <= 200:
        page.locator("#map").press("Shift+ArrowDown")
        expect(page.locator("#room")).to_contain_text(f"Row {min(10, side - 1)}, column 0")
