#include "model/check.h"

#include <string.h>

#include "base/each.h"
#include "base/error.h"
#include "model/schedule.h"

static gboolean check_items(const Plan *plan, const ItemKind *kind, GError **error)
{
    const GPtrArray *items = plan_items(plan, kind);
    if (items->len == 0)
        return fail_input(error, "the plan has no %s", kind->plural);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Item, item, items) {
        if (!g_hash_table_add(names, item->name))
            return fail_input(error, "two %s are called '%s'", kind->plural, item->name);
        if (kind == &scenario_kind && !scenario_check((const Scenario *)item, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean is_order_of(const char *order, guint variants)
{
    for (guint i = 0; i < variants; i++)
        if (!strchr(order, (int)('A' + i)))
            return FALSE;
    return strlen(order) == variants;
}

static gboolean check_comparison(const Plan *plan, GError **error)
{
    const CompareSettings *settings = &plan->compare;
    if (plan->contexts->len != 1 || plan->conditions->len != 1)
        return fail_input(error, "a comparison runs wholly in one context, under one condition");
    if (plan->threads && plan->threads->len > 1)
        return fail_input(error, "each variant of a comparison has one thread count");
    guint grouped = 0;
    FOR_EACH (Group, group, plan->groups) {
        guint variants = group->variants->len;
        grouped += variants;
        if (variants < 2 || variants > PLAN_MOST_VARIANTS)
            return fail_input(error, "a comparison needs 2 to %d variants", PLAN_MOST_VARIANTS);
        for (char **order = settings->orders; order && *order; order++)
            if (!is_order_of(*order, variants))
                return fail_input(error, "'%s' is not an order of %u variants", *order, variants);
    }
    if (grouped != plan->scenarios->len)
        return fail_input(error, "every scenario of a comparison must be in a group");
    return (settings->design == DESIGN_FIXED) == (settings->orders != NULL) ||
           fail_input(error, "a fixed design has 'orders', and no other does");
}

static gboolean check_survey(const Plan *plan, GError **error)
{
    guint plain = 0;
    FOR_EACH (Scenario, scenario, plan->scenarios)
        plain += !scenario->is_control && scenario->remedy.kind == REMEDY_NONE;
    gboolean one_of_each = plan->contexts->len == 1 && plan->conditions->len == 1 && plain == 1;
    if (!one_of_each || (plan->threads && plan->threads->len > 1) || plan_compares(plan) || plan->energy.on)
        return fail_input(error, "`why` looks at one command or scenario, at one thread count and in one context; put "
                                 "a command in quotes, as in 'gzip -c big.txt'");
    return TRUE;
}

gboolean plan_check(const Plan *plan, GError **error)
{
    for (size_t i = 0; item_kinds[i]; i++)
        if (!check_items(plan, item_kinds[i], error))
            return FALSE;
    if (plan_compares(plan) && !check_comparison(plan, error))
        return FALSE;
    if (plan_surveys(plan) && !check_survey(plan, error))
        return FALSE;
    if (!plan_compares(plan) && plan->groups->len)
        return fail_input(error, "only a comparison has 'groups'");
    g_autoptr(GArray) configurations = plan_configurations(plan);
    double blocks = fmax(plan_block_count(plan), (double)configurations->len * plan->conditions->len);
    return blocks * plan->contexts->len <= PLAN_MOST_BLOCKS ||
           fail_input(error, "the plan has more than the limit of %s blocks", format_count(PLAN_MOST_BLOCKS).s);
}
