#include "views/estimate.h"

#include "background.h"
#include "base/text.h"
#include "plan/fit.h"
#include "plan/resolve.h"
#include "probe/machine.h"

static struct {
    GHashTable *costs; /* by scenario; NaN where the trial failed */
    gboolean trying;
    char *summary;
    gboolean runnable, complete;
} state;

void estimate_forget_summary(void)
{
    text_take(&state.summary, NULL);
}

typedef struct {
    Plan *plan;
    Cost *costs;
    GError *error;
} Trial;

static void try_plan(void *data, Control *control)
{
    Trial *trial = data;
    trial->costs = conduct_trial(trial->plan, control, &trial->error);
}

static void tried(void *data, gboolean gave_way)
{
    g_autofree Trial *trial = data;
    if (!gave_way)
        g_hash_table_insert(state.costs, g_strdup(((const Item *)trial->plan->scenarios->pdata[0])->name),
                            g_memdup2(trial->costs ? trial->costs : &(Cost){NAN, NAN, NAN}, sizeof(Cost)));
    state.trying = FALSE;
    estimate_forget_summary();
    g_clear_error(&trial->error);
    g_free(trial->costs);
    plan_free(trial->plan);
}

static void start_trial(const Plan *plan, const Scenario *scenario)
{
    Plan *one = plan_copy(plan);
    g_ptr_array_set_size(one->contexts, 1);
    plan_replace_items(one, &scenario_kind, item_list_new(&scenario_kind));
    one->compare.design = DESIGN_NONE;
    g_ptr_array_add(one->scenarios, item_copy(&scenario_kind, scenario));
    one->energy.on = FALSE;
    state.trying = TRUE;
    background_start(try_plan, tried, g_memdup2(&(Trial){one, NULL, NULL}, sizeof(Trial)));
}

/* NULL unless all are known. Looking at a plan never runs the user's own commands, nor reaches another machine. */
static Cost *known_costs(Plan *plan, void *unused)
{
    (void)unused;
    g_autofree Cost *costs = g_new(Cost, plan->scenarios->len + 1);
    gboolean remote = ((const Context *)plan->contexts->pdata[0])->launcher != NULL;
    for (guint i = 0; i < plan->scenarios->len; i++) {
        const Scenario *scenario = plan->scenarios->pdata[i];
        const Cost *cost = g_hash_table_lookup(state.costs, scenario->name);
        if (remote || scenario_is_users(scenario) || (cost && isnan(cost->operation)))
            return NULL;
        if (!cost) {
            state.complete = FALSE;
            if (!state.trying && background_may_start())
                start_trial(plan, scenario);
            return NULL;
        }
        costs[i] = *cost;
    }
    return g_steal_pointer(&costs);
}

static const char *ending(gboolean sizes_open)
{
    if (sizes_open)
        return ". A trial at the start fits the sizes to its speed.";
    if (state.trying)
        return "; trying an operation…";
    return state.complete ? "." : ".\nA run is measuring here, so no trial is made.";
}

static char *describe(Plan *plan)
{
    plan_shrink(plan, NULL, machine_available_memory());
    gboolean needed_trial = plan_needs_trial(plan);
    plan_size(plan, known_costs, NULL);
    gboolean known = plan->estimate > 0;
    gboolean open = needed_trial && !known && state.complete;
    g_autoptr(GArray) configurations = plan_configurations(plan);
    double blocks = plan_block_count(plan) * plan->contexts->len;
    double duration = known ? plan->estimate : plan_duration(plan, NULL);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s%s of %s%s: %s in all.\n", open ? "Up to " : "",
                    format_counted(plan->executions * plan->sessions, "block").s, format_count(plan->observations).s,
                    configurations->len > 1 ? format_short(" for each of %u configurations", configurations->len).s
                                            : "",
                    format_counted(blocks * plan->observations, "observation").s);
    g_string_append_printf(text, "It takes %s %s%s%s", known ? "about" : "at least",
                           duration > 0 ? format_seconds(duration).s : "its operations' time",
                           plan->contexts->len > 1 ? " in each context" : "", ending(open));
    for (char **note = plan->notes; note && *note; note++)
        text_list_add(text, " ", "%s", *note);
    return g_string_free(text, FALSE);
}

const char *estimate_summary(const Plan *plan, const char *unavailable, const char *trouble, gboolean *runnable)
{
    if (!state.costs)
        state.costs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (!state.summary || (!state.complete && !state.trying && background_may_start())) {
        g_autoptr(Plan) copy = plan_copy(plan);
        g_autoptr(GError) error = NULL;
        state.complete = TRUE;
        state.runnable = !unavailable && plan_resolve(copy, &error);
        if (state.runnable)
            text_take(&state.summary, describe(copy));
        else
            text_take(&state.summary, error ? g_strdup_printf("It cannot start: %s.", error->message)
                                            : g_strdup_printf("%s is unavailable: %s.", unavailable, trouble));
    }
    *runnable = state.runnable;
    return state.summary;
}

void estimate_close(void)
{
    g_clear_pointer(&state.costs, g_hash_table_unref);
    estimate_forget_summary();
}
