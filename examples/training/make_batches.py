"""Writes batches.npy: 50 batches of 16 rows, in which the target is 2 x0 - 3 x1 + 0.5 x2 + 1 with a little noise."""

from pathlib import Path

import numpy as np


def main() -> None:
    rng = np.random.default_rng(0)
    features = rng.standard_normal((50, 16, 3))
    targets = features @ [2.0, -3.0, 0.5] + 1.0 + 0.01 * rng.standard_normal((50, 16))
    batches = np.concatenate([features, targets[..., None]], axis=-1)
    np.save(Path(__file__).with_name("batches.npy"), batches.astype(np.float32))


if __name__ == "__main__":
    main()
