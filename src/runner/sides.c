#include "runner/sides.h"

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "compare/design.h"
#include "probe/machine.h"
#include "probe/probe.h"
#include "runner/observe.h"
#include "runner/preloader.h"
#include "runner/written.h"

enum { MOST_KEPT_RUNNING = 16, MOST_TAKING_TURNS = 4 };

/* A process that waits for the other's lock or port would hang, so it gets only so long to start beside it. */
static const double PATIENCE_FACTOR = 20;
static const double LEAST_PATIENCE = 5;

struct Sides {
    Runner *runner;
    Provenance *provenance;
    GPtrArray *all;
    const Worker *pipes; /* that the workers which park all use */
    Preloader *preloader;
};

Sides *sides_new(Runner *runner, Provenance *provenance)
{
    Sides *sides = g_new(Sides, 1);
    *sides = (Sides){runner, provenance, g_ptr_array_new_with_free_func(g_free), NULL, preloader_new(runner)};
    return sides;
}

void sides_free(Sides *sides)
{
    preloader_free(sides->preloader);
    for (guint i = sides->all->len; i-- > 0;)
        worker_free(((ComparedSide *)sides->all->pdata[i])->worker);
    g_ptr_array_unref(sides->all);
    g_free(sides);
}

const GPtrArray *sides_all(const Sides *sides)
{
    return sides->all;
}

/* A set-up step could overwrite the other's work, a meter or a duet has its own use for the processes, and a design
 * in which one may rest or fail needs the others' blocks whole. */
static gboolean may_take_turns(const Plan *plan, const Group *group)
{
    FOR_EACH (Scenario, variant, group->variants) {
        if (!workload_is_function(&variant->workload) || variant->setup || variant->cleanup)
            return FALSE;
    }
    gboolean is_memory = compared_metric(&plan->compare) == METRIC_MEMORY; /* which is the whole process's */
    return group->variants->len <= MOST_TAKING_TURNS && !plan->energy.on && !plan->compare.duet && !is_memory &&
           !design_of(&plan->compare)->ranks && !design_of(&plan->compare)->drops;
}

ComparedSide *sides_add(Sides *sides, const Group *group, const Scenario *variant)
{
    FOR_EACH (ComparedSide, side, sides->all) {
        const Scenario *first = side->configuration.scenario;
        if (variant->workload.suite && variant->workload.suite == first->workload.suite &&
            variant->is_control == first->is_control)
            return side;
    }
    ComparedSide side = {plan_configuration(sides->runner->plan, variant), LIFE_BLOCK, .starting_since = NAN};
    if (scenario_is_command(variant))
        side.life = LIFE_LASTING;
    else if (may_take_turns(sides->runner->plan, group))
        side.life = LIFE_ROUND;
    g_ptr_array_add(sides->all, g_memdup2(&side, sizeof side));
    return sides->all->pdata[sides->all->len - 1];
}

static gboolean blame(const ComparedSide *side, GError **error)
{
    const Scenario *scenario = side->configuration.scenario;
    g_prefix_error(error, "'%s' failed: ", scenario->workload.suite ? scenario->workload.text : scenario->name);
    return FALSE;
}

static double start_limit(const Sides *sides, const ComparedSide *side)
{
    return observe_start_limit(side->configuration.scenario, sides->runner->plan->conditions->pdata[0]);
}

static gboolean start(Sides *sides, ComparedSide *side, Worker *preloaded, double seconds, GError **error)
{
    side->starting_since = connection_clock(sides->runner->connection);
    g_autoptr(GError) failure = NULL;
    gboolean started = preloaded ? worker_start_forked(side->worker, preloaded, seconds, &failure)
                                 : worker_start(side->worker, seconds, &failure);
    if (started)
        side->start_seconds =
            fmax(side->start_seconds, connection_clock(sides->runner->connection) - side->starting_since);
    if (!g_error_matches(failure, NOISEFLOOR_ERROR, ERROR_STOPPED))
        side->starting_since = NAN;
    if (!started)
        g_propagate_error(error, g_steal_pointer(&failure));
    return started;
}

gboolean sides_set_up(Sides *sides, ComparedSide *side, GError **error)
{
    if (side->life != LIFE_LASTING)
        return TRUE;
    gboolean is_one_of_many = sides->all->len > MOST_KEPT_RUNNING;
    side->worker = worker_new(sides->runner, side->configuration);
    side->parks = is_one_of_many || side->configuration.scenario->workload.harness; /* whose arguments change */
    if (is_one_of_many && sides->pipes)
        worker_borrow_pipes(side->worker, sides->pipes);
    else
        sides->pipes = side->worker;
    if (!start(sides, side, NULL, start_limit(sides, side), error))
        return blame(side, error);
    if (side->parks)
        worker_park(side->worker);
    return TRUE;
}

