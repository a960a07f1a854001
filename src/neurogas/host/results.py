"""What a finished run reports and writes."""

import threading
from importlib import import_module
from typing import TYPE_CHECKING, Any

from neurogas.golden.ramps import patterns_left
from neurogas.host import netfile, ply, winners
from neurogas.host.controls import class_numbers
from neurogas.host.net import Net
from neurogas.host.scale import Floats
from neurogas.readers import Dataset

if TYPE_CHECKING:
    from neurogas.host.measures import Fit


def prepare_meanwhile() -> None:
    """SciPy and Matplotlib take over a second to load, which can pass while a core learns."""
    threading.Thread(target=import_module, args=["neurogas.host.plot"], daemon=True).start()


def fit(net: Net, points: Floats) -> Fit:
    """In the input's units, to the winner by the net's own distance."""
    from neurogas.host import measures

    return measures.fit(points, net.nodes, winners.nearest(net, points)[:, 0])


def measured(net: Net, points: Floats, every: bool = False) -> dict[str, Any]:
    """A net that learns no edges is judged by those that `points` induce."""
    from neurogas.host import measures, topology

    pairs, places = winners.nearest(net, points, 2), net.nodes * (net.scale.factors or 1)
    edges, neighbours = net.edges, net.neighbours
    if not net.config.has_edges and not net.config.has_grid:
        edges = neighbours = topology.induced(pairs)
    found = measures.fit(points, net.nodes, pairs[:, 0])._asdict() | {
        "topographic_product": topology.topographic_product(places, edges),
        "topographic_error": topology.topographic_error(pairs, neighbours),
    }
    if every:
        found |= {
            "spearman": topology.spearman(places, edges),
            "zrehen": topology.zrehen(places, edges),
            "c_measure": topology.c_measure(places, edges),
            "topographic_function": topology.topographic_function(
                len(places), pairs, edges, neighbours
            ),
        }
    return found


def figures(net: Net, data: Dataset, every: bool = False) -> dict[str, Any]:
    from neurogas.host import maps, topology

    config = net.config
    own: dict[str, Any] = {"simplices": len(net.simplices)} if config.has_simplices else {}
    if config.grows:
        own["insert_every"] = net.settings.insert_every
    else:
        own["schedule_left"] = patterns_left(net.settings.values, net.state.counters)
    if config.has_grid:
        own |= {
            "u_matrix": maps.u_matrix(net).tolist(),
            "hits": maps.hits(net, data.points).tolist(),
        }
    if config.has_labels:
        labels = net.class_numbers
        right = labels[winners.nearest(net, data.points)[:, 0]] == class_numbers(data, net.classes)
        own |= {"classes": len(net.classes), "training_accuracy": float(right.mean())}
    return {
        "nodes": len(net.nodes),
        "edges": len(net.edges),
        "components": int(topology.components(len(net.nodes), net.edges).max()) + 1,
        **measured(net, data.points, every),
        "edges_given_up": net.state.counters.get("given_up", 0),
        "points": len(data.points),
        "skipped": data.skipped,
        "lag": net.settings.lag,
        **own,
        "seed": net.seed,
        "total_patterns": net.patterns,
    }


def file_names(net: Net) -> list[str]:
    config = net.config
    return [
        "net.json",
        "net.png",
        *["net.ply"] * (config.dimensions == 3),
        *["map.png"] * config.has_grid,
    ]


def contents(net: Net, data: Dataset) -> dict[str, bytes]:
    from neurogas.host import maps, plot

    writers = {
        "net.json": lambda: netfile.dumps(net).encode(),
        "net.png": lambda: plot.png(plot.figure(data, net)),
        "net.ply": lambda: ply.dumps(net).encode(),
        "map.png": lambda: plot.png(maps.figure(net, data.points)),
    }
    return {name: writers[name]() for name in file_names(net)}
