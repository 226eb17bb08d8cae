#include "runner/warm_up.h"

#include "base/doubles.h"
#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "runner/idle_command.h"
#include "runner/launch.h"
#include "runner/namesakes.h"
#include "runner/observe.h"
#include "runner/own_code.h"
#include "runner/programs.h"
#include "runner/written.h"

/* One count serves both sides unless it would make a batch of the slower one longer than this, and than
 * twice any side's own. */
static const double LONGEST_SHARED_BATCH_NS = 5e6;
static const double MOST_IN_A_BATCH = 1e9;
static const double PYTHON_TURN_NS = 2e5, C_TURN_NS = 4e4;
static const double LEAST_TIMED = 3;

void variant_init(Variant *variant, Configuration configuration, ComparedSide *side)
{
    *variant = (Variant){configuration, side, .run_started = NAN, .run_seconds = doubles_new()};
}

void variant_clear(Variant *variant)
{
    g_clear_pointer(&variant->written, g_hash_table_unref);
    g_clear_pointer(&variant->run_seconds, g_array_unref);
}

static double mean_run(const Variant *variant)
{
    return variant->all_seconds / MAX(variant->run_seconds->len, 1);
}

gboolean variant_fits_cap(const Variant *variant, Runner *runner, GError **error)
{
    double now = connection_clock(runner->connection);
    if (now + mean_run(variant) < runner->cap)
        return TRUE;
    runner->deadline = fmin(now, runner->cap);
    g_set_error(error, NOISEFLOOR_ERROR, ERROR_STOPPED, "stopped");
    return FALSE;
}

void variant_start_run(Variant *variant, Runner *runner)
{
    variant->run_started = connection_clock(runner->connection);
    double patience = runner->plan->compare.stop.stall * mean_run(variant);
    if (variant->run_started < runner->cap)
        runner->deadline = fmax(runner->deadline, variant->run_started + patience);
}

void variant_finish_run(Variant *variant, Runner *runner)
{
    double seconds = connection_clock(runner->connection) - variant->run_started;
    g_array_append_val(variant->run_seconds, seconds);
    variant->all_seconds += seconds;
    runner->deadline = runner->cap;
    if (variant->side->parks)
        worker_park(variant->side->worker);
    variant->run_started = NAN;
}

gboolean variant_blame(const Variant *variant, GError **error)
{
    g_prefix_error(error, "'%s' failed: ", variant->configuration.scenario->name);
    return FALSE;
}

static const Condition *condition_of(const Runner *runner)
{
    return runner->plan->conditions->pdata[0];
}

/* The untimed run is also the only one whose output is hashed, so a question about the output keeps it. */
static int untimed_runs(const Plan *plan, const Scenario *command)
{
    if (command->workload.results && !command->checkout) /* whose listing was one */
        return 0;
    if (plan->warmup < 0 || command->workload.harness)
        return 1;
    return MAX(plan->warmup, plan->compare.same_output || plan->compare.duet || command->output || command->checkout);
}

static void take_batch(Variant *variant, const Reply *reply)
{
    variant->batch = (int)fmin(fmax(reply_number(reply, "batch"), 0), MOST_IN_A_BATCH);
    variant->operation_ns = reply_operation_ns(reply);
}

static void note_accepted_failure(Provenance *provenance, const Worker *worker, const Reply *reply)
{
    double status = reply_number(reply, "exit_status");
    g_autofree char *said = text_excerpt(worker->error_tail->str, worker->error_tail->len);
    if (!(status > 0) || !*said)
        return;
    g_autofree char *sentence = g_strdup_printf("It failed with exit status %.0f, and said: %s", status, said);
    provenance_tell(provenance, worker->configuration.scenario, "errors", sentence);
}

static gboolean warm_up_command(Runner *runner, Provenance *provenance, Variant *variant, GError **error)
{
    const Scenario *scenario = variant->configuration.scenario;
    Worker *worker = variant->side->worker;
    worker->configuration = variant->configuration;
    worker->batch = 0;
    for (int run = 0; run < untimed_runs(runner->plan, scenario); run++) {
        variant_start_run(variant, runner);
        if (!worker->pid && !worker_start(worker, observe_start_limit(scenario, condition_of(runner)), error))
            return FALSE;
        double started = connection_clock(runner->connection);
        g_autoptr(Reply) reply = observe_untimed(worker, observe_time_limit(scenario, condition_of(runner)), error);
        if (!reply || !idle_command_check(worker, error))
            return FALSE;
        variant_finish_run(variant, runner);
        provenance_take_notes(provenance, scenario, reply);
        if (!worker->printed)
            provenance_note(provenance, note_new(NOTE_STDOUT, scenario->name, format_exact(worker->hashed_bytes).s));
        note_accepted_failure(provenance, worker, reply);
        take_batch(variant, reply);
        gboolean is_all_timed = !scenario->prepare && !worker->printed;
        variant->block_estimate =
            is_all_timed ? variant->operation_ns / 1e9 : connection_clock(runner->connection) - started;
    }
    return TRUE;
}

