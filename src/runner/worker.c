#include "runner/worker.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "base/children.h"
#include "base/error.h"
#include "base/hangup.h"
#include "base/paths.h"
#include "base/text.h"
#include "base/units.h"
#include "runner/harness.h"
#include "runner/launch.h"
#include "runner/reported.h"
#include "runner/stream.h"
#include "runner/worker_output.h"
#include "runner/worker_step.h"

static const double GRACE_SECONDS = 0.1; /* between asking a process to end and killing it */
static const double CLEANUP_AFTER_STOP = 5;

static void open_pipe(int ends[2], int ours)
{
    if (!g_unix_open_pipe(ends, FD_CLOEXEC, NULL))
        ends[0] = ends[1] = -1;
    g_unix_set_fd_nonblocking(ends[ours], TRUE, NULL);
}

Worker *worker_new(Runner *runner, Configuration configuration)
{
    Worker *worker = g_new0(Worker, 1);
    worker->runner = runner;
    worker->configuration = configuration;
    worker->folder = launch_folder(runner->plan, runner->context, configuration.scenario);
    worker->environment = launch_environment(runner->plan, runner->context, configuration);
    worker->inbox = g_string_new(NULL);
    worker->error_tail = g_string_new(NULL);
    worker->printed = workload_reports(&configuration.scenario->workload) ? g_string_new(NULL) : NULL;
    worker->scratch =
        configuration.scenario->workload.harness == HARNESS_GBENCH ? memfd_create("results", MFD_CLOEXEC) : -1;
    open_pipe(worker->output, 0);
    open_pipe(worker->errors, 0);
    fcntl(worker->output[0], F_SETPIPE_SZ, 1 << 20); /* so that a talkative command seldom waits for us */
    return worker;
}

static void close_pipes(const Worker *worker)
{
    for (int end = 0; end < 2 && !worker->borrows_pipes; end++) {
        close(worker->output[end]);
        close(worker->errors[end]);
    }
}

void worker_borrow_pipes(Worker *worker, const Worker *owner)
{
    close_pipes(worker);
    memcpy(worker->output, owner->output, sizeof worker->output);
    memcpy(worker->errors, owner->errors, sizeof worker->errors);
    worker->borrows_pipes = TRUE;
}

void worker_freeze(Worker *worker)
{
    enum { LINKS_OF_ONE_THREAD = 3 };
    struct stat threads;
    if (worker->pid && stat(format_short("/proc/%d/task", worker->pid).s, &threads) == 0 &&
        threads.st_nlink > LINKS_OF_ONE_THREAD)
        worker->frozen = kill(worker->pid, SIGSTOP) == 0;
}

static void thaw(Worker *worker)
{
    if (!worker->frozen)
        return;
    kill(worker->pid, SIGCONT);
    worker_was_suspended(worker);
    worker->frozen = FALSE;
}

void worker_dismiss(Worker *worker)
{
    if (!worker->pid || worker->requests < 0)
        return;
    thaw(worker);
    close(worker->requests);
    worker->requests = -1;
}

/* Returns its wait status. */
static int end_process(Worker *worker, double patience)
{
    Runner *runner = worker->runner;
    if (g_ptr_array_remove(runner->sampled, GINT_TO_POINTER(worker->pid)))
        runner->queued += fmax(probe_queued(worker->pid), 0);
    runner->workers--;
    worker_dismiss(worker);
    int status = children_end(worker->pid, patience, GRACE_SECONDS);
    worker->pid = 0;
    close(worker->replies);
    close(worker->requests_reader);
    return status;
}

/* Ctrl-C reaches the whole process group, but it is the runner that must wind things up. */
static void prepare_worker(void *data)
{
    const Workload *workload = &((const Worker *)data)->configuration.scenario->workload;
    gboolean may_be_frozen = workload_is_function(workload);
    if (((const Worker *)data)->keeps_hangup_ignored)
        hangup_ignore(NULL);
    prctl(PR_SET_PDEATHSIG, may_be_frozen ? SIGKILL : SIGTERM);
    signal(SIGINT, SIG_IGN);
}

