#include "cli/audit.h"

#include "base/each.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/reading.h"
#include "present/report.h"

gboolean audit_print(const Sink *sink, const Query *query, const TableKind *kind, const char *command, GError **error)
{
    gboolean for_programs = sink->format == FORMAT_CSV || sink->format == FORMAT_JSON;
    if (sink->format == FORMAT_HTML || (!kind && !for_programs)) {
        g_autoptr(Document) report =
            sink->format == FORMAT_HTML ? audit_report(query, kind, command) : audit_summary(query);
        return output_result(sink, report, NULL, error);
    }
    g_autoptr(Document) document = document_new("");
    Table *table = audit_table(kind ? kind : &claims_table, query);
    document_add_table(document, table);
    return output_result(sink, document, table, error);
}

int command_audit(const Arguments *arguments, GError **error)
{
    const TableKind *kind = arguments->table ? table_kind_find(arguments->table, error) : NULL;
    if (arguments->table && !kind)
        return 1;
    /* Only these tables have pairings or draws, so asking for one asks for its table. */
    if (!kind && arguments->query.pairing)
        kind = &exceedance_table;
    else if (!kind && arguments->query.draws)
        kind = &claims_table;
    g_autoptr(Inputs) inputs = reading_open(arguments, arguments_operands(arguments), error);
    g_autoptr(Query) query = inputs ? reading_query(arguments, inputs, error) : NULL;
    if (!query)
        return 1;
    FOR_EACH (Sink, sink, arguments->sinks)
        if (!audit_print(sink, query, kind, arguments->line, error))
            return 1;
    return 0;
}
