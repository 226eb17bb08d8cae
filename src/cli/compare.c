#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/measuring.h"
#include "cli/output.h"
#include "cli/planning.h"
#include "cli/reading.h"
#include "plan/resolve.h"

static const char APART[] =
    "results that were recorded apart never give a paired verdict; for what they do support, use: "
    "noisefloor claim --baseline OLD --candidate NEW";

/* A design is declared before the run: one chosen after seeing the data would prove anything. */
static Comparison *of_record(Record *record, const Arguments *arguments, GError **error)
{
    Plan *plan = record->plan;
    CompareSettings recorded = plan->compare;
    if (!plan_compares(plan)) {
        fail_at(error, record->folder, 0, "it is not a comparison, and %s", APART);
        return NULL;
    }
    if (!planning_apply(plan, arguments, error))
        return NULL;
    const CompareSettings *asked = &plan->compare;
    if (asked->design != recorded.design || asked->metric != recorded.metric ||
        asked->margin_time != recorded.margin_time || fabs(asked->stop.margin - recorded.stop.margin) > 1e-12 ||
        asked->stop.precision != recorded.stop.precision || arguments_get(arguments, "rule") ||
        arguments->operands->len) {
        fail_at(error, record->folder, 0,
                "a saved comparison is analysed under its recorded design, variants, metric and margin");
        return NULL;
    }
    if (asked->stop.requirement != recorded.stop.requirement && !arguments_get(arguments, "margin")) {
        fail_input(error, "--require needs an explicit --margin, which for a saved comparison is the recorded one");
        return NULL;
    }
    gboolean newly_required = asked->stop.requirement != recorded.stop.requirement;
    return !newly_required || plan_check_requirement(plan, error) ? comparison_of_record(record) : NULL;
}

static Comparison *of_csv(const Study *study, const Arguments *arguments, GError **error)
{
    g_autoptr(Plan) plan = plan_new(error);
    if (!plan || !planning_apply(plan, arguments, error))
        return NULL;
    CompareSettings *settings = &plan->compare;
    if (settings->stop.requirement && (arguments->operands->len != 2 || !arguments_get(arguments, "margin"))) {
        fail_input(error, "--require needs an explicit --margin, and just the pair by name: compare --from FILE A B");
        return NULL;
    }
    const Series *first = study->series->pdata[0];
    settings->metric = MAX(settings->metric, COMPARE_WALL);
    static const Metric metrics[] = {METRIC_WALL, METRIC_CPU, METRIC_ENERGY};
    for (int metric = COMPARE_ENERGY; metric >= COMPARE_WALL && !arguments_get(arguments, "metric"); metric--)
        settings->metric = metric_available(metrics[metric], first) ? metric : settings->metric;
    if (!metric_available(metrics[settings->metric], first)) {
        fail_input(error, "the file has no %s column", column_names[compare_metric_column(settings->metric)]);
        return NULL;
    }
    settings->design = DESIGN_FIXED;
    settings->stop.margin = MAX(settings->stop.margin, 0);
    return plan_take_defaults(plan, "compare", error)
               ? comparison_of_study(study, arguments_operands(arguments), settings, error)
               : NULL;
}

static int compare_saved(const Arguments *arguments, GError **error)
{
    Format format = FORMAT_TEXT;
    const char *path = arguments_get(arguments, "from");
    g_autofree char *all = arguments_join(arguments, "from");
    const char *operand = arguments_operands(arguments)[0];
    if (!g_str_equal(all, path) || (arguments->operands->len == 1 && g_file_test(operand, G_FILE_TEST_EXISTS)))
        return fail_input(error, "%s", APART);
    g_autoptr(Inputs) inputs =
        output_format(arguments, &format, error) ? reading_open(arguments, (const char *[]){path, NULL}, error) : NULL;
    if (!inputs)
        return 1;
    g_autoptr(Comparison) comparison =
        inputs->record ? of_record(inputs->record, arguments, error) : of_csv(inputs->study, arguments, error);
    if (!comparison && !inputs->record)
        fail_located(error, path, 0);
    g_autofree char *command = arguments_command_line(arguments);
    return comparison ? measuring_print_comparison(comparison, format, command, error) : 1;
}

static gboolean is_result(const char *operand)
{
    g_autofree char *program = g_find_program_in_path(operand);
    return !program && g_file_test(operand, G_FILE_TEST_EXISTS) &&
           (g_file_test(operand, G_FILE_TEST_IS_DIR) || g_regex_match_simple("\\.(json|csv|txt|gz)$", operand, 0, 0));
}

int command_compare(const Arguments *arguments, GError **error)
{
    if (arguments_get(arguments, "from"))
        return compare_saved(arguments, error);
    if (arguments_get(arguments, "resume"))
        return measuring_resume(arguments, TRUE, error);
    FOR_EACH (char, operand, arguments->operands)
        if (is_result(operand))
            return fail_input(error, "'%s' is not a command, and %s", operand, APART);
    g_autoptr(Plan) plan = planning_compare(arguments, NULL, error);
    return plan ? measuring_start(plan, arguments, error) : 1;
}
