"""Starts a headless Chromium.

Run as a script, it says by its status whether there is one. Given a playground's file, it prints
the headline once that has loaded.
"""

import os
import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright


def executable(playwright):
    names = [os.environ.get("MINHP_BROWSER", ""), "chromium", "chromium-browser", "google-chrome"]
    found = [shutil.which(name) for name in [*names, playwright.chromium.executable_path]]
    return next(filter(None, found), None)


def launch(playwright):
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    return playwright.chromium.launch(executable_path=executable(playwright), args=quiet)


if __name__ == "__main__":
    with sync_playwright() as playwright:
        if len(sys.argv) == 1:
            sys.exit(executable(playwright) is None)
        page = launch(playwright).new_page()
        page.goto(Path(sys.argv[1]).resolve().as_uri())
        page.wait_for_selector("body.ready")
        print(page.text_content("h1"))
