#include "runner/worker_output.h"

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "runner/shell.h"
#include "runner/stream.h"

enum { ERROR_TAIL_BYTES = 1024, MOST_PRINTED_BYTES = 128 << 20 };

void worker_drain(Worker *worker)
{
    for (size_t before = G_MAXSIZE;
         worker->printed && worker->printed->len != before && worker->printed->len < MOST_PRINTED_BYTES;) {
        before = worker->printed->len;
        stream_receive(worker->output[0], worker->printed);
    }
    if (!worker->printed || worker->printed->len >= MOST_PRINTED_BYTES)
        worker->hashed_bytes += (double)stream_drain(worker->output[0], worker->digest, NULL);
    GString *tail = worker->error_tail;
    stream_receive(worker->errors[0], tail);
    if (!worker->complaint)
        worker->complaint = shell_complaint(tail);
    if (!worker->complaint && worker->running_command)
        worker->complaint = shell_missing_program(tail);
    g_string_erase(tail, 0, MAX((gssize)tail->len - ERROR_TAIL_BYTES, 0));
}

void worker_forget_errors(Worker *worker)
{
    g_string_truncate(worker->error_tail, 0);
    g_clear_pointer(&worker->complaint, g_free);
}

gboolean worker_check_complaint(Worker *worker, GError **error)
{
    g_autofree char *said = worker->complaint ? text_excerpt(worker->complaint, strlen(worker->complaint)) : NULL;
    return !said || fail_run(error, "a shell could not run a part of it: %s", said);
}

gboolean worker_wait_draining(Worker *worker, int descriptor, double seconds)
{
    Worker *partner = worker->partner;
    struct pollfd watched[] = {{.fd = descriptor},
                               {.fd = worker->output[0]},
                               {.fd = worker->errors[0]},
                               {.fd = partner ? partner->output[0] : -1},
                               {.fd = partner ? partner->errors[0] : -1}};
    G_STATIC_ASSERT(G_N_ELEMENTS(watched) <= CONNECTION_MOST_WATCHED);
    runner_poll(worker->runner, watched, G_N_ELEMENTS(watched), seconds);
    if (watched[1].revents || watched[2].revents)
        worker_drain(worker);
    if (partner && (watched[3].revents || watched[4].revents))
        worker_drain(partner);
    return watched[0].revents != 0;
}

gboolean worker_fail_with_excerpt(Worker *worker, int code, const char *cause, GError **error)
{
    worker_drain(worker);
    const GString *said = worker->printed && worker->error_tail->len == 0 ? worker->printed : worker->error_tail;
    g_autofree char *excerpt = text_excerpt(said->str, said->len);
    g_autofree char *shown = text_fit(cause, 500);
    g_set_error(error, NOISEFLOOR_ERROR, code, "%s%s%s", shown, *excerpt ? ": " : "", excerpt);
    return FALSE;
}

gboolean worker_within_limits(Worker *worker, double started, double seconds, GError **error)
{
    if (runner_must_stop(worker->runner) && !worker->cleaning_up)
        g_set_error(error, NOISEFLOOR_ERROR, ERROR_STOPPED, "stopped");
    else if (connection_clock(worker->runner->connection) - started >= seconds)
        worker_fail_with_excerpt(worker, ERROR_TIMEOUT, format_short("timed out after %s", format_seconds(seconds).s).s,
                                 error);
    else
        return TRUE;
    return FALSE;
}
