#include "import/csv_header.h"

#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"

enum { HEADER_WITHIN_ROWS = 100, HEADER_WITHIN_BYTES = 1 << 18 };

/* A heading such as "Wall time (ms)", as "wall_time" and 1e6. */
typedef struct {
    ShortText name;
    double unit_ns;
    gboolean is_rate; /* its unit of time divides, as in MB/s; unit_ns is then 0 */
} Heading;

static gboolean divides_by_last(char **pieces, const char *lower, const char *last)
{
    static const char *const counted[] = {"throughput", "rate", "speed", "bandwidth", "ops", "kb",
                                          "mb",         "gb",   "kib",   "mib",       "gib", NULL};
    const char *before = "";
    for (; *pieces != last; pieces++)
        before = **pieces ? *pieces : before;
    const char *slash = strrchr(lower, '/');
    gboolean after_slash = slash && g_str_has_prefix(slash + 1 + strspn(slash + 1, " "), last);
    /* "Time / s" is how some papers give a unit. */
    gboolean timed = strstr(lower, "time") || strstr(lower, "duration") || strstr(lower, "latency") ||
                     strstr(lower, "elapsed") || strstr(lower, "wall");
    return g_str_equal(before, "per") || (!timed && (after_slash || g_strv_contains(counted, before)));
}

static Heading read_heading(const char *cell)
{
    g_autofree char *lower = g_ascii_strdown(cell, -1);
    g_auto(GStrv) pieces = g_strsplit_set(lower, " \t_-./()[]#:,", 16);
    const char *words[16] = {0};
    int count = 0;
    for (char **piece = pieces; *piece; piece++)
        if (**piece && !g_strv_contains(NAMES("in", "per", "op"), *piece))
            words[count++] = *piece;
    Heading heading = {{""}, 0, FALSE};
    if (count > 0 && !g_strv_contains(NAMES("m", "min", "h", "d", "day"), words[count - 1]))
        heading.unit_ns = time_unit_ns(words[count - 1]);
    heading.is_rate = heading.unit_ns > 0 && divides_by_last(pieces, lower, words[count - 1]);
    heading.unit_ns = heading.is_rate ? 0 : heading.unit_ns;
    for (int i = 0; i < count - (heading.unit_ns > 0); i++)
        heading.name = format_short("%s%s%s", heading.name.s, i ? "_" : "", words[i]);
    return heading;
}

static gboolean is_cpu(const Heading *heading)
{
    return g_strv_contains(NAMES("cpu_time", "cputime", "process_time"), heading->name.s) ||
           (heading->unit_ns > 0 && g_str_equal(heading->name.s, "cpu"));
}

static const char *const aggregates[] = {"mean",   "median", "min", "max", "avg", "average",
                                         "stddev", "stdev",  "sd",  "std", NULL};

gboolean csv_names_summary(const char *cell)
{
    const char *const *others = NAMES("total", "totals", "grand total", "sum", "minimum", "maximum", "std dev",
                                      "standard deviation", "variance", "count");
    g_autofree char *label = g_strstrip(g_strdelimit(g_strndup(cell, 32), ":", ' '));
    return text_index(label, aggregates) >= 0 || text_index(label, others) >= 0;
}

gboolean csv_fail_on_summary(const char *label, GError **error)
{
    return fail_input(error, "the row '%.40s' looks like a summary of the others; delete it", label);
}

static gboolean fail_on_rate(const char *name, GError **error)
{
    return fail_input(
        error,
        "the column '%.60s' is a rate, and noisefloor reads times; add a column of its reciprocals, such as time_s",
        name);
}

static gboolean is_aggregate(const Heading *heading)
{
    g_auto(GStrv) words = g_strsplit(heading->name.s, "_", -1);
    for (char **word = words; *word; word++)
        if (g_strv_contains(aggregates, *word))
            return TRUE;
    return FALSE;
}

/* How surely a column is the wall time; 0 if it is not. */
static int wall_rank(const Heading *heading)
{
    const char *name = heading->name.s;
    if (g_strv_contains(NAMES("wall", "wall_time", "walltime", "wall_clock", "wallclock", "wall_clock_time"), name))
        return 4;
    if (g_strv_contains(NAMES("real", "real_time", "elapsed", "elapsed_time", "duration", "latency", "runtime",
                              "run_time", "exec_time", "execution_time"),
                        name))
        return heading->unit_ns > 0 ? 3 : 2;
    if (g_strv_contains(NAMES("time", "times", "value"), name))
        return heading->unit_ns > 0 ? 3 : 1;
    return heading->unit_ns > 0 && !is_cpu(heading) && !is_aggregate(heading);
}

