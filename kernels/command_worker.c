/* noisefloor-command drain|discard INPUT CODES PATH ARGV...: times a command on request.
 * INPUT is its standard input. CODES are the exit statuses to accept beside 0, as in ",1,2,".
 * It is a program of its own, and a small one, because a child inherits its parent's peak memory.
 * Standard output and error are pipes that the runner drains. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "leftovers.h"
#include "noisefloor.h"

enum { IO_BLOCK_BYTES = 512 };

/* Work that runs on for less than this after a command's exit is only tidying up. */
static const int64_t TIDYING_NS = 2000000;

typedef struct {
    const char *input, *codes, *path;
    char **argv;
    bool leftovers_watched;
} Command;

typedef struct {
    int64_t wall, queued, repeats;
    Usage usage;
    Leftovers left;
    int accepted_status; /* which then does not stand in `status` */
    int status, exec_error, input_error;
    bool suspended, ran_on;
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

/* Whether a command that took WALL ns exited with the greater part of its own work still going on. */
static bool ran_on(const Leftovers *left, int64_t wall)
{
    if (left->group_ran_on_ns < 0)
        return left->state == LEFT_BUSY;
    return left->group_ran_on_ns > wall + TIDYING_NS;
}

static void accept_status(const Command *command, Totals *totals)
{
    char code[8];
    snprintf(code, sizeof code, ",%d,", WEXITSTATUS(totals->status));
    if (WIFEXITED(totals->status) && strstr(command->codes, code)) {
        totals->accepted_status = WEXITSTATUS(totals->status);
        totals->status = 0;
    }
}

/* What it left behind would disturb the next run. The first time, it is watched for a moment before it is ended. */
static void reap(Command *command, pid_t child, int64_t wall, Totals *totals)
{
    totals->queued += queued_ns(child);
    usage_reap(&totals->usage, child, &totals->status, 0);
    accept_status(command, totals);
    if (leftovers_remain(&totals->usage)) {
        if (!command->leftovers_watched && totals->status == 0) {
            totals->left = leftovers_watch(child, &totals->usage);
            totals->ran_on = ran_on(&totals->left, wall);
            command->leftovers_watched = !totals->ran_on;
        }
        leftovers_end(child, &totals->usage);
    }
    running = 0;
    totals->wall += wall;
    totals->repeats++;
}

/* vfork is the cheapest start there is: posix_spawn adds a stack and a reset of every signal to the timed region. */
static pid_t start(const Command *command, int output, volatile int *exec_error)
{
    // NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    pid_t child = vfork();
    if (child == 0) {
        setpgid(0, 0);
        running = getpid();
        if (output != STDOUT_FILENO)
            dup2(output, STDOUT_FILENO);
        execvp(command->path, command->argv);
        *exec_error = errno;
        _exit(127);
    }
    // NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    if (child < 0)
        *exec_error = errno;
    return child;
}

/* Orphans that end meanwhile are reaped as they do, so that their CPU time counts and none stays a zombie. */
static void await_exit(pid_t child, Totals *totals)
{
    siginfo_t change = {0};
    while (waitid(P_ALL, 0, &change, WEXITED | WSTOPPED | WNOWAIT) == 0) {
        pid_t process = change.si_pid;
        if (change.si_code != CLD_STOPPED && process == child)
            return;
        if (change.si_code != CLD_STOPPED) {
            usage_reap(&totals->usage, process, NULL, 0);
            continue;
        }
        totals->suspended = true;
        waitid(P_PID, (id_t)process, &change, WSTOPPED | WNOHANG);
        if (change.si_status == SIGTTIN || change.si_status == SIGTTOU) {
            totals->exec_error = ENOTTY;
            kill(-child, SIGKILL);
        }
    }
}

/* It is opened anew for each run, which then reads it from its start. */
static bool open_input(const char *input)
{
    int file = open(input, O_RDONLY | O_CLOEXEC);
    return file >= 0 && dup2(file, STDIN_FILENO) >= 0 && close(file) == 0;
}

static void run_once(Command *command, int output, Totals *totals)
{
    if (!open_input(command->input)) {
        totals->input_error = errno;
        return;
    }
    int64_t started = noisefloor_ns(NOISEFLOOR_WALL_CLOCK);
    pid_t child = start(command, output, &totals->exec_error);
    if (child < 0)
        return;
    await_exit(child, totals);
    reap(command, child, noisefloor_ns(NOISEFLOOR_WALL_CLOCK) - started, totals);
}

static bool has_failed(const Totals *totals)
{
    return totals->status || totals->exec_error || totals->input_error || totals->ran_on;
}

static void write_failure(const Totals *totals, FILE *replies)
{
    fputs("failed\tmessage=", replies);
    if (totals->input_error)
        fprintf(replies, "cannot open its input: %s", strerror(totals->input_error));
    else if (totals->exec_error == ENOTTY)
        fputs("it tried to use the terminal", replies);
    else if (totals->exec_error)
        fprintf(replies, "cannot run it: %s", strerror(totals->exec_error));
    else if (WIFSIGNALED(totals->status))
        fprintf(replies, "killed by signal %d (%s)", WTERMSIG(totals->status), strsignal(WTERMSIG(totals->status)));
    else if (totals->status != 0)
        fprintf(replies, "exit status %d\texit_status=%d", WEXITSTATUS(totals->status), WEXITSTATUS(totals->status));
    else
        fputs("it exited while its work ran on in the background, so its time would mean nothing. End it with "
              "`wait`, or start what must last with --setup",
              replies);
}

static void write_times(const Command *command, const Totals *totals, FILE *replies)
{
    const Usage *usage = &totals->usage;
    fprintf(replies,
            "done\twall_ns=%" PRId64 "\tcpu_ns=%" PRId64 "\trepeats=%" PRId64 "\tqueued_ns=%" PRId64
            "\tpeak_rss_kb=%ld\tpage_faults=%ld\tcontext_switches=%ld\tio_bytes=%ld\tsuspended=%d\tpreemptions=%ld",
            totals->wall, usage->cpu_ns, totals->repeats, totals->queued, usage->peak_rss_kb, usage->faults,
            usage->switches, usage->io_blocks * IO_BLOCK_BYTES, totals->suspended, usage->preemptions);
    if (*command->codes)
        fprintf(replies, "\texit_status=%d", totals->accepted_status);
    if (totals->left.state == LEFT_ENDED)
        fprintf(replies, "\tleft=%.4f", (double)totals->left.ran_on_ns / 1e9);
    else if (totals->left.state != LEFT_NOTHING)
        fprintf(replies, "\tleft=%s", totals->left.state == LEFT_BUSY ? "busy" : "idle");
}

static void pad_environment(int64_t bytes)
{
    static char setting[4200];
    snprintf(setting, sizeof setting, "NOISEFLOOR_PADDING=%*s", (int)bytes, "");
    putenv(setting);
}

int main(int argc, char **argv)
{
    FILE *replies = noisefloor_open_replies();
    if (argc < 6)
        return 2;
    int timed_output = strcmp(argv[1], "discard") == 0 ? open("/dev/null", O_WRONLY | O_CLOEXEC) : STDOUT_FILENO;
    signal(SIGTERM, stop);
    if (signal(SIGHUP, stop) == SIG_IGN) /* as under nohup */
        signal(SIGHUP, SIG_IGN);
    signal(SIGQUIT, stop);
    signal(SIGINT, shrug);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    Command command = {.input = argv[2], .codes = argv[3], .path = argv[4], .argv = argv + 5};
    noisefloor_ready(replies);
    noisefloor_send(replies);
    for (struct noisefloor_request request; noisefloor_next_request(&request, 0);) {
        Totals totals = {0};
        pad_environment(request.padding);
        do
            run_once(&command, request.keep_output ? STDOUT_FILENO : timed_output, &totals);
        while (!has_failed(&totals) && totals.wall < request.at_least_ns);
        if (has_failed(&totals))
            write_failure(&totals, replies);
        else
            write_times(&command, &totals, replies);
        noisefloor_send(replies);
    }
    return 0;
}
