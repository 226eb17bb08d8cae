/* noisefloor-native KERNEL: times a native kernel on request. It alone links OpenBLAS. */
#include <cblas.h>
#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "kernel.h"
#include "noisefloor.h"

/* Longer than the runner takes between two observations, and far shorter than any pause that a condition asks for.
 * A core that sleeps in between wakes cold, which a bare loop of the same calls never does. */
static const int64_t SPIN_NS = 1000000;

static void observe(const Kernel *kernel, void *state, const struct noisefloor_request *request, FILE *replies)
{
    void (*run)(void *) = kernel->run;
    int64_t wall = 0;
    int64_t cpu = 0;
    int64_t repeats = 0;
    do {
        if (kernel->reset)
            kernel->reset(state);
        int64_t cpu_start = noisefloor_ns(NOISEFLOOR_CPU_CLOCK);
        struct timespec start;
        struct timespec end;
        clock_gettime(CLOCK_MONOTONIC, &start); /* the first read after a system call is a slow one */
        clock_gettime(CLOCK_MONOTONIC, &start);
        run(state);
        clock_gettime(CLOCK_MONOTONIC, &end);
        cpu += noisefloor_ns(NOISEFLOOR_CPU_CLOCK) - cpu_start;
        wall += (end.tv_sec - start.tv_sec) * INT64_C(1000000000) + end.tv_nsec - start.tv_nsec;
        repeats++;
    } while (wall < request->at_least_ns);
    fprintf(replies, "done\twall_ns=%" PRId64 "\tcpu_ns=%" PRId64 "\trepeats=%" PRId64, wall, cpu, repeats);
    kernel->summarise(state, replies);
    noisefloor_send(replies);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--libraries") == 0)
        return printf("%.15s, core %s\n", openblas_get_config(), openblas_get_corename()) < 0;
    FILE *replies = noisefloor_open_replies();
    const Kernel *kernel = argc == 2 ? kernel_find(argv[1]) : NULL;
    if (!kernel) {
        fputs("no such kernel\n", stderr);
        return 2;
    }
    /* The environment's count is clamped to the CPUs; this one is not. */
    openblas_set_num_threads((int)noisefloor_setting("NOISEFLOOR_THREADS"));
    KernelSettings settings = {(int)noisefloor_setting("NOISEFLOOR_SIZE"), (int)noisefloor_setting("NOISEFLOOR_BATCH"),
                               noisefloor_setting("NOISEFLOOR_SEED")};
    void *state = kernel->create(&settings);
    noisefloor_ready(replies);
    fprintf(replies, "\tthreads=%d\tversions=%.15s, core %s", kernel == &stream_kernel ? 1 : openblas_get_num_threads(),
            openblas_get_config(), openblas_get_corename());
    noisefloor_send(replies);
    for (struct noisefloor_request request; noisefloor_next_request(&request, SPIN_NS);)
        observe(kernel, state, &request, replies);
    kernel->destroy(state);
    return 0;
}
