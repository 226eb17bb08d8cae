#include "cli/planning.h"

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "plan/variants.h"

static gboolean is(const Given *given, const char *name)
{
    return given->option && g_str_equal(given->option->name, name);
}

const char *planning_first_change(const Arguments *arguments)
{
    FOR_EACH (Given, given, arguments->given)
        if (!given->option || given->option->destination != TO_COMMAND)
            return given->option ? given->option->name : given->value;
    return NULL;
}

gboolean planning_apply(Plan *plan, const Arguments *arguments, GError **error)
{
    FOR_EACH (Given, given, arguments->given) {
        double share = 0;
        const char *key = given->option && given->option->destination == TO_PLAN ? option_key(given->option) : NULL;
        if (is(given, "margin"))
            key = !parse_percent(given->value, &share) && parse_seconds(given->value, &share) ? "compare.margin_time"
                                                                                              : "compare.margin";
        if (is(given, "fixed"))
            plan->compare.design = DESIGN_FIXED;
        if (key && !plan_set(plan, key, given->value, error)) {
            g_prefix_error(error, "--%s: ", given->option->name);
            return FALSE;
        }
    }
    if (arguments_get(arguments, "idle") && !plan->energy.on && plan->compare.metric != COMPARE_ENERGY)
        return fail_input(error, "--idle goes with --energy");
    return TRUE;
}

static gboolean names_scenarios(const Arguments *arguments)
{
    return arguments->operands->len || arguments_get(arguments, "scenario") || arguments_get(arguments, "python");
}

static gboolean choose_scenarios(Plan *plan, const Arguments *arguments, GError **error)
{
    g_autoptr(GPtrArray) chosen = item_list_new(&scenario_kind);
    FOR_EACH (Given, given, arguments->given) {
        if ((!given->option && !scenarios_add_typed(chosen, given->value, error)) ||
            (is(given, "python") && !scenarios_add_python(chosen, given->value, error)) ||
            (is(given, "scenario") && !plan_find_items(plan, &scenario_kind, given->value, chosen, error)))
            return FALSE;
    }
    g_ptr_array_set_size(plan->scenarios, 0);
    g_ptr_array_extend_and_steal(plan->scenarios, g_steal_pointer(&chosen));
    plan_keep_choice(plan);
    return TRUE;
}

static gboolean choose_items(Plan *plan, const Arguments *arguments, const ItemKind *kind, GError **error)
{
    g_autofree char *names = arguments_join(arguments, kind->noun);
    return !names || plan_choose(plan, kind, names, error);
}

static gboolean check_text(const Arguments *arguments, GError **error)
{
    FOR_EACH (Given, given, arguments->given)
        if ((!given->option || given->option->destination != TO_COMMAND) && !g_utf8_validate(given->value, -1, NULL))
            return fail_input(error, "'%s' is not UTF-8 text, which a plan must be", given->value);
    return TRUE;
}

static Plan *choose(const Arguments *arguments, const char *default_preset, const Plan *fallback, GError **error)
{
    const char *preset =
        text_or(arguments_get(arguments, "preset"), fallback || names_scenarios(arguments) ? NULL : default_preset);
    g_autoptr(Plan) plan = preset ? plan_load(preset, error) : fallback ? plan_copy(fallback) : plan_new(error);
    if (!plan || !check_text(arguments, error) || !choose_items(plan, arguments, &context_kind, error) ||
        !choose_items(plan, arguments, &condition_kind, error) ||
        (names_scenarios(arguments) && !choose_scenarios(plan, arguments, error)) ||
        !planning_apply(plan, arguments, error))
        return NULL;
    return g_steal_pointer(&plan);
}

static GPtrArray *scenario_settings(const Arguments *arguments)
{
    GPtrArray *settings = settings_new();
    FOR_EACH (Given, given, arguments->given)
        if (given->option && given->option->destination == TO_SCENARIOS)
            settings_add(settings, option_key(given->option), given->value);
    return settings;
}

Plan *planning_run(const Arguments *arguments, const Plan *fallback, GError **error)
{
    g_autoptr(Plan) plan = choose(arguments, "quick", fallback, error);
    g_autoptr(GPtrArray) settings = scenario_settings(arguments);
    g_autofree char *threads = arguments_join(arguments, "threads");
    if (!plan || (threads && !plan_set(plan, "threads", threads, error)) || !plan_apply_settings(plan, settings, error))
        return NULL;
    return g_steal_pointer(&plan);
}

Plan *planning_compare(const Arguments *arguments, const Plan *fallback, GError **error)
{
    if (fallback && !names_scenarios(arguments) && !arguments_get(arguments, "preset"))
        return planning_run(arguments, fallback, error);
    g_autoptr(Plan) plan = choose(arguments, NULL, NULL, error);
    if (!plan || (!arguments_get(arguments, "condition") && !plan_choose(plan, &condition_kind, "paired", error)))
        return NULL;
    g_autoptr(GPtrArray) settings = scenario_settings(arguments);
    g_autofree char *threads = arguments_join(arguments, "threads");
    gboolean from_preset =
        arguments_get(arguments, "preset") && !arguments->operands->len && !arguments_get(arguments, "python");
    gboolean suite = from_preset && settings_variants(settings) > 1;
    if (threads && suite && !plan_set(plan, "threads", threads, error))
        return NULL;
    g_auto(GStrv) counts = g_strsplit(threads && !suite ? threads : "", ",", -1);
    for (char **count = counts; *count; count++)
        settings_add(settings, "threads", *count);
    if (!suite && (threads || !from_preset))
        g_clear_pointer(&plan->threads, g_array_unref);
    suite = from_preset && settings_variants(settings) > 1;
    plan->compare.design = plan->compare.design ? plan->compare.design : DESIGN_SEQUENTIAL;
    gboolean has_variants =
        plan->scenarios->len && ((const Scenario *)plan->scenarios->pdata[0])->label && settings->len == 0;
    return has_variants || plan_make_variants(plan, settings, suite, error) ? g_steal_pointer(&plan) : NULL;
}