static void end_all(ComparedSide *const *group, guint count)
{
    for (guint i = 0; i < count; i++)
        if (group[i]->life == LIFE_ROUND)
            g_clear_pointer(&group[i]->worker, worker_free);
}

static void keep_apart(Sides *sides, ComparedSide *const *group, guint count, const char *reason)
{
    end_all(group, count);
    for (guint i = 0; i < count; i++)
        group[i]->life = LIFE_BLOCK;
    g_autofree char *sentence =
        g_strconcat("It ran after or before the other, not in turns with it, as ", reason, ".", NULL);
    provenance_tell(sides->provenance, group[count - 1]->configuration.scenario, "apart", sentence);
}

/* Whether a side that would not start beside the others starts by itself. */
static gboolean starts_alone(Sides *sides, ComparedSide *const *group, guint count, ComparedSide *side, GError **error)
{
    end_all(group, count);
    side->worker = worker_new(sides->runner, side->configuration);
    return start(sides, side, NULL, start_limit(sides, side), error);
}

static gboolean has_room_for_another(const Worker *worker)
{
    return probe_process_counters(worker->pid).rss_kb * 1024 * 2 < machine_available_memory() ||
           isnan(probe_process_counters(worker->pid).rss_kb);
}

/* In the warm-up, each is watched for whatever would make them unfit to live together. */
static gboolean start_with_care(Sides *sides, ComparedSide *const *group, guint count, GError **error)
{
    g_autoptr(GHashTable) written = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < count; i++) {
        ComparedSide *side = group[i];
        const Scenario *scenario = side->configuration.scenario;
        double patience = i ? LEAST_PATIENCE + PATIENCE_FACTOR * group[0]->start_seconds : INFINITY;
        g_autoptr(GHashTable) before = written_look(sides->runner, scenario);
        g_autoptr(GError) failure = NULL;
        side->worker = worker_new(sides->runner, side->configuration);
        if (!start(sides, side, NULL, fmin(patience, start_limit(sides, side)), i ? &failure : error)) {
            if (i == 0 || !starts_alone(sides, group, count, side, error))
                return blame(side, error);
            keep_apart(sides, group, count, "it would not start beside it");
            return TRUE;
        }
        g_autoptr(GHashTable) own = written_since(sides->runner, scenario, before);
        g_autofree char *shared = written_by_both(written, own);
        if (shared || (i + 1 < count && !has_room_for_another(side->worker))) {
            keep_apart(sides, group, count, text_or(shared, "there is too little memory for both"));
            return TRUE;
        }
        written_add_all(written, own);
    }
    preloader_consider(sides->preloader, group, count);
    return TRUE;
}

gboolean sides_start(Sides *sides, ComparedSide *const *group, guint count, int round, GError **error)
{
    if (group[0]->life != LIFE_ROUND)
        return TRUE;
    if (round == 0 && group[0]->start_seconds == 0)
        return start_with_care(sides, group, count, error);
    for (guint turn = 0; turn < count; turn++) {
        ComparedSide *side = group[(turn + round) % count]; /* so that none is always the older process */
        if (side->worker && side->worker->pid)
            continue;
        Worker *preloaded = preloader_for(sides->preloader, side, turn == 0);
        worker_free(side->worker);
        side->worker = worker_new(sides->runner, side->configuration);
        side->worker->padding = plan_padding(sides->runner->plan, &(PlannedBlock){.round = round});
        if (!start(sides, side, preloaded, start_limit(sides, side), error))
            return blame(side, error);
        worker_freeze(side->worker);
    }
    return TRUE;
}

void sides_end_round(Sides *sides)
{
    FOR_EACH (ComparedSide, side, sides->all)
        if (side->life == LIFE_ROUND && side->worker)
            worker_dismiss(side->worker);
    end_all((ComparedSide *const *)sides->all->pdata, sides->all->len);
}

gboolean sides_finish(Sides *sides, GError **error)
{
    FOR_EACH (ComparedSide, side, sides->all)
        if (side->worker && !worker_finish(side->worker, error))
            return blame(side, error);
    return TRUE;
}
