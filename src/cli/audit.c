#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/reading.h"
#include "present/report.h"

int command_audit(const Arguments *arguments, GError **error)
{
    Format format = arguments->format;
    const TableKind *kind = table_kind_find(text_or(arguments->table, claims_table.name), error);
    if (!kind)
        return 1;
    /* Only the exceedance table has pairings, so asking for one asks for it. */
    if (!arguments->table && arguments->query.pairing)
        kind = &exceedance_table;
    g_autoptr(Inputs) inputs = reading_open(arguments, arguments_operands(arguments), error);
    g_autoptr(Query) query = inputs ? reading_query(arguments, inputs, error) : NULL;
    if (!query)
        return 1;
    if (format == FORMAT_HTML) {
        g_autoptr(Document) report = audit_report(query, kind, arguments->line);
        return !output_result(report, NULL, format, error);
    }
    Table *table = audit_table(kind, query);
    g_autoptr(Document) document = document_new("");
    if (format == FORMAT_TEXT && kind == &claims_table && !arguments->table) {
        Table *glance = audit_table(&matrix_table, query);
        g_ptr_array_set_size(glance->notes, 0);
        document_add_table(document, glance);
    }
    document_add_table(document, table);
    return !output_result(document, table, format, error);
}
