"""net.ply: a 3-D net as vertices and edges, for MeshLab, Blender or Open3D."""

from neurogas.host.net import Net


def dumps(net: Net) -> str:
    # Doubles, because survey coordinates lose whole centimetres in a float.
    lines = [
        "ply",
        "format ascii 1.0",
        f"element vertex {len(net.nodes)}",
        *(f"property double {axis}" for axis in "xyz"),
        f"element edge {len(net.edges)}",
        "property int vertex1",
        "property int vertex2",
        "end_header",
        *(" ".join(map(repr, row)) for row in net.nodes.tolist() + net.edges.tolist()),
    ]
    return "\n".join(lines) + "\n"
