"""Times the estimators beside MiniSom and scikit-learn, on one core. Prints Markdown tables."""

import time

import numpy as np
from minisom import MiniSom
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

from neurogas import SelfOrganisingMap

ROWS, PATTERNS, QUERIES = 10_000, (100_000, 1_000_000), 1_000_000


def seconds(job, *arguments, repeats=3, **options):
    """The best of some, in the processor's time."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        job(*arguments, **options)
        times.append(time.process_time() - start)
    return min(times)


def main():
    fits = " | ".join(f"`fit`, {count:,}" for count in PATTERNS)
    print(f"| Dimensions | MiniSom, patterns/s | {fits} | `predict`, s | `KMeans`, s |")
    print("| --- " * 6 + "|")
    for dimensions in (2, 13, 64):
        points = np.random.default_rng(0).random((QUERIES, dimensions))
        data, peer = points[:ROWS], MiniSom(10, 10, dimensions, sigma=3, learning_rate=0.5)
        # Its time is the same for each pattern.
        theirs = 20_000 / seconds(peer.train, data, 20_000, random_order=True)
        maps = [SelfOrganisingMap(n_patterns=count, random_state=0) for count in PATTERNS]
        ratios = [f"{m.n_patterns / seconds(m.fit, data) / theirs:.0f} ×" for m in maps]
        both = maps[0], KMeans(100, max_iter=2, random_state=0).fit(data)
        times = [f"{seconds(estimator.predict, points):.3f}" for estimator in both]
        print(f"| {' | '.join([str(dimensions), f'{theirs:,.0f}', *ratios, *times])} |", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
