"""python -m tests.fuzz SECONDS [TARGET]: coverage-guided fuzzing. Corpora and crashes are kept in .fuzz/."""

import subprocess
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["rltrace"]):
    from tests.fuzz.targets import SEEDS, is_taken, scenarios

seconds, *chosen = sys.argv[1:]
if not chosen:
    # The loader reaches the most code, so it gets half of the time.
    for target in SEEDS:
        share = int(seconds) / 2 / (1 if target is scenarios else len(SEEDS) - 1)
        subprocess.run([sys.executable, "-m", "tests.fuzz", str(round(share)), target.__name__], check=True)
    sys.exit()

(target,) = (target for target in SEEDS if target.__name__ in chosen)
corpus = Path(".fuzz", target.__name__)
corpus.mkdir(parents=True, exist_ok=True)
for index, seed in enumerate(SEEDS[target]):
    (corpus / f"seed-{index}").write_text(seed, "utf-8")
flags = [f"-max_total_time={seconds}", "-timeout=30", "-verbosity=0", f"-artifact_prefix={corpus}-"]
print(f"Fuzzing {target.__name__} for {seconds} s", flush=True)
atheris.Setup(
    [sys.argv[0], str(corpus), *flags, "-print_final_stats=1"],
    lambda data: is_taken(target, data.decode("utf-8", "ignore")) and None,
)
atheris.Fuzz()
