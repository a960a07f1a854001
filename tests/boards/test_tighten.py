from neurogas.boards.tighten import tighten


def cell(kind, site, parameters=None, **connections):
    wires = {port: [net] if net else [] for port, net in connections.items()}
    attributes = {"NEXTPNR_BEL": site}
    return {
        "type": kind,
        "attributes": attributes,
        "parameters": parameters or {},
        "connections": wires,
    }


def test_a_far_register_takes_the_nearest_site_that_suits_it():
    cells = {f"lut{x}": cell("TRELLIS_COMB", f"X{x}/Y11/SLICEA.K0") for x in (11, 12, 40)}
    cells |= {
        "multiplier": cell("MULT18X18D", "X10/Y10/MULT18_0", A0=1, P0=2, P1=3, C0=None),
        "ram": cell("TRELLIS_COMB", "X10/Y11/SLICEA.K0", {"MODE": "DPRAM"}),
        "with_reset": cell("TRELLIS_FF", "X11/Y11/SLICEA.FF0", CLK=9, LSR=8, M=7, Q=6),
        "with_enable": cell("TRELLIS_FF", "X12/Y11/SLICEA.FF0", CLK=9, CE=8, M=7, Q=5),
        "factor": cell("TRELLIS_FF", "X40/Y11/SLICEA.FF0", CLK=9, M=7, Q=1),
        "product": cell("TRELLIS_FF", "X40/Y11/SLICEA.FF1", CLK=9, M=2, Q=10),
        "behind_a_lut": cell("TRELLIS_FF", "X40/Y11/SLICEB.FF0", CLK=9, DI=4, M=None, Q=1),
    }
    before = {name: c["attributes"]["NEXTPNR_BEL"] for name, c in cells.items()}
    tighten({"cells": cells, "settings": {}})
    moved = {"factor": "X12/Y11/SLICEB.FF0", "product": "X12/Y11/SLICEB.FF1"}
    assert {name: c["attributes"] for name, c in cells.items()} == {
        name: {"BEL": site} for name, site in (before | moved).items()
    }
    assert cells["multiplier"]["connections"]["C0"] == ["x"]


def test_only_an_ecp5_takes_it(neurogas):
    assert "ECP5" in neurogas("timing", "--board", "icebreaker", "--tight", status=2)
