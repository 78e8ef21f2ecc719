import ast
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import rltrace
from tests.running import COMMAND, ROOT, SCENARIOS, cli

LAYERS = (
    "model parsing stores exploration methods reading planning engine mistakes analysis exercises "
    "coursework marking simulation slides drawing output goldens cli api"
)
RANKS = {name: rank for rank, name in enumerate(LAYERS.split())}


@pytest.mark.parametrize("folder", [path.parent.name for path in ROOT.glob("rltrace/*/__init__.py")])
def test_imports_go_one_way(folder):
    nodes = [
        node
        for path in (ROOT / "rltrace" / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
    ]
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    used = {module.split(".")[1] for module in modules if module.startswith("rltrace.")}
    assert all(RANKS[other] <= RANKS[folder] for other in used)
    assert "reading" not in used or folder not in ("planning", "engine", "simulation")


def test_the_wheel_works_in_an_empty_folder():
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", "dist", ROOT], check=True
    )
    (wheel,) = Path("dist").iterdir()
    assert {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()} == {
        "rltrace",
        f"rltrace_cli-{rltrace.__version__}.dist-info",
    }
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "-t", "site", wheel], check=True
    )
    site = Path("site").absolute()
    os.mkdir("empty")

    def installed(*command):
        environment = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.run(
            command, cwd="empty", env=environment, capture_output=True, check=True
        ).stdout.decode()

    assert str(site) in installed(
        sys.executable, "-c", "from rltrace.reading.files import BUNDLED; print(BUNDLED)"
    )
    script = site / "bin/rltrace"
    for format_name in ("rich", "html", "beamer"):
        assert "0.195" in installed(script, "run", "sarsa-lecture.yaml", "--format", format_name)
    assert f"{len(SCENARIOS)} ok" in installed(script, "check") and "Wrote" in installed(
        script, "new", "my.yaml"
    )


def test_version():
    assert cli("--version").text == f"rltrace {rltrace.__version__}"


def test_the_shell_completes_scenario_names():
    asked = {"_RLTRACE_COMPLETE": "complete_bash", "COMP_WORDS": "rltrace run sarsa-l", "COMP_CWORD": "2"}
    assert (
        subprocess.run(COMMAND, env=os.environ | asked, capture_output=True, text=True).stdout
        == "sarsa-lecture\n"
    )
