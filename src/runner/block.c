#include "runner/block.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "probe/machine.h"

typedef struct {
    Runner *runner;
    const BlockJob *job;
    Worker *worker, *fresh; /* the second is NULL if the job brought its own */
    const Condition *condition;
    const Scenario *scenario;
    BlockKey key;
    BlockReport report;
    Block *measured;
    ErrorCode trouble;
    char *others; /* the programs that last kept the gate shut */
    char *hash;
    double started; /* on connection_clock */
    double throttled_before;
    double clock_step; /* of a time that a command printed */
} Measuring;

void block_result_clear(BlockResult *result)
{
    g_clear_pointer(&result->block, block_free);
    g_clear_pointer(&result->hash, g_free);
}

static int observations_of(const Measuring *block)
{
    return block->job->observations ? block->job->observations
                                    : plan_observations(block->runner->plan, block->scenario);
}

static gboolean end_with(Measuring *block, Outcome outcome, char *reason)
{
    block->measured->outcome = outcome;
    text_take(&block->measured->reason, reason);
    return FALSE;
}

static gboolean interrupt(Measuring *block)
{
    return end_with(block, OUTCOME_INTERRUPTED, NULL);
}

static void write_attempt(Measuring *block, Attempt *attempt, const char *hash, const char *reason)
{
    for (int column = COLUMN_LOAD_BEFORE; column < COLUMN_COUNT; column++)
        attempt->values[column] = round(attempt->values[column] * 1e4) / 1e4;
    if (isnan(attempt->time))
        attempt->time = clock_unix();
    Connection *connection = block->runner->connection;
    format_attempt(connection_line(connection, record_file_names[FILE_ATTEMPTS]), &block->key, attempt, hash, reason);
    if (attempt->status == STATUS_ACCEPTED)
        block_add(block->measured, attempt->values);
    else
        block->measured->attempts[attempt->status]++;
    connection_flush_stale(connection);
}

/* Records a failed attempt, and ends the block unless MAY_RETRY. */
static gboolean fail_attempt(Measuring *block, Attempt *attempt, const GError *error, gboolean may_retry)
{
    if (g_error_matches(error, NOISEFLOOR_ERROR, ERROR_STOPPED))
        return interrupt(block);
    attempt->status = STATUS_FAILED;
    write_attempt(block, attempt, NULL, error->message);
    gboolean timed_out = g_error_matches(error, NOISEFLOOR_ERROR, ERROR_TIMEOUT);
    if (may_retry && !timed_out && block->worker->pid)
        return TRUE;
    return end_with(block, timed_out ? OUTCOME_TIMEOUT : OUTCOME_FAILED, g_strdup(error->message));
}

/* FALSE if the runner must stop. */
static gboolean sample_load(Measuring *block, Attempt *attempt, Load *load)
{
    Runner *runner = block->runner;
    const GateRule *gate = &block->condition->gate;
    if (gate->pause) {
        g_array_set_size(runner->history, 0);
        runner_sample(runner, TRUE);
    }
    double known_for = clock_now() - g_array_index(runner->history, LoadSample, 0).time;
    gboolean waits = gate->pause || (gate->threshold > 0 && known_for < gate->window);
    if (waits && !runner_sleep(runner, gate->window - known_for))
        return FALSE;
    runner_sample(runner, waits);
    *load = gate_trailing_load(runner->history, gate->window);
    attempt->values[COLUMN_LOAD_BEFORE] = load->system;
    attempt->values[COLUMN_OTHERS_BEFORE] = load->others;
    attempt->values[COLUMN_RUN_QUEUE] = load->run_queue;
    attempt->values[COLUMN_STEAL] = load->steal;
    attempt->values[COLUMN_MEMORY_BEFORE] = runner->memory_use;
    attempt->values[COLUMN_FREQUENCY] = runner->frequency;
    attempt->values[COLUMN_TEMPERATURE] = runner->temperature;
    return TRUE;
}

