/* From a request to its plan. */
#include <string.h>

#include "base/each.h"
#include "base/error.h"
#include "plan/parameters.h"
#include "plan/preset.h"
#include "plan/request.h"
#include "plan/sweep.h"
#include "plan/variants.h"

static gboolean add_workload(const Plan *plan, const Given *given, GPtrArray *chosen, GError **error)
{
    switch (given->destination) {
    case TO_NAMED: return plan_find_items(plan, &scenario_kind, given->value, chosen, error);
    case TO_PYTHON: return scenarios_add_python(chosen, given->value, error);
    default: return scenarios_add_typed(chosen, given->value, error);
    }
}

static gboolean choose_workloads(const Request *request, Plan *plan, GError **error)
{
    if (request->workloads->len == 0)
        return TRUE;
    g_autoptr(GPtrArray) chosen = item_list_new(&scenario_kind);
    FOR_EACH (Given, given, request->workloads)
        if (!add_workload(plan, given, chosen, error))
            return FALSE;
    plan_replace_items(plan, &scenario_kind, g_steal_pointer(&chosen));
    plan_keep_choice(plan);
    return TRUE;
}

static gboolean takes_presets_scenarios(const Request *request)
{
    FOR_EACH (Given, given, request->workloads)
        if (given->destination != TO_NAMED)
            return FALSE;
    return request->preset != NULL;
}

/* Thread counts make variants, unless other settings already compare each of a preset's scenarios with itself. */
static gboolean make_comparison(const Request *request, Plan *plan, GPtrArray *settings, GError **error)
{
    gboolean of_preset = takes_presets_scenarios(request);
    if (of_preset && settings_variants(settings) > 1) {
        if (request->threads && !plan_set(plan, "threads", request->threads, error))
            return FALSE;
    } else if (request->threads || !of_preset) {
        g_clear_pointer(&plan->threads, g_array_unref);
        g_auto(GStrv) counts = g_strsplit(text_or(request->threads, ""), ",", -1);
        for (char **count = counts; *count; count++)
            settings_add(settings, "threads", *count);
    }
    return plan_make_variants(plan, settings, of_preset && settings_variants(settings) > 1, error);
}

static Plan *starting_plan(const Request *request, const Plan *base, GError **error)
{
    if (request->preset)
        return plan_load(request->preset, error);
    if (base)
        return plan_copy(base);
    return request->compares || request->workloads->len ? plan_new(error) : plan_load("quick", error);
}

static gboolean choose_setting(const Request *request, Plan *plan, gboolean makes_variants, GError **error)
{
    const char *conditions = text_or(request->conditions, makes_variants ? "paired" : NULL);
    if (request->contexts && !plan_choose(plan, &context_kind, request->contexts, error))
        return FALSE;
    if (conditions && !plan_choose(plan, &condition_kind, conditions, error))
        return FALSE;
    if (makes_variants && !plan_compares(plan))
        plan->compare.design = DESIGN_SEQUENTIAL;
    return TRUE;
}

static guint times_given(const Request *request, const char *key)
{
    guint count = 0;
    FOR_EACH (Given, given, request->scenario_settings)
        count += g_str_equal(given->key, key);
    return count;
}

/* Gives PLAN the request's workloads and settings. */
static gboolean fill_plan(const Request *request, Plan *plan, gboolean makes_variants, GError **error)
{
    if (!choose_workloads(request, plan, error) || !request_apply(request, plan, error))
        return FALSE;
    g_autoptr(GPtrArray) settings = settings_new();
    FOR_EACH (Given, given, request->scenario_settings)
        settings_add(settings, given->key, given->value);
    if (times_given(request, "rev") == 1)
        settings_add(settings, "rev", WORKING_TREE);
    if (makes_variants)
        return make_comparison(request, plan, settings, error);
    return (!request->threads || plan_set(plan, "threads", request->threads, error)) &&
           plan_apply_settings(plan, settings, error);
}

static GPtrArray *filled_list(const GPtrArray *list, char *const *values)
{
    GPtrArray *filled = given_list_new();
    FOR_EACH (Given, given, list) {
        g_autofree char *value = parameters_fill(given->value, values);
        given_add(filled, given->destination, given->key, value);
    }
    return filled;
}

/* Where --name is given once for each variant of a whole sweep, keeps those of its PART. */
static void keep_own_names(GPtrArray *settings, guint part, guint workloads)
{
    for (guint i = 0, seen = 0; i < settings->len;) {
        gboolean is_name = g_str_equal(((const Given *)settings->pdata[i])->key, "name");
        if (is_name && seen++ / workloads != part)
            g_ptr_array_remove_index(settings, i);
        else
            i++;
    }
}

