"""Time and memory of scoring one document of 50,000 mentions: `python benchmarks/metric.py`."""

import random
import resource
import time

from coref_metric.coref_scores import score_corpus

MENTIONS = 50_000


def clusters_of(entities: list[int]) -> list[list[tuple[int, int]]]:
    clusters: dict[int, list[tuple[int, int]]] = {}
    for word, entity in enumerate(entities):
        clusters.setdefault(entity, []).append((word, word))
    return list(clusters.values())


def main() -> None:
    generator = random.Random(0)

    def drawn(entities: int) -> list[int]:
        return [generator.randrange(entities) for _ in range(MENTIONS)]

    novel = [int(generator.paretovariate(0.15)) for _ in range(MENTIONS)]  # a few huge entities and many singletons
    cases = {
        "like a novel, a fifth wrong": (
            novel,
            [generator.choice(novel) if generator.random() < 0.2 else e for e in novel],
        ),
        "one entity against singletons": ([0] * MENTIONS, list(range(MENTIONS))),
        "one chain of overlapping pairs": ([i // 2 for i in range(MENTIONS)], [(i + 1) // 2 for i in range(MENTIONS)]),
        **{f"unrelated, {count:,} entities": (drawn(count), drawn(count)) for count in (500, 10_000, 25_000)},
    }
    for name, (key, response) in cases.items():
        start = time.perf_counter()
        score_corpus([clusters_of(key)], [clusters_of(response)])
        print(f"{name:<36}{time.perf_counter() - start:6.2f} s", flush=True)
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MiB")


if __name__ == "__main__":
    main()
