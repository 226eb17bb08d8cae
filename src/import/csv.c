/* Any CSV with a row for each observation. No row below the header is dropped without a word. */
#include <string.h>

#include "base/cell.h"
#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "import/csv_header.h"
#include "import/csv_number.h"
#include "plan/catalog.h"
#include "stats/sort.h"

typedef struct {
    Block *block;
    double first_order;
    GArray *orders; /* of Tagged, with their lines; NULL while they rise by one */
    char key[];
} OpenBlock;

typedef struct {
    Import *import;
    const CsvLayout *layout;
    int width;
    int key_cells[3 + 4 * CSV_MOST_KEY_COLUMNS];
    int key_count, series_key_count;
    Decimals decimals;
    GHashTable *series, *blocks, *executions, *spellings;
    GPtrArray *opened;    /* each OpenBlock, in the order of the file */
    GArray *series_lines; /* of long: where each series began */
    char initial;         /* of the row before */
    GString *key;         /* the key cells of the row before, as they were written */
    OpenBlock *open;
    gboolean unitless;
    guint comments;
} Reader;

static void open_block_free(OpenBlock *open)
{
    g_clear_pointer(&open->orders, g_array_unref);
    g_free(open);
}

static gboolean same_key(const Reader *reader, const Rows *row)
{
    const char *previous = reader->key->str;
    for (int i = 0; i < reader->key_count; i++) {
        const char *cell = rows_cell(row, reader->key_cells[i]);
        while (*cell && *cell == *previous) {
            cell++;
            previous++;
        }
        if (*cell || *previous++)
            return FALSE;
    }
    return TRUE;
}

/* "1", "01" and "1.0" name the same block. */
static gboolean whole_number(const char *cell, int *whole)
{
    double number = 0;
    gboolean plain = rows_plain_number(cell, '.', &number) || rows_plain_number(cell, ',', &number);
    *whole = plain && number < 1e9 ? (int)number : -1;
    return *whole == number;
}

static gboolean is_bare_number(const char *cell)
{
    return *cell != '0' && !cell[strspn(cell, G_CSET_DIGITS)];
}

static char *join_cells(const Rows *row, const int *cells, int count, gboolean numbers)
{
    GString *joined = g_string_new(NULL);
    for (int i = 0; i < count; i++) {
        const char *text = cell_text(rows_cell(row, cells[i]));
        g_autofree char *cell =
            g_strstrip(g_str_is_ascii(text) ? g_strdup(text) : g_utf8_normalize(text, -1, G_NORMALIZE_NFC));
        int whole = 0;
        g_string_append(joined, i ? " / " : "");
        g_string_append(joined,
                        numbers && !is_bare_number(cell) && whole_number(cell, &whole) ? format_exact(whole).s : cell);
    }
    return g_string_free(joined, FALSE);
}

/* A scenario that is one of ours by name has a known role and amount of work. */
static void describe_known(Series *series, GStrv known)
{
    g_autoptr(GPtrArray) found = item_list_new(&scenario_kind);
    if (!g_strv_contains((const char *const *)known, series->id.scenario) ||
        !catalog_add(&scenario_kind, series->id.scenario, found, NULL))
        return;
    g_autofree char *role = scenario_role(found->pdata[0]);
    series->role = g_intern_string(role);
    series->work = workload_work(&((const Scenario *)found->pdata[0])->workload);
}

/* A slip of the keyboard would split a scenario in two. Commands may differ by the case of a flag, though. */
static gboolean check_spelling(Reader *reader, const char *name, GError **error)
{
    g_autofree char *plain = g_utf8_normalize(name, -1, G_NORMALIZE_NFKC);
    char *folded = g_utf8_casefold(plain, (gssize)strlen(plain) - g_str_has_suffix(plain, "."));
    g_autofree char *other = g_strdup(g_hash_table_lookup(reader->spellings, folded));
    g_hash_table_replace(reader->spellings, folded, g_strdup(name));
    if (!other || g_str_equal(other, name) || reader->import->options->by || strstr(name, " -"))
        return TRUE;
    return fail_input(
        error,
        "'%.60s' is nearly '%.60s'; spell them alike, or if they are different things, name their column with --by",
        name, other);
}

