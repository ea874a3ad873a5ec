"""How soon the playground follows an edit."""

import shutil
import statistics
from pathlib import Path

from measure import header, minhp, row
from playwright.sync_api import sync_playwright

PAGE = Path(__file__).resolve().parents[1] / "target/playground.html"
EDIT = """async (nth) => {
    const [playground, began] = [await opened, performance.now()];
    playground.edit({ tool: "value", row: nth, col: 3 * nth, text: "-7" });
    await playground.queue;
    await new Promise(requestAnimationFrame);
    return performance.now() - began;
}"""
LOAD = """async ([text, rules]) => {
    (await opened).open(() => workOfText(text, rules));
    await (await opened).queue;
}"""


def playground() -> None:
    minhp("gen --rows 200 -o grid.csv")
    header("200×200", "From an edit to its picture, median of 15")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(PAGE.as_uri())
        for name, rules in [
            ("Right and down", ""),
            ("Four directions", 'moves = "4"\nstep-cost = 300'),
        ]:
            page.evaluate(LOAD, [Path("grid.csv").read_text(), rules])
            times = [page.evaluate(EDIT, nth) for nth in range(15)]
            if page.text_content("#error"):
                raise RuntimeError(page.text_content("#error"))
            row(name, f"{statistics.median(times):.0f} ms")
