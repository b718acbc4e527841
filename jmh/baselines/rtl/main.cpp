// Runs a design under Verilator for a number of cycles, and prints the seconds that took and one output.
// The build defines OUTPUT, and PINSEC for that design, which takes the file of its program too.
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
    std::printf("%.6f %lu\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(), (unsigned long) top.OUTPUT);
}
