"""The HTML page, in headless Chromium."""

import os
import re
import shutil
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys

from tests.running import cli
from tests.test_exports import with_odd_names

CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
pytestmark = pytest.mark.skipif(not (CHROMIUM and DRIVER), reason="Chromium or its driver is not installed")
QUIET = (
    "headless disable-gpu no-first-run disable-background-networking disable-component-update disable-sync"
)


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    for flag in [*QUIET.split(), "disable-dev-shm-usage", *["no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as driver:
        yield driver


def open_page(browser, scenario="sarsa-lecture", media="", has_scripts=True):
    assert cli("run", scenario, "-o", "page.html").status == 0
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": media})
    browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": not has_scripts})
    browser.get(Path("page.html").absolute().as_uri())


def shown(browser, *keys):
    ActionChains(browser).send_keys(*keys).perform()
    return " ".join(browser.find_element("tag name", "main").text.split())


def test_steps_by_key_and_by_button(browser):
    open_page(browser)
    start = shown(browser)
    assert "SARSA on the ladybug" in start and "t = 1" not in start
    assert "We take" not in shown(browser, Keys.RIGHT) and "We take a₁ = left." in shown(browser, " ")
    assert shown(browser, Keys.LEFT, "b", "b") == start
    assert "0.195" in shown(browser, "nnn")
    browser.find_element("id", "back").click()
    assert "0.105" in shown(browser) and "0.195" not in shown(browser)
    browser.find_element("id", "next").click()
    assert "0.195" in shown(browser) and "Result" in shown(browser, "G")
    assert browser.get_log("browser") == []


@pytest.mark.parametrize("how", [{"media": "print"}, {"has_scripts": False}])
def test_everything_shows_once_in_print_and_without_scripts(browser, how):
    open_page(browser, **how)
    text = shown(browser)
    assert text.count("We take") == 3 and "0.195" in text and "Result" in text
    assert not browser.find_element("id", "next").is_displayed()


@pytest.mark.parametrize("scenario", [lambda: "gridworld-4x3", lambda: "cliff-walking", with_odd_names])
def test_fits_a_phone_and_fetches_nothing(browser, scenario):
    phone = {"width": 360, "height": 640, "deviceScaleFactor": 1, "mobile": True}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    open_page(browser, scenario())
    browser.find_element("id", "all").click()
    assert "Result" in shown(browser)
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 360
    assert not re.search(r"https?:|url\(|src=|href=", Path("page.html").read_text("utf-8"))
