/* Google Benchmark's CSV. The lines above a header describe the process whose rows follow it. */
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "import/gbench.h"
#include "import/tool_csv.h"

enum { LEAST_CELLS = 5 };

typedef struct {
    Import *import;
    const ToolHeader *header;
    Gbench *gbench;
    Software *software; /* these three by the lines since the last row */
    int cpus;
    double cache_kib;
    LeftOut prose; /* those lines, which are unread unless a header follows */
    LeftOut unread;
} Reader;

static void read_context_line(Reader *reader, const Rows *row)
{
    const char *line = row->cells[0];
    const char *colon = strstr(line, ": ");
    left_out_add(&reader->prose, "line %ld", row->line);
    if (g_str_has_prefix(line, "Running ")) {
        gbench_set_executable(reader->software, line + strlen("Running "));
    } else if (g_str_has_prefix(line, "Run on (")) {
        reader->cpus = (int)CLAMP(g_ascii_strtoll(line + strlen("Run on ("), NULL, 10), 0, G_MAXINT);
    } else if (strstr(line, " Unified ")) {
        reader->cache_kib = g_ascii_strtod(strstr(line, " Unified ") + strlen(" Unified "), NULL);
    } else if (strstr(line, "built as DEBUG")) {
        software_set(reader->software, "library_build_type", "debug");
    } else if (colon) {
        g_autofree char *key = g_strndup(line, colon - line);
        if (!software_ignores(key))
            software_set(reader->software, key, colon + strlen(": "));
    }
}

static void forget_context(Reader *reader)
{
    g_tree_remove_all(reader->software);
    reader->cpus = 0;
    reader->cache_kib = 0;
    reader->prose.count = 0;
}

static void count_prose_as_unread(Reader *reader)
{
    if (reader->prose.count == 0)
        return;
    left_out_add(&reader->unread, "%s", reader->prose.first);
    reader->unread.count += reader->prose.count - 1;
    forget_context(reader);
}

static gboolean start_process(Reader *reader, GError **error)
{
    if (!gbench_end_process(reader->gbench, error))
        return FALSE;
    reader->import->machine = gbench_machine(reader->cpus, reader->cache_kib);
    reader->import->software = software_text(reader->software);
    forget_context(reader);
    return TRUE;
}

static gboolean read_times(const ToolHeader *header, const Rows *row, Block *block, GError **error)
{
    const char *unit = tool_csv_cell(header, row, "time_unit");
    double scale = time_unit_ns(unit);
    double values[COLUMN_COUNT] = {[COLUMN_CPU] = NAN};
    if (!tool_csv_number(header, row, "real_time", &values[COLUMN_WALL], error))
        return FALSE;
    if (*tool_csv_cell(header, row, "cpu_time") &&
        !tool_csv_number(header, row, "cpu_time", &values[COLUMN_CPU], error))
        return FALSE;
    if (scale == 0)
        return fail_input(error, "'%.20s' is not a unit of time", unit);
    values[COLUMN_WALL] *= scale;
    values[COLUMN_CPU] *= scale;
    block_add(block, values);
    return TRUE;
}

static gboolean read_row(const Rows *row, void *data, GError **error)
{
    Reader *reader = data;
    const ToolHeader *header = reader->header;
    if (tool_csv_is_header(header, row))
        return start_process(reader, error);
    if (row->line < header->line || row->count < LEAST_CELLS) {
        read_context_line(reader, row);
        return TRUE;
    }
    count_prose_as_unread(reader);
    GbenchRow described = {text_or(tool_csv_cell(header, row, "name"), "unnamed"),
                           .family = -1,
                           .instance = -1,
                           .repetition = -1,
                           .iterations = g_ascii_strtod(tool_csv_cell(header, row, "iterations"), NULL),
                           .status = STATUS_ACCEPTED,
                           .message = tool_csv_cell(header, row, "error_message")};
    if (text_same_name(tool_csv_cell(header, row, "error_occurred"), "true"))
        described.status = STATUS_FAILED;
    else if (*described.message)
        described.status = STATUS_INVALID;
    Block *block = gbench_take_row(reader->gbench, &described);
    return !block || read_times(header, row, block, error);
}

gboolean gbench_csv_read(Import *import, const ToolHeader *header, GError **error)
{
    g_autoptr(Gbench) gbench = gbench_new(import);
    g_autoptr(Software) software = software_new();
    Reader reader = {import, header, gbench, .software = software};
    if (!tool_csv_rows(import, header, read_row, &reader, error))
        return FALSE;
    count_prose_as_unread(&reader);
    left_out_tell(&reader.unread, import, "line", "not read, for lack of a result");
    return gbench_finish(gbench, error) || fail_located(error, import->path, 0);
}