/* The host's speed changes from one millisecond to the next, so only short turns meet the same noise. */
static void shorten_turn(Variant *variant)
{
    double turn_ns = variant->configuration.scenario->workload.kind == WORKLOAD_PYTHON ? PYTHON_TURN_NS : C_TURN_NS;
    if (variant->side->life == LIFE_ROUND && variant->batch > 1)
        variant->batch = (int)CLAMP(ceil(turn_ns / variant->operation_ns), 2, variant->batch);
}

/* Returns the reply of its one untimed look. */
static Reply *warm_up_process(Runner *runner, Provenance *provenance, Variant *variant, GError **error)
{
    const Scenario *scenario = variant->configuration.scenario;
    g_autoptr(Worker) fresh = NULL;
    Worker *worker = variant->side->worker;
    if (!worker)
        worker = fresh = worker_new(runner, variant->configuration);
    worker->configuration = variant->configuration;
    variant_start_run(variant, runner);
    double started = variant->run_started;
    if (fresh && !worker_start(fresh, observe_start_limit(scenario, condition_of(runner)), error))
        return NULL;
    double starting = connection_clock(runner->connection) - started;
    if (!provenance_declare_software(provenance, scenario, worker->ready, error))
        return NULL;
    g_autoptr(Reply) look = observe_untimed(worker, observe_time_limit(scenario, condition_of(runner)), error);
    if (!look || (fresh && !worker_finish(fresh, error)))
        return NULL;
    worker_freeze(worker);
    variant_finish_run(variant, runner);
    provenance_take_notes(provenance, scenario, look);
    provenance_add_imports(provenance, scenario, look);
    take_batch(variant, look);
    shorten_turn(variant);
    variant->block_estimate =
        starting + variant->operation_ns / 1e9 * MAX(variant->batch, 1) * runner->plan->observations;
    return g_steal_pointer(&look);
}

static void share_batch(Variant *variants, guint count)
{
    int largest = 0;
    double slowest_ns = 0;
    double longest_ns = LONGEST_SHARED_BATCH_NS;
    for (guint i = 0; i < count; i++) {
        largest = MAX(largest, variants[i].batch);
        slowest_ns = fmax(slowest_ns, variants[i].batch ? variants[i].operation_ns : 0);
        longest_ns = fmax(longest_ns, variants[i].batch > 1 ? 2 * variants[i].batch * variants[i].operation_ns : 0);
    }
    for (guint i = 0; i < count && largest * slowest_ns <= longest_ns; i++)
        if (variants[i].batch > 0)
            variants[i].batch = largest;
}

static void limit_observations(const Plan *plan, Variant *variants, guint count)
{
    double longest = 0;
    for (guint i = 0; i < count; i++)
        longest = fmax(longest, variants[i].operation_ns / 1e9 * MAX(variants[i].batch, 1));
    double timed = fmax(floor(plan->compare.block_time / longest), LEAST_TIMED);
    for (guint i = 0; i < count && plan->compare.block_time > 0; i++) {
        const Scenario *scenario = variants[i].configuration.scenario;
        variants[i].observations = (int)fmin(plan_warmup(plan, plan->conditions->pdata[0], scenario) + timed,
                                             plan_observations(plan, scenario));
    }
}

/* A script goes on after a part of it fails, and all that shows is a message that the other side lacks. */
static void note_lone_errors(Provenance *provenance, const Variant *variants, guint count)
{
    gboolean any_silent = FALSE;
    for (guint i = 0; i < count; i++)
        any_silent = any_silent || (variant_is_command(&variants[i]) && variants[i].side->worker->error_tail->len == 0);
    for (guint i = 0; any_silent && i < count; i++) {
        const GString *said = variant_is_command(&variants[i]) ? variants[i].side->worker->error_tail : NULL;
        g_autofree char *excerpt = said ? text_excerpt(said->str, said->len) : NULL;
        if (!excerpt || !*excerpt)
            continue;
        g_autofree char *sentence = g_strconcat("It wrote to standard error, unlike the other side: ", excerpt, NULL);
        provenance_tell(provenance, variants[i].configuration.scenario, "errors", sentence);
    }
}

