#include "audit/why.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/explanation.h"
#include "cli/measuring.h"
#include "cli/reading.h"
#include "plan/catalog.h"

/* A folder, or a file that is neither a program nor Python, is looked at and not run. */
static gboolean is_input(const char *operand)
{
    if (g_file_test(operand, G_FILE_TEST_IS_DIR))
        return TRUE;
    gboolean runs = g_file_test(operand, G_FILE_TEST_IS_EXECUTABLE) || g_str_has_suffix(operand, ".py");
    return g_file_test(operand, G_FILE_TEST_EXISTS) && !runs;
}

static int of_inputs(const Arguments *arguments, double difference, GError **error)
{
    if (arguments->request->changes_plan || arguments->request->record)
        return fail_input(error, "'%s' holds results, so the options for measuring do not apply",
                          arguments_operands(arguments)[0]);
    g_autoptr(Inputs) inputs = reading_open(arguments, arguments_operands(arguments), error);
    g_autoptr(Query) query = inputs ? reading_query(arguments, inputs, error) : NULL;
    return !query || !explanation_print(arguments, why_noisiest(query->series), inputs->record, difference, error);
}

static int of_measuring(const Arguments *arguments, double difference, GError **error)
{
    Request *request = arguments->request;
    request->preset = g_strdup("why");
    for (const char *const *operand = arguments_operands(arguments); *operand; operand++)
        if (!request_add(request, NULL, *operand, error))
            return ERROR_INPUT;
    if (arguments->query.scenario &&
        !request_add(request, request_option("scenario"), arguments->query.scenario, error))
        return ERROR_INPUT;
    g_autoptr(Record) record = measuring_record(arguments, error);
    if (!record)
        return ERROR_RUN;
    Event ending = record_state(record)->state;
    const Series *series = record->study->series->pdata[0];
    gboolean explained = ending != EVENT_FAILED && series->blocks->len &&
                         explanation_print(arguments, series, record, difference, error);
    measuring_tell_endings(record, arguments->quiet);
    return explained && ending == EVENT_FINISHED ? 0 : ERROR_RUN;
}

int command_why(const Arguments *arguments, GError **error)
{
    double difference = NAN;
    const char *name = arguments->save_context;
    if (!reading_difference(arguments, &difference, error))
        return ERROR_INPUT;
    if (name && !catalog_check_new_name(context_kind.plural, context_kind.noun, name, error))
        return ERROR_INPUT;
    const char *operand = arguments_operands(arguments)[0];
    return operand && is_input(operand) ? of_inputs(arguments, difference, error)
                                        : of_measuring(arguments, difference, error);
}
