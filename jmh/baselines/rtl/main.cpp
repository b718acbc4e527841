// Runs a design under Verilator for a number of cycles, and prints the seconds that took and one output.
// The build defines SIGNAL, and PINSEC for that design, which takes the file of its program too.
// With RANDOM_BLOCKS it takes a seed, and gives the hash core the random inputs of that seed in a batch.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>

#include "Vtop.h"
#include "Vtop___024root.h"

#ifdef PINSEC
static void cycle(Vtop &top, long k) {
    top.io_axiClk = 1;
    top.eval();
    top.io_axiClk = 0;
    top.io_vgaClk = ~k & 1;
    top.eval();
}

static void prepare(Vtop &top, const char *program) {
    std::ifstream in(program);
    std::string line;
    std::getline(in, line);
    for (int k = 0; std::getline(in, line); k++) {
        unsigned long word = std::stoul(line, nullptr, 16);
        top.rootp->Pinsec__DOT__axi_ram__DOT__ram_symbol0[k] = word;
        top.rootp->Pinsec__DOT__axi_ram__DOT__ram_symbol1[k] = word >> 8;
        top.rootp->Pinsec__DOT__axi_ram__DOT__ram_symbol2[k] = word >> 16;
        top.rootp->Pinsec__DOT__axi_ram__DOT__ram_symbol3[k] = word >> 24;
    }
    top.io_asyncReset = 1;
    top.eval();
    for (long k = 0; k < 20; k++) cycle(top, k);
    top.io_asyncReset = 0;
}
#elif defined(RANDOM_BLOCKS)
static const uint64_t GOLDEN = 0x9E3779B97F4A7C15;
static uint64_t stream, blockSalts[8], startSalt;

static uint64_t mix(uint64_t z) {
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
}

static uint64_t salt(const std::string &name, int limb) {
    uint32_t hash = 0;
    for (char c : name) hash = 31 * hash + c;
    return mix(mix((int32_t) hash) + limb);
}

static void cycle(Vtop &top, long k) {
    uint64_t now = mix(stream + k * GOLDEN);
    for (int limb = 0; limb < 8; limb++) {
        uint64_t bits = mix(now + blockSalts[limb]);
        top.block[2 * limb] = bits;
        top.block[2 * limb + 1] = bits >> 32;
    }
    top.start = mix(now + startSalt) >> 61 == 0;
    top.clk = 0;
    top.eval();
    top.clk = 1;
    top.eval();
}

static void prepare(Vtop &, const char *seed) {
    stream = mix(std::atol(seed) + GOLDEN);
    for (int limb = 0; limb < 8; limb++) blockSalts[limb] = salt("block", limb);
    startSalt = salt("start", 0);
}
#else
static void cycle(Vtop &top, long) {
    top.clk = 1;
    top.eval();
    top.clk = 0;
    top.eval();
}

static void prepare(Vtop &top, const char *) {
    top.eval();
}
#endif

int main(int, char **argv) {
    Vtop top;
    prepare(top, argv[2]);
    long cycles = std::atol(argv[1]);
    auto start = std::chrono::steady_clock::now();
    for (long k = 0; k < cycles; k++) cycle(top, k);
    std::printf("%.6f %lu\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(), (unsigned long) top.SIGNAL);
}
