/* noisefloor-command drain|discard PATH ARGV...: times a command on request.
 * It is a program of its own, and a small one, because a child inherits its parent's peak memory.
 * Standard output and error are pipes that the runner drains. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "protocol.h"

enum { IO_BLOCK_BYTES = 512 };

typedef struct {
    int64_t wall, cpu, queued, repeats;
    long peak_rss, faults, switches, io_blocks;
    int status, exec_error;
    bool suspended;
} Totals;

static volatile pid_t running;

static void stop(int signal_number)
{
    if (running > 0)
        kill(-running, SIGKILL);
    _exit(128 + signal_number);
}

/* Does nothing, but unlike an ignored signal, a handled one is back to its default in the command. */
static void shrug(int signal_number)
{
    (void)signal_number;
}

/* How long a child that has ended, but is not yet reaped, waited for a CPU. */
static int64_t queued_ns(pid_t child)
{
    char text[96];
    snprintf(text, sizeof text, "/proc/%d/schedstat", (int)child);
    int file = open(text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;
    ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    text[length > 0 ? length : 0] = '\0';
    const char *second = strchr(text, ' ');
    return second ? strtoll(second, NULL, 10) : 0;
}

static int64_t timeval_ns(struct timeval time)
{
    return time.tv_sec * INT64_C(1000000000) + time.tv_usec * INT64_C(1000);
}

static void reap(pid_t child, Totals *totals)
{
    totals->queued += queued_ns(child);
    kill(-child, SIGKILL); /* what it left behind would disturb the next run */
    running = 0;
    struct rusage usage = {0};
    wait4(child, &totals->status, 0, &usage);
    totals->cpu += timeval_ns(usage.ru_utime) + timeval_ns(usage.ru_stime);
    totals->peak_rss = usage.ru_maxrss > totals->peak_rss ? usage.ru_maxrss : totals->peak_rss;
    totals->faults += usage.ru_minflt + usage.ru_majflt;
    totals->switches += usage.ru_nvcsw + usage.ru_nivcsw;
    totals->io_blocks += usage.ru_inblock + usage.ru_oublock;
    totals->repeats++;
}

/* vfork is the cheapest start there is: posix_spawn adds a stack and a reset of every signal to the timed region. */
static pid_t start(const char *path, char **argv, int output, volatile int *exec_error)
{
    // NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    pid_t child = vfork();
    if (child == 0) {
        setpgid(0, 0);
        running = getpid();
        if (output != STDOUT_FILENO)
            dup2(output, STDOUT_FILENO);
        execvp(path, argv);
        *exec_error = errno;
        _exit(127);
    }
    // NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    if (child < 0)
        *exec_error = errno;
    return child;
}

static void run_once(const char *path, char **argv, int output, Totals *totals)
{
    int64_t started = clock_ns(CLOCK_MONOTONIC);
    pid_t child = start(path, argv, output, &totals->exec_error);
    if (child < 0)
        return;
    siginfo_t change = {0};
    while (waitid(P_PID, child, &change, WEXITED | WSTOPPED | WNOWAIT) == 0 && change.si_code == CLD_STOPPED) {
        totals->suspended = true;
        waitid(P_PID, child, &change, WSTOPPED | WNOHANG);
        if (change.si_status == SIGTTIN || change.si_status == SIGTTOU) {
            totals->exec_error = ENOTTY;
            kill(-child, SIGKILL);
        }
    }
    totals->wall += clock_ns(CLOCK_MONOTONIC) - started;
    reap(child, totals);
}

static void reply(const Totals *totals, FILE *replies)
{
    if (totals->exec_error == ENOTTY)
        fputs("failed\tmessage=it tried to use the terminal", replies);
    else if (totals->exec_error)
        fprintf(replies, "failed\tmessage=cannot run it: %s", strerror(totals->exec_error));
    else if (WIFSIGNALED(totals->status))
        fprintf(replies, "failed\tmessage=killed by signal %d (%s)", WTERMSIG(totals->status),
                strsignal(WTERMSIG(totals->status)));
    else if (totals->status != 0)
        fprintf(replies, "failed\tmessage=exit status %d", WEXITSTATUS(totals->status));
    else
        fprintf(replies,
                "done\twall_ns=%" PRId64 "\tcpu_ns=%" PRId64 "\trepeats=%" PRId64 "\tqueued_ns=%" PRId64
                "\tpeak_rss_kb=%ld\tpage_faults=%ld\tcontext_switches=%ld\tio_bytes=%ld\tsuspended=%d",
                totals->wall, totals->cpu, totals->repeats, totals->queued, totals->peak_rss, totals->faults,
                totals->switches, totals->io_blocks * IO_BLOCK_BYTES, totals->suspended);
    protocol_send(replies);
}

int main(int argc, char **argv)
{
    FILE *replies = protocol_open();
    if (argc < 4)
        return 2;
    int timed_output = strcmp(argv[1], "discard") == 0 ? open("/dev/null", O_WRONLY | O_CLOEXEC) : STDOUT_FILENO;
    signal(SIGTERM, stop);
    signal(SIGHUP, stop);
    signal(SIGQUIT, stop);
    signal(SIGINT, shrug);
    protocol_ready(replies);
    protocol_send(replies);
    for (Request request; protocol_next(&request, 0);) {
        Totals totals = {0};
        do
            run_once(argv[2], argv + 3, request.keep_output ? STDOUT_FILENO : timed_output, &totals);
        while (!totals.status && !totals.exec_error && totals.wall < request.at_least_ns);
        reply(&totals, replies);
    }
    return 0;
}
