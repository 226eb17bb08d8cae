#include "cli/dry_run.h"

#include "base/each.h"
#include "base/text.h"
#include "cli/output.h"
#include "compare/design.h"
#include "plan/fit.h"
#include "plan/resolve.h"
#include "present/risks.h"

static Table *grid_table(const Plan *plan)
{
    Table *table = table_new(NULL);
    table_add_columns(table, (const TableColumn[]){{"context", .traits = TRAIT_KEY | TRAIT_TEXT},
                                                   {"condition", .traits = TRAIT_KEY | TRAIT_TEXT},
                                                   {"gate", UNIT_SHARE, 0},
                                                   {"warmup", UNIT_COUNT, 0},
                                                   {"blocks", UNIT_COUNT, 0},
                                                   {"observations", UNIT_COUNT, 0},
                                                   {"least_seconds", UNIT_SECONDS, TRAIT_DATA},
                                                   {0}});
    g_autoptr(GArray) configurations = plan_configurations(plan);
    double blocks = plan_block_count(plan) / plan->conditions->len;
    double observations = 0;
    for (guint i = 0; i < configurations->len; i++)
        observations += blocks / configurations->len *
                        plan_observations(plan, g_array_index(configurations, Configuration, i).scenario);
    FOR_EACH (Context, context, plan->contexts) {
        FOR_EACH (Condition, condition, plan->conditions) {
            table_text(table, context->name);
            table_text(table, condition->name);
            TABLE_NUMBERS(table, condition->gate.threshold > 0 ? condition->gate.threshold : NAN, condition->warmup,
                          blocks > 0 ? blocks : NAN, blocks > 0 ? observations : NAN, plan_duration(plan, NULL));
        }
    }
    return table;
}

static void describe_comparison(Document *document, const Plan *plan)
{
    const CompareSettings *compare = &plan->compare;
    if (compare->orders) {
        g_autofree char *orders = g_strjoinv(" ", compare->orders);
        document_add(document, PART_PARAGRAPH, "A fixed design of %u rounds, in these orders: %s",
                     g_strv_length(compare->orders), orders);
        return;
    }
    if (plan->runs) {
        document_add(document, PART_PARAGRAPH, "A sequential design of just %s.",
                     format_counted(plan->runs, "round").s);
        return;
    }
    document_add(document, PART_PARAGRAPH,
                 "A sequential design with a margin of %s. It takes at least %d rounds or %s, and at most %s%s.",
                 format_percent(compare->stop.margin).s, compare->stop.proof_blocks,
                 format_seconds(compare->stop.least_time).s,
                 format_seconds(compare->stop.max_time > 0 ? compare->stop.max_time : compare->stop.budget).s,
                 compare->stop.max_time > 0 ? "" : format_short(" or %d rounds", compare->stop.least_blocks).s);
}

static void describe_grid(Document *document, const Plan *plan, gboolean fitted)
{
    g_autoptr(GArray) configurations = plan_configurations(plan);
    document_add(document, PART_PARAGRAPH, "%s x %s x %s x %s, with seed %d.%s",
                 format_counted(plan->executions, "execution").s, format_counted(plan->sessions, "session").s,
                 format_counted(configurations->len, "run configuration").s,
                 format_counted(plan->observations, "observation").s, plan->seed,
                 fitted ? " If a trial finds the operations slow, these sizes are cut, and the run says so." : "");
    document_add(document, PART_PARAGRAPH,
                 "It takes at least %s in each context: that is its pauses alone, without the operations.",
                 format_seconds(plan_duration(plan, NULL)).s);
}

gboolean dry_run(Plan *plan, const Sink *sink, GError **error)
{
    if (!plan_resolve(plan, error) || !design_check_requirement(plan, error))
        return FALSE;
    gboolean fitted = plan_needs_trial(plan);
    plan_fit(plan, NULL);
    g_autoptr(Document) document = document_new("noisefloor plan");
    g_autoptr(GString) names = g_string_new(NULL);
    g_autoptr(GString) threads = g_string_new(NULL);
    FOR_EACH (Scenario, scenario, plan->scenarios)
        text_list_add(names, ", ", "%s", scenario->name);
    for (guint i = 0; plan->threads && i < plan->threads->len; i++)
        text_list_add(threads, ", ", "%d", g_array_index(plan->threads, int, i));
    document_add(document, PART_PARAGRAPH, "%s: %s%s%s", plan_compares(plan) ? "Variants" : "Scenarios", names->str,
                 threads->len ? "\nThreads: " : "", threads->str);
    Table *table = grid_table(plan);
    document_add_table(document, table);
    if (plan_compares(plan))
        describe_comparison(document, plan);
    else
        describe_grid(document, plan, fitted);
    for (char **note = plan->notes; note && *note; note++)
        document_add(document, PART_PARAGRAPH, "%s", *note);
    g_autofree char *risks = plan_risks(plan);
    document_add(document, PART_PARAGRAPH, "%s%s", *risks ? "It would run:\n" : "", risks);
    return output_result(sink, document, table, error);
}
