"""The playground that `scripts/playground` writes, by real clicks and keys."""

import shlex
import subprocess
import sys
from itertools import permutations
from pathlib import Path
from urllib.parse import quote

import pytest
from playing import PAGE, apply, drop, expect_need, linked_work, paste, press, save, settle, write
from playwright.sync_api import expect

import minhp

STORED = Path(__file__).parents[2] / "crates/minhp-cli/tests/release-0.2"
GRAPH = {"nodes_csv": "name,toll\na,0\nb,5\nc,0\n", "edges_csv": "from,to,cost\na,b,1\nb,c,2\n"}


def saved_need(page):
    command = [sys.executable, "-m", *shlex.split(save(page))]
    return int(subprocess.run(command, cwd="saved", capture_output=True, check=True).stdout)


def rules_of(page):
    return page.locator("#rules-text").input_value()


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


def test_the_files_of_a_game_are_read_together_and_listed(ground):
    drop(ground, *sorted(Path("examples/tower").iterdir(), reverse=True), *write(notes_md="Hello"))
    expect_need(ground, 67)
    expect(ground.locator("#notes")).to_have_text("Not used: notes.md.")
    roles = ["1-hall.txtlevel×", "2-roof.txtlevel×", "notes.mdnot used×"]
    expect(ground.locator("#file-list li")).to_have_text(roles)
    assert saved_need(ground) == 67


@pytest.mark.parametrize("line", ["", 'nodes = "data/nodes.csv"'])
def test_a_graph_takes_its_nodes(ground, line):
    rules = (
        f'{line}\nstart = "a"\ngoal = "c"\ntile = [{{ property = "toll", damage-from = "toll" }}]'
    )
    drop(ground, *write(**GRAPH, rules_toml=rules))
    expect_need(ground, 8)
    expect(ground.locator("#file-list li")).to_have_text(["edges.csvlevel×", "nodes.csvused×"])
    assert saved_need(ground) == 8


def test_levels_that_are_not_joined_can_be_chosen_even_past_a_bad_one(ground):
    drop(ground, *write(a_csv="1,2\n3", b_csv="-1,-2", c_csv="-7"))
    expect(ground.locator("#error")).to_contain_text("a.csv")
    ground.locator("#cases").select_option(label="b.csv")
    expect_need(ground, 4)
    expect(ground.locator("#notes")).to_contain_text("each is solved alone")


def test_a_reload_after_bad_input_brings_the_last_good_level(ground):
    press(ground, "Edit")
    apply(ground, "Value", 0, "-12")
    expect_need(ground, 17)
    paste(ground, "[[1,2],[3]]")
    expect(ground.locator("#error")).not_to_be_empty()
    ground.reload()
    expect_need(ground, 17)
    expect(ground.locator("#losses")).to_contain_text("Redo")
    press(ground, "Redo")
    expect(ground.locator("#level-text")).to_have_value("[[1,2],[3]]")


def test_undo_goes_back_past_a_reload(ground):
    for text in ["[[-1]]", "[[-2]]"]:
        paste(ground, text)
    ground.reload()
    expect_need(ground, 3)
    press(ground, "Undo")
    expect_need(ground, 2)


def test_a_link_holds_only_the_level_that_is_chosen(ground):
    drop(ground, *write(a_csv="-1", b_txt="[[-2]]\n[[-3]]", todo_txt="call the bank"))
    ground.locator("#cases").select_option(label="b.txt: Case 2")
    expect_need(ground, 4)
    expect(ground.locator("#command")).to_contain_text("minhp route b.txt --case 2")
    assert list(linked_work(ground)["files"]) == ["b.txt"]
    link = ground.url
    paste(ground, "[[0]]")
    paste(ground, link)
    expect_need(ground, 4)


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_the_files_of_a_graph_may_come_one_by_one(ground, order):
    rules = 'start = "a"\ngoal = "c"\ntile = [{ property = "toll", damage-from = "toll" }]'
    files = write(**GRAPH, rules_toml=rules)
    for nth in order:
        drop(ground, files[nth])
    expect_need(ground, 8)


def test_only_the_users_own_rules_wait_for_a_level(ground):
    ground.locator("#examples").select_option(label="A healing loop")
    drop(ground, *write(a_png="", b_tsx=""))
    drop(ground, "examples/princess.json")
    expect_need(ground, 7)


def test_rules_that_are_replaced_or_dropped_are_named(ground):
    press(ground, "Edit")
    apply(ground, "Potion", 0, "4")
    paste(ground, "cap = 50")
    expect(ground.locator("#losses")).to_contain_text("replaced those before")
    paste(ground, "[[-1]]")
    paste(ground, "step-cost = 1")
    paste(ground, "[[-2]]")
    expect(ground.locator("#losses")).to_contain_text("the rules of the one before are gone")


