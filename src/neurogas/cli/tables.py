"""`neurogas cluster`, `classify` and `tour`: the applications for tables."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from neurogas.cli import options, values
from neurogas.cli.applied import Job
from neurogas.cli.output import counted
from neurogas.errors import InputError
from neurogas.golden import Config

if TYPE_CHECKING:
    from neurogas.readers import Dataset

Table = Annotated[Path, Argument(metavar="TABLE", help="A CSV file or other table.")]
Nodes = Annotated[
    int | None, Option(metavar="N", help="The size of the net.  [default: by the rows]")
]
_CLASSIFIER_PATTERNS_PER_NODE, _LEAST_PATTERNS, _MOST_PATTERNS = 1000, 50_000, 1_000_000


class Classifier(StrEnum):
    LVQ = "lvq"
    SOM = "som"


class Layer(StrEnum):
    FIXED = "fixed"
    DELTA = "delta"


def cluster(
    source: Table,
    *,
    columns: options.Columns = None,
    scale: options.Scale = False,
    nodes: Nodes = None,
    job: Job,
) -> None:
    """Find the clusters in a table, as the parts of a Growing Neural Gas.

    Writes clusters.csv, with a column beside your own, clusters.png and net.json.
    """
    import numpy as np

    from neurogas.apps import cluster as app
    from neurogas.host import plot, tables

    data = job.read(source, columns=values.names(columns))
    job.check_writable(["clusters.csv", "clusters.png"], source)
    distinct, of_rows = app.distinct_rows(data.points)
    config = Config(nodes=app.usual_nodes(len(distinct)) if nodes is None else nodes)
    net = job.learn(data, config, app.PATTERNS_PER_NODE * config.nodes, scale)
    labels, of_nodes = app.clusters(net, distinct)
    labels = labels[of_rows]
    sizes = np.bincount(labels).tolist()
    contents = {
        "clusters.csv": tables.beside(source, data, {"cluster": labels.tolist()}),
        "clusters.png": plot.png(plot.figure(data, net, (labels, of_nodes))),
    }
    shown = ", ".join(f"{size:,}" for size in sizes[:12]) + ", ..." * (len(sizes) > 12)
    fields = {"clusters": len(sizes), "sizes": sizes, "rows": len(labels), "skipped": data.skipped}
    job.finish(
        net, fields, [f"Found     {counted(len(sizes), 'cluster')}; rows: {shown}"], contents
    )


def classify(
    source: Table,
    *,
    label: Annotated[str, Option(metavar="COLUMN", help="The classes, by name or number from 1.")],
    predict: Annotated[
        Path | None, Option(metavar="TABLE", help="New rows to classify, with the same columns.")
    ] = None,
    algorithm: Annotated[
        Classifier, Option(help="LVQ, or a map with an LMS layer.")
    ] = Classifier.LVQ,
    layer: Annotated[
        Layer | None,
        Option(help="Ones and zeros, or trained by the delta rule.  [default: fixed; som: delta]"),
    ] = None,
    folds: Annotated[int, Option(metavar="K", help="For cross-validation.")] = 5,
    columns: options.Columns = None,
    scale: Annotated[bool, Option(help="Divide each column by its standard deviation.")] = True,
    nodes: Nodes = None,
    job: Job,
) -> None:
    """Learn a table's classes, say how well, and classify new rows.

    Writes classified.csv, with each row's class as cross-validation gave it, nodes.csv,
    classes.png and net.json; and for --predict, predictions.csv.
    """
    if algorithm is Classifier.SOM and layer is Layer.FIXED:
        raise InputError("a map's nodes have no classes, so its --layer cannot be fixed")
    from neurogas.apps import classify as app
    from neurogas.host import controls, plot, tables

    data = job.read(source, columns=values.names(columns), label=label)
    new = _new_rows(job, predict, source, data, label) if predict else None
    names = ["classified.csv", "nodes.csv", "classes.png", *["predictions.csv"] * bool(predict)]
    job.check_writable(names, source, predict or source)
    usual = controls.usual_prototypes(data)
    if algorithm is Classifier.SOM:
        usual = min(round((4 * usual) ** 0.5), 64) ** 2
    config = Config(algorithm=algorithm.value, nodes=usual if nodes is None else nodes)
    patterns = min(
        max(_CLASSIFIER_PATTERNS_PER_NODE * config.nodes, _LEAST_PATTERNS), _MOST_PATTERNS
    )
    trained = layer is Layer.DELTA or algorithm is Classifier.SOM

    def train(rows: Dataset) -> app.Classifier:
        return app.with_layer(job.learn(rows, config, patterns, scale), rows, trained)

    held_out, classifier = app.cross_validated(data, train, folds, job.seed or 0), train(data)
    assert data.labels is not None
    accuracy = float((held_out == data.labels).mean())

    def named(labels: Any, names: Any = data.classes) -> list[Any]:
        return [names[number] for number in labels]

    contents = {
        "classified.csv": tables.beside(
            source, data, {"predicted": named(held_out, data.spellings)}
        ),
        "nodes.csv": tables.written(
            [("node", "class"), *enumerate(named(classifier.of_nodes, data.spellings))]
        ),
        "classes.png": plot.png(
            plot.figure(data, classifier.net, (data.labels, classifier.of_nodes))
        ),
    }
    fields = {"accuracy": accuracy, "folds": folds, "classes": data.classes, "rows": len(held_out)}
    fields |= {"node_classes": named(classifier.of_nodes), "skipped": data.skipped}
    if predict and new:
        fields["predictions"] = named(found := classifier.predict(new.points))
        contents["predictions.csv"] = tables.beside(
            predict, new, {"predicted": named(found, data.spellings)}
        )
    line = f"Accuracy  {accuracy:.1%} in {folds} folds of {len(held_out):,} rows"
    job.finish(classifier.net, fields, [line], contents)


def _new_rows(job: Job, path: Path, source: Path, data: Dataset, label: str) -> Dataset:
    """Columns go by their names, where both tables have any. Otherwise they are in the source's
    order: all of its columns, all but the label, or only those that were learnt."""
    from neurogas.readers import columns, loader, table

    is_table, theirs = loader.kind_of(path) == loader.TABLE, table.names(source)
    ours = table.names(path) if is_table else []
    if any(ours) and all(data.columns):
        return job.read(path, columns=data.columns, any_rows=True)
    every, labelled = range(len(theirs)), columns.find_column(theirs, label.strip())
    layouts = [every, [index for index in every if index != labelled], sorted(data.sources)]
    layout = next((some for some in layouts if len(some) == len(ours)), layouts[-1])
    if not is_table or len(layout) == len(ours):
        chosen = [str(layout.index(index) + 1) for index in data.sources]
        if is_table or job.read(path, any_rows=True).points.shape[1] == len(chosen):
            return job.read(path, columns=chosen, any_rows=True)
    raise InputError(f"{path} must have the columns of {source}, with or without the label")


def tour(
    source: Annotated[Path, Argument(metavar="CITIES", help="A table, or a TSPLIB file.")],
    *,
    columns: options.Columns = None,
    nodes: Nodes = None,
    job: Job,
) -> None:
    """Find a short round trip, with a self-organising ring.

    Writes tour.csv, with your rows in order, tour.png and net.json.
    """
    import numpy as np

    from neurogas.apps import tour as app
    from neurogas.host import plot, tables
    from neurogas.readers import loader, table

    chosen = values.names(columns)
    if chosen is None and loader.kind_of(source) == loader.TABLE:
        chosen = app.coordinates(table.names(source))
    data = job.read(source, columns=chosen)
    cities = app.cities_of(data, chosen is not None)
    job.check_writable(["tour.csv", "tour.png"], source)
    places = replace(cities, points=app.places(cities))
    size = app.usual_nodes(len(cities.points)) if nodes is None else nodes
    config = Config(algorithm="som", grid="ring", nodes=size)
    # Cities that rounding puts in one place are still visited in turn.
    net = job.learn(
        places, config, app.usual_patterns(size), course={"rate": app.RATE}, allow_coarse=True
    )
    order = app.order(net, places.points)
    added: dict[str, Any] = {"city": data.spellings} if data.metric else {}
    added["stop"] = np.argsort(order).tolist()
    length, on_earth = app.length(cities, order), cities.metric in ("degrees", "GEO")
    contents = {
        "tour.csv": tables.beside(source, data, added, order.tolist()),
        "tour.png": plot.png(
            plot.round_trip(
                replace(cities, points=cities.points[:, ::-1]) if on_earth else cities, order
            )
        ),
    }
    line = f"Tour      {len(order):,} cities, length {length:.7g}{' km' * on_earth}"
    job.finish(net, {"order": order.tolist(), "length": length}, [line], contents)
