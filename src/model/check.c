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

static gboolean has_one_setting(const Plan *plan)
{
    return plan->contexts->len == 1 && plan->conditions->len == (plan_duet_condition(plan) ? 2 : 1);
}

static gboolean same_command(const Scenario *a, const Scenario *b)
{
    gboolean same_env =
        a->env && b->env ? g_strv_equal((const char *const *)a->env, (const char *const *)b->env) : a->env == b->env;
    return scenario_is_command(a) && g_strcmp0(a->workload.text, b->workload.text) == 0 && same_env &&
           g_strcmp0(a->input, b->input) == 0 && g_strcmp0(a->dir, b->dir) == 0;
}

static gboolean check_work(const Group *group, Metric metric, GError **error)
{
    const Scenario *first = group->variants->pdata[0];
    FOR_EACH (Scenario, variant, group->variants) {
        if (metric_table[metric].is_rate && metric_numerator(metric, workload_work(&variant->workload)) == 0)
            return fail_input(error,
                              "'%s' does not say how much work a run does. Throughput needs --batch N; bandwidth "
                              "and gflops need a scenario's 'bytes' and 'flops'",
                              variant->name);
        gboolean tells_cpu = variant->workload.harness == HARNESS_GBENCH && metric == METRIC_CPU;
        if (workload_reports(&variant->workload) && metric_table[metric].column != COLUMN_WALL && !tells_cpu)
            return fail_input(error, "'%s' tells only its own time, so its %s cannot be compared", variant->name,
                              metric_table[metric].phrase);
        if (variant->workload.batch != first->workload.batch && same_command(variant, first))
            return fail_input(error, "a command is not told its --batch, so both would do the same work. Write: "
                                     "-L n 1,32 --batch {n} 'COMMAND {n}'");
    }
    return TRUE;
}

static gboolean check_comparison(const Plan *plan, GError **error)
{
    const CompareSettings *settings = &plan->compare;
    if (!has_one_setting(plan))
        return fail_input(error, "a comparison runs wholly in one context, under one condition");
    if (plan->threads && plan->threads->len > 1)
        return fail_input(error, "each variant of a comparison has one thread count");
    guint grouped = 0;
    FOR_EACH (Group, group, plan->groups) {
        guint variants = group->variants->len;
        grouped += variants;
        if (variants < 2 || variants > PLAN_MOST_VARIANTS)
            return fail_input(error, "a comparison needs 2 to %d variants", PLAN_MOST_VARIANTS);
        if (settings->duet && variants != 2)
            return fail_input(error, "a duet has two variants");
        if (!check_work(group, compared_metric(settings), error))
            return FALSE;
        for (char **order = settings->orders; order && *order; order++)
            if (!is_order_of(*order, variants))
                return fail_input(error, "'%s' is not an order of %u variants", *order, variants);
    }
    if (settings->duet != (plan_duet_condition(plan) != NULL))
        return fail_input(error, "a comparison has the condition of a duet just when it is one");
    if (settings->design == DESIGN_RANKING && plan->groups->len != 1)
        return fail_input(error, "a ranking has one group");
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
    const Scenario *second = plan->scenarios->len > 1 ? plan->scenarios->pdata[1] : NULL;
    const Scenario *first = plan->scenarios->pdata[0];
    if (first->remedy.kind || (plan_duet_condition(plan) && (!second || second->remedy.kind)))
        return fail_input(error, "a survey starts with its plain scenario, and for a duet with two");
    gboolean one_of_each = has_one_setting(plan) && plain == 1;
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
    FOR_EACH (Condition, condition, plan->conditions)
        if (condition->duet && (condition != plan_duet_condition(plan) || !(plan->compare.duet || plan_surveys(plan))))
            return fail_input(error, "the condition '%s' cannot be a duet; give `compare` --duet", condition->name);
    if (!plan_compares(plan) && plan->groups->len)
        return fail_input(error, "only a comparison has 'groups'");
    g_autoptr(GArray) configurations = plan_configurations(plan);
    double blocks = fmax(plan_block_count(plan), (double)configurations->len * plan->conditions->len);
    return blocks * plan->contexts->len <= PLAN_MOST_BLOCKS ||
           fail_input(error, "the plan has more than the limit of %s blocks", format_count(PLAN_MOST_BLOCKS).s);
}
