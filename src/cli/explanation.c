#include "cli/explanation.h"

#include "base/each.h"
#include "base/text.h"
#include "present/why_report.h"

static gboolean print(const Sink *sink, const Why *why, double difference, const char *input, GError **error)
{
    if (sink->format == FORMAT_JSON) {
        g_autoptr(GString) json = g_string_new(NULL);
        why_write_json(json, why, difference);
        return output_write(sink, json, error);
    }
    g_autoptr(Document) report = why_report(why, difference, input);
    g_autoptr(Table) causes = why_causes_table(why);
    return output_result(sink, report, causes, error);
}

gboolean explanation_print(const Arguments *arguments, const Series *series, const Record *record, double difference,
                           GError **error)
{
    g_autoptr(Why) why = why_new(series, record);
    why_look_back(why, series, record);
    g_autofree char *input = text_shell_word(record ? record->folder : arguments_operands(arguments)[0]);
    FOR_EACH (Sink, sink, arguments->sinks)
        if (!print(sink, why, difference, input, error))
            return FALSE;
    if (!arguments->save_context)
        return TRUE;
    g_autofree char *path = remedies_save(why->remedies, record, arguments->save_context, error);
    g_autofree char *name = text_shell_word(arguments->save_context);
    if (path)
        output_remark("Saved %s; use it with --context %s", path, name);
    return path != NULL;
}