static const char *software_of(const CsvLayout *layout, const Rows *row)
{
    g_autoptr(Software) software = software_new();
    for (int i = 0; i < layout->software.count; i++) {
        int cell = layout->software.cells[i];
        g_autofree char *key = g_ascii_strdown(layout->names[cell], -1);
        g_autofree char *value = join_cells(row, &cell, 1, FALSE);
        software_set(software, key, value);
    }
    return software_text(software);
}

static Series *find_series(Reader *reader, const Rows *row, GError **error)
{
    const CsvLayout *layout = reader->layout;
    g_autofree char *key = join_cells(row, reader->key_cells, reader->series_key_count, FALSE);
    Series *series = g_hash_table_lookup(reader->series, key);
    if (series)
        return series;
    g_autofree char *scenario = join_cells(row, layout->scenario.cells, layout->scenario.count, FALSE);
    Identity id = {cell_text(rows_cell(row, layout->context)), cell_text(rows_cell(row, layout->condition)),
                   layout->scenario.count ? scenario : "samples", .definition = reader->unitless ? "unitless" : NULL};
    const char *threads = rows_cell(row, layout->threads);
    reader->import->software = software_of(layout, row);
    if (!*id.scenario)
        fail_input(error, "the column '%s' is empty", layout->names[layout->scenario.cells[0]]);
    else if (*threads && !whole_number(threads, &id.threads))
        fail_input(error, "'%.40s' is not a number of threads", threads);
    else if (check_spelling(reader, id.scenario, error))
        series = import_series(reader->import, id, error);
    if (!series)
        return NULL;
    series->unitless = reader->unitless;
    g_array_append_vals(reader->series_lines, &row->line, 1);
    if (*rows_cell(row, layout->role)) {
        series->role = text_intern(rows_cell(row, layout->role));
    }
    g_hash_table_insert(reader->series, g_steal_pointer(&key), series);
    return series;
}

/* Executions that are not numbered get negative numbers, in the order in which they appear. */
static int execution_number(Reader *reader, const char *name)
{
    int number = 0;
    if (whole_number(name, &number))
        return number;
    if (!g_hash_table_contains(reader->executions, name))
        g_hash_table_insert(reader->executions, g_strdup(name),
                            GINT_TO_POINTER(g_hash_table_size(reader->executions) + 1));
    return -GPOINTER_TO_INT(g_hash_table_lookup(reader->executions, name));
}

static OpenBlock *find_block(Reader *reader, const Rows *row, GError **error)
{
    const CsvLayout *layout = reader->layout;
    g_string_truncate(reader->key, 0);
    for (int i = 0; i < reader->key_count; i++) {
        const char *cell = rows_cell(row, reader->key_cells[i]);
        if (!*cell && i >= reader->series_key_count) {
            fail_input(error, "the column '%s' is empty", layout->names[reader->key_cells[i]]);
            return NULL;
        }
        g_string_append_len(reader->key, cell, (gssize)strlen(cell) + 1);
    }
    Series *series = find_series(reader, row, error);
    if (!series)
        return NULL;
    g_autofree char *execution = join_cells(row, layout->execution.cells, layout->execution.count, TRUE);
    g_autofree char *session = join_cells(row, layout->session.cells, layout->session.count, TRUE);
    g_autofree char *key =
        g_strdup_printf("%p %d\n%s\n%s", (void *)series, reader->import->study->sources, execution, session);
    guint likely_length = reader->open ? MIN(block_length(reader->open->block), 64) : 1;
    OpenBlock *open = g_hash_table_lookup(reader->blocks, key);
    if (open)
        return open;
    Block *block = block_new(layout->columns, likely_length);
    block->source = reader->import->study->sources - 1;
    block->execution = *execution ? execution_number(reader, execution) : 1;
    if (!layout->session.count || !whole_number(rows_cell(row, layout->session.cells[0]), &block->session))
        block->session = 1;
    if (layout->paired) {
        block->round = abs(block->execution);
        block->position = block->session;
    }
    g_ptr_array_add(series->blocks, block);
    open = g_malloc0(sizeof *open + strlen(key) + 1);
    open->block = block;
    g_stpcpy(open->key, key);
    g_hash_table_insert(reader->blocks, open->key, open);
    g_ptr_array_add(reader->opened, open);
    return open;
}