/* Waits until the gate lets the observation through. *DEFERRALS counts across its attempts. */
static gboolean pass_gate(Measuring *block, Attempt *attempt, int *deferrals)
{
    Runner *runner = block->runner;
    const Condition *condition = block->condition;
    gboolean oversubscribed = block->key.threads > runner->usable_cpus;
    for (double since = connection_clock(runner->connection);;) {
        Load load;
        if (!runner_checkpoint(runner) || !sample_load(block, attempt, &load))
            return interrupt(block);
        if (!gate_defers(&condition->gate, &load, oversubscribed))
            return TRUE;
        double left = since + condition->retry_limit - connection_clock(runner->connection);
        double backoff = CLAMP(left, 0, gate_backoff(&condition->gate, *deferrals));
        Attempt deferred = *attempt;
        deferred.status = STATUS_DEFERRED;
        deferred.values[COLUMN_BACKOFF] = round(backoff * 1e4) / 1e4;
        write_attempt(block, &deferred, NULL, NULL);
        ++*deferrals;
        gboolean gives_up = *deferrals >= condition->most_deferrals || left <= 0;
        g_autofree char *others = gives_up || busy_is_rested(runner->busy) ? runner_look_at_others(runner) : NULL;
        if (others && *others)
            text_take(&block->others, g_steal_pointer(&others));
        if (gives_up) {
            block->trouble = ERROR_BUSY;
            return end_with(block, OUTCOME_SHORT,
                            g_strdup_printf("the gate stayed shut for %s (%s; others' load %s%s%s)",
                                            format_seconds(condition->retry_limit - left).s,
                                            format_counted(*deferrals, "deferral").s, format_share(load.others).s,
                                            block->others ? ", from " : "", text_or(block->others, "")));
        }
        if (!runner_rest(runner, backoff, condition->gate.window))
            return interrupt(block);
    }
}

static void add_aftermath(Measuring *block, Observation *observation)
{
    Runner *runner = block->runner;
    double *values = observation->attempt.values;
    runner_sample(runner, FALSE);
    values[COLUMN_LOAD_AFTER] = gate_trailing_load(runner->history, block->condition->gate.window).system;
    values[COLUMN_MEMORY_AFTER] = runner->memory_use;
    if (!runner->meter)
        return;
    double adjusted = energy_adjusted(observation->joules, block->report.idle_watts, observation->seconds);
    values[COLUMN_ENERGY] = adjusted / values[COLUMN_REPEATS];
    values[COLUMN_ENERGY_RAW] = observation->joules / values[COLUMN_REPEATS];
    values[COLUMN_WATTS] = observation->joules / observation->seconds;
}

static ShortText request_fields(const Measuring *block)
{
    const EnergySettings *energy = &block->runner->plan->energy;
    if (block->scenario->prepare)
        return (ShortText){""};
    ShortText batch = block->job->batch ? format_short("\tbatch=%d", block->job->batch) : (ShortText){""};
    return energy->on ? format_short("\tat_least_ns=%.0f%s", energy->least_time * 1e9, batch.s) : batch;
}

static double time_limit(const Measuring *block)
{
    double left = block->started + block->condition->block_limit - connection_clock(block->runner->connection);
    double repeating = block->runner->meter ? 4 * block->runner->plan->energy.least_time : 0;
    double limit = MIN(observe_time_limit(block->scenario, block->condition) + repeating, left + 1);
    return block->job->limit > 0 ? MIN(limit, block->job->limit) : limit;
}

static void keep_observation(Measuring *block, Observation *observation)
{
    add_aftermath(block, observation);
    provenance_take_notes(block->job->provenance, block->scenario, observation->reply);
    write_attempt(block, &observation->attempt, observation->hash, observation->reason);
    block->clock_step = reply_number(observation->reply, "clock_step_ns");
    if (!block->hash)
        block->hash = g_strdup(observation->hash);
}

