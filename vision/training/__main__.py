"""`generate` makes scenes and `train` learns from them; `table` pictures a toy to test on."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from multiprocessing import Pool
from pathlib import Path

import cv2

from training.scene import Scene

PACKAGE = Path(__file__).parent.parent / "piranha_vision"
WEIGHTS = {"contents": PACKAGE / "weights.onnx", "hands": PACKAGE / "hands.onnx"}


def _make(make: Callable[[int], Scene], seed: int, path: Path) -> None:
    cv2.setNumThreads(1)
    make(seed).save(path)


def generate(folder: Path, toys: int, boards: int) -> None:
    """Each scene depends on its number alone, so a stopped run carries on where it was."""
    from training.flat import draw_scene
    from training.trace import trace_scene

    folder.mkdir(parents=True, exist_ok=True)
    wanted = [
        (make, seed, folder / f"{kind}{seed:05}.npz")
        for kind, make, count in (("board", draw_scene, boards), ("toy", trace_scene, toys))
        for seed in range(count)
    ]
    with Pool() as pool:
        pool.starmap(_make, [job for job in wanted if not job[2].exists()], chunksize=4)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("job", choices=["generate", "train", "table"])
    parser.add_argument("folder", type=Path, help="where the scenes are kept")
    parser.add_argument("--toys", type=int, default=1000, help="ray-traced scenes")
    parser.add_argument("--boards", type=int, default=600, help="drawn scenes")
    parser.add_argument("--network", choices=list(WEIGHTS), default="contents")
    parser.add_argument("--rate", type=float, default=3e-3, help="the peak learning rate")
    parser.add_argument("--steps", type=int, default=30000)
    parser.add_argument("--minutes", type=float, default=40, help="the cap on training")
    parser.add_argument("--start", type=Path, help="carry on from these weights")
    parser.add_argument("--out", type=Path, help="by default, the weights in the package")
    parser.add_argument("--seed", type=int, default=0, help="which table to picture")
    parser.add_argument("--frames", type=int, default=20, help="positions on the table")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    if args.job == "generate":
        generate(args.folder, args.toys, args.boards)
    elif args.job == "table":
        from training.table import write_table

        write_table(args.folder, args.seed, args.frames)
    else:
        from training.train import train

        out = args.out or WEIGHTS[args.network]
        train(args.network, args.folder, out, args.steps, args.minutes, args.start, args.rate)


if __name__ == "__main__":
    main()
