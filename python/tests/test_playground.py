"""The playground that `scripts/playground` writes, by real clicks and keys."""

from pathlib import Path
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

import minhp

PAGE = Path(__file__).parents[2] / "target/playground.html"
STORED = Path(__file__).parents[2] / "crates/minhp-cli/tests/release-0.2"


@pytest.fixture
def ground(page):
    page.goto(PAGE.as_uri())
    expect_need(page, 7)
    return page


def expect_need(page, need):
    expect(page.locator("h1")).to_have_text(f"This level needs {need}")
    page.evaluate("async () => { await (await opened).queue; }")
    expect(page.locator("#error")).to_be_empty()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def apply(page, tool, cell, text=None):
    press(page, tool)
    if text:
        page.locator("#tool-text").fill(text)
    x, y = page.evaluate(f"async () => (await opened).viewer.board.pointOf({cell})")
    page.locator("#board").click(position={"x": x, "y": y})


def saved_need(page):
    press(page, "Text & files")
    for button in ["Save level", "Save rules"]:
        with page.expect_download() as download:
            press(page, button)
        download.value.save_as(download.value.suggested_filename)
    return minhp.solve(minhp.load("level.txt", "rules.toml")).need


def test_it_is_small_and_its_examples_say_what_is_so(ground):
    assert PAGE.stat().st_size < 3_000_000
    for title, need in [("Greedy fails", 4), ("The best total fails", 3), ("A healing loop", 1)]:
        ground.locator("#examples").select_option(label=title)
        expect_need(ground, need)


def test_edits_are_followed_undone_and_saved(ground):
    press(ground, "Edit")
    apply(ground, "Wall", 1)
    expect_need(ground, 8)
    apply(ground, "Value", 3, "-9")
    expect_need(ground, 12)
    apply(ground, "Potion", 0, "4")
    expect_need(ground, 8)
    apply(ground, "Door", 8)
    expect(ground.locator("h1")).to_contain_text("impossible")
    apply(ground, "Key", 4)
    expect_need(ground, 18)
    press(ground, "Undo")
    expect(ground.locator("#remarks")).to_contain_text("gold")
    press(ground, "Redo")
    ground.locator("#rule-step-cost").fill("1")
    ground.locator("#rule-step-cost").press("Enter")
    expect_need(ground, 20)
    ground.locator("#cols").fill("4")
    press(ground, "Resize")
    apply(ground, "Monster", 0, "1")
    expect_need(ground, 25)
    assert saved_need(ground) == 25


@pytest.mark.parametrize("name", ["keep.tmx", "crypt.txt"])
def test_a_map_keeps_its_need_when_it_becomes_a_grid(ground, name):
    files = [f"examples/levels/{name}", f"examples/{Path(name).stem}.toml"]
    need = minhp.solve(minhp.load(*files)).need
    ground.locator("#files").set_input_files(files)
    expect_need(ground, need)
    press(ground, "Edit")
    apply(ground, "Erase", 0)
    expect_need(ground, need)
    assert saved_need(ground) == need


def test_a_walk_names_the_move_that_lost_it(ground):
    press(ground, "Walk")
    ground.keyboard.press("ArrowRight")
    ground.keyboard.press("ArrowDown")
    expect(ground.locator("#walk-state")).to_contain_text("You died at row 1, column 1")
    expect(ground.locator("#walk-hope")).to_contain_text("Move 2, to row 1, column 1")
    press(ground, "Take back")
    for step in ["→ Right", "↓ Down", "↓ Down"]:
        press(ground, step)
        expect_need(ground, 7)
    expect(ground.locator("#walk-state")).to_contain_text("You arrived at row 2, column 2 with 1")
    ground.locator("#health").fill("6")
    expect(ground.locator("#walk-hope")).to_contain_text("hopeless from the start")


def test_bad_input_keeps_the_work_and_a_link_holds_it(ground):
    press(ground, "Text & files")
    ground.locator("#level-text").fill("1,2\n3,<i>x</i>")
    expect(ground.locator("#error")).to_contain_text("level.txt:2")
    expect(ground.locator("#level-text")).to_have_value("1,2\n3,<i>x</i>")
    assert ground.locator("i").count() == 0
    ground.locator("#level-text").fill("-1 -2\n-3 -4")
    expect_need(ground, 8)
    press(ground, "Copy link")
    expect(ground.locator("#copied")).to_contain_text("link")
    link = ground.url
    for address, need in [(f"{PAGE.as_uri()}#grid={quote('[[-4, 1]]')}", 5), (link, 8)]:
        ground.goto("data:,")
        ground.goto(address)
        expect_need(ground, need)
    ground.goto(link[:-20])
    expect(ground.locator("#error")).to_contain_text("the link is damaged")


def test_the_links_of_release_0_2_open(page):
    for line in (STORED / "links.txt").read_text().splitlines():
        need, link = line.split()
        page.goto("data:,")
        page.goto(PAGE.as_uri() + link)
        expect(page.locator("h1")).to_contain_text(f"needs {need}")
        expect(page.locator("#error")).to_be_empty()


def test_a_long_search_shows_bounds_and_can_be_left(ground):
    rows = [[(row * 37 + col * col * 11) % 61 - 40 for col in range(40)] for row in range(40)]
    press(ground, "Text & files")
    ground.locator("#rules-text").fill('moves = "4"\nonce = "all"\nstep-cost = 9\ntime-limit = 600')
    ground.locator("#level-text").fill(str(rows))
    expect(ground.locator("#searching")).to_be_visible()
    expect(ground.locator("h1")).to_contain_text("..")
    ground.locator("#examples").select_option(label="The classic")
    expect_need(ground, 7)
    expect(ground.locator("#searching")).to_be_hidden()
