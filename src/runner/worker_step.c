#include "runner/worker_step.h"

#include <sys/prctl.h>
#include <sys/wait.h>

#include "base/children.h"
#include "base/error.h"
#include "runner/launch.h"
#include "runner/shell.h"
#include "runner/worker_output.h"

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
    worker_forget_errors(worker);
    gboolean fine = g_spawn_async_with_pipes_and_fds(
        worker->folder, (const char *const *)arguments, (const char *const *)worker->environment,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH_FROM_ENVP, prepare_step, NULL, -1, worker->errors[1],
        worker->errors[1], NULL, NULL, 0, &process, NULL, NULL, NULL, error);
    for (double started = connection_clock(worker->runner->connection);
         fine && waitpid(process, &status, WNOHANG) == 0;) {
        fine = worker_within_limits(worker, started, seconds, error);
        if (fine) {
            worker_wait_draining(worker, -1, started + seconds - connection_clock(worker->runner->connection));
        } else {
            kill(-process, SIGKILL);
            waitpid(process, NULL, 0);
        }
    }
    if (fine && status != 0) {
        g_autofree char *end = children_describe_end(status);
        fine = worker_fail_with_excerpt(worker, ERROR_RUN, end, error);
    }
    worker->step_group = process;
    worker_drain(worker);
    fine = fine && worker_check_complaint(worker, error);
    if (!fine)
        g_prefix_error(error, "its %s step failed: ", step);
    return fine;
}

void worker_end_step_group(Worker *worker)
{
    if (worker->step_group > 0 && kill(-worker->step_group, SIGKILL) == 0)
        while (waitpid(-worker->step_group, NULL, 0) > 0)
            continue;
    worker->step_group = 0;
}
