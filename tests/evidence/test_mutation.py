"""`mutate`, and the proof that a mutant is harmless."""

import re

import pytest

from neurogas.evidence import mutation
from neurogas.evidence.circuit import Netlist
from neurogas.evidence.equivalence import is_harmless
from neurogas.tools import run_yosys

#: `ring` has at most one bit set. The register `late` reaches a port only beside a reply.
TOY = """\
module toy(input clk, rst, bus_valid, bus_write, bus_address, bus_write_data, input [2:0] mutant,
           output reg bus_ready, output bus_refused, output reg idle);
  reg [2:0] ring;
  reg [5:0] count;
  reg late;
  assign bus_refused = late;
  always @(posedge clk) begin
    ring <= rst ? 1 : {ring, ring[2]};
    count <= rst ? 0 : count + 1;
    bus_ready <= ring[0];
    late <= mutant == 2 && !ring[0] || mutant == 3 && ring[0] ? 1 : bus_write;
    idle <= mutant == 1 ? ring[0] ^ ring[1] : (ring[0] | ring[1]) ^ (mutant == 4 && count == 50);
  end
endmodule
"""


def test_only_mutants_that_never_show_are_proved_harmless(tmp_path):
    (tmp_path / "toy.v").write_text(TOY)
    run_yosys(f"read_verilog toy.v\nproc\n{mutation.TO_AIGER}", tmp_path)
    netlist = Netlist((tmp_path / "aag").read_text(), (tmp_path / "map").read_text())
    assert [is_harmless(netlist, mutant) for mutant in range(1, 5)] == [True] * 2 + [False] * 2


def test_a_few_mutants_are_caught(neurogas, monkeypatch):
    monkeypatch.setattr(mutation, "CORES", {"lvq": mutation.CORES["lvq"]})
    monkeypatch.setattr(mutation, "default_patterns", lambda config: 100)
    result = neurogas("mutate", "--mutants", 3, "--jobs", 1)
    assert result["caught"] == 3
    assert len({mutant["mutation"] for mutant in result["mutants"]}) == 3


def test_mutated_flip_flops_keep_their_start_values(tmp_path, monkeypatch):
    source = """\
module neurogas(input clk, input [3:0] d, output reg [3:0] q = 4'b0111);
  always @(posedge clk) q <= d;
endmodule
"""
    monkeypatch.setattr(mutation, "verilog", lambda config: source)
    monkeypatch.setattr(mutation, "vectors", lambda config, clocks: [])
    mutation.Brood(mutation.CORES["lvq"], 24, 0, tmp_path, print)
    written = (tmp_path / "mutants.v").read_text()
    assert sorted(re.findall(r"reg \S+ +(?:= 1'h(\d))?;", written)) == ["0", "1", "1", "1"]


@pytest.mark.slow
def test_a_bench_that_checks_nothing_fails(neurogas, monkeypatch):
    real = mutation.vectors
    monkeypatch.setattr(mutation, "vectors", lambda *a: ((ins, {}) for ins, _ in real(*a)))
    monkeypatch.setattr(mutation, "default_patterns", lambda config: 100)
    assert neurogas("mutate", "--mutants", 1, status=1)["mutants"][0]["fate"] == "survived"
