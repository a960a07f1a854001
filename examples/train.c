/* Trains a core of two dimensions on a ring, and prints its net. It needs only the exported
 * header, and three functions from your platform. simulated_platform.cc has them for Verilator. */
#include <stdio.h>
#include <stdlib.h>

#include "neurogas.h"

uint32_t read_register(uint32_t offset);
void write_register(uint32_t offset, uint32_t value);
void send_pattern(const uint16_t *pattern);

static void print_net(const neurogas_scale *scale)
{
    write_register(NEUROGAS_REG_HOLD, 1);
    for (uint32_t node = 0; node < NEUROGAS_NODES; node++) {
        write_register(NEUROGAS_REG_NODE, node);
        write_register(NEUROGAS_REG_COMMAND, NEUROGAS_COMMAND_READ_NODE);
        if (!read_register(NEUROGAS_REG_ALIVE))
            continue;
        double x = neurogas_from_fixed(scale, 0, read_register(NEUROGAS_REG_WEIGHT_0));
        double y = neurogas_from_fixed(scale, 1, read_register(NEUROGAS_REG_WEIGHT_1));
        printf("node %u %f %f\n", (unsigned)node, x, y);
        for (;;) {
            write_register(NEUROGAS_REG_COMMAND, NEUROGAS_COMMAND_NEXT_EDGE);
            uint32_t edge = read_register(NEUROGAS_REG_EDGE);
            if (!(edge & NEUROGAS_EDGE_FOUND_MASK))
                break;
            printf("edge %u %u\n", (unsigned)node, (unsigned)(edge & NEUROGAS_EDGE_PARTNER_MASK));
        }
    }
    write_register(NEUROGAS_REG_HOLD, 0);
}

int main(void)
{
    const double low[] = {-1, -1}, high[] = {1, 1};
    const neurogas_scale scale = neurogas_scale_for(low, high);

    write_register(NEUROGAS_REG_INSERT_EVERY, 1000);
    for (long sent = 0; sent < 1500L * NEUROGAS_NODES;) {
        double point[] = {2.0 * rand() / RAND_MAX - 1, 2.0 * rand() / RAND_MAX - 1};
        double square = point[0] * point[0] + point[1] * point[1];
        uint16_t pattern[NEUROGAS_DIMENSIONS];
        if (square > 0.8 && square < 1 && neurogas_to_fixed(&scale, point, pattern)) {
            send_pattern(pattern);
            sent++;
        }
    }
    print_net(&scale);
    return 0;
}
