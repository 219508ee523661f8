"""Drives the pages of `explain` and `report` in Chromium: by keyboard, by mouse, in the dark and on a phone.

Usage: browser.py SCHNAP [FOLDER]. With a folder, it leaves screenshots there. `.ci/browser` installs what it needs.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

# It would break the page, or run as a script, if it were not treated as text.
BOT = "</script><img src=x onerror=alert(1)>&amp;"
RANKS = {"A": "ace", "T": "ten", "K": "king", "Q": "queen", "J": "jack"}
SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
HIDDEN = "a hidden card"
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@dataclass
class Explained:
    """An open page, with the JSON of its explanation and the record of the first game that it shows."""

    browser: Any
    result: dict[str, Any]
    record: dict[str, Any]
    report: Path

    def open(self, width: int, path: Path | None = None, scheme: str = "light") -> None:
        screen = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        self.browser.get((path or Path(self.result["page"])).as_uri())

    def ask(self, script: str, *arguments: Any) -> Any:
        return self.browser.execute_script(f"return {script}", *arguments)

    def brightness(self, selector: str, colour: str) -> float:
        """From 0 for black to 1 for white."""
        written = self.ask("getComputedStyle(arguments[0])[arguments[1]]", self.all(selector)[0], colour)
        return sum(map(int, re.findall(r"\d+", written)[:3])) / 765

    def all(self, selector: str) -> list[Any]:
        return list(self.browser.find_elements(By.CSS_SELECTOR, selector))

    def text(self, selector: str) -> str:
        return str(self.all(selector)[0].text)

    def cards(self, selector: str) -> list[str]:
        return sorted(card.get_attribute("aria-label") for card in self.all(f"{selector} .card[role=img]"))

    def press(self, *keys: str) -> None:
        webdriver.ActionChains(self.browser).send_keys(*keys).perform()

    def tab_to(self, selector: str) -> None:
        target = self.all(selector)[0]
        for _ in range(40):
            self.press(Keys.TAB)
            if self.browser.switch_to.active_element == target:
                return
        raise AssertionError(f"Tab never reaches {selector}")

    def step(self) -> int:
        """The move that is shown, counted from 1."""
        marks = [step.get_attribute("aria-current") for step in self.all("#timeline button")]
        return marks.index("true") + 1

    def too_wide(self) -> list[str]:
        """The parts of the page that stick out of the screen, or out of the card table. A wide table may scroll."""
        script = """
            const beyond = (edge) => (part) => part.getBoundingClientRect().right > edge + 0.5;
            const table = document.getElementById("table")?.getBoundingClientRect() ?? {};
            const parts = (selector) => [...document.querySelectorAll(selector)];
            const screen = document.documentElement;
            return [
                ...(screen.scrollWidth > screen.clientWidth ? [screen] : []),
                ...parts("body *:not(.scrolls *)").filter(beyond(screen.clientWidth)),
                ...parts("#table *").filter(beyond(table.right)),
            ].map((part) => part.outerHTML.slice(0, 80));
        """
        return list(self.browser.execute_script(script))


def names(cards: list[str]) -> list[str]:
    return sorted(f"{RANKS[card[0]]} of {SUITS[card[1]]}" for card in cards)


def it_needs_no_other_file_and_names_stay_text(page: Explained) -> None:
    page.open(1100)
    assert page.browser.execute_script("return performance.getEntriesByType('resource').length") == 0
    assert BOT in page.text("h1") and BOT in page.text("#story")
    assert not page.all("img")


def it_shows_the_figures_of_the_json(page: Explained) -> None:
    page.open(1100)
    assert [item.text for item in page.all(".findings li")] == [it["sentence"] for it in page.result["costliest"]]
    assert [cost.text for cost in page.all("#choices .cost")] == [f"{it['cost']:.2f}" for it in page.result["worst"]]
    assert f" {page.result['overall']['lost_per_deal']:.3f} " in page.text("#costs tr:nth-child(2)")

    table = unquote(page.all("#costs a[download$='.csv']")[0].get_attribute("href"))
    assert repr(page.result["by_phase"][0]["lost_per_deal"]) in table


def the_keyboard_steps_through_a_game(page: Explained) -> None:
    page.open(1100)
    worst = page.result["worst"]
    assert page.step() == worst[0]["step"]
    page.tab_to("#choices div:last-child button:last-child")
    page.press(Keys.ENTER)
    assert page.step() == worst[-1]["step"]
    assert f"{worst[-1]['cost']:.2f} game points more" in page.text("#story")

    page.press(Keys.HOME, Keys.ARROW_LEFT)
    assert page.step() == 1
    page.press(Keys.ARROW_RIGHT, Keys.ARROW_RIGHT, Keys.ARROW_LEFT)
    assert page.step() == 2
    page.press(Keys.END, Keys.ARROW_RIGHT)
    assert " wins " in page.text("#story")
    page.tab_to("#mistake")
    page.press(Keys.SPACE)
    assert page.step() == worst[-1]["step"]


def hidden_cards_show_only_on_the_switch(page: Explained) -> None:
    page.open(1100)
    seat = page.record["bots"].index(BOT)
    page.all("#timeline button")[0].click()
    assert page.cards("#own-hand") == names(page.record["hands"][seat])
    # If the opponent leads, the card that it plays is shown.
    assert page.cards("#opponent-hand").count(HIDDEN) >= 4
    assert page.cards("#stock") == [HIDDEN] * 9 + names(page.record["stock"][9:])

    page.tab_to("#reveal")
    page.press(Keys.SPACE)
    assert page.cards("#opponent-hand") == names(page.record["hands"][1 - seat])
    assert page.cards("#stock") == names(page.record["stock"])

    for step in page.record["steps"]:
        assert len(page.all("#values tr")) == len(step["legal"])
        page.press(Keys.ARROW_RIGHT)

    page.press(Keys.SPACE)
    page.all("#timeline .other")[0].click()
    assert not page.all("#values tr"), "the opponent's moves would give away its hand"


def it_fits_a_phone(page: Explained) -> None:
    page.open(375)
    assert page.too_wide() == []
    page.all("#reveal")[0].click()
    page.all("#timeline button")[0].click()
    for _ in page.record["steps"]:
        assert page.too_wide() == []
        page.all("#next")[0].click()
    assert " wins " in page.text("#story")


def each_finished_trick_is_shown_with_its_taker(page: Explained) -> None:
    page.open(1100)
    page.all("#timeline button")[0].click()
    trick: list[str] = []
    for step in page.record["steps"]:
        page.all("#next")[0].click()
        if step["move"] not in ("exchange", "close"):
            trick.append(step["move"][-2:])
        if len(trick) == 2:
            assert page.cards("#trick") == names(trick)
            assert page.text("#trick small").startswith("taken by ")
            trick.clear()


def a_tap_brings_the_explanation_into_view(page: Explained) -> None:
    page.open(375)
    for target in ["#choices button", "#timeline button"]:
        page.all(target)[0].click()
        story = page.ask("arguments[0].getBoundingClientRect()", page.all("#story")[0])
        assert story["top"] >= -1 and story["bottom"] <= 800


def both_pages_can_be_read_on_a_phone(page: Explained) -> None:
    for path in [None, page.report]:
        page.open(375, path)
        assert page.too_wide() == []
        heights = [text.size["height"] for text in page.all(".plot.narrow text") if text.is_displayed()]
        assert min(heights) >= 10


def both_pages_follow_dark_mode(page: Explained) -> None:
    for path in [None, page.report]:
        for scheme, is_dark in [("light", False), ("dark", True)]:
            page.open(1100, path, scheme)
            assert (page.brightness("body", "backgroundColor") < 0.5) == is_dark
            assert (page.brightness("body", "color") > 0.5) == is_dark


def it_logs_no_error(page: Explained) -> None:
    assert page.browser.get_log("browser") == []


CHECKS: list[Callable[[Explained], None]] = [
    it_needs_no_other_file_and_names_stay_text,
    it_shows_the_figures_of_the_json,
    the_keyboard_steps_through_a_game,
    hidden_cards_show_only_on_the_switch,
    it_fits_a_phone,
    each_finished_trick_is_shown_with_its_taker,
    a_tap_brings_the_explanation_into_view,
    both_pages_can_be_read_on_a_phone,
    both_pages_follow_dark_mode,
    it_logs_no_error,
]


def on_path(program: str) -> str:
    return shutil.which(program) or sys.exit(f"{program} is not on the PATH; .ci/browser installs it")


def start_browser(profile: Path) -> Any:
    options = webdriver.ChromeOptions()
    options.binary_location = on_path("chromium")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    for flag in [*FLAGS, f"--user-data-dir={profile}"]:
        options.add_argument(flag)
    # Its sandbox works neither for root, nor for a plain user on Ubuntu 24.04. It opens only our own pages.
    options.add_argument("--no-sandbox")
    return webdriver.Chrome(options=options, service=webdriver.ChromeService(on_path("chromedriver")))


def take_screenshots(page: Explained, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for width in [1100, 375]:
        page.open(width)
        for part in ["header", "#viewer", "#costs figure", "#habits figure", "#hands figure"]:
            page.all(part)[0].screenshot(str(folder / f"{width}-{part.split()[0].lstrip('#')}.png"))


def main(program: Path, folder: Path, screenshots: Path | None) -> None:
    def schnap(*arguments: str) -> Any:
        command = [str(program), *arguments, "--dir", str(folder), "--json", "--quiet"]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)

    bots = f'rand:name="{BOT}",rdeep'
    schnap("tournament", "--bots", bots, "--games", "100", "--rules", "standard", "--name", "duel")
    result = schnap("explain", "duel", "--judge", "net", "--worlds", "4", "--worst", "2", "--by", "count(hand & aces)")
    record = schnap("replay", "duel", "--game", str(result["worst"][0]["game"]))
    report = Path(schnap("report")["report"])

    with start_browser(folder / "profile") as browser:
        page = Explained(browser, result, record, report)
        for check in CHECKS:
            check(page)
            print("ok:", check.__name__.replace("_", " "))
        if screenshots:
            take_screenshots(page, screenshots)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]).resolve(), Path(scratch), Path(sys.argv[2]) if sys.argv[2:] else None)