static gboolean has_ended(const Worker *worker)
{
    siginfo_t state = {0};
    return waitid(P_PID, (id_t)worker->pid, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid != 0;
}

static char *await_line(Worker *worker, double seconds, GError **error)
{
    double started = connection_clock(worker->runner->connection);
    char *line = NULL;
    while (!(line = stream_take_line(worker->inbox))) {
        if (worker->inbox->len > REPLY_MOST_BYTES) {
            fail_run(error, "the worker answered with a line over the limit of %d KiB", REPLY_MOST_BYTES >> 10);
            return NULL;
        }
        if (!worker_within_limits(worker, started, seconds, error))
            return NULL;
        gboolean readable = worker_wait_draining(worker, worker->replies,
                                                 started + seconds - connection_clock(worker->runner->connection));
        size_t before = worker->inbox->len;
        gboolean ended = !readable && has_ended(worker);
        gboolean open = stream_receive(worker->replies, worker->inbox);
        if ((!open || (ended && worker->inbox->len == before)) && !runner_must_stop(worker->runner)) {
            g_autofree char *end = children_describe_end(end_process(worker, GRACE_SECONDS));
            gboolean may_lack_header = worker->configuration.scenario->workload.harness == HARNESS_C && !worker->ready;
            g_autofree char *cause = g_strdup_printf("the worker ended without an answer, %s%s", end,
                                                     may_lack_header ? " (does it have NOISEFLOOR_MAIN?)" : "");
            worker_fail_with_excerpt(worker, ERROR_RUN, cause, error);
            return NULL;
        }
    }
    return line;
}

/* From 126 up, a shell says that it could not run something, or that a signal ended it. */
static void suggest_cure(const Worker *worker, const Reply *refusal, GError *error)
{
    enum { FIRST_OF_THE_SHELLS = 126 };
    static const char MISTAKE[] = "No such file|(invalid|unknown|unrecogni[sz]ed) option|usage:|already exists|denied";
    const Scenario *scenario = worker->configuration.scenario;
    const char *said = worker->error_tail->str;
    double status = reply_number(refusal, "exit_status");
    if (scenario->checkout && strstr(error->message, "No such file"))
        text_take(&error->message, g_strconcat(error->message,
                                               "; a file that git ignores is copied only if the command names it, so "
                                               "name it there or use its absolute path",
                                               NULL));
    else if (status < FIRST_OF_THE_SHELLS && !scenario->workload.harness &&
             !g_regex_match_simple(MISTAKE, said, G_REGEX_RAW | G_REGEX_CASELESS, 0))
        text_take(&error->message,
                  g_strdup_printf("%s; if that is normal for it, add --ignore-failure=%.0f", error->message, status));
}

static Reply *await_reply(Worker *worker, ReplyVerb expected, double seconds, GError **error)
{
    g_autofree char *line = await_line(worker, seconds, error);
    g_autoptr(Reply) reply = line ? reply_parse(line, error) : NULL;
    if (reply && reply->verb == expected && worker->inbox->len == 0)
        return g_steal_pointer(&reply);
    gboolean refused = reply && reply->verb == REPLY_FAILED;
    if (refused) {
        worker_fail_with_excerpt(worker, ERROR_RUN, text_or(reply_text(reply, "message"), "it failed"), error);
        if (error)
            suggest_cure(worker, reply, *error);
    } else if (reply) {
        fail_run(error, "the worker answered out of turn");
    }
    if (worker->pid && !(refused && expected == REPLY_DONE))
        end_process(worker, 0);
    return NULL;
}

/* Returns the worker's own end of the replies, which is for the caller to close. */
static int open_channels(Worker *worker)
{
    int requests[2];
    int replies[2];
    open_pipe(requests, 1);
    open_pipe(replies, 0);
    worker->requests = requests[1];
    worker->requests_reader = requests[0];
    worker->replies = replies[0];
    g_string_truncate(worker->inbox, 0);
    worker_forget_errors(worker);
    return replies[1];
}

static gboolean await_ready(Worker *worker, double seconds, GError **error)
{
    if (!worker->pid) {
        close(worker->requests);
        close(worker->requests_reader);
        close(worker->replies);
        return FALSE;
    }
    worker->runner->workers++;
    if (!scenario_is_command(worker->configuration.scenario)) /* whose worker reports its waiting */
        g_ptr_array_add(worker->runner->sampled, GINT_TO_POINTER(worker->pid));
    g_clear_pointer(&worker->ready, reply_free);
    worker->ready = await_reply(worker, REPLY_READY, seconds, error);
    return worker->ready != NULL;
}

gboolean worker_start_program(Worker *worker, char **arguments, double seconds, GError **error)
{
    g_autofree char *padding = g_strnfill(worker->padding, ' ');
    if (!scenario_is_command(worker->configuration.scenario)) /* whose worker is told before each run */
        worker->environment = g_environ_setenv(worker->environment, "NOISEFLOOR_PADDING", padding, TRUE);
    int replies = open_channels(worker);
    worker->keeps_hangup_ignored = hangup_is_ignored();
    g_spawn_async_with_pipes_and_fds(
        worker->folder, (const char *const *)arguments, (const char *const *)worker->environment,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH_FROM_ENVP, prepare_worker, worker, -1, worker->output[1],
        worker->errors[1], (int[]){worker->requests_reader, replies}, (int[]){3, 4}, 2, &worker->pid, NULL, NULL, NULL,
        error);
    close(replies);
    return await_ready(worker, seconds, error);
}

static gboolean set_up(Worker *worker, GError **error)
{
    worker->set_up =
        worker->set_up || worker_step(worker, "setup", worker->configuration.scenario->setup, INFINITY, error);
    return worker->set_up;
}

static char *harness_words(const Worker *worker)
{
    const Workload *workload = &worker->configuration.scenario->workload;
    if (worker->listing_words || !workload->harness || !workload->benchmark)
        return g_strdup(worker->listing_words);
    g_autofree char *results = path_of_descriptor(worker->scratch);
    return harness_run_words(workload->harness, workload->benchmark, worker->batch, results);
}

gboolean worker_start(Worker *worker, double seconds, GError **error)
{
    Runner *runner = worker->runner;
    if (!set_up(worker, error))
        return FALSE;
    g_autofree char *more = harness_words(worker);
    g_auto(GStrv) arguments = launch_arguments(runner->plan, runner->context, worker->configuration, more, error);
    return arguments && worker_start_program(worker, arguments, seconds, error);
}

/* The fork opens our pipes through /proc, so its end of the replies stays open here until it is ready. */
gboolean worker_start_forked(Worker *worker, Worker *preloader, double seconds, GError **error)
{
    const Scenario *scenario = worker->configuration.scenario;
    if (!set_up(worker, error))
        return FALSE;
    int replies = open_channels(worker);
    g_autofree char *file = launch_python_file(worker->runner->plan, worker->runner->context, scenario);
    g_autofree char *ours = g_strdup_printf("/proc/%d/fd", getpid());
    g_autofree char *fields = g_strdup_printf(
        "\trequests=%s/%d\treplies=%s/%d\toutput=%s/%d\terrors=%s/%d\tfolder=%s\tfile=%s\tsize=%d\tbatch=%d", ours,
        worker->requests_reader, ours, replies, ours, worker->output[1], ours, worker->errors[1], worker->folder, file,
        scenario->workload.size, scenario->workload.batch);
    g_autoptr(Reply) forked = worker_ask(preloader, fields, seconds, error);
    worker->pid = forked ? (pid_t)fmax(reply_number(forked, "pid"), 0) : 0;
    for (siginfo_t state; worker->pid && waitid(P_PID, (id_t)worker->pid, &state, WEXITED | WNOHANG | WNOWAIT) != 0 &&
                          kill(worker->pid, 0) == 0;)
        g_usleep(100); /* until the process in between has ended, and this one is ours */
    gboolean ready = await_ready(worker, seconds, error);
    close(replies);
    return ready;
}

gboolean worker_send(Worker *worker, const char *fields, GError **error)
{
    const Scenario *scenario = worker->configuration.scenario;
    worker->answer_waits = worker->printed && reported_is_waiting(worker);
    if (worker->answer_waits)
        return TRUE;
    g_autoptr(GString) request = g_string_new("run");
    if (worker->printed) {
        reported_expect(worker);
        g_string_truncate(worker->printed, 0);
        g_string_append(request, "\tkeep_output=1");
    }
    if (scenario->workload.benchmark && !scenario_is_command(scenario))
        g_string_append_printf(request, "\tbenchmark=%s", scenario->workload.benchmark);
    thaw(worker);
    g_string_append_printf(request, "%s%s", fields, scenario->prepare ? "\tbatch=1" : "");
    if (scenario_is_command(scenario) && !worker->digest) /* an output that shows the environment must still repeat */
        g_string_append_printf(request, "\tpadding=%d", worker->padding);
    g_string_append_c(request, '\n');
    worker_forget_errors(worker);
    worker->running_command = scenario_is_command(scenario);
    if (write(worker->requests, request->str, request->len) >= 0)
        return TRUE;
    end_process(worker, 0);
    return fail_run(error, "the worker does not read its requests");
}

Reply *worker_receive(Worker *worker, double seconds, GError **error)
{
    const Scenario *scenario = worker->configuration.scenario;
    gboolean is_command = scenario_is_command(scenario);
    if (worker->answer_waits)
        return reported_reply(worker, NULL, error);
    g_autoptr(Reply) reply = await_reply(worker, REPLY_DONE, seconds, error);
    if (is_command)
        worker_drain(worker);
    worker->running_command = FALSE;
    if (scenario->prepare)
        worker_end_step_group(worker);
    if (reply && is_command && !worker_check_complaint(worker, error))
        return NULL;
    return reply && worker->printed && !worker->listing_words ? reported_reply(worker, reply, error)
                                                              : g_steal_pointer(&reply);
}

Reply *worker_ask(Worker *worker, const char *fields, double seconds, GError **error)
{
    return worker_send(worker, fields, error) ? worker_receive(worker, seconds, error) : NULL;
}

void worker_park(Worker *worker)
{
    if (worker->pid)
        end_process(worker, GRACE_SECONDS);
}

gboolean worker_was_suspended(const Worker *worker)
{
    siginfo_t state = {0};
    return waitid(P_PID, (id_t)worker->pid, &state, WSTOPPED | WCONTINUED | WNOHANG) == 0 && state.si_pid != 0;
}

gboolean worker_finish(Worker *worker, GError **error)
{
    worker_park(worker);
    if (!worker->set_up)
        return TRUE;
    worker->set_up = FALSE;
    worker->cleaning_up = runner_must_stop(worker->runner);
    return worker_step(worker, "cleanup", worker->configuration.scenario->cleanup,
                       worker->cleaning_up ? CLEANUP_AFTER_STOP : INFINITY, error);
}

static void sweep_if_idle(const Runner *runner)
{
    if (runner->workers > (runner->preloader != 0))
        return;
    g_autoptr(GArray) spared = runner->bursts ? g_array_copy(runner->bursts) : g_array_new(FALSE, FALSE, sizeof(pid_t));
    g_array_append_vals(spared, &runner->preloader, 1);
    children_sweep(spared);
}

void worker_free(Worker *worker)
{
    if (!worker)
        return;
    worker_finish(worker, NULL);
    sweep_if_idle(worker->runner);
    if (worker->printed)
        g_string_free(worker->printed, TRUE);
    if (worker->scratch >= 0)
        close(worker->scratch);
    g_free(worker->listing_words);
    close_pipes(worker);
    g_string_free(worker->inbox, TRUE);
    g_string_free(worker->error_tail, TRUE);
    reply_free(worker->ready);
    g_strfreev(worker->environment);
    g_checksum_free(worker->digest);
    g_free(worker->complaint);
    g_free(worker->output_hash);
    g_free(worker->folder);
    g_free(worker);
}
