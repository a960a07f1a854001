// The clock loop around a core compiled by CXXRTL. `compiled.py` loads it with ctypes.
#include "core.cc"

struct Harness {
    cxxrtl_design::p_neurogas core;
    uint64_t clock = 0;
    // The first clock of the present stretch of idleness, or -1.
    int64_t idle_since = -1;

    // No output depends on an input of the same clock, so one pass gives both what the ports showed
    // before the edge and the registers after it. `look` sees the former.
    template <class Look> void edge(Look look) {
        core.eval();
        look();
        idle_since = !core.p_idle.get<bool>() ? -1 : idle_since < 0 ? int64_t(clock) : idle_since;
        core.commit();
        clock++;
    }
};

// Only a real-time core has this port.
template <class Core> auto is_done(Core &core, int) -> decltype(core.p_done.template get<bool>()) {
    return core.p_done.template get<bool>();
}
template <class Core> bool is_done(Core &, long) { return false; }

// Only LVQ has this one. Its word follows the pattern's. Both return the words that they add.
template <class Core> auto set_label(Core &core, const uint32_t *word, int) -> decltype(core.p_pattern__label.chunks + 0) {
    if (word) core.p_pattern__label.set(*word);
    return 1;
}
template <class Core> size_t set_label(Core &, const uint32_t *, long) { return 0; }

static void offer(cxxrtl_design::p_neurogas &core, const uint32_t *words, uint64_t row) {
    constexpr size_t size = decltype(core.p_pattern__data)::chunks;
    words += row * (size + set_label(core, nullptr, 0));
    std::copy_n(words, size, core.p_pattern__data.data);
    set_label(core, words + size, 0);
}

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

// Returns how many patterns were taken before the core was done, or -1 if one waited `patience`
// clocks. `first` gets the clock on which the first was taken.
int64_t feed(Harness *harness, const uint32_t *words, uint64_t count, bool flush, int64_t *first, uint64_t patience) {
    auto &core = harness->core;
    uint64_t t = 0, waited = 0;
    core.p_pattern__valid.set(true);
    for (bool done = false; t < count && !done; waited++) {
        if (waited == patience) return -1;
        offer(core, words, t);
        core.p_pattern__flush.set(flush && t + 1 == count);
        harness->edge([&] {
            done = is_done(core, 0);
            if (!core.p_pattern__ready.get<bool>()) return;
            if (t++ == 0) *first = harness->clock;
            waited = 0;
        });
    }
    core.p_pattern__valid.set(false);
    return t;
}

// Returns the first clock on which the core was idle, or -1.
int64_t finish(Harness *harness, uint64_t patience) {
    for (uint64_t waited = 0; waited < patience; waited++) {
        harness->edge([] {});
        if (harness->idle_since >= 0) return harness->idle_since;
    }
    return -1;
}

// One clock for each byte. In: a pattern arrives in an endless FIFO, the offered one has the flush
// bit, the reader is ready. Out: a pattern is taken, winners are offered, idle, done.
void play(Harness *harness, const uint32_t *words, const uint8_t *inputs, uint8_t *outputs, uint64_t clocks) {
    auto &core = harness->core;
    for (uint64_t t = 0, arrived = 0, taken = 0; t < clocks; t++) {
        arrived += inputs[t] & 1;
        if (arrived > taken) offer(core, words, taken);
        core.p_pattern__valid.set(arrived > taken);
        core.p_pattern__flush.set<bool>(inputs[t] & 2);
        core.p_winner__ready.set<bool>(inputs[t] & 4);
        harness->edge([&] {
            bool takes = arrived > taken && core.p_pattern__ready.get<bool>();
            outputs[t] = takes | core.p_winner__valid.get<bool>() << 1 | core.p_idle.get<bool>() << 2 | is_done(core, 0) << 3;
            taken += takes;
        });
    }
    core.p_pattern__valid.set(false);
    core.p_winner__ready.set(true);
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
