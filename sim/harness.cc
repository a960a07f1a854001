// The clock loop around a core compiled by CXXRTL. `compiled.py` loads it with ctypes.
#include "core.cc"

struct Harness {
    cxxrtl_design::p_neurogas core;
    uint64_t clock = 0;

    // No output depends on an input of the same clock, so one pass gives both what the ports showed
    // before the edge and the registers after it. `look` sees the former.
    template <class Look> void edge(Look look) {
        core.eval();
        look();
        core.commit();
        clock++;
    }
};

#pragma GCC visibility push(default)
extern "C" {

Harness *open_core() {
    auto *harness = new Harness;
    harness->core.p_rst.set(true);
    harness->edge([] {});
    harness->core.p_rst.set(false);
    harness->core.p_winner__ready.set(true);
    return harness;
}

void close_core(Harness *harness) { delete harness; }

// Returns the clock on which the first pattern was taken, or -1 if one waited `patience` clocks.
int64_t feed(Harness *harness, const uint32_t *words, uint64_t count, bool flush, uint64_t patience) {
    auto &core = harness->core;
    constexpr size_t size = decltype(core.p_pattern__data)::chunks;
    int64_t first = 0;
    core.p_pattern__valid.set(true);
    for (uint64_t t = 0; t < count; t++) {
        std::copy_n(words + t * size, size, core.p_pattern__data.data);
        core.p_pattern__flush.set(flush && t + 1 == count);
        bool taken = false;
        for (uint64_t waited = 0; !taken; waited++) {
            if (waited == patience) return -1;
            harness->edge([&] { taken = core.p_pattern__ready.get<bool>(); });
        }
        if (t == 0) first = harness->clock - 1;
    }
    core.p_pattern__valid.set(false);
    return first;
}

// Returns the first clock on which the core is idle, or -1.
int64_t finish(Harness *harness, uint64_t patience) {
    bool idle = false;
    for (uint64_t waited = 0; !idle; waited++) {
        if (waited == patience) return -1;
        harness->edge([&] { idle = harness->core.p_idle.get<bool>(); });
    }
    return harness->clock - 1;
}

// Returns the word read, -2 for a refusal, or -1 for no answer.
int64_t access_register(Harness *harness, uint32_t address, bool write, uint32_t word, uint64_t patience) {
    auto &core = harness->core;
    core.p_bus__valid.set(true);
    core.p_bus__address.set(address);
    core.p_bus__write.set(write);
    core.p_bus__write__data.set(word);
    int64_t answer = -1;
    for (uint64_t waited = 0; answer == -1 && waited < patience; waited++)
        harness->edge([&] {
            if (core.p_bus__ready.get<bool>())
                answer = core.p_bus__refused.get<bool>() ? -2 : int64_t{core.p_bus__read__data.get<uint32_t>()};
        });
    core.p_bus__valid.set(false);
    return answer;
}
}
