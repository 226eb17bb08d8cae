#include "audit/report.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/reading.h"

int command_audit(const Arguments *arguments, GError **error)
{
    Format format = FORMAT_TEXT;
    const TableKind *kind = table_kind_find(text_or(arguments_get(arguments, "table"), claims_table.name), error);
    if (!kind || !output_format(arguments, &format, error))
        return 1;
    /* Only the exceedance table has pairings, so asking for one asks for it. */
    if (!arguments_get(arguments, "table") && arguments_get(arguments, "pairing"))
        kind = &exceedance_table;
    g_autoptr(Inputs) inputs = reading_open(arguments, arguments_operands(arguments), error);
    g_autoptr(Query) query = inputs ? reading_query(arguments, inputs, error) : NULL;
    if (!query)
        return 1;
    if (format == FORMAT_HTML) {
        g_autofree char *command = arguments_command_line(arguments);
        g_autoptr(Document) report = audit_report(query, kind, command);
        return !output_result(report, NULL, format, error);
    }
    Table *table = audit_table(kind, query);
    g_autoptr(Document) document = document_new("");
    if (format == FORMAT_TEXT && kind == &claims_table && !arguments_get(arguments, "table")) {
        Table *glance = audit_table(&matrix_table, query);
        g_ptr_array_set_size(glance->notes, 0);
        document_add_table(document, glance);
    }
    document_add_table(document, table);
    return !output_result(document, table, format, error);
}
