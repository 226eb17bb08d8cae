#include "runner/worker.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "base/children.h"
#include "base/error.h"
#include "base/hangup.h"
#include "base/text.h"
#include "base/units.h"
#include "runner/launch.h"
#include "runner/shell.h"
#include "runner/stream.h"

static const double GRACE_SECONDS = 0.1; /* between asking a process to end and killing it */
static const double CLEANUP_AFTER_STOP = 5;
enum { ERROR_TAIL_BYTES = 1024 };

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

static void drain(Worker *worker)
{
    worker->hashed_bytes += (double)stream_drain(worker->output[0], worker->digest, NULL);
    GString *tail = worker->error_tail;
    stream_receive(worker->errors[0], tail);
    if (!worker->complaint)
        worker->complaint = shell_complaint(tail);
    if (!worker->complaint && worker->running_command)
        worker->complaint = shell_missing_program(tail);
    g_string_erase(tail, 0, MAX((gssize)tail->len - ERROR_TAIL_BYTES, 0));
}

static void forget_errors(Worker *worker)
{
    g_string_truncate(worker->error_tail, 0);
    g_clear_pointer(&worker->complaint, g_free);
}

/* A shell goes on after a command that it could not run, and may well exit with 0. */
static gboolean check_complaint(Worker *worker, GError **error)
{
    g_autofree char *said = worker->complaint ? text_excerpt(worker->complaint, strlen(worker->complaint)) : NULL;
    return !said || fail_run(error, "a shell could not run a part of it: %s", said);
}

/* Waits for DESCRIPTOR, which may be -1, or for a child's change of state. TRUE if DESCRIPTOR is ready. */
static gboolean wait_draining(Worker *worker, int descriptor, double seconds)
{
    Worker *partner = worker->partner;
    struct pollfd watched[] = {{.fd = descriptor},
                               {.fd = worker->output[0]},
                               {.fd = worker->errors[0]},
                               {.fd = partner ? partner->output[0] : -1},
                               {.fd = partner ? partner->errors[0] : -1}};
    runner_poll(worker->runner, watched, G_N_ELEMENTS(watched), seconds);
    if (watched[1].revents || watched[2].revents)
        drain(worker);
    if (partner && (watched[3].revents || watched[4].revents))
        drain(partner);
    return watched[0].revents != 0;
}

/* Returns its wait status. */
static int end_process(Worker *worker, double patience)
{
    Runner *runner = worker->runner;
    if (g_ptr_array_remove(runner->sampled, GINT_TO_POINTER(worker->pid)))
        runner->queued += fmax(probe_queued(worker->pid), 0);
    runner->workers--;
    close(worker->requests);
    int status = children_end(worker->pid, patience, GRACE_SECONDS);
    worker->pid = 0;
    close(worker->replies);
    close(worker->requests_reader);
    return status;
}

/* CAUSE, and the end of what was written to standard error. */
static gboolean fail_with_excerpt(Worker *worker, int code, const char *cause, GError **error)
{
    drain(worker);
    g_autofree char *excerpt = text_excerpt(worker->error_tail->str, worker->error_tail->len);
    g_autofree char *shown = text_fit(cause, 500);
    g_set_error(error, NOISEFLOOR_ERROR, code, "%s%s%s", shown, *excerpt ? ": " : "", excerpt);
    return FALSE;
}

static gboolean within_limits(Worker *worker, double started, double seconds, GError **error)
{
    if (runner_must_stop(worker->runner) && !worker->cleaning_up)
        g_set_error(error, NOISEFLOOR_ERROR, ERROR_STOPPED, "stopped");
    else if (connection_clock(worker->runner->connection) - started >= seconds)
        fail_with_excerpt(worker, ERROR_TIMEOUT, format_short("timed out after %s", format_seconds(seconds).s).s,
                          error);
    else
        return TRUE;
    return FALSE;
}

