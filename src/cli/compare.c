#include "base/error.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/measuring.h"
#include "cli/reading.h"
#include "plan/preset.h"
#include "plan/resolve.h"

static const char APART[] =
    "results that were recorded apart never give a paired verdict; for what they do support, use: "
    "noisefloor diff OLD NEW";

static gboolean asks_other_design(const CompareSettings *asked, const CompareSettings *recorded)
{
    return (asked->design && asked->design != recorded->design) ||
           (asked->metric && compared_metric(asked) != compared_metric(recorded)) ||
           (asked->margin_time > 0 && asked->margin_time != recorded->margin_time) ||
           (asked->stop.margin >= 0 && fabs(asked->stop.margin - recorded->stop.margin) > 1e-12) ||
           (asked->stop.precision > 0 && asked->stop.precision != recorded->stop.precision) || asked->rule;
}

static gboolean asks_margin(const CompareSettings *asked)
{
    return asked->stop.margin >= 0 || asked->margin_time > 0;
}

/* A design is declared before the run: one chosen after seeing the data would prove anything. */
static gboolean apply_to_record(const Arguments *arguments, Record *record, GError **error)
{
    Plan *plan = record->plan;
    const CompareSettings *asked = &arguments->request->asked->compare;
    if (!plan_compares(plan))
        return fail_at(error, record->folder, 0, "it is not a comparison, and %s", APART);
    if (asks_other_design(asked, &plan->compare) || arguments->operands->len)
        return fail_at(error, record->folder, 0,
                       "a saved comparison is analysed under its recorded design, variants, metric and margin");
    gboolean newly_required = asked->stop.requirement && asked->stop.requirement != plan->compare.stop.requirement;
    if (newly_required && !asks_margin(asked))
        return fail_input(error,
                          "--require needs an explicit --margin, which for a saved comparison is the recorded one");
    return request_apply(arguments->request, plan, error) && (!newly_required || design_check_requirement(plan, error));
}

/* A paired file is judged as a fixed design, on the metric that is asked for or else on the one that it has. */
static Plan *plan_for_file(const Arguments *arguments, const Series *first, GError **error)
{
    g_autoptr(Plan) plan = plan_new(error);
    if (!plan || !request_apply(arguments->request, plan, error))
        return NULL;
    CompareSettings *settings = &plan->compare;
    if (settings->stop.requirement && (arguments->operands->len != 2 || !asks_margin(settings))) {
        fail_input(error, "--require needs an explicit --margin, and just the pair by name: compare --from FILE A B");
        return NULL;
    }
    const MetricInfo *own = &metric_table[metric_resolve(METRIC_AUTO, first)];
    if (!settings->metric)
        settings->metric = g_strdup(own->less ? own->name : "wall");
    if (!metric_available(compared_metric(settings), first)) {
        fail_input(error, "the file has no %s column", column_names[metric_table[compared_metric(settings)].column]);
        return NULL;
    }
    settings->design = DESIGN_FIXED;
    return plan_resolve_rule(plan, error) ? g_steal_pointer(&plan) : NULL;
}

static Comparison *of_inputs(const Arguments *arguments, const Inputs *inputs, GError **error)
{
    if (inputs->record)
        return apply_to_record(arguments, inputs->record, error) ? comparison_of_record(inputs->record) : NULL;
    g_autoptr(Plan) plan = plan_for_file(arguments, inputs->study->series->pdata[0], error);
    Comparison *comparison =
        plan ? comparison_of_study(inputs->study, arguments_operands(arguments), &plan->compare, error) : NULL;
    if (!comparison)
        fail_located(error, arguments->from.value, 0);
    return comparison;
}

static int compare_saved(const Arguments *arguments, GError **error)
{
    const char *operand = arguments_operands(arguments)[0];
    if (arguments->from.times > 1 || (arguments->operands->len == 1 && g_file_test(operand, G_FILE_TEST_EXISTS)))
        return fail_input(error, "%s", APART);
    g_autoptr(Inputs) inputs = reading_open(arguments, NAMES(arguments->from.value), error);
    g_autoptr(Comparison) comparison = inputs ? of_inputs(arguments, inputs, error) : NULL;
    return comparison ? measuring_print_comparison(comparison, arguments, arguments->line, error) : 1;
}

static gboolean is_result(const char *operand)
{
    g_autofree char *program = g_find_program_in_path(operand);
    return !program && g_file_test(operand, G_FILE_TEST_EXISTS) &&
           (g_file_test(operand, G_FILE_TEST_IS_DIR) || g_regex_match_simple("\\.(json|csv|txt|gz)$", operand, 0, 0));
}

int command_compare(const Arguments *arguments, GError **error)
{
    if (arguments->from.value)
        return compare_saved(arguments, error);
    const char *const *operands = arguments_operands(arguments);
    if (arguments->operands->len > 1 && is_result(operands[0]))
        return fail_input(error, "'%s' is not a command, and %s", operands[0], APART);
    return measuring_run(arguments, error);
}
