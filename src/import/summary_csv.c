/* CSV files in which a tool gives one number for each benchmark. That number is a block. */
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "import/csv_header.h"
#include "import/csv_number.h"
#include "import/tool_csv.h"

typedef struct Reader {
    Import *import;
    const ToolHeader *header;
    gboolean (*read)(struct Reader *reader, const Rows *row, GError **error);
    Decimals decimals;
} Reader;

static gboolean read_row(const Rows *row, void *data, GError **error)
{
    Reader *reader = data;
    gboolean is_blank = TRUE;
    for (int cell = 0; cell < row->count; cell++)
        is_blank = !*g_strstrip(row->cells[cell]) && is_blank;
    if (tool_csv_is_header(reader->header, row))
        g_hash_table_remove_all(reader->import->uses);
    return is_blank || row->line <= reader->header->line || tool_csv_is_header(reader->header, row) ||
           reader->read(reader, row, error);
}

/* JMH writes in the user's locale, always with six decimals and no thousands. */
static gboolean read_score(const Reader *reader, const Rows *row, double *score, GError **error)
{
    return rows_plain_number(tool_csv_cell(reader->header, row, "Score"), ',', score) ||
           tool_csv_number(reader->header, row, "Score", score, error);
}

/* A name with a colon is that of a percentile, or of a profiler's figure. */
static gboolean read_jmh(Reader *reader, const Rows *row, GError **error)
{
    static const char PARAMETER[] = "Param: ";
    const ToolHeader *header = reader->header;
    const char *benchmark = tool_csv_cell(header, row, "Benchmark");
    double score = 0;
    if (!*benchmark)
        return fail_input(error, "the column 'Benchmark' is empty");
    if (strchr(benchmark, ':'))
        return TRUE;
    g_autoptr(Software) parameters = software_new();
    for (int cell = 0; header->names[cell]; cell++)
        if (g_ascii_strncasecmp(header->names[cell], PARAMETER, strlen(PARAMETER)) == 0)
            software_set(parameters, header->names[cell] + strlen(PARAMETER), rows_cell(row, cell));
    g_autofree char *name = jmh_name(benchmark, parameters, tool_csv_cell(header, row, "Mode"));
    int threads = (int)CLAMP(g_ascii_strtoll(tool_csv_cell(header, row, "Threads"), NULL, 10), 0, 1 << 20);
    return read_score(reader, row, &score, error) &&
           jmh_add_score(reader->import, (Identity){.scenario = name, .threads = threads, .definition = "1"},
                         tool_csv_cell(header, row, "Unit"), score, error);
}

static gboolean read_hyperfine(Reader *reader, const Rows *row, GError **error)
{
    double seconds = 0;
    const char *command = tool_csv_cell(reader->header, row, "command");
    if (!*command)
        return fail_input(error, "the column 'command' is empty");
    if (g_ascii_isupper(*command) && csv_names_summary(command)) /* as sum is a program too */
        return csv_fail_on_summary(command, error);
    g_autofree char *name = import_distinct_name(reader->import, command, NULL);
    return tool_csv_number(reader->header, row, "median", &seconds, error) &&
           import_aggregate(import_block(reader->import, name, COLUMN_BIT(COLUMN_WALL), error), seconds * 1e9);
}

/* Its parameters stand between the last of the job's settings and the mean. */
static gboolean read_benchmarkdotnet(Reader *reader, const Rows *row, GError **error)
{
    const ToolHeader *header = reader->header;
    const char *const *names = (const char *const *)header->names;
    g_autoptr(GString) name = g_string_new(tool_csv_cell(header, row, "Method"));
    for (int cell = MAX(text_index("WarmupCount", names), text_index("Job", names)) + 1;
         cell < text_index("Mean", names); cell++)
        g_string_append_printf(name, " %s=%s", names[cell], rows_cell(row, cell));
    g_autofree char *distinct = import_distinct_name(reader->import, name->str, NULL);
    Block *block = import_block(reader->import, distinct, COLUMN_BIT(COLUMN_WALL), error);
    const char *mean = tool_csv_cell(header, row, "Mean");
    double number = 0;
    double unit_ns = 0;
    if (block && g_str_equal(mean, "NA")) {
        import_no_time(reader->import, block, STATUS_FAILED, distinct, NULL);
        return TRUE;
    }
    if (!block || !csv_number(mean, row->line, &reader->decimals, &number, &unit_ns, error))
        return FALSE;
    return unit_ns > 0 ? import_aggregate(block, number * unit_ns)
                       : fail_input(error, "the mean '%.40s' has no unit", mean);
}

gboolean jmh_csv_read(Import *import, const ToolHeader *header, GError **error)
{
    return tool_csv_rows(import, header, read_row, &(Reader){import, header, .read = read_jmh}, error);
}

gboolean hyperfine_csv_read(Import *import, const ToolHeader *header, GError **error)
{
    return tool_csv_rows(import, header, read_row, &(Reader){import, header, .read = read_hyperfine}, error);
}

/* It writes numbers alike in every locale. */
gboolean benchmarkdotnet_csv_read(Import *import, const ToolHeader *header, GError **error)
{
    return tool_csv_rows(import, header, read_row, &(Reader){import, header, read_benchmarkdotnet, {.mark = '.'}},
                         error);
}
