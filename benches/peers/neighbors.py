"""Times spherule's neighbour lists against vesin and SciPy's cKDTree, in turns.

Run `pip install -r requirements.txt`, and then `python neighbors.py`, in this folder.
"""

import math
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import vesin  # type: ignore[import-untyped]
from numpy.typing import NDArray
from scipy.spatial import cKDTree

Array = NDArray[np.float64]
# One search. It gives its time in seconds, and the distances' count and sum.
Run = Callable[[], tuple[float, int, float]]

DENSITY = 0.1
TURNS = 7
STEPS = 50
# The standard deviation of a step on each axis: that of oxygen at 300 K, in 1 fs.
STEP_DEVIATION = 0.004
CELLS = {
    "orthorhombic": np.diag([1.0, 1.1, 0.9]),
    # A truncated octahedron, in which proteins are often solvated.
    "triclinic": np.array(
        [[3, 0, 0], [1, math.sqrt(8), 0], [-1, math.sqrt(2), math.sqrt(6)]]
    ),
}


def scene(shape: Array, count: int) -> tuple[Array, Array]:
    """Random points at the density of water's atoms, and their cell."""
    cell = shape * (count / DENSITY / np.linalg.det(shape)) ** (1 / 3)
    return np.random.default_rng(1).random((count, 3)) @ cell, cell


def timed(search: Callable[[], Array]) -> Run:
    def run() -> tuple[float, int, float]:
        start = time.perf_counter()
        distances = search()
        return time.perf_counter() - start, len(distances), float(distances.sum())

    return run


@contextmanager
def spherule(points: Array, cell: Array, cutoff: float) -> Iterator[Run]:
    """Starts `src/bin/neighbors.rs`, which times one search for each line that it reads."""
    with subprocess.Popen(
        ["cargo", "run", "-q", "--release", "--bin", "neighbors"],
        cwd=Path(__file__).parent,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as child:

        def run() -> tuple[float, int, float]:
            assert child.stdout is not None
            print(file=child.stdin, flush=True)
            seconds, count, total = child.stdout.readline().split()
            return float(seconds), int(count), float(total)

        print(cutoff, *cell.flat, *points.flat, file=child.stdin)
        yield run


def distances_by(calculator: vesin.NeighborList, points: Array, cell: Array) -> Array:
    """The calculator keeps its buffers, and its results are not copied."""
    distances: Array = calculator.compute(points, cell, True, "PSd", copy=False)[2]
    return distances


def by_vesin(points: Array, cell: Array, cutoff: float) -> Run:
    calculator = vesin.NeighborList(cutoff=cutoff, full_list=False, n_threads=1)
    return timed(partial(distances_by, calculator, points, cell))


def by_scipy(points: Array, cell: Array, cutoff: float) -> Run:
    """SciPy gives only indices, so NumPy works out the shifts and distances."""
    sides = cell.diagonal()

    def search() -> Array:
        tree = cKDTree(points, boxsize=sides, balanced_tree=False)
        i, j = tree.query_pairs(cutoff, output_type="ndarray").T
        steps = points[j] - points[i]
        steps -= np.rint(steps / sides) * sides
        distances: Array = np.sqrt(np.einsum("ij,ij->i", steps, steps))
        return distances

    return timed(search)


def race(runs: list[Run]) -> list[tuple[float, int, float]]:
    """Each run's median time, with its count and sum. The first turn warms up."""
    turns = [[run() for run in runs] for _ in range(TURNS + 1)][1:]
    return [
        (statistics.median(result[0] for result in results), *results[0][1:])
        for results in zip(*turns, strict=True)
    ]


def row(name: str, cutoff: float) -> str:
    small, large = scene(CELLS[name], 50_000), scene(CELLS[name], 500_000)
    peers = [by_vesin, by_scipy] if name == "orthorhombic" else [by_vesin]
    with spherule(*small, cutoff) as ours, spherule(*large, cutoff) as ours_large:
        runs = [ours, ours_large, *(peer(*small, cutoff) for peer in peers)]
        (seconds, count, total), (large_seconds, large_count, _), *theirs = race(runs)
    assert all(n == count and math.isclose(s, total) for _, n, s in theirs)
    ratios = [f"{seconds / other:.2f}" for other, _, _ in theirs] + [""]
    growth = large_seconds / large_count / (seconds / count)
    cells = [name, cutoff, f"{seconds / count * 1e9:.1f}", *ratios[:2], f"{growth:.2f}"]
    return "| " + " | ".join(map(str, cells)) + " |"


def moving_row(cutoff: float, skin: float) -> str:
    """Every point moves at each step. vesin keeps its list until one has gone half the skin."""
    points, cell = scene(CELLS["orthorhombic"], 50_000)
    velocities = np.random.default_rng(2).normal(0, STEP_DEVIATION, points.shape)
    kept = vesin.NeighborList(cutoff=cutoff, full_list=False, n_threads=1, skin=skin)
    threaded = vesin.NeighborList(cutoff=cutoff, full_list=False)
    seconds = np.zeros(3)
    for step in range(STEPS + 1):
        moved = points + velocities * step
        with spherule(moved, cell, cutoff) as ours:
            # The first search of a new process has yet to make its buffers.
            ours()
            results = [
                ours(),
                timed(partial(distances_by, kept, moved, cell))(),
                timed(partial(distances_by, threaded, moved, cell))(),
            ]
        assert len({count for _, count, _ in results}) == 1
        if step > 0:
            seconds += [result[0] for result in results]
    ratios = seconds[0] / seconds[1:]
    return f"| {cutoff} | {skin} | {ratios[0]:.2f} | {ratios[1]:.2f} |"


def main() -> None:
    print("| Cell | Cutoff | ns a neighbour | / vesin | / SciPy | 500,000 / 50,000 |")
    print("|---|---:|---:|---:|---:|---:|")
    for name in CELLS:
        for cutoff in (5.0, 10.0):
            print(row(name, cutoff), flush=True)
    print("\n| Cutoff | Skin | / vesin with that skin | / vesin on every core |")
    print("|---:|---:|---:|---:|")
    print(moving_row(5.0, 1.0))


if __name__ == "__main__":
    main()
