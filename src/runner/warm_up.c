#include "runner/warm_up.h"

#include "base/doubles.h"
#include "base/error.h"
#include "base/text.h"
#include "runner/observe.h"
#include "runner/written.h"

/* One count serves both sides unless it would make a batch of the slower one longer than this. */
static const double LONGEST_SHARED_BATCH_NS = 5e6;
static const double MOST_IN_A_BATCH = 1e9;

void variant_init(Variant *variant, Configuration configuration)
{
    *variant = (Variant){.configuration = configuration, .run_started = NAN, .run_seconds = doubles_new()};
}

void variant_clear(Variant *variant)
{
    g_clear_pointer(&variant->kept, worker_free);
    g_clear_pointer(&variant->written, g_hash_table_unref);
    g_clear_pointer(&variant->run_seconds, g_array_unref);
}

void variant_start_run(Variant *variant, const Runner *runner)
{
    variant->run_started = connection_clock(runner->connection);
}

void variant_finish_run(Variant *variant, const Runner *runner)
{
    double seconds = connection_clock(runner->connection) - variant->run_started;
    g_array_append_val(variant->run_seconds, seconds);
    if (variant->parks)
        worker_park(variant->kept);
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

gboolean variant_set_up(Variant *variant, const Variant *first, guint count, Runner *runner, GError **error)
{
    enum { MOST_KEPT_RUNNING = 16 };
    if (!scenario_is_command(variant->configuration.scenario))
        return TRUE;
    variant->kept = worker_new(runner, variant->configuration);
    variant->parks = count > MOST_KEPT_RUNNING;
    if (variant->parks && first->kept && first != variant)
        worker_borrow_pipes(variant->kept, first->kept);
    variant_start_run(variant, runner);
    if (!worker_start(variant->kept, observe_start_limit(variant->configuration.scenario, condition_of(runner)), error))
        return variant_blame(variant, error);
    variant->run_started = NAN;
    if (variant->parks)
        worker_park(variant->kept);
    return TRUE;
}

/* The untimed run is also the only one whose output is hashed, so a question about the output keeps it. */
static int untimed_runs(const Plan *plan, const Scenario *command)
{
    if (plan->warmup < 0)
        return 1;
    return MAX(plan->warmup, plan->compare.same_output || plan->compare.duet || command->output);
}

static gboolean warm_up_command(Runner *runner, Provenance *provenance, Variant *variant, GError **error)
{
    const Scenario *scenario = variant->configuration.scenario;
    for (int run = 0; run < untimed_runs(runner->plan, scenario); run++) {
        variant_start_run(variant, runner);
        if (!variant->kept->pid &&
            !worker_start(variant->kept, observe_start_limit(scenario, condition_of(runner)), error))
            return FALSE;
        double started = connection_clock(runner->connection);
        g_autoptr(Reply) reply =
            observe_untimed(variant->kept, observe_time_limit(scenario, condition_of(runner)), error);
        if (!reply)
            return FALSE;
        variant_finish_run(variant, runner);
        provenance_take_notes(provenance, scenario, reply);
        provenance_note(provenance, note_new(NOTE_STDOUT, scenario->name, format_exact(variant->kept->hashed_bytes).s));
        variant->block_estimate =
            scenario->prepare ? connection_clock(runner->connection) - started : reply_operation_ns(reply) / 1e9;
    }
    return TRUE;
}

/* Returns the reply of its one untimed look. */
static Reply *warm_up_process(Runner *runner, Provenance *provenance, Variant *variant, GError **error)
{
    const Scenario *scenario = variant->configuration.scenario;
    g_autoptr(Worker) worker = worker_new(runner, variant->configuration);
    variant_start_run(variant, runner);
    double started = variant->run_started;
    if (!worker_start(worker, observe_start_limit(scenario, condition_of(runner)), error))
        return NULL;
    if (!provenance_declare_software(provenance, scenario, worker->ready, error))
        return NULL;
    g_autoptr(Reply) look = observe_untimed(worker, observe_time_limit(scenario, condition_of(runner)), error);
    if (!look || !worker_finish(worker, error))
        return NULL;
    variant_finish_run(variant, runner);
    provenance_take_notes(provenance, scenario, look);
    provenance_add_imports(provenance, scenario, look);
    variant->batch = (int)fmin(fmax(reply_number(look, "batch"), 0), MOST_IN_A_BATCH);
    variant->block_estimate =
        connection_clock(runner->connection) - started +
        reply_operation_ns(look) / 1e9 * MAX(variant->batch, 1) * (runner->plan->observations - 1);
    return g_steal_pointer(&look);
}

static void share_batch(Variant *variants, guint count, double slowest_ns)
{
    int largest = 0;
    for (guint i = 0; i < count; i++)
        largest = MAX(largest, variants[i].batch);
    for (guint i = 0; i < count && largest * slowest_ns <= LONGEST_SHARED_BATCH_NS; i++)
        if (variants[i].batch > 0)
            variants[i].batch = largest;
}

/* A script goes on after a part of it fails, and all that shows is a message that the other side lacks. */
static void note_lone_errors(Provenance *provenance, const Variant *variants, guint count)
{
    gboolean any_silent = FALSE;
    for (guint i = 0; i < count; i++)
        any_silent = any_silent || (variants[i].kept && variants[i].kept->error_tail->len == 0);
    for (guint i = 0; any_silent && i < count; i++) {
        const GString *said = variants[i].kept ? variants[i].kept->error_tail : NULL;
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

static gboolean run_untimed(Runner *runner, Provenance *provenance, Variant *variants, guint count, GError **error)
{
    g_autoptr(Reply) first_look = NULL;
    double slowest_ns = 0;
    for (guint i = 0; i < count; i++) {
        Variant *variant = &variants[i];
        const Scenario *scenario = variant->configuration.scenario;
        g_autoptr(GHashTable) files = runner->plan->compare.duet ? written_look(runner, scenario) : NULL;
        g_autoptr(Reply) look = variant->kept ? NULL : warm_up_process(runner, provenance, variant, error);
        gboolean warm = variant->kept ? warm_up_command(runner, provenance, variant, error) : look != NULL;
        if (!warm || (look && !check_batch_is_used(variants, count, look, error)))
            return variant_blame(variant, error);
        variant->written = files ? written_since(runner, scenario, files) : NULL;
        if (!look)
            continue;
        slowest_ns = MAX(slowest_ns, reply_operation_ns(look));
        gboolean apart = g_strcmp0(variants[0].configuration.scenario->dir, variant->configuration.scenario->dir) != 0;
        if (apart && first_look && !provenance_check_imports(first_look, look, error))
            return FALSE;
        if (i == 0)
            first_look = g_steal_pointer(&look);
    }
    share_batch(variants, count, slowest_ns);
    note_lone_errors(provenance, variants, count);
    return TRUE;
}

gboolean warm_up_variants(Runner *runner, Provenance *provenance, Variant *variants, guint count, GError **error)
{
    for (guint i = 0; i < count; i++) {
        if (!provenance_declare_inputs(provenance, variants[i].configuration.scenario, error))
            return FALSE;
        provenance_find_programs(provenance, variants[i].configuration);
    }
    if (!run_untimed(runner, provenance, variants, count, error))
        return FALSE;
    for (guint i = 0; i < count; i++)
        if (!provenance_declare_programs(provenance, variants[i].configuration.scenario, error))
            return FALSE;
    return TRUE;
}
