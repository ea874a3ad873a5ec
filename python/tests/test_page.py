"""The page of `minhp show`, by real clicks and keys."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

PRINCESS = "examples/princess.json"


def minhp(*args):
    return subprocess.run([sys.executable, "-m", "minhp", *args], capture_output=True, text=True)


@pytest.fixture
def show(page):
    def show(*args):
        assert minhp("show", *args, "-o", "page.html").returncode in (0, 1)
        page.goto(Path("page.html").resolve().as_uri())
        return page

    return show


def go_to(page, place):
    page.locator("#place").fill(place)
    page.locator("#place").press("Enter")


def faded(page):
    return page.evaluate("""async () => {
        await new Promise(requestAnimationFrame);
        const alphas = [...shown.board.colors.pixels].filter((_, at) => at % 4 === 3);
        return alphas.flatMap((alpha, at) => alpha < 255 ? [at] : []);
    }""")


def test_a_room_is_pointed_at_pinned_and_dismissed(show):
    page = show(PRINCESS)
    x, y = page.evaluate("shown.board.pointOf(3)")
    page.locator("#board").click(position={"x": x, "y": y})
    page.mouse.move(0, 0)
    expect(page.locator("#room-details p")).to_have_text(
        ["It takes 5 on every entry.", "Starting here, you need 6.", "The best way on: D R R."]
    )
    page.keyboard.press("ArrowRight")
    expect(page.locator("#room-place")).to_have_text("Row 1, column 1")
    page.keyboard.press("Escape")
    expect(page.locator("#room")).to_be_hidden()


def test_everything_follows_the_one_health(show):
    page = show(PRINCESS)
    expect(page.locator("#health")).to_have_value("7")
    assert faded(page) == [4]
    page.locator("#health-slider").press("ArrowLeft")
    expect(page.locator("#health")).to_have_value("6")
    expect(page.locator("#outcome")).to_contain_text("With 6 you die on move 4")
    assert faded(page) == [0, 4]
    page.locator("#health").fill("20")
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#visit")).to_have_text("Move 4 of 4, row 2, column 2: health 14. Arrived.")


def test_the_player_keeps_to_the_cap_and_to_refills(show):
    page = show("--grid", "0,9,-4,0,-7", "--cap", "10", "--refill", "0,3")
    page.locator("#health").fill("5")
    for health in [10, 6, "6, refilled to 10", 3]:
        page.locator("#move").press("ArrowRight")
        expect(page.locator("#visit")).to_contain_text(f"health {health}.")


def test_the_table_starts_empty_and_fills_both_ways(show):
    page = show(PRINCESS)
    page.get_by_role("button", name="Fill the table").click()
    expect(page.locator("#formula")).to_contain_text("The table is empty")
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#formula")).to_contain_text("max(1, 1 − (-5)) = 6")
    for _ in range(4):
        page.keyboard.press("Enter")
    expect(page.locator("#formula")).to_contain_text("max(1, min(5, 1) − (-10)) = 11")
    page.get_by_role("button", name="Back", exact=True).click()
    expect(page.locator("#formula")).to_contain_text("row 1, column 2")


def test_a_tradeoff_is_played_and_going_back_keeps_the_page_in_step(show):
    page = show(PRINCESS)
    page.get_by_role("button", name="8 arrives with 36").click()
    page.locator("#move").press("End")
    expect(page.locator("#route-text")).to_have_text("D D R R")
    expect(page.locator("#visit")).to_contain_text("health 36.")
    page.goto("data:,")
    page.go_back()
    expect(page.locator("#outcome")).to_contain_text(f"With {page.input_value('#health')} you")


def test_other_rules_are_stated_and_explained(show):
    page = show("examples/levels/crypt.txt", "--rules", "examples/crypt.toml")
    go_to(page, "7,13")
    expect(page.locator("#room")).to_contain_text("The key “iron” lies here.")
    expect(page.locator("#rules")).to_contain_text("health is capped at 100")
    expect(page.locator("#fill-panel")).to_be_hidden()
    page = show("--grid", "0,1,0,-20,0", "--moves", "4", "--floor", str(2**60))
    go_to(page, "0,2")
    expect(page.locator("#room")).to_contain_text(f"you need {2**60}.")
    expect(page.locator("#remarks")).to_contain_text("healing loop")
    page = show(PRINCESS, "--cap", "5")
    expect(page.locator("#remarks")).to_contain_text("the least cap that would do is 7.")


def test_a_file_name_stays_text(show):
    page = show(shutil.copy(PRINCESS, '<b>&".txt'))
    expect(page.locator("h1")).to_have_text('<b>&".txt needs 7')
    assert (page.title(), page.locator("b").count()) == ('<b>&".txt needs 7', 0)


@pytest.mark.parametrize(("rows", "cols"), [(3, 3), (2, 900), (200, 200)])
def test_a_phone_has_the_map_and_the_controls_on_screen(show, page, rows, cols):
    minhp("gen", "--rows", str(rows), "--cols", str(cols), "-o", "grid.csv")
    page.set_viewport_size({"width": 340, "height": 700})
    show("grid.csv")
    go_to(page, f"{rows - 1},{cols - 1}")
    expect(page.locator("#room-place")).to_have_text(f"Row {rows - 1}, column {cols - 1}")
    for part in ["#board", "#health", "#room"]:
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_the_arrival_at_a_refill_is_told_for_any_health(show):
    page = show("--grid", "0,-4,-2,-7,0", "--cap", "10", "--refill", "0,1", "--refill", "0,3")
    page.locator("#health").fill("8")
    for move, words in [(1, "health 4, refilled to 10"), (3, "health 1, refilled to 10")]:
        page.locator("#move").fill(str(move))
        expect(page.locator("#visit")).to_contain_text(words)


def painted(page):
    """Each text of the next frame, with its place, its width and its size."""
    return page.evaluate("""async () => {
        const [texts, context] = [[], shown.board.canvas.getContext("2d")];
        context.fillText = (text, x, y) => {
            const size = Number(/([\\d.]+)px/.exec(context.font)[1]);
            texts.push([text, x, y, context.measureText(text).width, size]);
        };
        shown.board.paint();
        return texts;
    }""")


def test_a_graph_without_places_lets_its_nodes_be_looked_up(show):
    page = show("--grid", "from,to,cost\na,b,2\nb,c,3", "--start", "a", "--goal", "c")
    go_to(page, "b")
    expect(page.locator("#room")).to_be_visible()
    expect(page.locator("#room")).to_contain_text("Starting here, you need 3.")


def test_the_jump_of_stairs_is_the_step_that_is_dotted(show):
    page = show("examples/tower", "--rules", "examples/tower/rules.toml")
    jumps = "shown.view.route.line.filter((it) => it[1]).map(([to]) => placeText(shown.view, to))"
    assert page.evaluate(jumps) == ["2-roof, row 1, column 1"]
    go_to(page, "1-hall:1,4")
    expect(page.locator("#room")).to_contain_text('rules.toml:7, with char = "^"')


def test_the_tightest_room_follows_the_route_that_is_chosen(show):
    page = show(PRINCESS)
    assert page.evaluate("shown.overlay().tightest") == 8
    page.get_by_role("button", name="8 arrives with 36").click()
    assert page.evaluate("shown.overlay().tightest") == 3
    page.get_by_role("button", name="Tightest at row 1, column 0, with 1").click()
    expect(page.locator("#room-place")).to_have_text("Row 1, column 0")


def test_one_joined_map_has_its_own_row_numbers(show):
    page = show("--grid", "S.\n.E", "--join", "floors")
    start = page.evaluate("shown.board.pointOf(shown.view.start)")
    labels = [
        text for text, x, y, *_ in painted(page) if abs(y - start[1]) < 1 and x < start[0] - 60
    ]
    assert labels == ["0"]


def test_the_place_of_death_and_the_step_of_the_table_come_into_view(show, page):
    Path("long.csv").write_text(",".join(["0"] * 400 + ["-9", "0"]))
    page.set_viewport_size({"width": 340, "height": 700})
    show("long.csv")
    is_seen = """(cell) => {
        const [x] = shown.board.pointOf(cell);
        return x > 0 && x < shown.board.canvas.clientWidth;
    }"""
    assert not page.evaluate(is_seen, 400)
    page.locator("#health").fill("5")
    assert page.evaluate(is_seen, 400)
    expect(page.locator("#spots button")).to_have_text(
        ["Dies at row 0, column 400", "Blocker at row 0, column 400, which takes 9"]
    )
    page.get_by_role("button", name="Fill the table").click()
    page.locator("#filled").fill("200")
    assert page.evaluate(is_seen, 202)
    expect(page.locator("#formula")).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("scale", [27, 34, 45, 60, 120])
def test_small_rooms_show_needs_and_no_mark_covers_a_number(show, scale):
    page = show("--grid", "-21,-32,-43\n-54,-65,-76")
    page.evaluate(f"shown.board.place({scale})")
    texts = painted(page)
    assert any(text.removeprefix("need ") == "152" for text, *_ in texts)
    marks = [it for it in texts if it[0] in "SG!"]
    numbers = [it for it in texts if len(it[0]) > 1]
    assert len(marks) == 3
    for _, x, y, _, size in marks:
        radius = size / 1.3 * 1.25
        for text, left, top, width, height in numbers:
            assert abs(x - left) > radius + width / 2 or abs(y - top) > radius + 0.4 * height, text
