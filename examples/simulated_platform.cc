// What train.c needs from its platform, on the exported AXI core as Verilator builds it.
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "Vneurogas.h"

static void clock_edge(Vneurogas &core) {
    for (int level : {0, 1}) {
        core.aclk = level;
        core.eval();
    }
}

static Vneurogas &core() {
    static Vneurogas *const instance = [] {
        auto *core = new Vneurogas;
        clock_edge(*core);
        core->aresetn = core->m_axis_tready = core->s_axi_bready = core->s_axi_rready = 1;
        core->s_axi_wstrb = 0xF;
        return core;
    }();
    return *instance;
}

// Up to the edge on which `signal` is high.
static void await(const CData &signal) {
    while (!signal) clock_edge(core());
}

static void check(uint32_t response, uint32_t offset) {
    if (!response) return;
    std::fprintf(stderr, "the register at 0x%03x refused an access\n", offset);
    std::exit(1);
}

extern "C" uint32_t read_register(uint32_t offset) {
    core().s_axi_araddr = offset;
    core().s_axi_arvalid = 1;
    await(core().s_axi_arready);
    clock_edge(core());
    core().s_axi_arvalid = 0;
    await(core().s_axi_rvalid);
    check(core().s_axi_rresp, offset);
    uint32_t value = core().s_axi_rdata;
    clock_edge(core());
    return value;
}

extern "C" void write_register(uint32_t offset, uint32_t value) {
    core().s_axi_awaddr = offset;
    core().s_axi_wdata = value;
    core().s_axi_awvalid = core().s_axi_wvalid = 1;
    await(core().s_axi_awready);
    clock_edge(core());
    core().s_axi_awvalid = core().s_axi_wvalid = 0;
    await(core().s_axi_bvalid);
    check(core().s_axi_bresp, offset);
    clock_edge(core());
}

extern "C" void send_pattern(const uint16_t *pattern) {
    core().s_axis_tdata = pattern[0] | uint32_t{pattern[1]} << 16;
    core().s_axis_tvalid = 1;
    await(core().s_axis_tready);
    clock_edge(core());
    core().s_axis_tvalid = 0;
}