/* The first of the NAMES that a column has. */
static int find_column(const CsvLayout *layout, const char *const *names)
{
    for (; *names; names++)
        for (int cell = 0; layout->names[cell]; cell++)
            if (text_same_name(layout->names[cell], *names) ||
                g_str_equal(read_heading(layout->names[cell]).name.s, *names))
                return cell;
    return -1;
}

typedef struct {
    const Import *import;
    char separator;
    int rows;
    GStrv best, first; /* the likeliest header, and the widest early row for a message */
    int best_score;
    long best_line, first_line;
    char best_separator;
} Search;

static GStrv copy_cells(const Rows *row)
{
    GStrv cells = g_new0(char *, row->count + 1);
    for (int i = 0; i < row->count; i++)
        cells[i] = g_strstrip(g_strdup(row->cells[i]));
    return cells;
}

/* 0 unless the row names a value; the more known names it has besides, the likelier it is no title. */
static int header_score(const Rows *row, const char *value)
{
    int values = 0;
    int others = 0;
    for (int i = 0; i < row->count; i++) {
        if (row->lengths[i] == 0 || row->lengths[i] > 200)
            continue;
        Heading heading = read_heading(row->cells[i]);
        g_autofree char *cell = g_strstrip(g_strdup(row->cells[i]));
        if (g_ascii_isdigit(*cell) && !(value && text_same_name(cell, value)))
            return 0;
        if (value ? text_same_name(cell, value)
                  : wall_rank(&heading) || is_cpu(&heading) || text_same_name(cell, column_names[COLUMN_ENERGY]))
            values++;
        else
            others++;
    }
    return values ? values + others : 0;
}

static gboolean consider_row(const Rows *row, void *data, GError **error)
{
    (void)error;
    Search *search = data;
    int score = header_score(row, search->import->options->value);
    if (score > search->best_score) {
        g_strfreev(search->best);
        search->best = copy_cells(row);
        search->best_score = score;
        search->best_line = row->line;
        search->best_separator = search->separator;
    }
    if (!search->first || (search->rows < 5 && row->count > (int)g_strv_length(search->first))) {
        g_strfreev(search->first);
        search->first = copy_cells(row);
        search->first_line = row->line;
    }
    gboolean has_number = FALSE;
    for (int i = 0; i < row->count; i++)
        has_number = has_number || g_ascii_isdigit(*row->cells[i]);
    gboolean data_began = has_number && search->best_score > 1 && search->best_separator == search->separator;
    return !data_began && ++search->rows < HEADER_WITHIN_ROWS;
}

Rows *csv_rows_new(const Import *import, char separator, RowHandler handler, void *data)
{
    Rows *rows = rows_new(import->path, separator, handler, data);
    if (!memchr(import->text, '\n', MIN(import->length, HEADER_WITHIN_BYTES)))
        rows->line_end = '\r';
    return rows;
}

static gboolean fail_without_header(const Search *search, GError **error)
{
    const Import *import = search->import;
    if (!search->first)
        return fail_at(error, import->path, 0, "it is empty");
    if (g_strstr_len(import->text, HEADER_WITHIN_BYTES, "\n{"))
        return fail_at(error, import->path, 1, "it has text before its JSON; delete that");
    g_autofree char *joined = g_strjoinv(", ", search->first);
    g_autofree char *found = text_fit(joined, 200);
    for (char **cell = search->first; *cell && !import->options->value; cell++) {
        Heading heading = read_heading(*cell);
        if (heading.is_rate)
            return fail_on_rate(*cell, error) || fail_located(error, import->path, search->first_line);
        if (is_aggregate(&heading) && import->options->aggregates)
            return fail_at(error, import->path, search->first_line, "name its column of times with --value; found: %s",
                           found);
        if (is_aggregate(&heading))
            return fail_at(error, import->path, search->first_line,
                           "it has only aggregates (%s), and an audit needs a row for each run; hyperfine, for one, "
                           "saves those with --export-json",
                           found);
    }
    if (import->options->value)
        return fail_at(error, import->path, search->first_line, "no column is called '%s'; found: %s",
                       import->options->value, found);
    return fail_at(error, import->path, search->first_line,
                   "no header names a column of times, such as wall_ns or time_ms; name one with --value. Found: %s",
                   found);
}