static gboolean read_status(const CsvLayout *layout, const Rows *row, Status *status, GError **error)
{
    static const char *const good[] = {"", "ok", "success", "passed", "pass", "done", "completed", "0", NULL};
    static const char *const bad[] = {"fail", "failure", "error", "timeout", NULL};
    const char *text = rows_cell(row, layout->status);
    const char *code = rows_cell(row, layout->exit_code);
    int known = text_index(text, status_names);
    *status = known >= 0 ? (Status)known : STATUS_ACCEPTED;
    if (text_index(text, bad) >= 0 || (*code && !g_str_equal(code, "0")))
        *status = STATUS_FAILED;
    else if (known < 0 && text_index(text, good) < 0)
        return fail_unknown(error, "status", text, status_names);
    return TRUE;
}

static gboolean read_number(Reader *reader, const Rows *row, int cell, double *number, double *unit_ns, GError **error)
{
    const char *text = rows_cell(row, cell);
    if (rows_plain_number(text, reader->decimals.mark, number) ||
        csv_number(text, row->line, &reader->decimals, number, unit_ns, error))
        return TRUE;
    g_prefix_error(error, "in the column '%s', ", reader->layout->names[cell]);
    return FALSE;
}

static gboolean read_value(Reader *reader, const Rows *row, Column column, double *value, GError **error)
{
    const CsvLayout *layout = reader->layout;
    int cell = layout->values[column];
    gboolean is_main = column == (Column)__builtin_ctz(layout->columns);
    *value = NAN;
    if (!*rows_cell(row, cell))
        return !is_main || fail_input(error, "the column '%s' is empty", layout->names[cell]);
    double scale = layout->scales[column];
    if (scale == 0 && layout->unit >= 0) {
        scale = time_unit_ns(rows_cell(row, layout->unit));
        if (scale == 0)
            return fail_input(error, "'%.20s' is not a unit of time", rows_cell(row, layout->unit));
    }
    if (!read_number(reader, row, cell, value, &scale, error))
        return FALSE;
    if ((*value < 0 && column <= COLUMN_PEAK_RSS) || fabs(*value) > 1e100)
        return fail_input(error, "in the column '%s', %.40s is %s", layout->names[cell], rows_cell(row, cell),
                          *value < 0 ? "negative" : "too large");
    if (is_main && !g_hash_table_size(reader->series))
        reader->unitless = scale == 0;
    if (is_main && reader->unitless != (scale == 0))
        return fail_input(error, "some times have a unit and some have none; give theirs with --unit");
    if (scale == 0)
        *value = reader->unitless ? *value : NAN;
    else
        *value = *value * scale + 0.0; /* the sum turns -0 into 0 */
    return TRUE;
}

static gboolean note_order(Reader *reader, const Rows *row, GError **error)
{
    OpenBlock *open = reader->open;
    guint index = block_length(open->block);
    double unit = 0;
    Tagged order = {0, (size_t)row->line};
    if (!read_number(reader, row, reader->layout->order, &order.value, &unit, error))
        return FALSE;
    if (index == 0)
        open->first_order = order.value;
    if (!open->orders && order.value == open->first_order + index)
        return TRUE;
    if (!open->orders) {
        open->orders = g_array_new(FALSE, FALSE, sizeof(Tagged));
        for (guint i = 0; i < index; i++)
            g_array_append_vals(open->orders, &(Tagged){open->first_order + i, 0}, 1);
    }
    g_array_append_val(open->orders, order);
    return TRUE;
}

static gboolean repeats_header(const Reader *reader, const Rows *row)
{
    for (int cell = 0; cell < reader->width; cell++) {
        const char *text = rows_cell(row, cell);
        if (!text_same_name(text + (g_str_has_prefix(text, "\ufeff") ? 3 : 0), reader->layout->names[cell]))
            return FALSE;
    }
    return TRUE;
}

