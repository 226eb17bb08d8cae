#include "cli/reading.h"

#include "base/each.h"
#include "base/error.h"
#include "cli/output.h"
#include "plan/method.h"

Inputs *reading_open(const Arguments *arguments, const char *const *paths, GError **error)
{
    if (!*paths) {
        fail_input(error, "name a record or a file of results; `noisefloor run` makes a record");
        return NULL;
    }
    Inputs *inputs = inputs_open(paths, &arguments->import, error);
    if (inputs)
        FOR_EACH (char, note, inputs->study->notes)
            output_remark("%s", note);
    return inputs;
}

static void explain_missing_memory(const Query *query)
{
    for (guint i = 0; i < query->metric_count; i++) {
        FOR_EACH (Series, series, query->series) {
            if (query->metrics[i] == METRIC_MEMORY && series->no_memory) {
                output_remark("The memory of '%s' is not read: %s.", series->id.scenario, series->no_memory);
                return;
            }
        }
    }
}

Query *reading_query(const Arguments *arguments, const Inputs *inputs, GError **error)
{
    if (!method_load(error))
        return NULL;
    g_autoptr(Query) query = query_new(inputs->study, inputs->record ? inputs->record->plan->thresholds : NULL);
    if (!query_read(query, &arguments->query, error))
        return NULL;
    explain_missing_memory(query);
    return query_check(query, error) ? g_steal_pointer(&query) : NULL;
}

gboolean reading_difference(const Arguments *arguments, double *difference, GError **error)
{
    const char *text = arguments->difference;
    *difference = NAN;
    return !text || (parse_percent(text, difference) && *difference > 0 && *difference <= 2) ||
           fail_input(error, "--difference takes a percentage above 0 and up to 200, not '%s'", text);
}