/* Tries for observation ORDER until it is accepted. FALSE if the block ends instead. */
static gboolean measure_observation(Measuring *block, int order)
{
    const Plan *plan = block->runner->plan;
    int deferrals = 0;
    for (int failures = 1;; failures++) {
        g_auto(Observation) observation = {.hashed = block->job->hashed};
        g_autoptr(GError) error = NULL;
        Attempt *attempt = &observation.attempt;
        attempt_init(attempt, order);
        gboolean may_retry = failures < block->condition->most_failures;
        gboolean prepared = observe_prepare(block->worker, time_limit(block), &error);
        if (prepared && !pass_gate(block, attempt, &deferrals))
            return FALSE;
        if (!prepared || !observe(block->worker, request_fields(block).s, time_limit(block), &observation, &error)) {
            if (!fail_attempt(block, attempt, error, may_retry && !plan_compares(plan)))
                return FALSE;
            continue;
        }
        keep_observation(block, &observation);
        if (attempt->status == STATUS_ACCEPTED) {
            gboolean rested = runner_sleep(block->runner, block->condition->pacing);
            gboolean was_last = order == observations_of(block);
            return rested || was_last ? TRUE : interrupt(block);
        }
        if (!may_retry)
            return end_with(block, OUTCOME_FAILED,
                            g_strdup_printf("%d invalid attempts: %s", failures, observation.reason));
    }
}

static gboolean measure_idle(Measuring *block)
{
    Runner *runner = block->runner;
    connection_flush(runner->connection);
    double joules = meter_read(runner->meter);
    double started = clock_now();
    if (!runner_sleep(runner, runner->plan->energy.idle))
        return interrupt(block);
    joules = meter_read(runner->meter) - joules;
    block->report.idle_seconds = clock_now() - started;
    block->report.idle_watts = joules / block->report.idle_seconds;
    runner_sample(runner, TRUE);
    block->report.idle_temperature = runner->temperature;
    return TRUE;
}

/* Starts the worker if it is not running, measures idle power, and makes the runs that are not recorded. */
static gboolean get_ready(Measuring *block)
{
    Runner *runner = block->runner;
    Worker *worker = block->worker;
    int untimed = runner->meter ? runner->plan->energy.warmup : block->job->untimed;
    g_autoptr(GError) error = NULL;
    if (!worker->pid)
        worker_start(worker, observe_start_limit(block->scenario, block->condition), &error);
    if (!error && runner->meter && !measure_idle(block))
        return FALSE;
    for (int failures = 0; untimed > 0 || error;) {
        g_autoptr(Reply) reply = error ? NULL : observe_untimed(worker, time_limit(block), &error);
        if (reply) {
            provenance_take_notes(block->job->provenance, block->scenario, reply);
            untimed--;
        }
        Attempt attempt;
        attempt_init(&attempt, 1);
        if (error && !fail_attempt(block, &attempt, error, ++failures < block->condition->most_failures))
            return FALSE;
        g_clear_error(&error);
    }
    provenance_take_notes(block->job->provenance, block->scenario, worker->ready);
    return TRUE;
}

/* A comparison declares its files at its warm-up. A grid does so after the first block of each scenario. */
static void check_files(Measuring *block)
{
    Provenance *provenance = block->job->provenance;
    g_autoptr(GError) error = NULL;
    if (provenance_declare_inputs(provenance, block->scenario, &error) &&
        provenance_declare_programs(provenance, block->scenario, &error) &&
        provenance_check(provenance, block->scenario, &error))
        return;
    block->trouble = error->code == ERROR_DECLINED ? ERROR_DECLINED : ERROR_CHANGED;
    end_with(block, plan_compares(block->runner->plan) ? OUTCOME_INPUT_CHANGED : OUTCOME_INTERRUPTED,
             g_strdup(error->message));
}

static void measure_observations(Measuring *block)
{
    Runner *runner = block->runner;
    for (int order = 1; order <= observations_of(block); order++) {
        if (connection_clock(runner->connection) - block->started > block->condition->block_limit) {
            end_with(block, OUTCOME_SHORT,
                     g_strdup_printf("it reached the limit of %s for a block",
                                     format_seconds(block->condition->block_limit).s));
            return;
        }
        if (!measure_observation(block, order))
            return;
    }
}

