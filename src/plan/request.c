#include "plan/request.h"

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"

static void given_free(Given *given)
{
    g_free(given->value);
    g_free(given);
}

GPtrArray *given_list_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)given_free);
}

void given_add(GPtrArray *list, Destination destination, const char *key, const char *value)
{
    g_ptr_array_add(list, g_memdup2(&(Given){destination, key, g_strdup(value)}, sizeof(Given)));
}

Request *request_new(gboolean compares)
{
    Request *request = g_new(Request, 1);
    *request = (Request){compares,
                         .workloads = given_list_new(),
                         .plan_settings = given_list_new(),
                         .scenario_settings = given_list_new(),
                         .sweep = g_ptr_array_new_with_free_func(g_free),
                         .asked = plan_blank()};
    return request;
}

static void add_all(GPtrArray *list, const GPtrArray *from)
{
    FOR_EACH (Given, given, from)
        given_add(list, given->destination, given->key, given->value);
}

Request *request_copy(const Request *request)
{
    Request *copy = request_new(request->compares);
    copy->preset = g_strdup(request->preset);
    copy->base = request->base ? plan_copy(request->base) : NULL;
    copy->contexts = g_strdup(request->contexts);
    copy->conditions = g_strdup(request->conditions);
    copy->threads = g_strdup(request->threads);
    copy->record = g_strdup(request->record);
    copy->changes_plan = request->changes_plan;
    add_all(copy->workloads, request->workloads);
    add_all(copy->plan_settings, request->plan_settings);
    add_all(copy->scenario_settings, request->scenario_settings);
    FOR_EACH (char, part, request->sweep)
        g_ptr_array_add(copy->sweep, g_strdup(part));
    request_apply(request, copy->asked, NULL);
    return copy;
}

void request_free(Request *request)
{
    char *texts[] = {request->preset, request->contexts, request->conditions, request->threads, request->record};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_ptr_array_unref(request->workloads);
    g_ptr_array_unref(request->plan_settings);
    g_ptr_array_unref(request->scenario_settings);
    g_ptr_array_unref(request->sweep);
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
    if (g_str_equal(option->name, "require") && g_strcmp0(value, "slower") == 0)
        return fail_input(error, "to require that B is slower than A, swap them and give --require faster");
    given_add(request->plan_settings, TO_PLAN, key, value);
    if (plan_set(request->asked, key, value, error))
        return TRUE;
    g_prefix_error(error, "--%s: ", option->name);
    return FALSE;
}

static gboolean means_all(const Option *option, const char *value)
{
    return option->optional && (!value || g_str_equal(value, "all-non-zero"));
}

gboolean request_add(Request *request, const Option *option, const char *value, GError **error)
{
    gboolean is_record = option && option->offset == offsetof(Request, record);
    if (value && !is_record && !g_utf8_validate(value, -1, NULL))
        return fail_input(error, "'%s' is not UTF-8 text, which a plan must be", value);
    request->changes_plan |= !is_record;
    if (!option || option->destination == TO_NAMED || option->destination == TO_PYTHON)
        given_add(request->workloads, option ? option->destination : TO_TEXT, NULL, value);
    else if (option->destination == TO_SCENARIOS)
        given_add(request->scenario_settings, TO_SCENARIOS, option->name,
                  means_all(option, value) ? option->value : value);
    else if (option->destination == TO_SWEEP)
        g_ptr_array_add(request->sweep, g_strdup_printf("%c%s", option->letter, value));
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
