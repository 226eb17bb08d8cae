/* Benchmarks of C and C++ functions for noisefloor; see noisefloor-worker(5).
 *
 *     NOISEFLOOR_BENCH(checksum_1k)
 *     {
 *         char *bytes = calloc(1024, 1);
 *         NOISEFLOOR_LOOP {
 *             noisefloor_keep(checksum(bytes, 1024));
 *         }
 *         free(bytes);
 *     }
 *
 *     NOISEFLOOR_MAIN
 *
 * It needs Linux, GCC or Clang, and libc alone. Use, copy and change this file without any condition. */
#ifndef NOISEFLOOR_H
#define NOISEFLOOR_H

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* Defines a benchmark. All that is outside its one NOISEFLOOR_LOOP is untimed, and runs once in a process. */
#define NOISEFLOOR_BENCH(name)                                                                                         \
    static void noisefloor_run_##name(void);                                                                           \
    __attribute__((constructor)) static void noisefloor_add_##name(void)                                               \
    {                                                                                                                  \
        static struct noisefloor_benchmark benchmark = {#name, noisefloor_run_##name, NULL};                           \
        noisefloor_add(&benchmark);                                                                                    \
    }                                                                                                                  \
    static void noisefloor_run_##name(void)

/* Repeats the statement that follows, and times it. */
#define NOISEFLOOR_LOOP                                                                                                \
    for (long noisefloor_left = 0; noisefloor_left || (noisefloor_left = noisefloor_lap()); noisefloor_left--)

/* Defines main, in one of the program's files. */
#define NOISEFLOOR_MAIN                                                                                                \
    int main(int argc, char **argv)                                                                                    \
    {                                                                                                                  \
        return noisefloor_main(argc > 1 ? argv[1] : "");                                                               \
    }

/* Makes the compiler forget a variable's value, so that it cannot work the result out beforehand. */
#define noisefloor_forget(variable) __asm__ volatile("" : "+m"(variable) : : "memory")

/* Makes the compiler compute a value that nothing uses. */
#ifdef __cplusplus
template <typename Value> static inline void noisefloor_keep(const Value &value)
{
    __asm__ volatile("" : : "r,m"(value) : "memory");
}
extern "C" {
#else
#define noisefloor_keep(value) __asm__ volatile("" : : "r,m"(value) : "memory")
#endif

/* ---- A worker's side of the protocol. noisefloor's own workers use it too. ---- */

/* Strict C99 hides these two, so they are declared under names of their own. */
struct noisefloor_time {
    long seconds, nanoseconds;
};
extern int noisefloor_clock_gettime(int clock, struct noisefloor_time *time) __asm__("clock_gettime");
extern FILE *noisefloor_fdopen(int descriptor, const char *mode) __asm__("fdopen");

enum { NOISEFLOOR_WALL_CLOCK = 1, NOISEFLOOR_CPU_CLOCK = 2 };
enum { NOISEFLOOR_REQUESTS = 3, NOISEFLOOR_REPLIES = 4, NOISEFLOOR_LONGEST_NAME = 255 };

struct noisefloor_request {
    long long at_least_ns; /* repeat the operation until its times add up to this */
    long batch;            /* calls to time together; 0 leaves that to the worker */
    long padding;          /* bytes to add to the environment of a command */
    int keep_output;       /* the runner reads a command's standard output */
    char benchmark[NOISEFLOOR_LONGEST_NAME + 1];
};

static inline long long noisefloor_ns(int clock)
{
    struct noisefloor_time now;
    noisefloor_clock_gettime(clock, &now);
    return now.seconds * 1000000000LL + now.nanoseconds;
}

/* The number in the environment variable NAME, or 0. */
static inline long noisefloor_setting(const char *name)
{
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : 0;
}

/* The stream for replies. Exits if no runner gave it. */
static inline FILE *noisefloor_open_replies(void)
{
    FILE *replies = NULL;
    if (fcntl(NOISEFLOOR_REQUESTS, F_SETFD, FD_CLOEXEC) == 0 && fcntl(NOISEFLOOR_REPLIES, F_SETFD, FD_CLOEXEC) == 0)
        replies = noisefloor_fdopen(NOISEFLOOR_REPLIES, "w");
    if (!replies) {
        fputs("This is a worker that noisefloor starts; see noisefloor-worker(5).\n", stderr);
        exit(2);
    }
    return replies;
}

/* Starts the `ready` line, which the caller may add fields to. */
static inline void noisefloor_ready(FILE *replies)
{
    long long least = 1000000000;
    for (int steps = 0; steps < 200 && (steps < 2 || least < 10000);) {
        long long first = noisefloor_ns(NOISEFLOOR_WALL_CLOCK);
        long long step = noisefloor_ns(NOISEFLOOR_WALL_CLOCK) - first;
        steps += step > 0;
        least = step > 0 && step < least ? step : least;
    }
    fprintf(replies, "ready\tclock_step_ns=%lld", least);
}

/* Ends the line and sends it. */
static inline void noisefloor_send(FILE *replies)
{
    fputc('\n', replies);
    fflush(replies);
}

static inline const char *noisefloor_field(const char *line, const char *key)
{
    const char *at = strstr(line, key);
    return at ? at + strlen(key) : "";
}

/* Waits for a request, for the first SPIN_NS without sleeping. Returns 0 when the runner is done. */
static inline int noisefloor_next_request(struct noisefloor_request *request, long long spin_ns)
{
    struct pollfd waiting = {NOISEFLOOR_REQUESTS, POLLIN, 0};
    long long end = noisefloor_ns(NOISEFLOOR_WALL_CLOCK) + spin_ns;
    while (noisefloor_ns(NOISEFLOOR_WALL_CLOCK) < end && !poll(&waiting, 1, 0))
        sched_yield();
    char line[2 * NOISEFLOOR_LONGEST_NAME];
    ssize_t length = 0;
    do
        length = read(NOISEFLOOR_REQUESTS, line, sizeof line - 1);
    while (length < 0 && errno == EINTR);
    if (length <= 0)
        return 0;
    line[length] = '\0';
    request->at_least_ns = strtoll(noisefloor_field(line, "\tat_least_ns="), NULL, 10);
    request->batch = strtol(noisefloor_field(line, "\tbatch="), NULL, 10);
    request->padding = strtol(noisefloor_field(line, "\tpadding="), NULL, 10);
    request->keep_output = *noisefloor_field(line, "\tkeep_output=") == '1';
    const char *name = noisefloor_field(line, "\tbenchmark=");
    snprintf(request->benchmark, sizeof request->benchmark, "%.*s", (int)strcspn(name, "\t\n"), name);
    return 1;
}

/* ---- The suite. A loop serves request after request, for as long as they name its benchmark. ---- */

enum {
    NOISEFLOOR_BATCH_NS = 100000,
    NOISEFLOOR_ALONE_NS = 200000000, /* for which each runs when there is no runner */
    NOISEFLOOR_MOST_IN_A_BATCH = 1 << 29,
    NOISEFLOOR_CONFIRMATIONS = 3 /* a batch that is long only once was interrupted */
};

struct noisefloor_benchmark {
    const char *name;
    void (*run)(void);
    struct noisefloor_benchmark *next;
};

enum noisefloor_phase {
    NOISEFLOOR_ASKED,
    NOISEFLOOR_CALIBRATING,
    NOISEFLOOR_WARMING,
    NOISEFLOOR_TIMING,
    NOISEFLOOR_OVER
};

struct noisefloor_suite {
    struct noisefloor_benchmark *first, *last, *running;
    FILE *replies; /* NULL when there is no runner */
    struct noisefloor_request request;
    int has_request; /* that is not answered yet */
    enum noisefloor_phase phase;
    long count, calibrated; /* calls in this lap; and that fill a batch, or 0 */
    int long_laps;
    long earlier_sleeps;
    long long wall_started, cpu_started, wall, cpu, calls;
    const char *failure;
};

/* All of a program's files share it. */
extern struct noisefloor_suite noisefloor_state;
__attribute__((weak)) struct noisefloor_suite noisefloor_state;

static inline void noisefloor_add(struct noisefloor_benchmark *benchmark)
{
    *(noisefloor_state.last ? &noisefloor_state.last->next : &noisefloor_state.first) = benchmark;
    noisefloor_state.last = benchmark;
}

/* The nanoseconds that the loop adds to each call, if nothing overlaps with it. */
static inline double noisefloor_loop_cost(void)
{
    long count = 20000;
    noisefloor_forget(count);
    long long least = NOISEFLOOR_ALONE_NS;
    for (int tries = 0; tries < 5; tries++) {
        long long started = noisefloor_ns(NOISEFLOOR_WALL_CLOCK);
        for (long left = count; left; left--)
            __asm__ volatile("" : : : "memory");
        long long taken = noisefloor_ns(NOISEFLOOR_WALL_CLOCK) - started;
        least = taken < least ? taken : least;
    }
    return (double)least / (double)count;
}

static inline void noisefloor_add_notes(const struct noisefloor_suite *suite)
{
    double loop = noisefloor_loop_cost();
    fprintf(
        suite->replies,
        "\tnote.batch=An observation is the mean of a batch of calls; each time includes up to %.1f ns for the loop.",
        loop);
    if ((double)suite->wall / (double)suite->calls < 1.5 * loop)
        fputs("\tnote.empty=It takes no longer than an empty loop, so the compiler may have removed its work; see "
              "noisefloor_keep().",
              suite->replies);
}

static inline void noisefloor_answer(struct noisefloor_suite *suite)
{
    struct rusage usage;
    suite->has_request = 0;
    if (!suite->replies) {
        printf("%-40s %12.2f ns\n", suite->running->name, (double)suite->wall / (double)suite->calls);
        return;
    }
    getrusage(RUSAGE_SELF, &usage);
    fprintf(suite->replies, "done\twall_ns=%lld\tcpu_ns=%lld\trepeats=%lld\tbatch=%ld\tpeak_rss_kb=%ld\tsleeps=%ld",
            suite->wall, suite->cpu, suite->calls, suite->count, usage.ru_maxrss,
            usage.ru_nvcsw - suite->earlier_sleeps);
    if (suite->long_laps && suite->count > 1) /* it has just calibrated */
        noisefloor_add_notes(suite);
    noisefloor_send(suite->replies);
    suite->has_request = noisefloor_next_request(&suite->request, 0);
}

/* A process that has waited wakes cold, so a few untimed calls come first. One call alone is wanted as it is. */
static inline void noisefloor_begin_request(struct noisefloor_suite *suite)
{
    long batch = suite->request.batch ? suite->request.batch : suite->calibrated;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    suite->earlier_sleeps = usage.ru_nvcsw;
    suite->wall = suite->cpu = suite->calls = 0;
    suite->long_laps = 0;
    suite->phase = batch > 1 ? NOISEFLOOR_WARMING : NOISEFLOOR_TIMING;
    suite->count = batch > 1 ? (batch + 3) / 4 : 1;
    if (batch == 0)
        suite->phase = NOISEFLOOR_CALIBRATING;
}

static inline void noisefloor_calibrate(struct noisefloor_suite *suite, long long lap_ns)
{
    suite->long_laps = lap_ns >= NOISEFLOOR_BATCH_NS ? suite->long_laps + 1 : 0;
    if (suite->long_laps == NOISEFLOOR_CONFIRMATIONS || lap_ns >= NOISEFLOOR_ALONE_NS) {
        suite->calibrated = suite->count;
        suite->phase = NOISEFLOOR_TIMING;
    } else if (suite->long_laps == 0 && suite->count >= NOISEFLOOR_MOST_IN_A_BATCH) {
        suite->failure = "its loop takes no time, so the compiler has removed it; pass its result to noisefloor_keep()";
        suite->phase = NOISEFLOOR_OVER;
    } else if (suite->long_laps == 0) {
        suite->count += (suite->count + 1) / 2;
    }
}

/* Ends one lap of the loop, and returns how many calls the next one has; 0 ends the loop. */
__attribute__((noinline, unused)) static long noisefloor_lap(void)
{
    struct noisefloor_suite *suite = &noisefloor_state;
    long long wall = noisefloor_ns(NOISEFLOOR_WALL_CLOCK) - suite->wall_started;
    long long cpu = noisefloor_ns(NOISEFLOOR_CPU_CLOCK) - suite->cpu_started;
    if (suite->phase == NOISEFLOOR_CALIBRATING) {
        noisefloor_calibrate(suite, wall);
    } else if (suite->phase == NOISEFLOOR_WARMING) {
        suite->phase = NOISEFLOOR_TIMING;
        suite->count = suite->request.batch ? suite->request.batch : suite->calibrated;
    } else if (suite->phase == NOISEFLOOR_TIMING) {
        suite->wall += wall;
        suite->cpu += cpu;
        suite->calls += suite->count;
        if (suite->wall >= suite->request.at_least_ns) {
            noisefloor_answer(suite);
            int goes_on = suite->has_request && strcmp(suite->request.benchmark, suite->running->name) == 0;
            suite->phase = goes_on ? NOISEFLOOR_ASKED : NOISEFLOOR_OVER;
        }
    }
    if (suite->phase == NOISEFLOOR_OVER)
        return 0;
    if (suite->phase == NOISEFLOOR_ASKED)
        noisefloor_begin_request(suite);
    suite->cpu_started = noisefloor_ns(NOISEFLOOR_CPU_CLOCK);
    noisefloor_ns(NOISEFLOOR_WALL_CLOCK); /* the first read after a system call is a slow one */
    suite->wall_started = noisefloor_ns(NOISEFLOOR_WALL_CLOCK);
    return suite->count;
}

/* Returns why the request is not answered, or NULL. */
static inline const char *noisefloor_enter(struct noisefloor_suite *suite, struct noisefloor_benchmark *benchmark)
{
    suite->running = benchmark;
    suite->phase = NOISEFLOOR_ASKED;
    suite->calibrated = 0;
    suite->failure = NULL;
    benchmark->run();
    return suite->phase == NOISEFLOOR_OVER ? suite->failure
                                           : "it has no NOISEFLOOR_LOOP, or leaves it by break or return";
}

static inline int noisefloor_serve(struct noisefloor_suite *suite)
{
    suite->replies = noisefloor_open_replies();
    noisefloor_ready(suite->replies);
    fputs("\tbenchmarks=", suite->replies);
    for (const struct noisefloor_benchmark *listed = suite->first; listed; listed = listed->next)
        fprintf(suite->replies, "%s%s", listed->name, listed->next ? "\x1f" : "");
    noisefloor_send(suite->replies);
    suite->has_request = noisefloor_next_request(&suite->request, 0);
    while (suite->has_request) {
        struct noisefloor_benchmark *asked = suite->first;
        while (asked && strcmp(asked->name, suite->request.benchmark) != 0)
            asked = asked->next;
        const char *failure = asked ? noisefloor_enter(suite, asked) : "it has no benchmark of that name";
        if (failure) {
            fprintf(suite->replies, "failed\tmessage=%s", failure);
            noisefloor_send(suite->replies);
            suite->has_request = noisefloor_next_request(&suite->request, 0);
        }
    }
    return 0;
}

/* With no runner, it prints the time of each benchmark whose name holds PART. */
static inline int noisefloor_main(const char *part)
{
    struct noisefloor_suite *suite = &noisefloor_state;
    if (getenv("NOISEFLOOR_SEED"))
        return noisefloor_serve(suite);
    if (getenv("NOISEFLOOR_PADDING")) {
        fputs("This program times itself, so its own time means nothing; give noisefloor --harness c\n", stderr);
        return 126;
    }
    int status = 0;
    suite->request.at_least_ns = NOISEFLOOR_ALONE_NS;
    for (struct noisefloor_benchmark *benchmark = suite->first; benchmark; benchmark = benchmark->next) {
        const char *failure = strstr(benchmark->name, part) ? noisefloor_enter(suite, benchmark) : NULL;
        if (failure) {
            fprintf(stderr, "%s: %s\n", benchmark->name, failure);
            status = 1;
        }
    }
    return status;
}

#ifdef __cplusplus
}
#endif

#endif
