#include "model/plan.h"

#include "base/each.h"
#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "stats/rule.h"

enum { DAY = 86400 };

const char *const design_names[] = {"none", "sequential", "fixed", "ranking", "placing", NULL};

const ItemKind *const item_kinds[] = {&context_kind, &condition_kind, &scenario_kind, NULL};

static gboolean check_metric(const char *name, GError **error)
{
    return metric_find(name, TRUE, error) != METRIC_AUTO;
}

static gboolean check_rule(const char *name, GError **error)
{
    Rule rule;
    return rule_parse(name, &rule, error);
}

#define AT(member) .offset = offsetof(Plan, member)

const Field energy_fields[] = {
    {"measure", FIELD_BOOL, AT(energy.on)},
    {"idle", FIELD_SECONDS, AT(energy.idle), .min = 0.01, .max = 3600},
    {"least_time", FIELD_SECONDS, AT(energy.least_time), .min = 0.001, .max = 60},
    {"warmup", FIELD_INT, AT(energy.warmup), .max = 1000, .keep_zero = TRUE},
    {"runs", FIELD_INT, AT(energy.runs), .min = 1, .max = 1e6},
    {0},
};

const Field compare_fields[] = {
    {"design", FIELD_CHOICE, AT(compare.design), .choices = design_names},
    {"metric", FIELD_TEXT, AT(compare.metric), .check = check_metric},
    {"alpha", FIELD_SHARE, AT(compare.stop.alpha), .min = 1e-6, .max = 0.5},
    {"margin", FIELD_SHARE, AT(compare.stop.margin), .max = 0.99, .keep_zero = TRUE},
    {"margin_time", FIELD_SECONDS, AT(compare.margin_time), .min = 1e-9, .max = DAY},
    {"precision", FIELD_SHARE, AT(compare.stop.precision), .min = 1e-6, .max = 1},
    {"require", FIELD_CHOICE, AT(compare.stop.requirement), .choices = requirement_names},
    {"least_blocks", FIELD_INT, AT(compare.stop.least_blocks), .min = 1, .max = 1e6},
    {"proof_blocks", FIELD_INT, AT(compare.stop.proof_blocks), .min = 1, .max = 1e6},
    {"least_time", FIELD_SECONDS, AT(compare.stop.least_time), .min = 0.001, .max = DAY},
    {"early_share", FIELD_SHARE, AT(compare.stop.early_share), .min = 1e-3, .max = 1},
    {"total_share", FIELD_SHARE, AT(compare.stop.total_share), .min = 1e-3, .max = 1},
    {"stall", FIELD_NUMBER, AT(compare.stop.stall), .min = 1, .max = 1e6},
    {"hang", FIELD_NUMBER, AT(compare.hang), .min = 1, .max = 1e9},
    {"budget", FIELD_SECONDS, AT(compare.stop.budget), .min = 0.001, .max = 7 * DAY},
    {"max_time", FIELD_SECONDS, AT(compare.stop.max_time), .min = 0.001, .max = 7 * DAY},
    {"block_time", FIELD_SECONDS, AT(compare.block_time), .min = 1e-6, .max = DAY},
    {"rule", FIELD_TEXT, AT(compare.rule), .check = check_rule},
    {"inputs", FIELD_TEXTS, AT(compare.inputs)},
    {"same_output", FIELD_BOOL, AT(compare.same_output)},
    {"duet", FIELD_BOOL, AT(compare.duet)},
    {"blocks", FIELD_INT, AT(compare.blocks), .min = 6, .max = 1200},
    {"most_dropped", FIELD_INT, AT(compare.most_dropped), .max = 1000, .keep_zero = TRUE},
    {"orders", FIELD_TEXTS, AT(compare.orders)},
    {0},
};

