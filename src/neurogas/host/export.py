"""The files that `generate` writes."""

from neurogas.golden import Config
from neurogas.hdl.export import verilog


def exported(config: Config, name: str) -> dict[str, bytes]:
    """By file name. Each starts with `name`, so that two cores can share a folder."""
    return {f"{name}.v": verilog(config, name).encode()}
