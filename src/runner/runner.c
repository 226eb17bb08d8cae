#include "runner/runner.h"

#include <signal.h>

#include "base/clock.h"
#include "runner/burst.h"
#include "runner/stream.h"

/* Between samples of the load. A comparison only records it, and has its time to spend on blocks. */
static const double GATE_SAMPLE_SECONDS = 0.01;
static const double COMPARISON_SAMPLE_SECONDS = 0.1;

void runner_report(Runner *runner, const EventReport *report)
{
    GString *line = connection_line(runner->connection, record_file_names[FILE_EVENTS]);
    format_event(line, runner->context->name, runner->pass, report);
    connection_flush(runner->connection);
}

void runner_event(Runner *runner, Event event, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *detail = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    runner_report(runner, &(EventReport){event, .detail = detail});
}

gboolean runner_must_stop(const Runner *runner)
{
    return runner->connection->stop || connection_clock(runner->connection) >= runner->deadline;
}

void runner_poll(Runner *runner, struct pollfd *watched, int count, double seconds)
{
    if (!runner_must_stop(runner))
        seconds = MIN(seconds, runner->deadline - connection_clock(runner->connection));
    connection_poll(runner->connection, watched, count,
                    runner->meter ? MIN(seconds, meter_interval(runner->meter)) : seconds);
    if (runner->meter)
        meter_read(runner->meter);
}

gboolean runner_sleep(Runner *runner, double seconds)
{
    double until = clock_now() + seconds;
    while (seconds > 0 && clock_now() < until && !runner_must_stop(runner))
        runner_poll(runner, NULL, 0, until - clock_now());
    return !runner_must_stop(runner);
}

gboolean runner_rest(Runner *runner, double seconds, double window)
{
    connection_flush(runner->connection);
    if (!runner_sleep(runner, seconds - window))
        return FALSE;
    runner_sample(runner, FALSE);
    return runner_sleep(runner, MIN(seconds, window));
}

gboolean runner_checkpoint(Runner *runner)
{
    Connection *connection = runner->connection;
    if (!connection->pause || connection->stop)
        return !runner_must_stop(runner);
    double paused_at = connection_clock(connection);
    runner_event(runner, EVENT_PAUSED, "%s", "");
    burst_signal(runner->bursts, SIGSTOP);
    while (connection->pause && !connection->stop)
        connection_poll(connection, NULL, 0, 60);
    connection->excused += connection_clock(connection) - paused_at;
    burst_signal(runner->bursts, SIGCONT);
    g_array_set_size(runner->history, 0);
    runner_sample(runner, TRUE);
    runner_event(runner, EVENT_CONTINUED, "%s", "");
    return !runner_must_stop(runner);
}

void runner_sample(Runner *runner, gboolean forced)
{
    GArray *history = runner->history;
    LoadSample sample = {.time = clock_now(), .queued = runner->queued};
    double rest = plan_compares(runner->plan) ? COMPARISON_SAMPLE_SECONDS : GATE_SAMPLE_SECONDS;
    if (!forced && history->len && sample.time - g_array_index(history, LoadSample, history->len - 1).time < rest)
        return;
    g_autofree char *stat = probe_text("/proc/stat");
    probe_parse_cpu_times(stat, &runner->cpus, &sample.ours, &sample.system);
    sample.own = descendants_cpu(runner->descendants, runner->bursts, probe_field_number(stat, "processes"));
    for (guint i = 0; i < runner->sampled->len; i++)
        sample.queued += fmax(probe_queued(GPOINTER_TO_INT(runner->sampled->pdata[i])), 0);
    g_array_append_val(history, sample);
    runner->memory_use = probe_memory_use();
    runner->frequency = probe_frequency(&runner->cpus);
    runner->temperature = runner->thermometer ? probe_number("%s", runner->thermometer) / 1000 : NAN;
}

char *runner_look_at_others(Runner *runner)
{
    g_autoptr(GArray) programs = busy_look(runner->busy, &runner->cpus);
    for (guint i = 0; i < programs->len; i++) {
        const BusyProgram *program = &g_array_index(programs, BusyProgram, i);
        Note note = note_new(NOTE_BUSY, program->name, format_short("%.2f", program->seconds).s);
        runner_report(runner, &(EventReport){EVENT_NOTE, .note = &note});
    }
    return busy_names(programs);
}

const char *runner_done(const Runner *runner, const PlannedBlock *block)
{
    g_autofree char *key = stream_block_key(block);
    return g_hash_table_lookup(runner->done, key);
}
