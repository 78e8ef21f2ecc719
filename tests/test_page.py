"""The HTML page, in headless Chromium."""

import base64
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.running import cli, write
from tests.test_exports import NAMES, needs_latex, small_world_with_odd_names, with_odd_names

CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
pytestmark = pytest.mark.skipif(not (CHROMIUM and DRIVER), reason="Chromium or its driver is not installed")
QUIET = (
    "headless disable-gpu no-first-run disable-background-networking disable-component-update disable-sync"
)
LAPTOP, PHONE, PROJECTOR = (1280, 720), (360, 640), (1920, 1080)
# Whether all of an element is within the window, and within each box around it that scrolls.
IS_IN_VIEW = """
const own = arguments[0].getBoundingClientRect();
const boxes = [new DOMRect(0, 0, innerWidth, document.querySelector("nav").offsetTop)];
for (let box = arguments[0].parentElement; box; box = box.parentElement)
  if (getComputedStyle(box).overflow === "auto") boxes.push(box.getBoundingClientRect());
return own.width > 0 && boxes.every((box) => own.top >= box.top - 2 && own.bottom <= box.bottom + 2
  && own.left >= box.left - 2 && own.right <= box.right + 2);
"""


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    for flag in [*QUIET.split(), "disable-dev-shm-usage", *["no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as driver:
        yield driver


def set_window(browser, size, zoom=1):
    width, height = (round(side / zoom) for side in size)
    metrics = {"width": width, "height": height, "deviceScaleFactor": zoom, "mobile": size == PHONE}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)


def open_page(browser, *arguments, address="", size=LAPTOP, media="", has_scripts=True, command="run"):
    assert cli(command, *(arguments or ["sarsa-lecture"]), "-o", "page.html").status == 0
    set_window(browser, size)
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": media})
    browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": not has_scripts})
    browser.get(Path("page.html").absolute().as_uri() + address)


def shown(browser, *keys):
    ActionChains(browser).send_keys(*keys).perform()
    return " ".join(browser.find_element("tag name", "main").text.split())


def wait_for_place(browser, place):
    WebDriverWait(browser, 20, 0.02).until(lambda _: browser.find_element("id", "place").text == place)


def seen(browser, selector):
    found = browser.find_elements("css selector", f".current {selector}")
    return [
        each for each in found if not browser.execute_script("return arguments[0].closest('.unseen')", each)
    ]


def test_steps_by_key_and_by_button(browser):
    open_page(browser)
    start = shown(browser)
    assert "SARSA on the ladybug" in start and "Step 1" not in start
    assert "observe" not in shown(browser, Keys.RIGHT) and "observe r₁ = 1" in shown(browser, " ")
    assert shown(browser, Keys.LEFT, "b", "b") == start
    assert "0.195" in shown(browser, "nnn")
    browser.find_element("id", "back").click()
    assert "0.105" in shown(browser) and "0.195" not in shown(browser)
    browser.find_element("id", "next").click()
    assert "0.195" in shown(browser) and "Result" in shown(browser, "G")
    assert "Space" in browser.find_element("tag name", "nav").text and browser.get_log("browser") == []


def test_space_goes_on_after_a_click_on_back_and_the_counter_is_the_titles(browser):
    open_page(browser, address="#step-2")
    browser.find_element("id", "back").click()
    assert "Step 3: from b" in shown(browser, "  ")
    wait_for_place(browser, "Step 3 of 3")


def test_the_address_holds_the_place(browser):
    open_page(browser, address="#step-2")
    assert "Step 2: from c" in shown(browser) and "Note:" in shown(browser)
    second_stage = shown(browser, "  ")
    assert browser.current_url.endswith("#step-3.2")
    browser.refresh()
    assert shown(browser) == second_stage
    browser.back()
    browser.back()
    wait_for_place(browser, "Step 2 of 3")
    browser.forward()
    wait_for_place(browser, "Step 3 of 3")
    assert "observe" not in shown(browser)


@pytest.mark.parametrize(("address", "title"), [("#step-3", "Steps 1 to 4"), ("#nonsense.7", "Naive Monte")])
def test_an_address_within_a_slide_or_of_none(browser, address, title):
    open_page(browser, "mc-naive", address=address)
    assert shown(browser).startswith(title)


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
@pytest.mark.parametrize(
    ("scenario", "address"),
    [
        ("sarsa-lecture", "#step-3.4"),
        ("gridworld-4x3", "#sweep-2"),
        ("cliff-walking", "#step-4"),
        ("mc-naive", "#episode-1.4"),
        ("ladybug-sarsa-lambda", "#step-3"),
        ("racecar-value-iteration", "#sweep-2"),
    ],
)
def test_what_has_just_changed_is_in_view(browser, scenario, address, size):
    open_page(browser, scenario, address=address, size=size)
    result = seen(browser, ".equation .strong.written:not(details *)")[-1]
    cell = result.get_attribute("data-cell")
    boxes = seen(browser, f'.board [data-cell="{cell}"]')
    in_view = [each for each in (result, *boxes) if browser.execute_script(IS_IN_VIEW, each)]
    assert result in in_view and len(in_view) > 1
    assert browser.execute_script("return document.documentElement.scrollWidth") <= size[0]


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
def test_the_cliffs_result_opens_on_its_path(browser, size):
    open_page(browser, "cliff-learned", "--detail=summary", address="#result", size=size)
    (path,) = seen(browser, 'path[stroke="var(--path)"]')
    assert browser.execute_script(IS_IN_VIEW, path) and "takes 13 steps" in shown(browser)


def test_folded_working_opens_and_a_number_lights_its_cell(browser):
    open_page(browser, "gridworld-4x3", address="#sweep-2")
    assert "V(1,1) :=" not in shown(browser)
    seen(browser, "summary")[-1].click()
    assert "V(1,1) :=" in shown(browser)
    number = seen(browser, '.working span[data-cell="old V((4,3))"]')[0]
    ActionChains(browser).move_to_element(number).perform()
    assert {cell.get_attribute("data-cell") for cell in seen(browser, "svg .lit")} == {"old V((4,3))"}


def test_each_number_stands_under_its_symbol(browser):
    open_page(browser, address="#step-3.4", size=PHONE)
    pairs = [(each.get_attribute("data-symbol"), each.text) for each in seen(browser, ".right .of-symbol")]
    assert pairs == [
        ("Q(s,a)", "0"),
        ("α", "0.1"),
        ("r", "1"),
        ("γ", "0.5"),
        ("Q(s′,a′)", "0.1"),
        ("Q(s,a)", "0"),
    ]


def test_type_fills_a_projector_and_follows_the_zoom(browser):
    def pixels():
        return browser.execute_script(
            "return parseFloat(getComputedStyle(document.querySelector('main')).fontSize) * devicePixelRatio"
        )

    open_page(browser, address="#step-3", size=PROJECTOR)
    usual = pixels()
    assert usual > 26
    set_window(browser, PROJECTOR, zoom=1.5)
    WebDriverWait(browser, 20, 0.02).until(lambda _: pixels() == pytest.approx(usual * 1.5, rel=0.01))


def test_a_long_run_is_light_and_all_of_it_opens(browser):
    open_page(browser, "cliff-learned", "--steps=1:300", address="#step-200")
    wait_for_place(browser, "Step 200 of 300")
    assert "Step 200: from" in shown(browser) and Path("page.html").stat().st_size < 1_300_000
    shown(browser, "a")
    count = "return document.querySelectorAll('main > section').length"
    WebDriverWait(browser, 60, 0.05).until(lambda _: browser.execute_script(count) == 301)


@pytest.mark.parametrize("how", [{"media": "print"}, {"has_scripts": False}])
def test_everything_shows_once_in_print_and_without_scripts(browser, how):
    open_page(browser, **how)
    text = shown(browser)
    assert text.count("We take") == 3 and "0.195" in text and "Result" in text
    assert not browser.find_element("id", "next").is_displayed()


def wide_table():
    actions = ", ".join(f"action{i}" for i in range(22))
    world = f"world: {{states: [here], actions: [{actions}]}}\ninit: -100.125\n"
    return write(
        "wide.yaml", f"{world}algorithm: q-learning\ngamma: 1\nalpha: 1\nepisodes: ['here, action3, 1, END']"
    )


@needs_latex
@pytest.mark.parametrize(
    ("scenario", "words"),
    [
        (wide_table, ["action21", "greedy"]),
        (lambda: "cliff-walking", ["11", "Result"]),
        (lambda: "mc-naive", ["N(s,a)"]),
    ],
)
def test_printing_loses_no_column_and_adds_no_blank_page(browser, scenario, words):
    open_page(browser, scenario(), address="#step-1.1")
    Path("page.pdf").write_bytes(base64.b64decode(browser.print_page()))
    text = subprocess.run(["pdftotext", "page.pdf", "-"], capture_output=True, encoding="utf-8").stdout
    assert all(page.strip() for page in text.split("\f")[:-1]) and set(words) <= set(text.split())


@pytest.mark.parametrize("scenario", [lambda: "gridworld-4x3", lambda: "cliff-walking", with_odd_names])
def test_fits_a_phone_and_fetches_nothing(browser, scenario):
    open_page(browser, scenario(), size=PHONE)
    browser.find_element("id", "all").click()
    assert "Result" in shown(browser)
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 360
    assert not re.search(r"https?:|url\(|src=|href=", Path("page.html").read_text("utf-8"))


def test_names_stay_text_in_a_picture(browser):
    open_page(browser, small_world_with_odd_names())
    texts = [each.get_attribute("textContent") for each in seen(browser, "svg text")]
    assert all(any(name in text for text in texts) for name in NAMES)
    assert browser.execute_script("return document.scripts.length") == 1 and browser.get_log("browser") == []


def test_simulate_writes_a_page_with_its_curves(browser):
    open_page(browser, "experiment-cliff", "--runs=8", command="simulate")
    text = shown(browser)
    assert "8 runs" in text
    assert "Return, by episode" in text and "moving mean over 10 episodes" in text and "q-learning" in text
