"""What the tests of the playground do to it."""

from pathlib import Path

from playwright.sync_api import expect

PAGE = Path(__file__).parents[2] / "target/playground.html"


def settle(page):
    page.evaluate("""async () => {
        const playground = await opened;
        while (playground.jobs > 0) await playground.queue;
    }""")


def expect_need(page, need):
    expect(page.locator("h1")).to_have_text(f"This level needs {need}", timeout=15_000)
    settle(page)
    expect(page.locator("#error")).to_be_empty()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def apply(page, tool, cell, text=None):
    press(page, tool)
    if text:
        page.locator("#tool-text").fill(text)
    settle(page)
    x, y = page.evaluate(f"async () => (await opened).viewer.board.pointOf({cell})")
    page.locator("#board").click(position={"x": x, "y": y})


def paste(page, text):
    page.evaluate(
        """(text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text", text);
            const event = new ClipboardEvent("paste", { clipboardData, bubbles: true });
            document.body.dispatchEvent(event);
        }""",
        text,
    )
    settle(page)


def drop(page, *files):
    page.locator("#files").set_input_files(files)
    settle(page)


def write(**files):
    """An underscore in a name stands for its dot."""
    names = [name.replace("_", ".") for name in files]
    for name, text in zip(names, files.values(), strict=True):
        Path(name).write_text(text)
    return names


def save(page):
    """Saves all into a folder, and returns the command that the page gives for it."""
    press(page, "Text & files")
    downloads = []
    page.on("download", lambda download: downloads.append(download))
    press(page, "Save level")
    expect(page.locator("#copied")).to_contain_text("Saved")
    count = page.text_content("#copied").count(",") + 2
    press(page, "Save rules")
    while len(downloads) < count:
        page.wait_for_timeout(50)
    for download in downloads[:count]:
        download.save_as(f"saved/{download.suggested_filename}")
    return page.text_content("#command")


def linked_work(page):
    page.evaluate("async () => { window.playground = await opened; }")
    page.wait_for_function("playground.keepTimer === 0")
    return page.evaluate("workOfLink(location.hash)")
