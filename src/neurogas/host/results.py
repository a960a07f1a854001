"""What a finished run reports and writes."""

import threading
from importlib import import_module
from typing import Any

from neurogas.host import netfile, ply
from neurogas.host.net import Net
from neurogas.readers import Dataset


def prepare_meanwhile() -> None:
    """SciPy and Matplotlib take over a second to load, which can pass while a core learns."""
    threading.Thread(target=import_module, args=["neurogas.host.plot"], daemon=True).start()


def figures(net: Net, data: Dataset) -> dict[str, Any]:
    from neurogas.host import measures

    return {
        "nodes": len(net.nodes),
        "edges": len(net.edges),
        "components": int(measures.components(len(net.nodes), net.edges).max()) + 1,
        **measures.fit(data.points, net.nodes)._asdict(),
        "topographic_product": measures.topographic_product(net.nodes, net.edges),
        "edges_given_up": net.state.counters["given_up"],
        "points": len(data.points),
        "skipped": data.skipped,
        "lag": net.settings.lag,
        "insert_every": net.settings.insert_every,
        "seed": net.seed,
        "total_patterns": net.patterns,
    }


def file_names(net: Net) -> list[str]:
    return ["net.json", "net.png", *(["net.ply"] if net.config.dimensions == 3 else [])]


def contents(net: Net, data: Dataset) -> dict[str, bytes]:
    from neurogas.host import plot

    writers = {
        "net.json": lambda: netfile.dumps(net).encode(),
        "net.png": lambda: plot.png(data, net.nodes, net.edges),
        "net.ply": lambda: ply.dumps(net).encode(),
    }
    return {name: writers[name]() for name in file_names(net)}