/* What the request would plan with one of the COMBINATIONS written into it. */
static Plan *plan_part(const Request *request, const Plan *start, const GPtrArray *combinations, guint index,
                       GError **error)
{
    char *const *values = combinations->pdata[index];
    g_autoptr(GPtrArray) workloads = filled_list(request->workloads, values);
    g_autoptr(GPtrArray) plan_settings = filled_list(request->plan_settings, values);
    g_autoptr(GPtrArray) scenario_settings = filled_list(request->scenario_settings, values);
    g_autofree char *threads = request->threads ? parameters_fill(request->threads, values) : NULL;
    if (workloads->len && times_given(request, "name") == combinations->len * workloads->len)
        keep_own_names(scenario_settings, index, workloads->len);
    Request filled = *request;
    filled.workloads = workloads;
    filled.plan_settings = plan_settings;
    filled.scenario_settings = scenario_settings;
    filled.threads = threads;
    if (!request->compares && g_strcmp0(threads, request->threads) != 0) {
        given_add(scenario_settings, TO_SCENARIOS, "threads", threads);
        filled.threads = NULL;
    }
    g_autoptr(Plan) part = plan_copy(start);
    if (!fill_plan(&filled, part, request->compares, error))
        return NULL;
    FOR_EACH (Scenario, scenario, part->scenarios)
        for (char *const *value = values; *value; value++)
            schema_set(scenario_kind.fields, scenario, "values", *value, NULL);
    return g_steal_pointer(&part);
}

static void name_groups(const Plan *part, char *const *values)
{
    g_autofree char *joined = g_strjoinv(", ", (char **)values);
    FOR_EACH (Group, group, part->groups)
        text_take(&group->name, g_strconcat(text_or(group->name, ""), group->name ? ", " : "", joined, NULL));
}

/* Its variants join the plan's one group, unless they are to stay APART. */
static void take_part(Plan *plan, Plan *part, gboolean apart)
{
    FOR_EACH (Group, group, part->groups)
        g_ptr_array_extend((apart ? plan_add_group(plan, group->name) : (Group *)plan->groups->pdata[0])->variants,
                           group->variants, NULL, NULL);
    g_ptr_array_extend_and_steal(plan->scenarios, g_steal_pointer(&part->scenarios));
    part->scenarios = item_list_new(&scenario_kind);
    for (char **input = part->compare.inputs; input && *input; input++)
        if (!g_strv_contains((const char *const *)plan->compare.inputs, *input))
            plan_set(plan, "compare.inputs", *input, NULL);
}

static gboolean mentions(const Request *request, const char *placeholder)
{
    const GPtrArray *const lists[] = {request->workloads, request->plan_settings, request->scenario_settings};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        FOR_EACH (Given, given, lists[i])
            if (strstr(given->value, placeholder))
                return TRUE;
    return request->threads && strstr(request->threads, placeholder);
}

static void note_unused(const Request *request, Plan *plan, char *const *values)
{
    for (; *values; values++) {
        g_autofree char *placeholder = g_strdup_printf("{%.*s}", (int)strcspn(*values, "="), *values);
        if (!mentions(request, placeholder))
            plan_note(plan, "Nothing holds %s, so its values make no difference.", placeholder);
    }
}

/* With two folders, revisions or interpreters, each combination is a comparison of its own. */
static Plan *plan_sweep(const Request *request, const Plan *start, GError **error)
{
    g_autoptr(GPtrArray) combinations = sweep_combinations(request->sweep, error);
    g_autoptr(Plan) plan = NULL;
    gboolean apart =
        times_given(request, "dir") > 1 || times_given(request, "interpreter") > 1 || times_given(request, "rev") > 0;
    for (guint i = 0; combinations && i < combinations->len; i++) {
        g_autoptr(Plan) part = plan_part(request, start, combinations, i, error);
        if (!part)
            return NULL;
        apart = apart || (part->groups->len && ((const Group *)part->groups->pdata[0])->name);
        if (apart)
            name_groups(part, combinations->pdata[i]);
        if (plan)
            take_part(plan, part, apart);
        else
            plan = g_steal_pointer(&part);
        if (plan->scenarios->len > PLAN_MOST_VARIANTS) {
            fail_input(error, "the sweep is over the limit of %s variants", format_count(PLAN_MOST_VARIANTS).s);
            return NULL;
        }
    }
    if (plan)
        note_unused(request, plan, combinations->pdata[0]);
    return g_steal_pointer(&plan);
}

Plan *request_plan(const Request *request, const Plan *base, GError **error)
{
    if (request->preset || (request->compares && request->workloads->len))
        base = NULL;
    g_autoptr(Plan) start = starting_plan(request, base, error);
    if (!start)
        return NULL;
    /* A manifest's comparison is measured again as it is, unless the request says what to compare. */
    gboolean has_variants =
        start->groups->len && !request->workloads->len && !request->scenario_settings->len && !request->threads;
    gboolean makes_variants = request->compares && !base && !has_variants;
    if (!choose_setting(request, start, makes_variants, error))
        return NULL;
    g_autoptr(Plan) plan = request->sweep->len ? plan_sweep(request, start, error) : g_steal_pointer(&start);
    if (!plan || (!request->sweep->len && !fill_plan(request, plan, makes_variants, error)))
        return NULL;
    gboolean is_named = plan->groups->len && !makes_variants;
    return is_named || plan_name_scenarios(plan, error) ? g_steal_pointer(&plan) : NULL;
}
