#include "plan/request.h"

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "plan/preset.h"
#include "plan/variants.h"

typedef struct {
    Destination destination;
    const char *key;
    char *value;
} Given;

static void given_free(Given *given)
{
    g_free(given->value);
    g_free(given);
}

static void add_given(GPtrArray *list, Destination destination, const char *key, const char *value)
{
    g_ptr_array_add(list, g_memdup2(&(Given){destination, key, g_strdup(value)}, sizeof(Given)));
}

Request *request_new(gboolean compares)
{
    Request *request = g_new(Request, 1);
    *request = (Request){compares, .workloads = g_ptr_array_new_with_free_func((GDestroyNotify)given_free),
                         .plan_settings = g_ptr_array_new_with_free_func((GDestroyNotify)given_free),
                         .scenario_settings = g_ptr_array_new_with_free_func((GDestroyNotify)given_free),
                         .asked = plan_blank()};
    return request;
}

void request_free(Request *request)
{
    char *texts[] = {request->preset, request->contexts, request->conditions, request->threads, request->record};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_ptr_array_unref(request->workloads);
    g_ptr_array_unref(request->plan_settings);
    g_ptr_array_unref(request->scenario_settings);
    plan_free(request->base);
    plan_free(request->asked);
    g_free(request);
}

static gboolean add_plan_setting(Request *request, const Option *option, const char *value, GError **error)
{
    const char *key = text_or(option->key, option->name);
    double number = 0;
    if (option->destination == TO_MARGIN)
        key =
            !parse_percent(value, &number) && parse_seconds(value, &number) ? "compare.margin_time" : "compare.margin";
    add_given(request->plan_settings, TO_PLAN, key, value);
    if (plan_set(request->asked, key, value, error))
        return TRUE;
    g_prefix_error(error, "--%s: ", option->name);
    return FALSE;
}

gboolean request_add(Request *request, const Option *option, const char *value, GError **error)
{
    gboolean is_record = option && option->offset == offsetof(Request, record);
    if (value && !is_record && !g_utf8_validate(value, -1, NULL))
        return fail_input(error, "'%s' is not UTF-8 text, which a plan must be", value);
    request->changes_plan |= !is_record;
    if (!option || option->destination == TO_NAMED || option->destination == TO_PYTHON)
        add_given(request->workloads, option ? option->destination : TO_TEXT, NULL, value);
    else if (option->destination == TO_SCENARIOS)
        add_given(request->scenario_settings, TO_SCENARIOS, option->name, value);
    else if (option->destination == TO_TEXT || option->destination == TO_LIST)
        option_store(option, request, value);
    else
        return add_plan_setting(request, option, option->argument ? value : text_or(option->value, "true"), error);
    return TRUE;
}

gboolean request_apply(const Request *request, Plan *plan, GError **error)
{
    FOR_EACH (Given, given, request->plan_settings)
        if (!plan_set(plan, given->key, given->value, error))
            return FALSE;
    if (request->asked->energy.idle > 0 && !plan->energy.on && compared_metric(&plan->compare) != METRIC_ENERGY)
        return fail_input(error, "--idle goes with --energy");
    return TRUE;
}

static gboolean add_workload(const Plan *plan, const Given *given, GPtrArray *chosen, GError **error)
{
    switch (given->destination) {
    case TO_NAMED: return plan_find_items(plan, &scenario_kind, given->value, chosen, error);
    case TO_PYTHON: return scenarios_add_python(chosen, given->value, error);
    default: return scenarios_add_typed(chosen, given->value, error);
    }
}

static gboolean choose_items(const Request *request, Plan *plan, GError **error)
{
    if (request->contexts && !plan_choose(plan, &context_kind, request->contexts, error))
        return FALSE;
    if (request->conditions && !plan_choose(plan, &condition_kind, request->conditions, error))
        return FALSE;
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
    if (!request->conditions && !plan_choose(plan, &condition_kind, "paired", error))
        return FALSE;
    if (!plan_compares(plan))
        plan->compare.design = DESIGN_SEQUENTIAL;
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
    if (plan->groups->len && settings->len == 0) /* a manifest's */
        return TRUE;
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

Plan *request_plan(const Request *request, const Plan *base, GError **error)
{
    if (request->preset || (request->compares && request->workloads->len))
        base = NULL;
    g_autoptr(Plan) plan = starting_plan(request, base, error);
    if (!plan || !choose_items(request, plan, error) || !request_apply(request, plan, error))
        return NULL;
    g_autoptr(GPtrArray) settings = settings_new();
    FOR_EACH (Given, given, request->scenario_settings)
        settings_add(settings, given->key, given->value);
    if (request->compares && !base)
        return make_comparison(request, plan, settings, error) ? g_steal_pointer(&plan) : NULL;
    if (request->threads && !plan_set(plan, "threads", request->threads, error))
        return NULL;
    return plan_apply_settings(plan, settings, error) ? g_steal_pointer(&plan) : NULL;
}
