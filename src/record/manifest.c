#include "record/manifest.h"

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "model/check.h"
#include "record/format_1.h"

static void write_in_full(Node *node, const char *key, const Field *fields, const Plan *plan)
{
    node_remove(node, NAMES(key));
    node_add(node, key, schema_write_all(fields, plan));
}

char *manifest_text(const Plan *plan, const Node *machine, GDateTime *created)
{
    g_autofree char *time = g_date_time_format(created, "%Y-%m-%dT%H:%M:%S%:z");
    g_autoptr(Node) manifest = node_new(NODE_MAP);
    node_add(manifest, "format", node_scalar(format_exact(RECORD_FORMAT).s));
    node_add(manifest, "program", node_scalar(PACKAGE_STRING));
    node_add(manifest, "created", node_scalar(time));
    Node *facts = node_add(manifest, "machine", node_new(NODE_MAP));
    FOR_EACH (Node, fact, machine->children)
        node_add(facts, fact->key, node_scalar(fact->text));
    Node *settings = node_add(manifest, "plan", plan_to_node(plan));
    if (plan->energy.on)
        write_in_full(settings, "energy", energy_fields, plan);
    if (plan_compares(plan))
        write_in_full(settings, "compare", compare_fields, plan);
    return node_emit(manifest);
}

/* No default may stand in for what a verdict rests on. */
static gboolean check_complete(const Plan *plan, const Node *settings, GError **error)
{
    static const char *const rule[] = {"metric",      "alpha", "margin", "least_blocks", "proof_blocks", "least_time",
                                       "early_share", "stall", "hang",   "budget",       "total_share",  "most_dropped",
                                       "rule",        NULL};
    for (const char *const *key = rule; *key && plan_compares(plan); key++)
        if (!node_text(node_get(settings, "compare"), *key))
            return fail_input(error, "the comparison lacks its '%s'", *key);
    return (plan->executions && plan->sessions && plan->observations) || fail_input(error, "the plan lacks its sizes");
}

Plan *manifest_plan(Node *manifest, int *format, GError **error)
{
    double number = 0;
    Node *settings = node_get(manifest, "plan");
    if (!parse_number(text_or(node_text(manifest, "format"), ""), &number) || !settings) {
        fail_at(error, manifest->file, 0, "not a noisefloor manifest: it needs 'format' and 'plan'");
        return NULL;
    }
    if (number != 1 && number != RECORD_FORMAT) {
        fail_at(error, manifest->file, node_get(manifest, "format")->line,
                "record format %g needs a newer noisefloor; this one reads up to format %d", number, RECORD_FORMAT);
        return NULL;
    }
    if (format)
        *format = (int)number;
    if (number == 1)
        format_1_upgrade_plan(settings);
    g_autoptr(Plan) plan = plan_from_node(settings, error);
    if (plan && !(check_complete(plan, settings, error) && plan_check(plan, error))) {
        fail_located(error, manifest->file, 0);
        return NULL;
    }
    return g_steal_pointer(&plan);
}
