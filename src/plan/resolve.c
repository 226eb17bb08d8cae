#include "plan/resolve.h"

#include <gsl/gsl_permutation.h>
#include <string.h>

#include "base/each.h"
#include "base/error.h"
#include "base/random.h"
#include "base/text.h"
#include "stats/rule.h"

static const char ENERGY_SUFFIX[] = "+energy";

static gboolean check_items(const Plan *plan, const ItemKind *kind, GError **error)
{
    const GPtrArray *items = plan_items(plan, kind);
    if (items->len == 0)
        return fail_input(error, "the plan has no %s", kind->plural);
    FOR_EACH (Item, item, items)
        if (item_find(items, item->name) != item)
            return fail_input(error, "two %s are called '%s'", kind->plural, item->name);
    return TRUE;
}

/* Sides that are compared must pay for the same shell, so one that needs it gives it to its whole group. */
static gboolean resolve_scenarios(Plan *plan, GError **error)
{
    FOR_EACH (Scenario, scenario, plan->scenarios) {
        if (!scenario_check(scenario, error))
            return FALSE;
        if (!scenario->command || !(scenario->shell || command_needs_shell(scenario->command)))
            continue;
        FOR_EACH (Scenario, other, plan->scenarios)
            if (other == scenario || (plan_compares(plan) && g_strcmp0(other->group, scenario->group) == 0))
                other->shell = other->command != NULL;
    }
    return TRUE;
}

static gboolean resolve_energy(Plan *plan, GError **error)
{
    if (plan->warmup >= 0)
        plan->energy.warmup = plan->warmup;
    plan->warmup = -1;
    if (!plan_take_defaults(plan, "energy", error))
        return FALSE;
    FOR_EACH (Condition, condition, plan->conditions) {
        condition->warmup = 0;
        if (!g_str_has_suffix(condition->name, ENERGY_SUFFIX))
            text_take(&condition->name, g_strconcat(condition->name, ENERGY_SUFFIX, NULL));
    }
    return TRUE;
}

/* Every order of the variants equally often, shuffled. */
static GStrv draw_orders(const Plan *plan, guint variants)
{
    g_autoptr(GPtrArray) distinct = g_ptr_array_new_with_free_func(g_free);
    gsl_permutation *permutation = gsl_permutation_calloc(variants);
    do {
        char *order = g_malloc0(variants + 1);
        for (guint i = 0; i < variants; i++)
            order[i] = (char)('A' + gsl_permutation_get(permutation, i));
        g_ptr_array_add(distinct, order);
    } while (gsl_permutation_next(permutation) == GSL_SUCCESS);
    gsl_permutation_free(permutation);

    guint count = (plan->compare.blocks + distinct->len - 1) / distinct->len * distinct->len;
    g_autofree int *shuffled = g_new(int, count);
    g_autoptr(GRand) random = random_stream(plan->seed, "fixed design");
    random_order(random, shuffled, (int)count);
    GStrv orders = g_new0(char *, count + 1);
    for (guint i = 0; i < count; i++)
        orders[i] = g_strdup(distinct->pdata[shuffled[i] % distinct->len]);
    return orders;
}

static gboolean resolve_fixed(Plan *plan, GError **error)
{
    for (guint first = 0; first < plan->scenarios->len; first += plan_group_size(plan, first)) {
        if (plan_group_size(plan, first) != 2)
            continue;
        Scenario *twin = item_copy(&scenario_kind, plan->scenarios->pdata[first]);
        text_take(&twin->name, g_strconcat(twin->name, TWIN_SUFFIX, NULL));
        text_take(&twin->label, twin->label ? g_strconcat(twin->label, TWIN_SUFFIX, NULL) : NULL);
        g_clear_pointer(&twin->build, g_free);
        g_ptr_array_insert(plan->scenarios, (int)first + 2, twin);
    }
    guint variants = plan_group_size(plan, 0);
    if (variants > 4)
        return fail_input(error, "a fixed design takes two to four variants, not %u", variants);
    if (!plan->compare.orders)
        plan->compare.orders = draw_orders(plan, variants);
    for (guint first = 0; first < plan->scenarios->len; first += variants) {
        if (plan_group_size(plan, first) != variants)
            return fail_input(error, "every group of a fixed design needs the same number of variants");
        for (char **order = plan->compare.orders; *order; order++)
            for (guint i = 0; i < variants; i++)
                if (strlen(*order) != variants || !strchr(*order, (int)('A' + i)))
                    return fail_input(error, "'%s' is not an order of %u variants", *order, variants);
    }
    return TRUE;
}

