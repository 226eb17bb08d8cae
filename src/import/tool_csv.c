#include "import/tool_csv.h"

#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "import/csv_header.h"
#include "import/csv_number.h"

enum { HEADER_WITHIN_BYTES = 1 << 14 };

typedef struct {
    const char *columns[6]; /* that its header has */
    const JsonFormat *tool;
    gboolean (*read)(Import *import, const ToolHeader *header, GError **error);
    const char *refusal; /* if there is no reader, or it reads aggregates and those will not do */
} ToolCsv;

static const ToolCsv kinds[] = {
    {{"name", "iterations", "real_time", "time_unit", "error_occurred"}, &gbench_format, .read = gbench_csv_read},
    {{"sample_measured_value", "iteration_count"}, &criterion_format, .read = criterion_csv_read},
    {{"sample_time_nanos", "iteration_count"}, &criterion_format, .read = criterion_csv_read},
    {{"Benchmark", "Mode", "Samples", "Score", "Unit"},
     &jmh_format,
     jmh_csv_read,
     .refusal = "JMH's CSV has only aggregates, and an audit needs the raw samples; run JMH with -rf json"},
    {{"Method", "Job", "Mean", "Error"},
     &benchmarkdotnet_format,
     benchmarkdotnet_csv_read,
     .refusal = "BenchmarkDotNet's report has only aggregates, and an audit needs the raw samples; run with "
                "--exporters fulljson"},
    {{"command", "mean", "stddev", "median", "user"},
     &hyperfine_format,
     hyperfine_csv_read,
     .refusal =
         "it has only aggregates, and an audit needs a row for each run; hyperfine saves those with --export-json"},
    {{"baseline", "variant", "verdict", "estimate", "total_ratio"}, .refusal = IMPORT_OWN_EXPORT},
    {{"scenario", "metric", "estimate", "verdict", "old"}, .refusal = IMPORT_OWN_EXPORT},
    {{"Measurement_IterationMode", "Measurement_Nanoseconds", "Measurement_Operations"},
     .refusal = "BenchmarkDotNet's results are read from its JSON; run with --exporters fulljson"},
};

typedef struct {
    const ToolCsv *kind;
    ToolHeader header;
} Search;

static gboolean has_columns(const Rows *row, const char *const *columns)
{
    for (; *columns; columns++) {
        int cell = 0;
        while (cell < row->count && !text_same_name(g_strstrip(row->cells[cell]), *columns))
            cell++;
        if (cell == row->count)
            return FALSE;
    }
    return TRUE;
}

static gboolean consider_row(const Rows *row, void *data, GError **error)
{
    (void)error;
    Search *search = data;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (!has_columns(row, kinds[i].columns))
            continue;
        search->kind = &kinds[i];
        search->header.line = row->line;
        search->header.names = g_new0(char *, row->count + 1);
        for (int cell = 0; cell < row->count; cell++)
            search->header.names[cell] = g_strstrip(g_strdup(row->cells[cell]));
        return FALSE;
    }
    return TRUE;
}

/* The caller frees the header's names. */
static Search find_header(const Import *import)
{
    Search search = {0};
    for (const char *separator = ",;\t|"; *separator && !search.kind; separator++) {
        search.header.separator = *separator;
        g_autoptr(Rows) rows = csv_rows_new(import, *separator, consider_row, &search);
        rows_feed(rows, import->text, MIN(import->length, HEADER_WITHIN_BYTES), NULL);
    }
    return search;
}

/* Only Google Benchmark's and hyperfine's rows hold times as they stand, so only there may the user choose the columns
 * instead. */
gboolean tool_csv_recognises(const Import *import)
{
    const ImportOptions *options = import->options;
    Search search = find_header(import);
    g_strfreev(search.header.names);
    if (!search.kind)
        return FALSE;
    if (search.kind->tool != &gbench_format && search.kind->tool != &hyperfine_format)
        return TRUE;
    return !options->value && !options->by && !options->block;
}

gboolean tool_csv_read(Import *import, GError **error)
{
    Search search = find_header(import);
    g_auto(GStrv) names = search.header.names;
    g_assert(search.kind && names);
    if (search.kind->refusal && !(search.kind->read && import->options->aggregates))
        return fail_at(error, import->path, search.header.line, "%s", search.kind->refusal);
    import->tool = search.kind->tool->tool;
    import->more_blocks = search.kind->tool->more_blocks;
    return search.kind->read(import, &search.header, error);
}

const char *tool_csv_cell(const ToolHeader *header, const Rows *row, const char *name)
{
    return rows_cell(row, text_index(name, (const char *const *)header->names));
}

gboolean tool_csv_number(const ToolHeader *header, const Rows *row, const char *name, double *number, GError **error)
{
    const char *text = tool_csv_cell(header, row, name);
    if (rows_plain_number(text, '.', number) || (header->separator == ';' && rows_plain_number(text, ',', number)))
        return TRUE;
    Decimals decimals = {.guess = '.'};
    double unit_ns = 0;
    gboolean is_number = parse_number(text, number) || csv_number(text, row->line, &decimals, number, &unit_ns, NULL);
    g_autofree char *doubtful = decimals.doubtful;
    if (doubtful)
        return fail_input(error, "in the column '%s', the mark in '%s' may start decimals or group thousands", name,
                          doubtful);
    if (is_number && unit_ns == 0 && *number >= 0 && *number < 1e100)
        return TRUE;
    return fail_input(error, "in the column '%s', '%.40s' is negative or not a number", name, text);
}

gboolean tool_csv_is_header(const ToolHeader *header, const Rows *row)
{
    return g_str_has_suffix(rows_cell(row, 0), header->names[0]) && g_str_equal(rows_cell(row, 1), header->names[1]);
}

gboolean tool_csv_rows(const Import *import, const ToolHeader *header, RowHandler handler, void *data, GError **error)
{
    g_autoptr(Rows) rows = csv_rows_new(import, header->separator, handler, data);
    return rows_feed(rows, import->text, import->length, error) && rows_finish(rows, error);
}
