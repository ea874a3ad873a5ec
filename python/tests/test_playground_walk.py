"""The user's own walk in the playground."""

import os
from pathlib import Path

import pytest
from playing import apply, drop, expect_need, paste, press, settle
from playwright.sync_api import expect

HARD = [[(row * 37 + col * col * 11) % 61 - 40 for col in range(40)] for row in range(40)]


def walk(page, *arrows):
    for arrow in arrows:
        page.keyboard.press(f"Arrow{arrow}")
    settle(page)


def test_a_health_below_the_floor_dies_at_once(ground):
    paste(ground, "[[5,-3],[1,-2]]")
    ground.locator("#health").fill("0")
    expect(ground.locator("#outcome")).to_contain_text("With 0 you die at once")
    press(ground, "Walk")
    expect(ground.locator("#walk-state")).to_contain_text("You died at row 0, column 0")


def test_a_walk_with_more_than_the_cap_starts_at_the_cap(ground):
    paste(ground, "cap = 10")
    press(ground, "Walk")
    for health in ["50", "9" * 18]:
        ground.locator("#health").fill(health)
        settle(ground)
        expect(ground.locator("#outcome")).to_contain_text("above the cap of 10")
        expect(ground.locator("#walk-state")).to_contain_text("with 8,")
        expect(ground.locator("#error")).to_be_empty()


def test_a_walk_keeps_its_health_when_the_search_ends(ground):
    paste(ground, str(HARD))
    paste(ground, 'moves = "4"\nonce = "all"\nstep-cost = 9\ntime-limit = 3')
    press(ground, "Walk")
    walk(ground, "Right")
    before = ground.input_value("#health"), ground.text_content("#walk-state")
    expect(ground.locator("#searching")).to_be_visible()
    expect(ground.locator("#searching")).to_be_hidden(timeout=20_000)
    assert (ground.input_value("#health"), ground.text_content("#walk-state")) == before


def test_no_move_is_blamed_unless_there_was_hope_before_it(ground):
    said = ground.evaluate("""async () => {
        const view = { ...(await opened).viewer.view, need: 9, atLeast: 3 };
        return [[null, null, false], [null, true, false], [null, null, null]].flatMap((known) => {
            const stops = known.map((canArrive, cell) => ({ canArrive, cell, isSearched: true }));
            const say = (health) => hopeSentence(view, stops, hopeBounds(view, stops, health));
            return [5n, 2n].map(say);
        });
    }""")
    assert said[0] == "It was hopeless by move 2. Which move lost it was not settled in time."
    assert said[2] == "Move 2, to row 0, column 2, made it hopeless."
    assert said[4] == ""
    assert all("from the start" in sentence for sentence in said[1::2])


@pytest.mark.skipif("MINHP_TEST_DATA" not in os.environ, reason="needs third-party files")
def test_one_less_than_a_real_floor_needs_is_hopeless_from_the_start(ground):
    levels = Path(os.environ["MINHP_TEST_DATA"]) / "levels"
    files = [levels / "magictower" / name for name in ["9.tmx", "big.tsx", "element.tsx"]]
    drop(ground, *files, levels / "magictower.toml")
    expect_need(ground, 485)
    ground.locator("#health").fill("484")
    press(ground, "Walk")
    walk(ground, "Down", "Down", "Up")
    expect(ground.locator("#walk-hope")).to_contain_text("hopeless from the start")


def test_a_walk_shows_keys_and_what_is_used_up_and_keeps_the_arrow_keys(ground):
    paste(ground, "SkDE")
    paste(ground, 'tile = [{char = "k", key = "red"}, {char = "D", door = "red", spends = true}]')
    press(ground, "Walk")
    press(ground, "Start again")
    walk(ground, "Right")
    expect(ground.locator("#walk-keys")).to_have_text("In hand: “red”.")
    walk(ground, "Right")
    expect(ground.locator("#walk-keys")).to_have_text("In hand: nothing.")
    assert ground.evaluate("async () => (await opened).viewer.overlay().usedUp") == [1, 2]
    press(ground, "Take back")
    walk(ground, "Left")
    expect(ground.locator("#walk-state")).to_contain_text("row 0, column 0")


def test_a_walk_names_its_next_waypoint_and_ctrl_z_takes_a_move_back(ground):
    paste(ground, "via = [[0, 1], [1, 2]]")
    press(ground, "Walk")
    walk(ground, "Right")
    expect(ground.locator("#walk-state")).to_contain_text("next waypoint is row 1, column 2")
    ground.keyboard.press("Control+z")
    expect(ground.locator("#walk-state")).to_contain_text("next waypoint is row 0, column 1")
    press(ground, "Edit")
    apply(ground, "Wall", 1)
    expect(ground.locator("#error")).to_contain_text("cannot stand on a waypoint")


def test_a_search_that_is_stopped_keeps_bounds_that_its_route_proves(ground):
    paste(ground, str(HARD))
    paste(ground, 'moves = "4"\nonce = "all"\nstep-cost = 9\ntime-limit = 60')
    ground.evaluate("async () => (await opened).searcher.onBounds('1..2')")
    press(ground, "Stop")
    expect(ground.locator("h1")).to_contain_text(f"..{ground.input_value('#health')}")


def test_the_blocker_goes_once_the_health_is_enough(ground):
    paste(ground, "health = 3")
    for health, count in [("3", 1), ("50", 0)]:
        ground.locator("#health").fill(health)
        expect(ground.locator("#spots").get_by_text("Blocker")).to_have_count(count)
    ground.locator("#health").fill("1,000")
    expect(ground.locator("#outcome")).to_contain_text("without commas")
