#include "conduct/begin.h"

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "compare/design.h"
#include "conduct/revisions.h"
#include "conduct/survey.h"
#include "plan/fit.h"
#include "plan/method.h"
#include "plan/resolve.h"
#include "plan/suites.h"
#include "probe/machine.h"
#include "probe/presence.h"
#include "record/store.h"
#include "runner/available.h"
#include "runner/listing.h"
#include "runner/steps.h"

static gboolean check_contexts(Plan *plan, GError **error)
{
    FOR_EACH (Context, context, plan->contexts) {
        if (!steps_check(plan, context, error))
            return FALSE;
        if (context->launcher)
            continue;
        if (plan->shrink)
            plan_shrink(plan, NULL, machine_available_memory());
        if (!available_plan(plan, context, error))
            return FALSE;
    }
    return TRUE;
}

typedef struct {
    Control *control;
    GError *error;
} Trial;

static Cost *try_plan(Plan *plan, void *data)
{
    Trial *trial = data;
    g_autoptr(Presence) presence = plan_needs_trial(plan) ? presence_of_run() : NULL;
    return presence ? conduct_trial(plan, trial->control, &trial->error) : NULL;
}

static gboolean fit_to_trial(Plan *plan, Control *control, GError **error)
{
    Trial trial = {control, NULL};
    plan_size(plan, try_plan, &trial);
    if (trial.error) {
        g_propagate_error(error, trial.error);
        return FALSE;
    }
    if (control->stop)
        return fail_run(error, "it was interrupted");
    if (plan_surveys(plan))
        survey_add_remedies(plan);
    return plan_resolve(plan, error);
}

static gboolean has_suite(const Plan *plan)
{
    FOR_EACH (Scenario, scenario, plan->scenarios)
        if (listing_is_needed(plan, plan->contexts->pdata[0], scenario))
            return TRUE;
    return FALSE;
}

static gboolean resolve_and_check(Plan *plan, GError **error)
{
    return plan_resolve(plan, error) && design_check_requirement(plan, error) && check_contexts(plan, error);
}

/* Resolving adds to a plan, so the suites are listed from a copy. */
static gboolean expand_suites(Plan *plan, Control *control, GError **error)
{
    g_autoptr(GHashTable) listed =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    if (plan->contexts->len > 0 && has_suite(plan)) {
        g_autoptr(Plan) copy = plan_copy(plan);
        g_autoptr(Presence) presence = presence_of_run();
        if (!resolve_and_check(copy, error) || !conduct_list(copy, control, listed, error))
            return FALSE;
        plan->built = copy->built;
    }
    return suites_expand(plan, listed, error);
}

static Node *facts_for(const Plan *plan)
{
    FOR_EACH (Scenario, scenario, plan->scenarios)
        if (scenario->workload.kind == WORKLOAD_KERNEL && scenario->workload.framework == FRAMEWORK_NATIVE)
            return machine_facts(TRUE);
    return machine_facts(FALSE);
}

Record *conduct_begin(const Request *request, Control *control, GError **error)
{
    g_autoptr(Plan) plan = request_plan(request, request->base, error);
    if (!plan || (request->record && !store_check_target(request->record, error)))
        return NULL;
    suites_read_names(plan);
    g_autoptr(GPtrArray) builds = revisions_prepare(plan, control, error);
    if (!builds || !expand_suites(plan, control, error) || !resolve_and_check(plan, error) ||
        !fit_to_trial(plan, control, error))
        return NULL;
    g_autoptr(Node) facts = facts_for(plan);
    g_autofree char *folder = store_create(request->record, plan, facts, error);
    Record *record = folder ? record_open(folder, error) : NULL;
    if (record)
        record->plan->estimate = plan->estimate;
    return record;
}

static char *plan_text(const Plan *plan)
{
    g_autoptr(Node) node = plan_to_node(plan);
    node_remove(node, NAMES("notes", "folder", "budget", "shrink", "built"));
    node_remove(node_get(node, "compare"), NAMES("max_time"));
    FOR_EACH (Node, scenario, node_get(node, "scenarios")->children)
        node_remove(scenario, NAMES("values", "label")); /* which format 1 lacks, and always has */
    return node_emit(node);
}

static gboolean check_same_plan(const Request *request, const Record *record, GError **error)
{
    g_autoptr(Plan) asked = request_plan(request, record->plan, error);
    if (!asked)
        return FALSE;
    if (!asked->executions)
        asked->executions = record->plan->executions;
    if (!asked->observations)
        asked->observations = record->plan->observations;
    if (!plan_resolve(asked, error))
        return FALSE;
    if (asked->compare.design == DESIGN_RANKING && record->plan->compare.design == DESIGN_SEQUENTIAL)
        asked->compare.design = DESIGN_SEQUENTIAL; /* as format 1 has no rankings */
    plan_fit(asked, NULL);
    g_autofree char *recorded = plan_text(record->plan);
    g_autofree char *wanted = plan_text(asked);
    return g_str_equal(recorded, wanted) ||
           fail_at(error, record->folder, 0,
                   "its plan differs from the one asked for; resume it with --resume alone, or start a new record");
}

Record *conduct_reopen(const Request *request, const char *folder, GError **error)
{
    if (request->record && !g_str_equal(request->record, folder)) {
        fail_input(error, "--resume writes to the record that it completes, so it takes no other -o");
        return NULL;
    }
    g_autoptr(Record) record = method_load(error) ? record_open(folder, error) : NULL;
    if (!record)
        return NULL;
    double max_time = request->asked->compare.stop.max_time;
    if (max_time > 0 && !plan_compares(record->plan)) {
        fail_at(error, folder, 0, "it is not a comparison, so --max-time does not apply");
        return NULL;
    }
    if (request->changes_plan && !check_same_plan(request, record, error))
        return NULL;
    if (max_time > 0)
        record->plan->compare.stop.max_time = max_time;
    return g_steal_pointer(&record);
}