static gboolean find_header(const Import *import, CsvLayout *layout, GError **error)
{
    Search search = {.import = import};
    for (const char *separator = ",;\t|"; *separator; separator++) {
        search.separator = *separator;
        search.rows = 0;
        g_autoptr(Rows) rows = csv_rows_new(import, *separator, consider_row, &search);
        if (rows_feed(rows, import->text, MIN(import->length, HEADER_WITHIN_BYTES), NULL))
            rows_finish(rows, NULL);
    }
    double number = 0;
    if (!search.best && search.first && !search.first[1] && !import->options->value &&
        parse_number(search.first[0], &number))
        search.best = g_strsplit("value", ",", -1);
    layout->names = search.best;
    layout->line = search.best_line;
    /* With one column there is nothing to separate, and a comma can only be part of a number. */
    layout->separator = (char)(search.best && search.best[1] ? search.best_separator : '|');
    gboolean found = search.best || fail_without_header(&search, error);
    g_strfreev(search.first);
    return found;
}

static gboolean choose_wall(const ImportOptions *options, CsvLayout *layout, GError **error)
{
    int best_rank = 0;
    int rival = -1;
    for (int cell = 0; layout->names[cell]; cell++) {
        Heading heading = read_heading(layout->names[cell]);
        int rank = options->value ? text_same_name(layout->names[cell], options->value) : wall_rank(&heading);
        if (rank > 0 && heading.is_rate)
            return fail_on_rate(layout->names[cell], error);
        if (is_cpu(&heading) && layout->values[COLUMN_CPU] < 0) {
            layout->values[COLUMN_CPU] = cell;
            layout->scales[COLUMN_CPU] = heading.unit_ns;
        }
        if (rank > 0 && rank == best_rank)
            rival = cell;
        if (rank > best_rank) {
            best_rank = rank;
            rival = -1;
            layout->values[COLUMN_WALL] = cell;
            layout->scales[COLUMN_WALL] = heading.unit_ns;
        }
    }
    if (rival >= 0)
        return fail_input(error, "both '%s' and '%s' could be the time; choose one with --value",
                          layout->names[layout->values[COLUMN_WALL]], layout->names[rival]);
    if (layout->values[COLUMN_WALL] == layout->values[COLUMN_CPU])
        layout->values[COLUMN_WALL] = -1;
    double given = options->unit ? time_unit_ns(options->unit) : 0;
    if (options->unit && given == 0)
        return fail_unknown(error, "--unit", options->unit, NAMES("ns", "us", "ms", "s"));
    for (int column = COLUMN_WALL; column <= COLUMN_CPU; column++)
        if (layout->scales[column] == 0)
            layout->scales[column] = given;
    return TRUE;
}

static void add_cell(CellList *list, int cell)
{
    if (cell >= 0 && list->count < CSV_MOST_KEY_COLUMNS)
        list->cells[list->count++] = cell;
}

static void add_each(const CsvLayout *layout, CellList *list, const char *const *names)
{
    for (; *names; names++)
        add_cell(list, find_column(layout, NAMES(*names)));
}

/* The first of the user's NAMES goes to FIRST, and the others to REST. */
static gboolean add_named(const CsvLayout *layout, const char *names, CellList *first, CellList *rest, GError **error)
{
    g_auto(GStrv) list = g_strsplit(names, ",", -1);
    if (g_strv_length(list) > CSV_MOST_KEY_COLUMNS)
        return fail_input(error, "--by and --block take up to %d columns", CSV_MOST_KEY_COLUMNS);
    for (char **name = list; *name; name++) {
        int cell = text_index(g_strstrip(*name), (const char *const *)layout->names);
        if (cell < 0)
            return fail_unknown(error, "column", *name, (const char *const *)layout->names);
        add_cell(name == list ? first : rest, cell);
    }
    return TRUE;
}

static gboolean choose_keys(const ImportOptions *options, CsvLayout *layout, GError **error)
{
    if (options->by && !add_named(layout, options->by, &layout->scenario, &layout->scenario, error))
        return FALSE;
    if (!options->by)
        add_each(layout, &layout->scenario, NAMES("scenario", "variant"));
    if (!layout->scenario.count)
        add_each(layout, &layout->scenario, NAMES("benchmark", "workload", "test", "case", "name", "label"));
    if (!layout->scenario.count)
        add_each(layout, &layout->scenario, NAMES("command"));
    if (options->block)
        return add_named(layout, options->block, &layout->execution, &layout->session, error);
    add_cell(&layout->execution, find_column(layout, NAMES("execution", "block", "run", "fork", "process", "trial")));
    add_each(layout, &layout->session, NAMES("session", "position", "pass"));
    if (find_column(layout, NAMES("execution")) >= 0)
        add_each(layout, &layout->session, NAMES("block"));
    layout->paired = find_column(layout, NAMES("block")) >= 0 && find_column(layout, NAMES("position")) >= 0;
    return TRUE;
}

