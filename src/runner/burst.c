#include "runner/burst.h"

#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/random.h"

/* Spans vary by half their mean either way: an exponential one could outlast the gate's patience. */
G_NORETURN static void burst_forever(const Context *context, GRand *random, double until)
{
    for (;;) {
        until += context->load_quiet * g_rand_double_range(random, 0.5, 1.5);
        g_usleep((gulong)(MAX(until - clock_now(), 0) * 1e6));
        until += context->load_busy * g_rand_double_range(random, 0.5, 1.5);
        while (clock_now() < until)
            continue;
    }
}

GArray *burst_start(const Context *context, int seed, int cpus)
{
    GArray *processes = g_array_new(FALSE, FALSE, sizeof(pid_t));
    g_autoptr(GRand) random = random_stream(seed, "load %s", context->name);
    double start = clock_now() - context->load_quiet / 2;
    pid_t parent = getpid();
    for (int i = 0; context->load_busy > 0 && i < 2 * cpus; i++) {
        pid_t process = fork();
        if (process > 0)
            g_array_append_val(processes, process);
        if (process != 0)
            continue;
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        prctl(PR_SET_NAME, "noisefloor-load");
        if (getppid() != parent)
            _exit(0);
        burst_forever(context, random, start);
    }
    return processes;
}

void burst_signal(const GArray *processes, int signal_number)
{
    for (guint i = 0; i < processes->len; i++)
        kill(g_array_index(processes, pid_t, i), signal_number);
}