/* Otherwise a larger batch would seem to cost nothing. */
static gboolean check_batch_is_used(const Variant *variants, guint count, const Reply *look, GError **error)
{
    for (guint i = 1; i < count && reply_number(look, "ignores_batch") > 0; i++)
        if (variants[i].configuration.scenario->workload.batch != variants[0].configuration.scenario->workload.batch)
            return fail_run(error, "it never reads its batch; define setup(settings), and use settings.batch there");
    return TRUE;
}

/* One file serves both folders, which is right only if it imports something of theirs. */
static gboolean check_file_is_meant(const Runner *runner, const Scenario *const sides[2], const Reply *look,
                                    GError **error)
{
    const char *name = sides[0]->workload.text;
    if (sides[0]->workload.kind != WORKLOAD_PYTHON || g_strcmp0(name, sides[1]->workload.text) != 0 ||
        *text_or(reply_text(look, "imports.own"), ""))
        return TRUE;
    g_autofree char *shared = launch_python_file(runner->plan, runner->context, sides[0]);
    g_autofree char *other = launch_python_file(runner->plan, runner->context, sides[1]);
    for (int side = 0; side < 2 && g_str_equal(shared, other); side++) {
        g_autofree char *folder = launch_folder(runner->plan, runner->context, sides[side]);
        g_autofree char *own = path_resolve(name, folder);
        if (g_file_test(own, G_FILE_TEST_IS_REGULAR) && !programs_are_same(own, shared))
            return fail_run(error,
                            "both sides would run %s, which imports nothing from their folders; to compare their own "
                            "files, name each, as in: %s/%s %s/%s",
                            shared, text_or(sides[0]->dir, "."), name, text_or(sides[1]->dir, "."), name);
    }
    return TRUE;
}

static gboolean run_untimed(Runner *runner, Provenance *provenance, Variant *variants, guint count, GError **error)
{
    g_autoptr(Reply) first_look = NULL;
    for (guint i = 0; i < count; i++) {
        Variant *variant = &variants[i];
        const Scenario *scenario = variant->configuration.scenario;
        g_autoptr(GHashTable) files = runner->plan->compare.duet ? written_look(runner, scenario) : NULL;
        g_autoptr(OpenedFiles) opened =
            variant->side->was_watched ? NULL : own_code_watch(runner, variant->configuration);
        variant->side->was_watched = TRUE;
        g_autoptr(Reply) look =
            variant_is_command(variant) ? NULL : warm_up_process(runner, provenance, variant, error);
        gboolean warm =
            variant_is_command(variant) ? warm_up_command(runner, provenance, variant, error) : look != NULL;
        if (warm && opened && !own_code_check(opened, variants[i == 0].configuration.scenario, error))
            return variant_blame(variant, error);
        if (!warm || (look && !check_batch_is_used(variants, count, look, error)))
            return variant_blame(variant, error);
        variant->written = files ? written_since(runner, scenario, files) : NULL;
        if (!look)
            continue;
        gboolean apart = g_strcmp0(variants[0].configuration.scenario->dir, variant->configuration.scenario->dir) != 0;
        if (apart && first_look &&
            !(provenance_check_imports(first_look, look, error) &&
              check_file_is_meant(runner, (const Scenario *[]){variants[0].configuration.scenario, scenario}, look,
                                  error)))
            return FALSE;
        if (i == 0)
            first_look = g_steal_pointer(&look);
    }
    share_batch(variants, count);
    limit_observations(runner->plan, variants, count);
    note_lone_errors(provenance, variants, count);
    return TRUE;
}

gboolean warm_up_variants(Runner *runner, Provenance *provenance, Variant *variants, guint count, GError **error)
{
    for (guint i = 0; i < count; i++) {
        if (!provenance_declare_inputs(provenance, variants[i].configuration.scenario, error))
            return FALSE;
        gboolean is_new = !variants[i].side->was_watched;
        if (!own_code_check_worker(runner, variants[i].configuration, error) ||
            (is_new && !namesakes_check(runner, variants[i].configuration, error)))
            return variant_blame(&variants[i], error);
        provenance_find_programs(provenance, variants[i].configuration);
    }
    if (!run_untimed(runner, provenance, variants, count, error))
        return FALSE;
    for (guint i = 0; i < count; i++)
        if (!provenance_declare_programs(provenance, variants[i].configuration.scenario, error))
            return FALSE;
    return TRUE;
}
