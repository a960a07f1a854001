"""Patterns, winners and records as values on a design's ports."""

from collections.abc import Sequence

from neurogas.golden.config import packed
from neurogas.golden.design import AXIS_BITS, Design
from neurogas.golden.registers import DATA_BITS
from neurogas.golden.sampler import Kind, Record


def pattern_word(design: Design, x: Sequence[int], marked: bool, last: bool) -> dict[str, int]:
    """`marked` is the flush bit, or for a sampler the mark of an invalid point."""
    if design.interface == "axi":
        return {"s_axis_tdata": packed(x, AXIS_BITS), "s_axis_tuser": marked, "s_axis_tlast": last}
    marks = {"pattern_invalid": marked, "pattern_last": last}
    marks = marks if design.sampler else {"pattern_flush": marked}
    config = design.config
    label = {"pattern_label": x[-1]} if config.has_labels else {}
    return {"pattern_data": packed(x[: config.dimensions], config.input_bits), **label, **marks}


def winners_word(design: Design, winners: Sequence[int], last: bool) -> dict[str, int]:
    found, first, second, distance = winners
    if design.interface == "axi":
        data = first | second << 16 | distance << 32
        return {"m_axis_tdata": data, "m_axis_tuser": found, "m_axis_tlast": last}
    names = ("winner_found", "winner_first", "winner_second", "winner_distance")
    return dict(zip(names, winners, strict=True))


def record_word(design: Design, record: Record) -> dict[str, int]:
    words = packed(record.words, DATA_BITS)
    if design.interface == "axi":
        data, last = record.head | words << DATA_BITS, record.kind == Kind.END
        return {"m_axis_tdata": data, "m_axis_tuser": record.kind, "m_axis_tlast": last}
    return {"net_kind": record.kind, "net_head": record.head, "net_words": words}