static gboolean resolve_comparison(Plan *plan, GError **error)
{
    CompareSettings *compare = &plan->compare;
    gboolean has_margin = compare->stop.margin >= 0 || compare->margin_time > 0;
    if (compare->stop.requirement != REQUIRE_NOTHING && !has_margin)
        return fail_input(error, "--require needs an explicit margin, such as --margin 2%%");
    if (compare->design == DESIGN_SEQUENTIAL && compare->margin_time > 0)
        return fail_input(error, "a sequential comparison takes its margin in percent; a time needs --fixed");
    if (compare->design == DESIGN_FIXED && compare->stop.precision > 0)
        return fail_input(error, "--precision needs the sequential design; a fixed one has its blocks already");
    if (compare->design == DESIGN_FIXED)
        compare->stop.margin = MAX(compare->stop.margin, 0);
    Rule rule;
    if (!plan_take_defaults(plan, "compare", error) || !rule_parse(text_or(compare->rule, ""), &rule, error))
        return FALSE;
    if (plan->contexts->len != 1 || plan->conditions->len != 1)
        return fail_input(error, "a comparison runs wholly in one context, under one condition");
    for (guint first = 0; first < plan->scenarios->len; first += plan_group_size(plan, first))
        if (plan_group_size(plan, first) < 2 || plan_group_size(plan, first) > PLAN_MOST_VARIANTS)
            return fail_input(error, "a comparison needs 2 to %d variants", PLAN_MOST_VARIANTS);
    if (plan->threads && plan->threads->len > 1)
        return fail_input(error, "each variant of a comparison has one thread count");
    Condition *condition = plan->conditions->pdata[0];
    condition->gate.threshold = condition->gate.run_queue = 0;
    plan->energy.on = plan->energy.on || compare->metric == COMPARE_ENERGY;
    return compare->design != DESIGN_FIXED || resolve_fixed(plan, error);
}

gboolean plan_resolve(Plan *plan, GError **error)
{
    if (!check_items(plan, &context_kind, error) || !check_items(plan, &condition_kind, error) ||
        !check_items(plan, &scenario_kind, error) || (plan_compares(plan) && !resolve_comparison(plan, error)) ||
        !resolve_scenarios(plan, error) || (plan->energy.on && !resolve_energy(plan, error)))
        return FALSE;
    gboolean warms_up_apart = plan_compares(plan) && plan_has_only_commands(plan);
    if (!warms_up_apart && plan->warmup >= 0 && plan->observations && plan->warmup >= plan->observations)
        return fail_input(error, "a warm-up of %d leaves none of %d observations", plan->warmup, plan->observations);
    FOR_EACH (Condition, condition, plan->conditions)
        if (plan->warmup >= 0)
            condition->warmup = plan->warmup;
    if (plan_block_count(plan) * plan->contexts->len > PLAN_MOST_BLOCKS)
        return fail_input(error, "the plan has more than the limit of %s blocks", format_count(PLAN_MOST_BLOCKS).s);
    return TRUE;
}

gboolean plan_check_requirement(const Plan *plan, GError **error)
{
    if (plan->compare.design != DESIGN_FIXED || plan->compare.stop.requirement == REQUIRE_NOTHING)
        return TRUE;
    for (guint first = 0; first < plan->scenarios->len; first += plan_group_size(plan, first)) {
        const Scenario *last = plan->scenarios->pdata[first + plan_group_size(plan, first) - 1];
        if (!g_str_has_suffix(last->name, TWIN_SUFFIX))
            return fail_input(error, "a fixed design judges only its first two variants, so --require would say "
                                     "nothing of the others; compare two at a time, or leave out --fixed");
    }
    return TRUE;
}

static void add_risk(GString *risks, const char *owner, const char *key, const char *value)
{
    if (!value)
        return;
    g_autofree char *line = !owner || g_str_equal(owner, value)
                                ? g_strdup_printf("%s: %s", key, value)
                                : g_strdup_printf("%s: %s  (for %s)", key, value, owner);
    g_autofree char *clean = text_clean(line);
    text_list_add(risks, "\n", "%s", clean);
}

static void add_environment_risks(GString *risks, const char *owner, char **env)
{
    for (; env && *env; env++)
        add_risk(risks, owner, "env", *env);
}

char *plan_risks(const Plan *plan)
{
    GString *risks = g_string_new(NULL);
    gboolean uses_folder = FALSE;
    FOR_EACH (Context, context, plan->contexts) {
        add_risk(risks, context->name, "launcher", context->launcher);
        add_risk(risks, context->name, "program", context->launcher ? context->program : NULL);
        add_risk(risks, context->name, "python", context->python);
        add_environment_risks(risks, context->name, context->env);
    }
    FOR_EACH (Scenario, scenario, plan->scenarios) {
        const char *const pairs[][2] = {
            {"command", scenario->command}, {"python", scenario->python}, {"worker", scenario->worker},
            {"origin", scenario->origin},   {"dir", scenario->dir},       {"interpreter", scenario->interpreter},
            {"build", scenario->build},     {"setup", scenario->setup},   {"prepare", scenario->prepare},
            {"cleanup", scenario->cleanup}, {"input", scenario->input},
        };
        for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
            add_risk(risks, scenario->name, pairs[i][0], pairs[i][1]);
        add_environment_risks(risks, scenario->name, scenario->env);
        uses_folder = uses_folder || scenario_is_users(scenario);
    }
    add_risk(risks, NULL, "folder", uses_folder ? plan->folder : NULL);
    return g_string_free(risks, FALSE);
}
