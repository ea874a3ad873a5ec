"""Runs and times the command."""

import subprocess
import time
from collections.abc import Callable
from pathlib import Path

MINHP = Path(__file__).resolve().parents[1] / "target/release/minhp"


def minhp(arguments: str) -> str:
    ran = subprocess.run([MINHP, *arguments.split()], capture_output=True, text=True)
    if ran.returncode not in (0, 1, 3):
        raise RuntimeError(ran.stderr)
    return ran.stdout.strip()


def peak_megabytes(arguments: str) -> float:
    # A child of this process would start from this process's peak.
    command = ["time", "-f", "%M", str(MINHP), *arguments.split()]
    ran = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
    return int(ran.stderr.split()[-1]) * 1024 / 1e6


def timed(work: Callable[[], object]) -> tuple[float, object]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def race(*rivals: Callable[[], object], turns: int = 5, agree: bool = True) -> list[float]:
    """The best seconds of each. They take turns, and must give the same answer."""
    results = [[timed(rival) for rival in rivals] for _ in range(turns)]
    answers = {str(answer) for turn in results for _, answer in turn}
    if agree and len(answers) != 1:
        raise RuntimeError(f"the answers differ: {answers}")
    return [min(seconds for seconds, _ in times) for times in zip(*results, strict=True)]


def ms(seconds: float) -> str:
    return f"{seconds * 1e3:.1f} ms" if seconds < 0.1 else f"{seconds * 1e3:,.0f} ms"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*names: str) -> None:
    row(*names)
    print("|---" * len(names) + "|")