static gboolean list_has(const CellList *list, int cell)
{
    for (int i = 0; i < list->count; i++)
        if (list->cells[i] == cell)
            return TRUE;
    return FALSE;
}

static gboolean is_used(const CsvLayout *layout, int cell)
{
    const int single[] = {layout->context, layout->condition, layout->threads, layout->role, layout->order,
                          layout->status,  layout->exit_code, layout->unit,    layout->hash};
    for (size_t i = 0; i < G_N_ELEMENTS(single); i++)
        if (single[i] == cell)
            return TRUE;
    for (int column = 0; column < COLUMN_COUNT; column++)
        if (layout->values[column] == cell)
            return TRUE;
    return list_has(&layout->scenario, cell) || list_has(&layout->software, cell) ||
           list_has(&layout->execution, cell) || list_has(&layout->session, cell);
}

static gboolean names_parameter(const char *name)
{
    Heading heading = read_heading(name);
    g_strdelimit(heading.name.s, "_", '\0');
    return g_strv_contains(NAMES("param", "params", "parameter", "parameters"), heading.name.s);
}

/* Columns that have no other use, and plainly tell apart what was measured. */
static void choose_distinctions(const ImportOptions *options, CsvLayout *layout)
{
    for (int cell = 0; layout->names[cell]; cell++) {
        const char *name = layout->names[cell];
        Heading heading = read_heading(name);
        if (is_used(layout, cell) || heading.unit_ns > 0 || heading.is_rate)
            continue;
        if (!options->by && names_parameter(name))
            add_cell(&layout->scenario, cell);
        else if (software_is_named_by(name))
            add_cell(&layout->software, cell);
    }
}

static gboolean check_unused(const Import *import, const CsvLayout *layout, GError **error)
{
    g_autoptr(GString) unused = g_string_new(NULL);
    for (int cell = 0; layout->names[cell]; cell++) {
        const char *name = layout->names[cell];
        int first = text_index(name, (const char *const *)layout->names);
        if (first != cell && *name && is_used(layout, first))
            return fail_input(error, "two columns are called '%.60s'", name);
        if (*name && !is_used(layout, cell) && unused->len < 200)
            text_list_add(unused, ", ", "%.40s", name);
    }
    if (unused->len && !import->options->by)
        study_note(import->study, "Columns not used: %s. If one tells apart what was measured, name it with --by.",
                   unused->str);
    return TRUE;
}

gboolean csv_find_layout(const Import *import, CsvLayout *layout, GError **error)
{
    *layout = (CsvLayout){0};
    if (!find_header(import, layout, error))
        return FALSE;
    for (int column = 0; column < COLUMN_COUNT; column++) {
        gboolean time = column <= COLUMN_CPU;
        layout->values[column] = time ? -1 : text_index(column_names[column], (const char *const *)layout->names);
        layout->scales[column] = !time;
    }
    layout->context = find_column(layout, NAMES("context", "machine", "host", "hostname"));
    layout->condition = find_column(layout, NAMES("condition"));
    layout->threads = find_column(layout, NAMES("threads", "thread_count"));
    layout->role = find_column(layout, NAMES("role"));
    layout->order = find_column(layout, NAMES("order", "observation", "iteration"));
    layout->status = find_column(layout, NAMES("status"));
    layout->exit_code = find_column(layout, NAMES("exit_code", "exit_status", "returncode"));
    layout->unit = find_column(layout, NAMES("unit", "time_unit"));
    layout->hash = find_column(layout, NAMES("output_hash"));
    if (!choose_wall(import->options, layout, error) || !choose_keys(import->options, layout, error))
        return fail_located(error, import->path, layout->line);
    choose_distinctions(import->options, layout);
    if (!check_unused(import, layout, error))
        return fail_located(error, import->path, layout->line);
    for (int column = 0; column < COLUMN_COUNT; column++)
        layout->columns |= layout->values[column] >= 0 ? COLUMN_BIT(column) : 0;
    return layout->columns ||
           fail_at(error, import->path, layout->line, "no column holds the times; name one with --value");
}

void csv_layout_clear(CsvLayout *layout)
{
    g_clear_pointer(&layout->names, g_strfreev);
}
