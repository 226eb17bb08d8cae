/* Workloads of known cost, and the bare loops that the harness is measured against.
 *   spin N               N dependent steps: 8000000 take about 8 ms
 *   work MS [EVERY SLOW] MS of CPU time; but SLOW in one run of EVERY, at random
 *   doze MS              MS of CPU time, and a sleep of up to as long, at random
 *   burst SEED SECONDS   busy and idle in turn, for exponential spans with a mean of half a second
 *   pulse MS             busy and idle in turn, for up to MS each, for ever
 *   walk KIB N           N dependent reads, scattered over so much memory
 *   clock                prints the cost of one clock read, in ns
 *   spawn N PATH         prints the median ns of N rounds of vfork, exec and wait4 */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "timing.h"

static void spin(long steps)
{
    uint64_t state = 3;
    while (steps-- > 0) {
        state = state * UINT64_C(0x9e3779b97f4a7c15) + 7;
        __asm__ volatile("" : "+r"(state));
    }
}

static void work(long milliseconds)
{
    int64_t end = noisefloor_ns(NOISEFLOOR_CPU_CLOCK) + milliseconds * 1000000;
    while (noisefloor_ns(NOISEFLOOR_CPU_CLOCK) < end)
        continue;
}

static long draw_below(long limit)
{
    uint32_t draw = 0;
    return getrandom(&draw, sizeof draw, 0) > 0 && limit > 0 ? draw % limit : 1;
}

static void doze(long milliseconds)
{
    work(milliseconds);
    usleep(draw_below(1000 * milliseconds));
}

static void pulse(long milliseconds)
{
    for (;;)
        doze(1 + draw_below(milliseconds));
}

static void walk(long kibibytes, long steps)
{
    size_t count = (size_t)kibibytes * 1024 / sizeof(uint32_t);
    uint32_t *cells = malloc(count * sizeof *cells);
    memset(cells, 1, count * sizeof *cells);
    for (uint32_t state = 1; steps-- > 0;) {
        state = state * 1664525 + cells[(uint64_t)state * count >> 32];
        __asm__ volatile("" : "+r"(state) : "r"(cells) : "memory");
    }
    free(cells);
}

static void burst(long seed, long seconds)
{
    srand48(seed);
    int64_t edge = noisefloor_ns(NOISEFLOOR_WALL_CLOCK);
    for (int64_t end = edge + seconds * 1000000000, busy = 1; edge < end; busy = !busy) {
        edge += (int64_t)(-5e8 * log1p(-drand48()));
        while (busy && noisefloor_ns(NOISEFLOOR_WALL_CLOCK) < edge)
            continue;
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &(struct timespec){edge / 1000000000, edge % 1000000000}, NULL);
    }
}

static void read_clock_often(void *unused)
{
    (void)unused;
    for (int i = 0; i < 1000; i++)
        noisefloor_ns(NOISEFLOOR_WALL_CLOCK);
}

static void spawn(void *argv)
{
    // NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    pid_t child = vfork();
    if (child == 0) {
        execv(*(char **)argv, argv);
        _exit(127);
    }
    // NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    wait4(child, NULL, 0, NULL);
}

int main(int argc, char **argv)
{
    long number = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
    if (argc == 3 && strcmp(argv[1], "spin") == 0)
        spin(number);
    else if (argc == 3 && strcmp(argv[1], "work") == 0)
        work(number);
    else if (argc == 5 && strcmp(argv[1], "work") == 0)
        work(draw_below(strtol(argv[3], NULL, 10)) == 0 ? strtol(argv[4], NULL, 10) : number);
    else if (argc == 3 && strcmp(argv[1], "doze") == 0)
        doze(number);
    else if (argc == 3 && strcmp(argv[1], "pulse") == 0)
        pulse(number);
    else if (argc == 4 && strcmp(argv[1], "walk") == 0)
        walk(number, strtol(argv[3], NULL, 10));
    else if (argc == 4 && strcmp(argv[1], "burst") == 0)
        burst(number, strtol(argv[3], NULL, 10));
    else if (argc == 2 && strcmp(argv[1], "clock") == 0)
        printf("%g\n", median_ns(read_clock_often, NULL, NULL, 200) / 1000);
    else if (argc == 4 && strcmp(argv[1], "spawn") == 0)
        printf("%g\n", median_ns(spawn, NULL, argv + 3, (size_t)number));
    else
        return 2;
    return 0;
}