/* A scenario may well be called "sum", so its column is judged at the end, by check_last_series. */
static gboolean check_labels(const Reader *reader, const Rows *row, GError **error)
{
    for (int cell = 0; cell < row->count; cell++) {
        gboolean label = cell == 0;
        for (int i = 0; i < reader->key_count; i++)
            label = reader->key_cells[i] == cell ? i >= reader->series_key_count : label;
        if (label && g_ascii_isalpha(*row->cells[cell]) && csv_names_summary(row->cells[cell]))
            return csv_fail_on_summary(row->cells[cell], error);
    }
    return TRUE;
}

static gboolean read_observation(Reader *reader, const Rows *row, GError **error)
{
    const CsvLayout *layout = reader->layout;
    for (int cell = reader->width; cell < row->count; cell++)
        if (row->lengths[cell])
            return fail_input(error, "this row has %d cells, but the header has %d; is a '%c' not quoted?", row->count,
                              reader->width, layout->separator);
    gboolean same_block = reader->open && same_key(reader, row);
    if ((!same_block || *row->cells[0] != reader->initial) && !check_labels(reader, row, error))
        return FALSE;
    reader->initial = *row->cells[0];
    Status status = STATUS_ACCEPTED;
    if ((layout->status >= 0 || layout->exit_code >= 0) && !read_status(layout, row, &status, error))
        return FALSE;
    double values[COLUMN_COUNT];
    for (ColumnSet left = layout->columns; left && status == STATUS_ACCEPTED; left &= left - 1)
        if (!read_value(reader, row, __builtin_ctz(left), &values[__builtin_ctz(left)], error))
            return FALSE;
    if (!same_block)
        reader->open = find_block(reader, row, error);
    if (!reader->open)
        return FALSE;
    Block *block = reader->open->block;
    if (status != STATUS_ACCEPTED) {
        block->attempts[status]++;
        if (layout->paired && text_same_name(rows_cell(row, layout->status), outcome_names[OUTCOME_TIMEOUT]))
            block->outcome = OUTCOME_TIMEOUT;
        return TRUE;
    }
    if (layout->order >= 0 && !note_order(reader, row, error))
        return FALSE;
    block_add(block, values);
    if (layout->hash >= 0 && *rows_cell(row, layout->hash))
        block_add_hash(block, g_str_hash(rows_cell(row, layout->hash)));
    return TRUE;
}

static gboolean read_row(const Rows *row, void *data, GError **error)
{
    Reader *reader = data;
    if (row->line <= reader->layout->line)
        return TRUE;
    GError *failure = NULL;
    if (read_observation(reader, row, &failure))
        return TRUE;
    if (*row->cells[0] == '#' && row->count < MAX(reader->width, 2)) {
        reader->comments++;
    } else if (repeats_header(reader, row)) { /* files joined with cat: what follows is another run */
        reader->import->study->sources++;
    } else {
        g_propagate_error(error, failure);
        return FALSE;
    }
    g_error_free(failure);
    reader->open = NULL;
    return TRUE;
}

static gboolean sort_block(Reader *reader, const OpenBlock *open, GError **error)
{
    const Tagged *repeated = block_sort(open->block, (Tagged *)open->orders->data);
    if (!repeated)
        return TRUE;
    return fail_at(error, reader->import->path, (long)repeated->tag,
                   "%s %g occurs twice in one block. Give separate runs as separate files, or name the columns "
                   "that tell them apart with --block or --by",
                   reader->layout->names[reader->layout->order], repeated->value);
}

static gboolean sort_blocks(Reader *reader, GError **error)
{
    FOR_EACH (OpenBlock, open, reader->opened)
        if (open->orders && !sort_block(reader, open, error))
            return FALSE;
    return TRUE;
}

static gboolean is_one_row(const Series *series)
{
    return series->blocks->len == 1 && block_length(series->blocks->pdata[0]) <= 1;
}

static gboolean check_last_series(const Reader *reader, GError **error)
{
    const GPtrArray *all = reader->import->study->series;
    for (guint i = MIN(all->len, reader->series_lines->len); i-- > 1 && is_one_row(all->pdata[i]);) {
        const char *name = ((const Series *)all->pdata[i])->id.scenario;
        if (csv_names_summary(name))
            return csv_fail_on_summary(name, error) ||
                   fail_located(error, reader->import->path, g_array_index(reader->series_lines, long, i));
    }
    return TRUE;
}

