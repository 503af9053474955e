"""Plays the scenes of one module in headless Chromium, in the order in which they stand. tests/system/console.rs runs it.

Arguments after the module's name pick scenes by a part of their names.
With SCREENSHOTS set to a folder, each screen is left there: on a phone and a desktop, light and dark.
"""

import importlib
import shutil
import sys

from playwright.sync_api import expect, sync_playwright
from stage import PATIENCE_MS, mishaps

NAMES = ("chromium", "chromium-browser", "google-chrome", "/Applications/Chromium.app/Contents/MacOS/Chromium")

program = next(filter(None, map(shutil.which, NAMES)), None) or sys.exit("Chromium is not installed")
module = importlib.import_module(sys.argv[1])
parts = sys.argv[2:] or [""]
scenes = [scene for name, scene in vars(module).items() if name.startswith("scene_") and any(p in name for p in parts)]
assert scenes
expect.set_options(timeout=PATIENCE_MS)
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=program, args=["--no-proxy-server"])
    for scene in scenes:
        scene(browser)
        assert not mishaps, (scene.__name__, mishaps)
        for context in browser.contexts:
            context.close()