def test_a_newer_file_replaces_only_itself(ground):
    drop(ground, *Path("examples/tower").iterdir())
    drop(ground, "examples/tower/2-roof.txt")
    expect_need(ground, 67)
    expect(ground.locator("#losses")).to_contain_text("Replaced: 2-roof.txt.")
    drop(ground, "examples/tower/1-hall.txt", "examples/tower/rules.toml")
    expect_need(ground, 67)


def test_a_link_holds_no_files_of_other_levels(ground):
    ends = 'start = "a"\ngoal = "c"\n'
    own = [f'[[level]]\nfile = "{it}.csv"\nnodes = "{it}-node.csv"' for it in "xy"]
    edges, nodes = GRAPH["edges_csv"], GRAPH["nodes_csv"]
    tables = {"x_csv": edges, "y_csv": edges, "x-node_csv": nodes, "y-node_csv": nodes}
    drop(ground, *write(**tables, rules_toml=ends + "\n".join(own)))
    expect_need(ground, 3)
    assert sorted(linked_work(ground)["files"]) == ["x-node.csv", "x.csv"]


def test_what_was_just_typed_is_in_the_link_and_survives_a_reload(ground):
    press(ground, "Text & files")
    type_in = """(text) => {
        const box = document.getElementById("level-text");
        box.value = text;
        box.dispatchEvent(new Event("input"));
    }"""
    ground.evaluate(f"({type_in})('[[-55]]'); document.getElementById('copy-link').click()")
    expect(ground.locator("#copied")).to_contain_text("link")
    assert ground.evaluate("workOfLink(location.hash)")["text"] == "[[-55]]"
    with ground.expect_navigation():
        ground.evaluate(f"({type_in})('[[-66]]'); location.reload()")
    expect_need(ground, 56)
    press(ground, "Redo")
    expect_need(ground, 67)


def test_typing_goes_to_the_file_that_it_was_typed_into(ground):
    drop(ground, *Path("examples/tower").iterdir())
    press(ground, "Text & files")
    ground.evaluate("""() => {
        const box = document.getElementById("level-text");
        box.value += "\\n";
        box.dispatchEvent(new Event("input"));
        document.querySelectorAll("#file-list li button")[2].click();
    }""")
    roof = Path("examples/tower/2-roof.txt").read_text()
    expect(ground.locator("#level-text")).to_have_value(roof)
    expect_need(ground, 67)


@pytest.mark.parametrize(
    ("text", "need"),
    [
        ("cost = np.array([[-2,-3],[1,-4]])", 6),
        ("cost = {{-2,-3},{1,-4}};", 6),
        ("health = 7\ndungeon = [[-2,-3],[1,-4]]", 6),
        ("goal = [[0, 1]]\nhealth = 1.5", 6),
        ("undirected = true", 7),
        ("start = [\n  1,\n  2,\n]", 5),
    ],
)
def test_pasted_rules_are_told_from_pasted_grids(ground, text, need):
    paste(ground, text)
    expect_need(ground, need)


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"r_toml": '[[level]]\nfile = "hard/*.csv"\ncap = 5'}, "knows no folders"),
        ({"b_csv": "-1", "r_toml": 'join = "sequence"'}, "order of their names: a.csv, b.csv"),
        ({"roads_csv": GRAPH["edges_csv"]}, "If one is a table of nodes"),
    ],
)
def test_the_page_says_where_it_may_have_misunderstood(ground, files, words):
    drop(ground, *write(a_csv="-1,-2", **files))
    expect(ground.locator("#notes")).to_contain_text(words)


def test_a_new_level_brings_no_old_files_or_rules(ground):
    drop(ground, *Path("examples/tower").iterdir())
    ground.locator("#examples").select_option(label="A healing loop")
    drop(ground, "examples/princess.json", *write(secret_md="private"))
    expect_need(ground, 7)
    work = linked_work(ground)
    assert (list(work["files"]), work["rules"]) == (["princess.json"], "")


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("how", ["paste", "drop"])
def test_a_map_and_its_legend_may_come_one_after_the_other(ground, order, how):
    for file in ["examples/levels/crypt.txt", "examples/crypt.toml"][::order]:
        paste(ground, Path(file).read_text()) if how == "paste" else drop(ground, file)
    expect_need(ground, 26)
    press(ground, "Text & files")
    text = ground.locator("#level-text").input_value()
    ground.locator("#level-text").fill(text.replace("#@..#", "#@>.#"))
    expect_need(ground, 2)
    paste(ground, "floor = [[-2, -3]]")
    expect_need(ground, 6)


def test_an_edit_keeps_goals_pits_and_options(ground):
    paste(ground, "[[0, 0, 0],\n [-1, -2, -3]]")
    pit = 'room = [{ at = [0, 1], portal = "x", forced = true }]'
    paste(ground, f"health = 9\ngoal = [[0, 2], [1, 2]]\n{pit}")
    expect_need(ground, 7)
    press(ground, "Edit")
    ground.locator("#cols").fill("4")
    press(ground, "Resize")
    expect_need(ground, 7)
    for line in ["goal = [[0, 2], [1, 2]]", "health = 9", "forced = true"]:
        assert line in rules_of(ground)
    expect(ground.locator("#losses")).to_be_empty()
    ground.locator("#rows").fill("1")
    press(ground, "Resize")
    expect(ground.locator("#losses")).to_contain_text("is gone, among it a goal")


