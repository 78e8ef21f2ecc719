"""The manual's examples are run, and it names every flag, key and mistake."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
import typer
import yaml

from rltrace.cli.main import COMMANDS, build_app
from rltrace.methods import METHODS
from rltrace.mistakes.catalogue import CATALOGUE
from rltrace.reading import inner_keys, keys
from tests.running import ROOT, cli, write

PAGES = {path.name: path for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
TEXTS = {name: path.read_text("utf-8") for name, path in PAGES.items()}
MANUAL = "\n".join(TEXTS.values())
# A block of code, or a whole command in a table's first column.
EXAMPLE = re.compile(r"^```(\w+)\n(.*?)^```|^\| `(rltrace [^`]*)`", re.DOTALL | re.MULTILINE)


def shell(command, shown=""):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        command, shell=True, input="", capture_output=True, encoding="utf-8", env=os.environ | {"PATH": path}
    )
    assert done.returncode == shown.startswith("FAIL"), f"{command}\n{done.stderr}"
    assert all(part in done.stdout for part in shown.split("…\n")), f"{command}\n{done.stdout}"


def run_yaml(text):
    name = write(text.partition("\n")[0].removeprefix("# "), text)
    if name.endswith(".yml"):
        shell(yaml.safe_load(text)["jobs"]["check"]["steps"][-1]["run"])
    elif "\nalgorithm:" in text:
        assert cli("run", name).status == 0
        assert "\nexpect:" not in text or cli("check", name).status == (f"FAIL  {name}" in MANUAL)
    else:
        assert (
            f"rltrace grade sarsa-lecture {name}" in MANUAL
            or f"rltrace grade course/week3.yaml {name}" in MANUAL
        )


@pytest.mark.parametrize("page", PAGES)
def test_examples(page):
    for kind, text, command in EXAMPLE.findall(TEXTS[page]):
        if command:
            shell(command)
        elif kind == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
                shell(command, shown)
        elif kind == "yaml":
            run_yaml(text)
        elif kind == "python":
            runpy.run_path(write("example.py", text))
    for target in re.findall(r"(?:^|`)make (\w+)", TEXTS[page], re.MULTILINE):
        assert f"\n{target}:" in (ROOT / "Makefile").read_text()


@pytest.mark.parametrize("page", PAGES)
def test_links(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", TEXTS[page]):
        text = (PAGES[page].parent / (target or page)).read_text("utf-8")
        headings = [re.sub(r"[^\w ]", "", h).lower().replace(" ", "-") for h in re.findall(r"#+ (.*)", text)]
        assert not anchor or anchor in headings


def test_everything_is_documented():
    group = typer.main.get_command(build_app())
    flags = {
        o for c in (group, *group.commands.values()) for p in c.params for o in p.opts if o.startswith("-")
    }
    assert [name for name in (*flags, *CATALOGUE) if f"`{name}" not in TEXTS["commands.md"]] == []
    every_key = (
        keys.SCENARIO_KEYS | inner_keys.WORLD_KEYS | inner_keys.EXPERIMENT_KEYS | inner_keys.EPISODE_KEYS
    )
    words = [*every_key, *METHODS, *(choice for key in every_key.values() for choice in key.choices)]
    assert [word for word in words if f"`{word}" not in TEXTS["format.md"]] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(command):
    assert f"Example: rltrace {command}" in cli(command, "--help").text


def test_the_pictures_are_of_todays_output():
    def words(svg):
        return "".join(re.findall(r"<text[^>]*>([^<]*)", svg)).replace("&#160;", "").split()

    drawing = runpy.run_path(str(ROOT / "docs/picture.py"))
    terminal, slide = ((ROOT / "docs" / name).read_text("utf-8") for name in ("picture.svg", "slide.svg"))
    assert "".join(words(drawing["terminal_picture"]())) == "".join(words(terminal))
    assert slide.endswith(drawing["stamp"]())
