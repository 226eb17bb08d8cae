/* criterion's raw.csv. Its 'value' is the benchmark's input, and each time is that of all a sample's iterations. */
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "import/tool_csv.h"

typedef struct {
    Import *import;
    const ToolHeader *header;
    const char *time_column;
    GHashTable *blocks; /* of this file, by name */
} Reader;

/* As criterion's full_id, so that raw.csv and sample.json agree. */
static char *name_of(const ToolHeader *header, const Rows *row)
{
    static const char *const parts[] = {"group", "function", "value"};
    GString *name = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        const char *part = tool_csv_cell(header, row, parts[i]);
        g_string_append(name, name->len && *part ? "/" : "");
        g_string_append(name, part);
    }
    return g_string_free(name, FALSE);
}

static gboolean read_row(const Rows *row, void *data, GError **error)
{
    Reader *reader = data;
    const ToolHeader *header = reader->header;
    if (row->line <= header->line || tool_csv_is_header(header, row)) {
        g_hash_table_remove_all(reader->blocks);
        return TRUE;
    }
    double total = 0;
    double iterations = 0;
    if (!tool_csv_number(header, row, reader->time_column, &total, error) ||
        !tool_csv_number(header, row, "iteration_count", &iterations, error))
        return FALSE;
    if (iterations < 1)
        return fail_input(error, "this sample has no iterations");
    const char *unit = text_or(tool_csv_cell(header, row, "unit"), "ns");
    double scale = time_unit_ns(unit);
    if (scale == 0)
        return fail_input(error, "'%.20s' is not a unit of time", unit);
    g_autofree char *name = name_of(header, row);
    Block *block = g_hash_table_lookup(reader->blocks, name);
    if (!block) {
        block = import_block(reader->import, text_or(name, "unnamed"), COLUMN_BIT(COLUMN_WALL), error);
        if (!block)
            return FALSE;
        g_hash_table_insert(reader->blocks, g_steal_pointer(&name), block);
    }
    double values[COLUMN_COUNT];
    values[COLUMN_WALL] = total * scale / iterations;
    block_add(block, values);
    return TRUE;
}

gboolean criterion_csv_read(Import *import, const ToolHeader *header, GError **error)
{
    static const char before_units[] = "sample_time_nanos";
    gboolean old = text_index(before_units, (const char *const *)header->names) >= 0;
    g_autoptr(GHashTable) blocks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {import, header, old ? before_units : "sample_measured_value", blocks};
    return tool_csv_rows(import, header, read_row, &reader, error);
}