def test_an_edit_says_that_it_keeps_one_of_several_grids(ground):
    paste(ground, "[[-1, -2]]\n[[-3, -4]]")
    press(ground, "Edit")
    apply(ground, "Erase", 0)
    expect(ground.locator("#losses")).to_contain_text("Of the 2 levels, only this one is kept.")


def test_new_makes_an_empty_level_and_tools_keep_their_values(ground):
    press(ground, "Edit")
    press(ground, "New")
    expect_need(ground, 1)
    apply(ground, "Value", 8, "-9")
    apply(ground, "Potion", 2, "3")
    apply(ground, "Value", 0)
    expect_need(ground, 16)


def test_a_level_that_is_too_large_for_a_link_is_refused_and_survives_a_reload(ground):
    subprocess.run(
        [sys.executable, "-m", "minhp", "gen", "--rows", "1000", "-o", "big.csv"], check=True
    )
    drop(ground, "big.csv")
    press(ground, "Text & files")
    press(ground, "Copy link")
    expect(ground.locator("#copied")).to_contain_text("too large for a link", timeout=15_000)
    ground.reload()
    expect_need(ground, minhp.solve(minhp.load("big.csv")).need)


def test_a_tiled_map_is_saved_with_its_tilesets(ground):
    tile = '<tile id="0" type="lava"/>'
    tmx = """<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
        <tileset firstgid="1" source="../art/set.tsx"/>
        <layer name="a" width="2" height="1"><data encoding="csv">0,1</data></layer></map>"""
    rules = 'start = [0, 0]\ngoal = [0, 1]\ntile = [{ class = "lava", value = -4 }]'
    drop(ground, *write(m_tmx=tmx, rules_toml=rules))
    expect(ground.locator("#error")).to_contain_text("set.tsx")
    drop(ground, *write(set_tsx=f'<tileset name="s" tilewidth="8" tileheight="8">{tile}</tileset>'))
    expect_need(ground, 5)
    assert saved_need(ground) == 5


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1.5,2", "“Scale” set to 100"),
        ("S?E", "“Draft rules”"),
        ("from,to,cost\na,b,1", '`start = "NODE"` in the rules file'),
        ("2 2\n1 2\n3 4", "“Kind of file” set to"),
    ],
)
def test_messages_name_controls_and_no_flags(ground, text, words):
    paste(ground, text)
    said = ground.text_content("#error") + ground.text_content("#notes")
    assert words in said
    assert "--" not in said


def test_the_controls_that_messages_name_work(ground):
    paste(ground, "-1.5,-2")
    press(ground, "Text & files")
    ground.get_by_text("How files are read").click()
    ground.get_by_label("Scale").fill("100")
    ground.get_by_label("Scale").press("Enter")
    expect_need(ground, 351)
    assert saved_need(ground) == 351
    ground.locator("#examples").select_option(label="The classic")
    paste(ground, "S?E")
    press(ground, "Draft rules")
    expect_need(ground, 1)


def test_the_shortest_route_for_a_health_can_be_played(ground):
    paste(ground, "[[0, -9, 0],\n [0, 0, 0]]")
    paste(ground, 'moves = "4"\ngoal = [0, 2]')
    ground.locator("#health").fill("10")
    press(ground, "Shortest route for this health")
    expect(ground.locator("#route-text")).to_have_text("R R")
    ground.locator("#health").fill("9")
    expect(ground.locator("#route-text")).to_have_text("D R R U")


def test_the_page_says_that_it_is_loading(page):
    page.add_init_script("WebAssembly.compile = () => new Promise(() => {})")
    page.goto(PAGE.as_uri())
    expect(page.get_by_text("Loading…")).to_be_visible()


@pytest.mark.parametrize("mode", ["Look", "Edit", "Walk", "Text & files"])
def test_nothing_is_cut_off_at_320_pixels(ground, mode):
    ground.set_viewport_size({"width": 320, "height": 640})
    drop(ground, *write(a_csv="-1,2\n3,-4", b_csv="1"))
    press(ground, mode)
    settle(ground)
    cut = ground.evaluate("""() => {
        const right = (it) => it.getBoundingClientRect().right;
        const isCut = (it) => right(it) > right(it.closest("section, #stage, body"))
            || (it.tagName === "BUTTON" && it.scrollWidth > it.clientWidth);
        const all = [...document.querySelectorAll("button, input, select, h1, p, li")];
        return all.filter((it) => it.checkVisibility() && isCut(it)).map((it) => it.outerHTML);
    }""")
    assert cut == []
    assert ground.evaluate("document.documentElement.scrollWidth") <= 320
