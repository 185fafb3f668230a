"""browse.py PAGE UNIT [PICTURE]: uses a report in Chromium, and prints what it showed, as JSON."""

import json
import os
import shutil
import sys
import time
from pathlib import Path

from selenium.webdriver import ActionChains, Chrome, ChromeOptions
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

PIXELS = """
const canvas = document.querySelector("canvas");
const image = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height - 20);
return new Set(new Uint32Array(image.data.buffer)).size;
"""
PICTURE = "return document.querySelector('canvas').toDataURL()"


def open_browser():
    options = ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                 "disable-background-networking", "disable-component-update",
                 "disable-dev-shm-usage", "window-size=1280,1400"):
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    return Chrome(service=Service(shutil.which("chromedriver")), options=options)


def main(page, unit, picture=None):
    with open_browser() as browser:
        seconds = {}

        def find(selector):
            return browser.find_elements(By.CSS_SELECTOR, selector)

        def timed(name, action):
            start = time.monotonic()
            action()
            browser.execute_script("return document.body.offsetHeight")
            seconds[name] = round(time.monotonic() - start, 2)

        timed("open", lambda: browser.get(Path(page).resolve().as_uri()))
        if picture:
            browser.save_screenshot(picture)
        shown = {"text": {name: find(f"#{name}")[0].text for name in (
                     "figures", "legend", "units", "headers", "functions", "misses", "models")},
                 "foreign_elements": len(find("img, b")),
                 "colours_on_timeline": browser.execute_script(PIXELS)}
        before = browser.execute_script(PICTURE)
        timed("zoom", ActionChains(browser, 0).drag_and_drop_by_offset(
            find("canvas")[0], 100, 0).perform)
        shown["zooms"] = browser.execute_script(PICTURE) != before
        timed("filter", lambda: find("#units input")[0].send_keys(unit))
        timed("functions", find("#units td button")[0].click)
        shown["functions_of_first_match"] = len(find("#functions tbody tr"))
        print(json.dumps(shown | {"errors": browser.get_log("browser"), "seconds": seconds}))


main(*sys.argv[1:])