const Field plan_fields[] = {
    {"name", FIELD_TEXT, AT(name)},
    {"description", FIELD_TEXT, AT(description)},
    {"folder", FIELD_TEXT, AT(folder)},
    {"threads", FIELD_INTS, AT(threads), .min = 1, .max = 1024},
    {"executions", FIELD_INT, AT(executions), .min = 1, .max = 1e5},
    {"sessions", FIELD_INT, AT(sessions), .min = 1, .max = 1e5},
    {"observations", FIELD_INT, AT(observations), .min = 1, .max = 1e6},
    {"runs", FIELD_INT, AT(runs), .min = 1, .max = 1e5},
    {"seed", FIELD_INT, AT(seed), .max = G_MAXINT, .keep_zero = TRUE},
    {"warmup", FIELD_INT, AT(warmup), .max = 1e6, .keep_zero = TRUE},
    {"spread", FIELD_SECONDS, AT(spread), .max = 30 * DAY},
    {"time_limit", FIELD_SECONDS, AT(time_limit), .min = 0.1, .max = DAY},
    {"budget", FIELD_SECONDS, AT(budget), .min = 0.001, .max = DAY},
    {"shrink", FIELD_BOOL, AT(shrink)},
    {"built", FIELD_BOOL, AT(built)},
    {"thresholds", FIELD_INTS, AT(thresholds), .min = 1, .max = 199},
    {"filter", FIELD_TEXT, AT(filter), .check = check_pattern},
    {"listing", FIELD_BOOL, AT(listing)},
    {"remarks", FIELD_TEXTS, AT(remarks)},
    {"notes", FIELD_TEXTS, AT(notes)},
    {"energy", FIELD_GROUP, .fields = energy_fields},
    {"compare", FIELD_GROUP, .fields = compare_fields},
    {"contexts", .type = FIELD_OTHER},
    {"conditions", .type = FIELD_OTHER},
    {"scenarios", .type = FIELD_OTHER},
    {"groups", .type = FIELD_OTHER},
    {0},
};

static void group_free(Group *group)
{
    g_ptr_array_unref(group->variants);
    g_free(group->name);
    g_free(group);
}

Plan *plan_blank(void)
{
    Plan *plan = g_new0(Plan, 1);
    plan->contexts = item_list_new(&context_kind);
    plan->conditions = item_list_new(&condition_kind);
    plan->scenarios = item_list_new(&scenario_kind);
    plan->groups = g_ptr_array_new_with_free_func((GDestroyNotify)group_free);
    plan->warmup = plan->energy.warmup = plan->compare.most_dropped = -1;
    plan->compare.stop.margin = -1;
    return plan;
}

void plan_free(Plan *plan)
{
    if (!plan)
        return;
    schema_clear(plan_fields, plan);
    for (size_t i = 0; item_kinds[i]; i++)
        g_ptr_array_unref(plan_items(plan, item_kinds[i]));
    g_ptr_array_unref(plan->groups);
    g_free(plan);
}

GPtrArray *plan_items(const Plan *plan, const ItemKind *kind)
{
    if (kind == &context_kind)
        return plan->contexts;
    return kind == &condition_kind ? plan->conditions : plan->scenarios;
}

void plan_replace_items(Plan *plan, const ItemKind *kind, GPtrArray *items)
{
    if (kind == &scenario_kind)
        g_ptr_array_set_size(plan->groups, 0);
    g_ptr_array_set_size(plan_items(plan, kind), 0);
    g_ptr_array_extend_and_steal(plan_items(plan, kind), items);
}

Group *plan_add_group(Plan *plan, const char *name)
{
    Group *group = g_new(Group, 1);
    *group = (Group){g_strdup(name), g_ptr_array_new()};
    g_ptr_array_add(plan->groups, group);
    return group;
}

GPtrArray *plan_take_groups(Plan *plan)
{
    GPtrArray *groups = plan->groups;
    plan->groups = g_ptr_array_new_with_free_func((GDestroyNotify)group_free);
    return groups;
}

const Group *plan_group_of(const Plan *plan, const Scenario *scenario)
{
    FOR_EACH (Group, group, plan->groups)
        if (g_ptr_array_find(group->variants, scenario, NULL))
            return group;
    return NULL;
}

char *plan_folder_of(const Plan *plan, const Scenario *scenario)
{
    const char *base = text_or(plan->folder, "/");
    g_autofree char *origin = path_resolve(text_or(scenario->origin, "."), base);
    return scenario->dir ? path_resolve(scenario->dir, origin) : g_strdup(base);
}

