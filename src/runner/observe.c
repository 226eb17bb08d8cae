#include "runner/observe.h"

#include <sys/stat.h>

#include "base/clock.h"
#include "base/paths.h"
#include "base/text.h"
#include "probe/machine.h"
#include "runner/watched.h"
#include "runner/worker_step.h"

void observation_clear(Observation *observation)
{
    g_clear_pointer(&observation->hash, g_free);
    g_clear_pointer(&observation->reason, g_free);
    g_clear_pointer(&observation->reply, reply_free);
}

double observe_time_limit(const Scenario *scenario, const Condition *condition)
{
    return scenario->timeout > 0 ? scenario->timeout : condition->block_limit;
}

double observe_start_limit(const Scenario *scenario, const Condition *condition)
{
    return MAX(observe_time_limit(scenario, condition), condition->start_limit);
}

gboolean observe_prepare(Worker *worker, double seconds, GError **error)
{
    return worker_step(worker, "prepare", worker->configuration.scenario->prepare, seconds, error);
}

/* Seconds for which the whole machine has slept since it booted. */
static double time_asleep(void)
{
    struct timespec boot;
    clock_gettime(CLOCK_BOOTTIME, &boot);
    return (double)boot.tv_sec + (double)boot.tv_nsec / 1e9 - clock_now();
}

static void add_counters(double *values, const ProcessCounters *before, const ProcessCounters *after)
{
    values[COLUMN_PEAK_RSS] = after->peak_rss_kb;
    values[COLUMN_RSS_CHANGE] = after->rss_kb - before->rss_kb;
    values[COLUMN_PAGE_FAULTS] = after->page_faults - before->page_faults;
    values[COLUMN_CONTEXT_SWITCHES] = after->context_switches - before->context_switches;
    values[COLUMN_QUEUED] = round((after->queued - before->queued) * 1e9);
    values[COLUMN_IO_BYTES] = after->io_bytes - before->io_bytes;
}

/* A worker may know a covariate better than the probes do. */
static void add_reported(double *values, const Reply *reply)
{
    static const Column reported[] = {
        COLUMN_WALL,        COLUMN_CPU,         COLUMN_REPEATS,          COLUMN_PEAK_RSS,
        COLUMN_IO_BYTES,    COLUMN_PAGE_FAULTS, COLUMN_CONTEXT_SWITCHES, COLUMN_ALLOCATED_BLOCKS,
        COLUMN_COLLECTIONS, COLUMN_QUEUED,      COLUMN_PREEMPTIONS,      COLUMN_SLEEPS,
        COLUMN_EXIT_STATUS, COLUMN_ALLOCATIONS, COLUMN_ALLOCATED_BYTES};
    for (size_t i = 0; i < G_N_ELEMENTS(reported); i++)
        if (reply_text(reply, column_names[reported[i]]))
            values[reported[i]] = reply_number(reply, column_names[reported[i]]);
    values[COLUMN_REPEATS] = fmax(values[COLUMN_REPEATS], 1);
    values[COLUMN_WALL] /= values[COLUMN_REPEATS];
    values[COLUMN_CPU] /= values[COLUMN_REPEATS];
    for (Column column = COLUMN_QUEUED; column <= COLUMN_THROTTLED; column++)
        values[column] /= values[COLUMN_REPEATS];
    values[COLUMN_CPU_PERCENT] = round(1000 * values[COLUMN_CPU] / values[COLUMN_WALL]) / 10;
}

/* Only a survey pays for reading these around each observation. */
static Withheld read_withheld(const Runner *runner)
{
    if (!plan_surveys(runner->plan))
        return (Withheld){NAN, NAN};
    g_autofree char *stat = probe_text("/proc/stat");
    CpuTimes ours;
    CpuTimes system;
    probe_parse_cpu_times(stat, &runner->cpus, &ours, &system);
    return (Withheld){stat ? ours.steal : NAN, machine_throttled(runner->throttle_files)};
}

static void judge(Observation *observation, gboolean suspended)
{
    const double *values = observation->attempt.values;
    if (suspended)
        observation->reason = g_strdup("the run was suspended during it");
    else if (!(values[COLUMN_WALL] > 0 && values[COLUMN_WALL] < 1e18 && values[COLUMN_CPU] >= 0))
        observation->reason = g_strdup("its times are missing or out of range");
    else if (isnan(observation->joules))
        observation->reason = g_strdup("the energy counter could not be read");
    observation->attempt.status = observation->reason ? STATUS_INVALID : STATUS_ACCEPTED;
}

static char *output_path(const Worker *worker)
{
    const char *output = worker->configuration.scenario->output;
    return output ? path_resolve(output, worker->folder) : NULL;
}

double observe_output_size(const Worker *worker)
{
    g_autofree char *path = output_path(worker);
    struct stat status;
    return path && !worker->output_stale && stat(path, &status) == 0 ? (double)status.st_size : NAN;
}