/* Returns the time of the row. */
static double write_block(Measuring *block)
{
    double time = round(clock_unix() * 1e4) / 1e4;
    block->report.machine = block->runner->hardware;
    block->report.usable_cpus = block->runner->usable_cpus;
    format_block(connection_line(block->runner->connection, record_file_names[FILE_BLOCKS]), &block->key, time,
                 &block->report);
    gboolean is_brief = scenario_is_command(block->scenario) || block->scenario->workload.benchmark;
    if (!plan_compares(block->runner->plan) || !is_brief)
        connection_flush(block->runner->connection);
    return time;
}

/* What the worker says that it runs on, and what names the content of the scenario's own files. */
static char *versions_of(const Measuring *block)
{
    const Reply *ready = block->worker->ready;
    const char *programs = provenance_version(block->job->provenance, block->scenario);
    g_autofree char *reported = text_fit(text_or(ready ? reply_text(ready, "versions") : NULL, ""), 200);
    GString *versions = g_string_new(reported);
    if (programs)
        text_list_add(versions, ", ", "%s", programs);
    return g_string_free(versions, FALSE);
}

static void report_end(Measuring *block)
{
    const Reply *ready = block->worker->ready;
    g_autofree char *versions = versions_of(block);
    block->report.outcome = block->measured->outcome;
    block->report.reason = block->measured->reason;
    block->report.attempts = block_attempts(block->measured);
    block->report.throttled = machine_throttled(block->runner->throttle_files) - block->throttled_before;
    block->report.versions = versions;
    if (ready) {
        block->report.effective_threads = reply_number(ready, "threads");
        block->report.clock_step = block->worker->printed ? block->clock_step : reply_number(ready, "clock_step_ns");
    }
    block->measured->ended = write_block(block);
}

static Measuring begin(Runner *runner, const BlockJob *job)
{
    const PlannedBlock *planned = job->planned;
    const Scenario *scenario = planned->configuration.scenario;
    Worker *fresh = job->worker ? NULL : worker_new(runner, planned->configuration);
    ColumnSet columns = COLUMN_BIT(COLUMN_WALL) | COLUMN_BIT(COLUMN_CPU) | COLUMN_BIT(COLUMN_QUEUED) |
                        COLUMN_BIT(COLUMN_SLEEPS) |
                        COLUMN_BIT(metric_table[compared_metric(&runner->plan->compare)].column);
    Measuring block = {
        runner,
        job,
        job->worker ? job->worker : fresh,
        fresh,
        planned->condition,
        scenario,
        {runner->context->name, planned->condition->name, scenario->name, runner->pass, planned->configuration.threads,
         planned->execution, planned->session, planned->round, planned->position, ++runner->blocks_started},
        block_report_blank(OUTCOME_STARTED),
        block_new(columns, 1),
        .started = connection_clock(runner->connection),
    };
    block.worker->configuration = planned->configuration; /* as one worker may serve a whole suite */
    block.worker->batch = job->batch;
    block.worker->padding = plan_padding(runner->plan, planned);
    block.measured->started = write_block(&block);
    block.throttled_before = machine_throttled(runner->throttle_files);
    provenance_find_programs(job->provenance, planned->configuration);
    return block;
}

static BlockResult end(Measuring *block)
{
    Outcome outcome = block->measured->outcome;
    if (outcome == OUTCOME_COMPLETE)
        block->report.output_bytes = observe_output_size(block->worker);
    if (block_length(block->measured) > 0 && outcome != OUTCOME_INTERRUPTED && outcome != OUTCOME_TIMEOUT)
        check_files(block);
    g_autoptr(GError) error = NULL;
    if (block->fresh && !worker_finish(block->fresh, &error) && block->measured->outcome == OUTCOME_COMPLETE &&
        !runner_must_stop(block->runner))
        end_with(block, OUTCOME_FAILED, g_strdup(error->message));
    report_end(block);
    worker_free(block->fresh);
    g_free(block->others);
    return (BlockResult){block->measured, block->hash, block->trouble};
}

