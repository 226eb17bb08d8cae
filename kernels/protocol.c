#include "protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { REQUESTS = 3, REPLIES = 4 };

long protocol_setting(const char *name)
{
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : 0;
}

FILE *protocol_open(void)
{
    bool given = fcntl(REQUESTS, F_SETFD, FD_CLOEXEC) == 0 && fcntl(REPLIES, F_SETFD, FD_CLOEXEC) == 0;
    FILE *replies = given ? fdopen(REPLIES, "w") : NULL;
    if (!replies) {
        fputs("This is a worker that noisefloor starts; see noisefloor-worker(5).\n", stderr);
        exit(2);
    }
    return replies;
}

static int64_t least_clock_step(void)
{
    int64_t least = INT64_MAX;
    for (int steps = 0; steps < 200 && (steps < 2 || least < 10000);) {
        int64_t first = clock_ns(CLOCK_MONOTONIC);
        int64_t step = clock_ns(CLOCK_MONOTONIC) - first;
        steps += step > 0;
        least = step > 0 && step < least ? step : least;
    }
    return least;
}

void protocol_ready(FILE *replies)
{
    fprintf(replies, "ready\tclock_step_ns=%" PRId64, least_clock_step());
}

void protocol_send(FILE *replies)
{
    fputc('\n', replies);
    fflush(replies);
}

static int64_t field(const char *line, const char *key)
{
    const char *at = strstr(line, key);
    return at ? strtoll(at + strlen(key), NULL, 10) : 0;
}

bool protocol_next(Request *request, int64_t spin_ns)
{
    struct pollfd waiting = {REQUESTS, POLLIN, 0};
    for (int64_t end = clock_ns(CLOCK_MONOTONIC) + spin_ns; clock_ns(CLOCK_MONOTONIC) < end && !poll(&waiting, 1, 0);)
        sched_yield();
    char line[256];
    ssize_t length = 0;
    do
        length = read(REQUESTS, line, sizeof line - 1);
    while (length < 0 && errno == EINTR);
    if (length <= 0)
        return false;
    line[length] = '\0';
    *request = (Request){field(line, "\tat_least_ns="), field(line, "\tpadding="), field(line, "\tkeep_output=") != 0};
    return true;
}
