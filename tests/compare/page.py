"""The comparison's page in Chromium, opened as a file. Input is the mouse's and the keyboard's; checks read the screen."""

import io
import os
import shutil
import sys
from typing import Any

from PIL import Image
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.support.wait import WebDriverWait
from shot import Studio, expect, run_tests

RED, GREEN, WHITE, BLACK = (255, 0, 0), (0, 255, 0), (255, 255, 255), (0, 0, 0)
HOTTEST = (255, 250, 195)
TINTS = "flat.tint=[1,0,0],[0,1,0],[0.8,0,0]"
STAGE = "#stage canvas"

Color = tuple[int, ...]


def card(number: int, part: str = "canvas") -> str:
    return f".variant:nth-child({number}) {part}"


class Browser:
    def __init__(self) -> None:
        chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
        assert chromium and driver, "this test needs chromium and chromedriver"
        options: Any = webdriver.ChromeOptions()
        options.binary_location = chromium
        flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-sync"
        flags += " disable-component-update force-color-profile=srgb window-size=1200,800"
        for flag in flags.split() + ["no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(f"--{flag}")
        self.driver: Any = webdriver.Chrome(service=Service(driver), options=options)

    def open(self, studio: Studio) -> None:
        self.driver.get((studio.folder / "look/index.html").as_uri())
        self.settle()

    def settle(self) -> None:
        self.wait_for(lambda: self.find("body").get_attribute("aria-busy") == "false")
        expect(self.driver.get_log("browser"), [])

    def wait_for(self, condition: Any) -> None:
        WebDriverWait(self.driver, 30, poll_frequency=0.02).until(lambda _: condition())

    def find(self, selector: str) -> Any:
        return self.driver.find_element("css selector", selector)

    def actions(self) -> Any:
        chain: Any = ActionChains
        return chain(self.driver, duration=0)

    def click(self, selector: str) -> None:
        self.find(selector).click()

    def press(self, *keys: str) -> None:
        self.actions().send_keys(*keys).perform()

    def drag(self, selector: str, start: int, by: int) -> None:
        """Sideways, from `start` pixels to the right of the element's centre."""
        at_start = self.actions().move_to_element_with_offset(self.find(selector), start, 0)
        at_start.click_and_hold().move_by_offset(by, 0).release().perform()

    def colors(self, *spots: tuple[str, float, float]) -> list[Color]:
        """What one screenshot shows at fractions of elements' widths and heights."""
        boxes = [self.find(selector).rect for selector, _, _ in spots]
        screen = Image.open(io.BytesIO(self.driver.get_screenshot_as_png())).convert("RGB")
        return [
            screen.getpixel((box["x"] + x * box["width"], box["y"] + y * box["height"]))
            for box, (_, x, y) in zip(boxes, spots)
        ]

    def across(self, *fractions: float, y: float = 0.75) -> list[Color]:
        self.settle()
        return self.colors(*((STAGE, x, y) for x in fractions))

    def cards(self, x: float = 0.75, y: float = 0.75) -> list[Color]:
        return self.colors(*((card(number), x, y) for number in (1, 2, 3)))


def the_wipe_shows_a_beside_b(studio: Studio, browser: Browser) -> None:
    studio.compare("-f", "1", "--vary", TINTS)
    browser.open(studio)
    expect(browser.cards(), [RED, GREEN, (204, 0, 0)])
    assert not browser.find("#play").is_displayed()

    browser.click("#wipe")
    expect(browser.across(0.4, 0.6), [RED, GREEN])
    browser.drag("#divider", 0, 200)
    expect(browser.across(0.6, 0.75), [RED, GREEN])
    browser.press(*[Keys.LEFT] * 4, "x")
    expect(browser.across(0.4, 0.6), [GREEN, RED])
    browser.click("#choose-b option:nth-child(3)")
    expect(browser.across(0.4, 0.6), [GREEN, (204, 0, 0)])
    assert browser.find(card(3, "code")).is_displayed() and not browser.find(card(1, "code")).is_displayed()

    browser.click("#grid")
    browser.settle()
    browser.actions().double_click(browser.find(card(1))).perform()
    expect(browser.across(0.4, 0.6), [GREEN, RED])


def zoom_and_pan_move_all_pictures(studio: Studio, browser: Browser) -> None:
    studio.compare("-f", "1", "--vary", TINTS)
    browser.open(studio)
    browser.click("#zoom-in")
    browser.settle()
    browser.drag(card(2), -80, 160)
    browser.settle()
    expect(browser.cards(0.75, 0.25), [WHITE] * 3)

    browser.press("0", "w")
    expect(browser.across(0.4, 0.7, y=0.25), [WHITE, GREEN])
    over_white = ScrollOrigin.from_element(browser.find(STAGE), -220, -80)
    browser.actions().scroll_from_origin(over_white, 0, -720).perform()
    browser.wait_for(lambda: browser.across(0.02, 0.98) == [WHITE, WHITE])
    browser.click("#zoom-pixels")
    expect(browser.across(0.4, 0.6), [BLACK, BLACK])
    expect(browser.find("#zoom-value").text, "100%")


def the_heat_map_shows_differences_from_a(studio: Studio, browser: Browser) -> None:
    studio.compare("-f", "1", "--vary", TINTS)
    browser.open(studio)
    browser.click("#heat")
    browser.settle()
    same, far, near = browser.cards()
    expect([same, far], [BLACK, HOTTEST])
    assert 0 < near[0] < 128 and near[2] > near[0] > near[1], f"{near} is not purple"
    expect(browser.cards(0.25, 0.25), [BLACK] * 3)

    browser.find("#gain").send_keys(Keys.END)
    browser.click(card(3, ".as-a"))
    browser.settle()
    expect(browser.cards(), [HOTTEST, HOTTEST, BLACK])
    browser.press("w")
    expect(browser.across(0.4, 0.6), [HOTTEST, HOTTEST])


def playback_keeps_variants_together(studio: Studio, browser: Browser) -> None:
    studio.compare("--vary", TINTS)
    browser.open(studio)
    browser.press(Keys.LEFT)
    browser.settle()
    expect(browser.find("#frame-value").text, "frame 4")
    expect([blue for _, _, blue in browser.cards()], [153] * 3)
    browser.click("#scrub")
    browser.find("#scrub").send_keys(Keys.HOME, Keys.RIGHT)
    browser.settle()
    expect([blue for _, _, blue in browser.cards()], [51] * 3)

    seen: set[int] = set()

    def has_shown_three_frames() -> bool:
        blues = {blue for _, _, blue in browser.cards()}
        expect(len(blues), 1)
        seen.update(blues)
        return len(seen) >= 3

    browser.click("#play")
    browser.wait_for(has_shown_three_frames)
    browser.press(" ")
    browser.wait_for(lambda: browser.find("#play").text == "Play")
    browser.settle()
    expect(browser.find("#frame-value").text, f"frame {browser.cards()[0][2] // 51 + 1}")


def labels_stay_text_and_failures_show(studio: Studio, browser: Browser) -> None:
    note = "</script><b id='bold'>\"&amp; {{style}} é"
    studio.compare("-f", "1", "--vary", f"flat.note={note}", "--vary", "flat=broken,flat", status=1)
    browser.open(studio)
    expect(browser.find(card(2, ".label")).text, f"flat.note={note} flat=flat")
    expect(browser.driver.find_elements("id", "bold"), [])
    assert "broken.c:7:" in browser.find(card(1, ".error")).text
    assert not browser.find(card(2, ".error")).is_displayed()

    browser.click(card(2, ".copy"))
    browser.wait_for(lambda: browser.find(card(2, ".copy")).text == "Copied")
    browser.driver.get("data:text/html,<textarea></textarea>")
    browser.find("textarea").send_keys(Keys.CONTROL, "v")
    expect(browser.find("textarea").get_attribute("value"), studio.rows()[1]["command"])

    studio.compare("-f", "1", "--vary", "flat=broken", status=1)
    browser.open(studio)
    browser.press("w", "h", "x", "]", "+", "1", " ", Keys.RIGHT)
    browser.settle()
    assert browser.find(card(1, ".error")).is_displayed()


TESTS = [
    the_wipe_shows_a_beside_b,
    zoom_and_pan_move_all_pictures,
    the_heat_map_shows_differences_from_a,
    playback_keeps_variants_together,
    labels_stay_text_and_failures_show,
]

browser = Browser()
with browser.driver:
    sys.exit(run_tests(TESTS, browser))
