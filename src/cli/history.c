#include "base/each.h"
#include "base/error.h"
#include "cli/commands.h"
#include "cli/reading.h"
#include "import/histories.h"
#include "present/history_report.h"

static gboolean print(const Sink *sink, const History *history, gboolean verbose, GError **error)
{
    if (sink->format == FORMAT_JSON) {
        g_autoptr(GString) json = g_string_new(NULL);
        history_write_json(json, history);
        return output_write(sink, json, error);
    }
    g_autoptr(Table) table = sink->format == FORMAT_CSV ? history_table(history) : NULL;
    g_autoptr(Document) report = table ? NULL : history_report(history, verbose || sink->format == FORMAT_HTML);
    return output_result(sink, report, table, error);
}

int command_history(const Arguments *arguments, GError **error)
{
    SavedRule rule;
    if (!reading_saved_rule(arguments, &rule, error))
        return ERROR_INPUT;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    Timeline *timeline = timeline_open(arguments_operands(arguments), &arguments->import,
                                       (TimelineOptions){rule.metric, arguments->as_given, notes}, error);
    if (!timeline)
        return ERROR_INPUT;
    FOR_EACH (char, note, notes)
        output_remark("%s", note);
    g_autoptr(History) history = history_new(timeline, rule);
    FOR_EACH (Sink, sink, arguments->sinks)
        if (!print(sink, history, arguments->verbose, error))
            return ERROR_RUN;
    g_autofree char *obstacle = rule.required ? history_obstacle(history) : NULL;
    if (obstacle)
        return fail_run(error, "the requirement cannot be judged: %s", obstacle);
    return rule.required ? proof_status(history_proof(history)) : 0;
}