static void add_key_cells(Reader *reader, const int *cells, int count)
{
    for (int i = 0; i < count; i++)
        if (cells[i] >= 0)
            reader->key_cells[reader->key_count++] = cells[i];
}

/* Reads every row. DECIMALS comes in with what is known of the mark, and goes out with what the rows showed. */
static gboolean read_rows(Import *import, const CsvLayout *layout, Decimals *decimals, GError **error)
{
    g_autoptr(GHashTable) series = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) executions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) opened = g_ptr_array_new_with_free_func((GDestroyNotify)open_block_free);
    g_autoptr(GHashTable) blocks = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) spellings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GString) key = g_string_new(NULL);
    g_autoptr(GArray) series_lines = g_array_new(FALSE, FALSE, sizeof(long));
    Reader reader = {import,
                     layout,
                     (int)g_strv_length(layout->names),
                     .decimals = *decimals,
                     .series = series,
                     .blocks = blocks,
                     .opened = opened,
                     .executions = executions,
                     .spellings = spellings,
                     .key = key,
                     .series_lines = series_lines};
    add_key_cells(&reader, (int[]){layout->context, layout->condition, layout->threads}, 3);
    add_key_cells(&reader, layout->scenario.cells, layout->scenario.count);
    add_key_cells(&reader, layout->software.cells, layout->software.count);
    reader.series_key_count = reader.key_count;
    add_key_cells(&reader, layout->execution.cells, layout->execution.count);
    add_key_cells(&reader, layout->session.cells, layout->session.count);
    g_autoptr(Rows) rows = csv_rows_new(import, layout->separator, read_row, &reader);
    gboolean fine = rows_feed(rows, import->text, import->length, error) && rows_finish(rows, error) &&
                    sort_blocks(&reader, error) && check_last_series(&reader, error);
    *decimals = reader.decimals;
    if (reader.comments)
        study_note(import->study, "%s: %s with # skipped.", import->path, format_counted(reader.comments, "comment").s);
    return fine;
}

/* Numbers such as 1,234 read either way. The file's other numbers decide; failing that, only a comma-separated
 * file's point is beyond doubt. */
static gboolean read_with_decimals(Import *import, const CsvLayout *layout, GError **error)
{
    const char *given = import->options->decimal;
    if (given && !g_str_equal(given, ".") && !g_str_equal(given, ","))
        return fail_input(error, "--decimal takes '.' or ','");
    Decimals decimals = {*text_or(given, ""), layout->separator == ';' ? ',' : '.', NULL, 0};
    gboolean fine = read_rows(import, layout, &decimals, error);
    g_autofree char *doubtful = g_steal_pointer(&decimals.doubtful);
    if (!fine || !doubtful || decimals.mark == decimals.guess)
        return fine;
    if (!decimals.mark)
        return strchr(doubtful, decimals.guess) ||
               fail_at(
                   error, import->path, decimals.doubtful_line,
                   "'%s' is ambiguous: its mark may start decimals or group thousands. Give --decimal . or --decimal ,",
                   doubtful);
    g_hash_table_remove_all(import->study->by_identity);
    g_ptr_array_set_size(import->study->series, 0);
    import->latest = NULL;
    import->study->sources = 1;
    return read_rows(import, layout, &decimals, error);
}

gboolean csv_read(Import *import, GError **error)
{
    import->more_blocks = "measure again in new processes, and give each run as a file of its own or number the runs "
                          "in a 'block' column";
    g_auto(CsvLayout) layout = {0};
    if (!csv_find_layout(import, &layout, error) || !read_with_decimals(import, &layout, error))
        return FALSE;
    import->study->paired = layout.paired && import->study->sources == 1;
    g_auto(GStrv) known = catalog_names(scenario_kind.plural);
    FOR_EACH (Series, series, import->study->series)
        if (layout.role < 0)
            describe_known(series, known);
    return TRUE;
}