/* Returns when the declared output file last changed. */
static double start_hashing(Worker *worker)
{
    g_autofree char *output = output_path(worker);
    double changed = file_change_time(output);
    if (fabs(clock_wall() - changed) < FILE_TICK_SECONDS)
        runner_sleep(worker->runner, FILE_TICK_SECONDS);
    worker->digest = g_checksum_new(G_CHECKSUM_SHA256);
    worker->hashed_bytes = 0;
    return changed;
}

static gboolean finish_hashing(Worker *worker, double changed, gboolean ran, GError **error)
{
    g_autofree char *output = output_path(worker);
    g_autoptr(GChecksum) digest = g_steal_pointer(&worker->digest);
    worker->output_stale = changed > 0 && file_change_time(output) == changed; /* it may be another variant's */
    if (!ran)
        return FALSE;
    if (output && !worker->output_stale && !file_add_to_digest(output, digest, error)) {
        g_prefix_error(error, "--output names a file that the command itself writes, as with > FILE; ");
        return FALSE;
    }
    text_take(&worker->output_hash, g_strdup(g_checksum_get_string(digest)));
    return TRUE;
}

/* Reading them would take longer than a turn in a suite does. */
static gboolean has_counters(const Worker *worker)
{
    const Scenario *scenario = worker->configuration.scenario;
    const Plan *plan = worker->runner->plan;
    gboolean is_brief =
        scenario->workload.benchmark && plan_compares(plan) && compared_metric(&plan->compare) != METRIC_MEMORY;
    return !scenario_is_command(scenario) && !is_brief;
}

gboolean observe_start(Worker *worker, const char *request_fields, Observation *observation, GError **error)
{
    Runner *runner = worker->runner;
    Readings *before = &observation->before;
    if (observation->hashed)
        before->output_changed = start_hashing(worker);
    before->withheld = read_withheld(runner);
    if (has_counters(worker))
        before->counters = probe_process_counters(worker->pid);
    worker_was_suspended(worker);
    before->suspensions = connection_suspensions();
    before->asleep = time_asleep();
    before->joules = runner->meter ? meter_read(runner->meter) : 0;
    before->time = clock_now();
    observation->attempt.time = clock_unix();
    return worker_send(worker, observation->hashed ? "\tkeep_output=1" : request_fields, error);
}

gboolean observe_finish(Worker *worker, double seconds, Observation *observation, GError **error)
{
    Runner *runner = worker->runner;
    const Readings *before = &observation->before;
    observation->reply = worker_receive(worker, seconds, error);
    if (observation->hashed && !finish_hashing(worker, before->output_changed, observation->reply != NULL, error))
        return FALSE;
    if (!observation->reply)
        return FALSE;

    observation->joules = runner->meter ? meter_read(runner->meter) - before->joules : 0;
    observation->seconds = clock_now() - before->time;
    gboolean suspended = worker_was_suspended(worker) || connection_suspensions() != before->suspensions ||
                         time_asleep() - before->asleep > 0.1 || reply_number(observation->reply, "suspended") > 0;
    if (has_counters(worker)) {
        ProcessCounters after = probe_process_counters(worker->pid);
        add_counters(observation->attempt.values, &before->counters, &after);
    }
    Withheld later = read_withheld(runner);
    observation->attempt.values[COLUMN_STOLEN] = round((later.stolen - before->withheld.stolen) * 1e9);
    observation->attempt.values[COLUMN_THROTTLED] = round((later.throttled - before->withheld.throttled) * 1e9);
    add_reported(observation->attempt.values, observation->reply);
    runner->queued += fmax(reply_number(observation->reply, "queued_ns"), 0) / 1e9;
    observation->hash = scenario_is_command(worker->configuration.scenario) ? g_strdup(worker->output_hash)
                                                                            : reply_output_hash(observation->reply);
    judge(observation, suspended);
    return TRUE;
}

gboolean observe(Worker *worker, const char *request_fields, double seconds, Observation *observation, GError **error)
{
    return observe_start(worker, request_fields, observation, error) &&
           observe_finish(worker, seconds, observation, error);
}

static Reply *ask_hashing_output(Worker *worker, double seconds, GError **error)
{
    double changed = start_hashing(worker);
    g_autoptr(Reply) reply = worker_ask(worker, "\tkeep_output=1", seconds, error);
    return finish_hashing(worker, changed, reply != NULL, error) ? g_steal_pointer(&reply) : NULL;
}

Reply *observe_untimed(Worker *worker, double seconds, GError **error)
{
    if (!observe_prepare(worker, seconds, error))
        return NULL;
    if (worker->printed) /* whose output holds times */
        return worker_ask(worker, "", seconds, error);
    if (scenario_is_command(worker->configuration.scenario))
        return ask_hashing_output(worker, seconds, error);
    gboolean looks = plan_compares(worker->runner->plan) && worker->runner->pass > 0;
    return worker_ask(worker, looks ? "\tlook=1" : "", seconds, error);
}
