#include "cli/reading.h"

#include "base/each.h"
#include "base/error.h"
#include "cli/output.h"

ImportOptions reading_options(const Arguments *arguments)
{
    return (ImportOptions){arguments_get(arguments, "value"), arguments_get(arguments, "block"),
                           arguments_get(arguments, "by"), arguments_get(arguments, "unit"),
                           arguments_get(arguments, "decimal")};
}

Inputs *reading_open(const Arguments *arguments, const char *const *paths, GError **error)
{
    if (!*paths) {
        fail_input(error, "name a record or a file of results; `noisefloor run` makes a record");
        return NULL;
    }
    ImportOptions options = reading_options(arguments);
    Inputs *inputs = inputs_open(paths, &options, error);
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
    if (arguments_get(arguments, "phase") && arguments_get(arguments, "skip")) {
        fail_input(error, "give --phase or --skip, not both");
        return NULL;
    }
    g_autoptr(Query) query = query_new(inputs->study, inputs->record ? inputs->record->plan->thresholds : NULL);
    FOR_EACH (Given, given, arguments->given) {
        if (!given->option || given->option->destination != TO_QUERY)
            continue;
        g_autofree char *value = arguments_join(arguments, given->option->name);
        if (!query_set(query, given->option->name, value, error))
            return NULL;
    }
    explain_missing_memory(query);
    return query_check(query, error) ? g_steal_pointer(&query) : NULL;
}