static gboolean read_recorded(const ItemKind *kind, const Node *list, GPtrArray *items, GError **error)
{
    if (list->children->len > 4 * PLAN_MOST_ITEMS)
        return fail_at(error, list->file, list->line, "too many %s", kind->plural);
    FOR_EACH (Node, definition, list->children) {
        Item *item = g_malloc0(kind->size);
        g_ptr_array_add(items, item);
        if (!schema_read(kind->fields, item, definition, error))
            return FALSE;
        if (!item->name)
            return fail_at(error, definition->file, definition->line, "a %s has no name", kind->noun);
    }
    return TRUE;
}

static gboolean read_groups(Plan *plan, const Node *list, GError **error)
{
    FOR_EACH (Node, entry, list->children) {
        Group *group = plan_add_group(plan, node_text(entry, "name"));
        const Node *names = node_get(entry, "variants");
        if (!names)
            return fail_at(error, entry->file, entry->line, "a group needs its 'variants'");
        FOR_EACH (Node, name, names->children) {
            Scenario *variant = item_find(plan->scenarios, name->text);
            if (!variant || plan_group_of(plan, variant))
                return fail_at(error, name->file, name->line, "each variant must name a scenario, and only once");
            g_ptr_array_add(group->variants, variant);
        }
    }
    return TRUE;
}

Plan *plan_from_node(const Node *node, GError **error)
{
    g_autoptr(Plan) plan = plan_blank();
    plan->recorded = TRUE;
    if (!schema_read(plan_fields, plan, node, error))
        return NULL;
    for (size_t i = 0; item_kinds[i]; i++) {
        const Node *list = node_get(node, item_kinds[i]->plural);
        if (list && !read_recorded(item_kinds[i], list, plan_items(plan, item_kinds[i]), error))
            return NULL;
    }
    const Node *groups = node_get(node, "groups");
    return !groups || read_groups(plan, groups, error) ? g_steal_pointer(&plan) : NULL;
}

static Node *write_groups(const Plan *plan)
{
    Node *list = node_new(NODE_LIST);
    FOR_EACH (Group, group, plan->groups) {
        Node *entry = node_add(list, NULL, node_new(NODE_MAP));
        if (group->name)
            node_add(entry, "name", node_scalar(group->name));
        Node *names = node_add(entry, "variants", node_new(NODE_LIST));
        FOR_EACH (Scenario, variant, group->variants)
            node_add(names, NULL, node_scalar(variant->name));
    }
    return list;
}

Node *plan_to_node(const Plan *plan)
{
    Node *node = schema_write(plan_fields, plan);
    for (size_t i = 0; item_kinds[i]; i++) {
        Node *list = node_add(node, item_kinds[i]->plural, node_new(NODE_LIST));
        FOR_EACH (Item, item, plan_items(plan, item_kinds[i]))
            node_add(list, NULL, schema_write(item_kinds[i]->fields, item));
    }
    if (plan->groups->len)
        node_add(node, "groups", write_groups(plan));
    return node;
}

Plan *plan_copy(const Plan *plan)
{
    g_autoptr(Node) node = plan_to_node(plan);
    Plan *copy = plan_from_node(node, NULL);
    if (copy)
        copy->recorded = plan->recorded;
    return copy;
}

gboolean plan_set(Plan *plan, const char *key, const char *text, GError **error)
{
    return schema_set(plan_fields, plan, key, text, error);
}

const Condition *plan_duet_condition(const Plan *plan)
{
    const Condition *last = plan->conditions->len > 1 ? plan->conditions->pdata[plan->conditions->len - 1] : NULL;
    return last && last->duet ? last : NULL;
}

void plan_add_duet_condition(Plan *plan)
{
    if (plan_duet_condition(plan))
        return;
    Condition *duet = item_copy(&condition_kind, plan->conditions->pdata[0]);
    text_take(&duet->name, g_strdup("duet"));
    text_take(&duet->description, g_strdup("Two at once, on one CPU."));
    duet->duet = TRUE;
    g_ptr_array_add(plan->conditions, duet);
}

void plan_note(Plan *plan, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    plan_set(plan, "notes", note, NULL);
}