BlockResult block_measure(Runner *runner, const BlockJob *job)
{
    Measuring block = begin(runner, job);
    if (get_ready(&block))
        measure_observations(&block);
    return end(&block);
}

/* If they were not all GOING to the end, those that did not fail were interrupted. */
static void end_together(Measuring *blocks, guint count, gboolean going, BlockResult *results)
{
    for (guint i = 0; i < count; i++) {
        if (!going && blocks[i].measured->outcome == OUTCOME_COMPLETE)
            interrupt(&blocks[i]);
        results[i] = end(&blocks[i]);
    }
}

void block_measure_in_turns(Runner *runner, const BlockJob *jobs, guint count, BlockResult *results)
{
    g_autofree Measuring *blocks = g_new(Measuring, count);
    for (guint i = 0; i < count; i++)
        blocks[i] = begin(runner, &jobs[i]);
    gboolean going = TRUE;
    for (guint i = 0; going && i < count; i++)
        going = get_ready(&blocks[i]);
    for (int order = 1; going && order <= observations_of(&blocks[0]); order++) {
        for (guint i = 0; going && i < count; i++) {
            going = measure_observation(&blocks[i], order);
            worker_freeze(blocks[i].worker);
        }
    }
    end_together(blocks, count, going, results);
}

/* Nothing is tried again. FALSE if either block has ended. */
static gboolean observe_together(Measuring blocks[2], int order)
{
    Observation observations[2] = {{.hashed = blocks[0].job->hashed}, {.hashed = blocks[1].job->hashed}};
    GError *errors[2] = {NULL, NULL};
    gboolean ready = TRUE;
    for (int i = 0; i < 2; i++) {
        int deferrals = 0;
        attempt_init(&observations[i].attempt, order);
        ready = ready && observe_prepare(blocks[i].worker, time_limit(&blocks[i]), &errors[i]) &&
                pass_gate(&blocks[i], &observations[i].attempt, &deferrals);
    }
    for (int i = 0; ready && i < 2; i++)
        observe_start(blocks[i].worker, request_fields(&blocks[i]).s, &observations[i], &errors[i]);
    for (int i = 0; ready && i < 2; i++)
        if (!errors[i])
            observe_finish(blocks[i].worker, time_limit(&blocks[i]), &observations[i], &errors[i]);
    for (int i = 0; i < 2; i++) {
        if (errors[i])
            fail_attempt(&blocks[i], &observations[i].attempt, errors[i], FALSE);
        else if (ready)
            keep_observation(&blocks[i], &observations[i]);
        if (observations[i].reason)
            end_with(&blocks[i], OUTCOME_FAILED, g_strdup(observations[i].reason));
        g_clear_error(&errors[i]);
        observation_clear(&observations[i]);
    }
    return blocks[0].measured->outcome == OUTCOME_COMPLETE && blocks[1].measured->outcome == OUTCOME_COMPLETE;
}

static void confine(Measuring blocks[2], const cpu_set_t *cpus)
{
    for (Measuring *block = blocks; block < blocks + 2; block++)
        if (block->worker->pid && sched_setaffinity(block->worker->pid, sizeof *cpus, cpus) != 0)
            end_with(block, OUTCOME_FAILED, g_strdup("it cannot be confined to one CPU"));
}

void block_measure_duet(Runner *runner, const BlockJob jobs[2], int cpu, BlockResult results[2])
{
    Measuring blocks[2];
    for (int i = 0; i < 2; i++)
        blocks[i] = begin(runner, &jobs[i]);
    gboolean going = get_ready(&blocks[0]) && get_ready(&blocks[1]);
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(cpu, &one);
    confine(blocks, &one);
    blocks[0].worker->partner = blocks[1].worker;
    blocks[1].worker->partner = blocks[0].worker;
    for (int order = 1; going && order <= observations_of(&blocks[0]); order++)
        going = observe_together(blocks, order);
    blocks[0].worker->partner = blocks[1].worker->partner = NULL;
    confine(blocks, &runner->cpus);
    end_together(blocks, 2, going, results);
}