/* Ctrl-C reaches the whole process group, but it is the runner that must wind things up. */
static void prepare_worker(void *keep_hangup_ignored)
{
    if (keep_hangup_ignored)
        hangup_ignore(NULL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    signal(SIGINT, SIG_IGN);
}

static void prepare_step(void *unused)
{
    (void)unused;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setsid();
}

gboolean worker_step(Worker *worker, const char *step, const char *command, double seconds, GError **error)
{
    if (!command)
        return TRUE;
    g_autofree char *filled = launch_fill(command, worker->configuration);
    g_auto(GStrv) arguments =
        shell_arguments(worker->configuration.scenario->shell_program, filled, shell_needs_bash(filled), error);
    if (!arguments)
        return FALSE;
    pid_t process = 0;
    int status = 0;
    forget_errors(worker);
    gboolean fine = g_spawn_async_with_pipes_and_fds(
        worker->folder, (const char *const *)arguments, (const char *const *)worker->environment,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH_FROM_ENVP, prepare_step, NULL, -1, worker->errors[1],
        worker->errors[1], NULL, NULL, 0, &process, NULL, NULL, NULL, error);
    for (double started = connection_clock(worker->runner->connection);
         fine && waitpid(process, &status, WNOHANG) == 0;) {
        fine = within_limits(worker, started, seconds, error);
        if (fine) {
            wait_draining(worker, -1, started + seconds - connection_clock(worker->runner->connection));
        } else {
            kill(-process, SIGKILL);
            waitpid(process, NULL, 0);
        }
    }
    if (fine && status != 0) {
        g_autofree char *end = children_describe_end(status);
        fine = fail_with_excerpt(worker, ERROR_RUN, end, error);
    }
    worker->step_group = process;
    drain(worker);
    fine = fine && check_complaint(worker, error);
    if (!fine)
        g_prefix_error(error, "its %s step failed: ", step);
    return fine;
}

static void end_step_group(Worker *worker)
{
    if (worker->step_group > 0 && kill(-worker->step_group, SIGKILL) == 0)
        while (waitpid(-worker->step_group, NULL, 0) > 0)
            continue;
    worker->step_group = 0;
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
        if (!within_limits(worker, started, seconds, error))
            return NULL;
        gboolean readable =
            wait_draining(worker, worker->replies, started + seconds - connection_clock(worker->runner->connection));
        size_t before = worker->inbox->len;
        gboolean ended = !readable && has_ended(worker);
        gboolean open = stream_receive(worker->replies, worker->inbox);
        if ((!open || (ended && worker->inbox->len == before)) && !runner_must_stop(worker->runner)) {
            g_autofree char *end = children_describe_end(end_process(worker, GRACE_SECONDS));
            g_autofree char *cause = g_strdup_printf("the worker ended without an answer, %s", end);
            fail_with_excerpt(worker, ERROR_RUN, cause, error);
            return NULL;
        }
    }
    return line;
}

/* From 126 up, a shell says that it could not run something, or that a signal ended it. */
static void suggest_accepting(const Reply *refusal, GError *error)
{
    enum { FIRST_OF_THE_SHELLS = 126 };
    double status = reply_number(refusal, "exit_status");
    if (error && status < FIRST_OF_THE_SHELLS)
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
        fail_with_excerpt(worker, ERROR_RUN, text_or(reply_text(reply, "message"), "it failed"), error);
        suggest_accepting(reply, error ? *error : NULL);
    } else if (reply) {
        fail_run(error, "the worker answered out of turn");
    }
    if (worker->pid && !(refused && expected == REPLY_DONE))
        end_process(worker, 0);
    return NULL;
}

gboolean worker_start(Worker *worker, double seconds, GError **error)
{
    Runner *runner = worker->runner;
    if (!worker->set_up && !worker_step(worker, "setup", worker->configuration.scenario->setup, INFINITY, error))
        return FALSE;
    worker->set_up = TRUE;
    g_auto(GStrv) arguments = launch_arguments(runner->plan, runner->context, worker->configuration, error);
    if (!arguments)
        return FALSE;
    g_autofree char *padding = g_strnfill(worker->padding, ' ');
    if (!scenario_is_command(worker->configuration.scenario)) /* whose worker is told before each run */
        worker->environment = g_environ_setenv(worker->environment, "NOISEFLOOR_PADDING", padding, TRUE);
    int requests[2];
    int replies[2];
    open_pipe(requests, 1);
    open_pipe(replies, 0);
    g_string_truncate(worker->inbox, 0);
    forget_errors(worker);
    gboolean started = g_spawn_async_with_pipes_and_fds(
        worker->folder, (const char *const *)arguments, (const char *const *)worker->environment,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH_FROM_ENVP, prepare_worker, GINT_TO_POINTER(hangup_is_ignored()),
        -1, worker->output[1], worker->errors[1], (int[]){requests[0], replies[1]}, (int[]){3, 4}, 2, &worker->pid,
        NULL, NULL, NULL, error);
    close(replies[1]);
    worker->requests = requests[1];
    worker->requests_reader = requests[0];
    worker->replies = replies[0];
    if (!started) {
        close(requests[0]);
        close(requests[1]);
        close(replies[0]);
        return FALSE;
    }
    runner->workers++;
    if (!scenario_is_command(worker->configuration.scenario)) /* whose worker reports its waiting */
        g_ptr_array_add(runner->sampled, GINT_TO_POINTER(worker->pid));
    reply_free(worker->ready);
    worker->ready = await_reply(worker, REPLY_READY, seconds, error);
    return worker->ready != NULL;
}

gboolean worker_send(Worker *worker, const char *fields, GError **error)
{
    const Scenario *scenario = worker->configuration.scenario;
    g_autoptr(GString) request = g_string_new("run");
    g_string_append_printf(request, "%s%s", fields, scenario->prepare ? "\tbatch=1" : "");
    if (scenario_is_command(scenario) && !worker->digest) /* an output that shows the environment must still repeat */
        g_string_append_printf(request, "\tpadding=%d", worker->padding);
    g_string_append_c(request, '\n');
    forget_errors(worker);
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
    g_autoptr(Reply) reply = await_reply(worker, REPLY_DONE, seconds, error);
    if (is_command)
        drain(worker);
    worker->running_command = FALSE;
    if (scenario->prepare)
        end_step_group(worker);
    if (reply && is_command && !check_complaint(worker, error))
        return NULL;
    return g_steal_pointer(&reply);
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

void worker_free(Worker *worker)
{
    if (!worker)
        return;
    worker_finish(worker, NULL);
    if (worker->runner->workers == 0)
        children_sweep(worker->runner->bursts);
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
