#include "leftovers.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "noisefloor.h"

static const int64_t WATCH_NS = 200000000;
enum { LOOK_EVERY_US = 200, LEAST_BUSY_TICKS = 2, MOST_ANCESTORS = 256 };

static int64_t timeval_ns(struct timeval time)
{
    return time.tv_sec * INT64_C(1000000000) + time.tv_usec * INT64_C(1000);
}

pid_t usage_reap(Usage *usage, pid_t process, int *status, int options)
{
    struct rusage own = {0};
    pid_t reaped = wait4(process, status, options, &own);
    usage->cpu_ns += timeval_ns(own.ru_utime) + timeval_ns(own.ru_stime);
    if (own.ru_maxrss > usage->peak_rss_kb)
        usage->peak_rss_kb = own.ru_maxrss;
    usage->faults += own.ru_minflt + own.ru_majflt;
    usage->switches += own.ru_nvcsw + own.ru_nivcsw;
    usage->preemptions += own.ru_nivcsw;
    usage->io_blocks += own.ru_inblock + own.ru_oublock;
    return reaped;
}

bool leftovers_remain(Usage *usage)
{
    pid_t reaped = 0;
    do
        reaped = usage_reap(usage, -1, NULL, WNOHANG);
    while (reaped > 0);
    return reaped == 0;
}

typedef struct {
    pid_t parent;
    bool running;
    long ticks; /* of CPU time, with that of the children that it has reaped */
} Process;

static Process read_process(pid_t pid)
{
    enum { STATE = 3, PARENT = 4, USER = 14, CHILDREN_SYSTEM = 17 };
    char text[512];
    snprintf(text, sizeof text, "/proc/%d/stat", (int)pid);
    Process process = {0};
    int file = open(text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return process;
    ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    text[length > 0 ? length : 0] = '\0';
    const char *at = strrchr(text, ')');
    for (int field = STATE; at && field <= CHILDREN_SYSTEM && (at = strchr(at + 1, ' ')); field++) {
        if (field == STATE)
            process.running = at[1] == 'R' || at[1] == 'D';
        else if (field == PARENT)
            process.parent = (pid_t)strtol(at, NULL, 10);
        else if (field >= USER)
            process.ticks += strtol(at, NULL, 10);
    }
    return process;
}

static bool is_descendant(Process process)
{
    for (int depth = 0; depth < MOST_ANCESTORS && process.parent > 0; depth++) {
        if (process.parent == getpid())
            return true;
        process = read_process(process.parent);
    }
    return false;
}

/* The next process in a listing of /proc, or 0. */
static pid_t next_process(DIR *listing)
{
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid > 0)
            return pid;
    }
    return 0;
}

/* All descendants as one. */
static Process read_descendants(void)
{
    Process all = {0};
    DIR *listing = opendir("/proc");
    for (pid_t pid; (pid = next_process(listing));) {
        Process process = read_process(pid);
        if (is_descendant(process)) {
            all.running = all.running || process.running;
            all.ticks += process.ticks;
        }
    }
    if (listing)
        closedir(listing);
    return all;
}

/* False if they all ended before UNTIL_NS had passed since STARTED. */
static bool outlast(Leftovers *left, pid_t group, Usage *usage, int64_t started, int64_t until_ns)
{
    bool remain = true;
    while (remain && left->ran_on_ns < until_ns) {
        usleep(LOOK_EVERY_US);
        remain = leftovers_remain(usage);
        left->ran_on_ns = noisefloor_ns(NOISEFLOOR_WALL_CLOCK) - started;
        if (left->group_ran_on_ns < 0 && kill(-group, 0) != 0)
            left->group_ran_on_ns = left->ran_on_ns;
    }
    return remain;
}

/* Only the second half tells whether they are busy, as a daemon needs the first to start. */
Leftovers leftovers_watch(pid_t group, Usage *usage)
{
    Leftovers left = {.state = LEFT_ENDED, .group_ran_on_ns = kill(-group, 0) == 0 ? -1 : 0};
    int64_t started = noisefloor_ns(NOISEFLOOR_WALL_CLOCK);
    if (!outlast(&left, group, usage, started, WATCH_NS / 2))
        return left;
    Process before = read_descendants();
    if (!outlast(&left, group, usage, started, WATCH_NS))
        return left;
    Process after = read_descendants();
    bool busy = (before.running && after.running) || after.ticks - before.ticks >= LEAST_BUSY_TICKS;
    left.state = busy ? LEFT_BUSY : LEFT_IDLE;
    return left;
}

/* Returns how many it killed. Their own children then become this process's. */
static int kill_children(Usage *usage)
{
    int killed = 0;
    DIR *listing = opendir("/proc");
    for (pid_t pid; (pid = next_process(listing));) {
        siginfo_t state;
        bool is_child = waitid(P_PID, (id_t)pid, &state, WEXITED | WNOHANG | WNOWAIT) == 0;
        if (is_child && kill(pid, SIGKILL) == 0) {
            usage_reap(usage, pid, NULL, 0);
            killed++;
        }
    }
    if (listing)
        closedir(listing);
    return killed;
}

void leftovers_end(pid_t group, Usage *usage)
{
    kill(-group, SIGKILL);
    while (leftovers_remain(usage) && kill_children(usage) > 0)
        continue;
}
