/* What each row of a record means for the study. */
#include "record/record_rows.h"

#include <string.h>

#include "base/cell.h"
#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "plan/schedule.h"

enum { MOST_LATEST_ATTEMPTS = 4000 };

static guint hash_place(const void *data)
{
    const Started *started = data;
    return g_direct_hash(started->planned) + (guint)started->execution * 1009 + (guint)started->session;
}

static gboolean same_place(const void *first, const void *second)
{
    const Started *a = first;
    const Started *b = second;
    return a->planned == b->planned && a->execution == b->execution && a->session == b->session;
}

static guint hash_start(const void *data)
{
    const Started *started = data;
    return hash_place(started) * 31 + (guint)started->number;
}

static gboolean same_start(const void *first, const void *second)
{
    const Started *a = first;
    const Started *b = second;
    return same_place(a, b) && a->number == b->number && a->block->pass == b->block->pass;
}

static void started_free(Started *started)
{
    g_clear_pointer(&started->orders, g_array_unref);
    g_free(started);
}

void record_rows_prepare(Record *record)
{
    planned_add_all(record);
    record->started = g_hash_table_new_full(hash_start, same_start, (GDestroyNotify)started_free, NULL);
    record->unsorted = g_ptr_array_new();
    record->counted = g_hash_table_new(hash_place, same_place);
}

const Block *record_block(const Record *record, const BlockKey *place)
{
    Planned *planned = planned_find(record, place->context, place->condition, place->scenario, place->threads);
    Started wanted = {planned, .execution = place->execution, .session = place->session};
    const Started *started = g_hash_table_lookup(record->counted, &wanted);
    return started ? started->block : NULL;
}

/* Reads COUNT numbers from cell FIRST on; an empty cell is NaN. */
static gboolean read_numbers(const Rows *row, int first, int count, double *numbers, GError **error)
{
    for (int i = 0; i < count; i++) {
        const char *text = row->cells[first + i];
        if (!*text)
            numbers[i] = NAN;
        else if (!rows_plain_number(text, '.', &numbers[i]) && !parse_number(text, &numbers[i]))
            return fail_input(error, "cell %d, '%.40s', is not a number", first + i + 1, text);
    }
    return TRUE;
}

static gboolean read_count(const Rows *row, int cell, int *count, GError **error)
{
    double number = 0;
    if (*row->cells[cell] && (!rows_plain_number(row->cells[cell], 0, &number) || number > 1e9))
        return fail_input(error, "cell %d, '%.40s', is not a whole number", cell + 1, row->cells[cell]);
    *count = (int)number;
    return TRUE;
}

static gboolean read_choice(const Rows *row, int cell, const char *const *names, int *choice, GError **error)
{
    *choice = text_index(row->cells[cell], names);
    return *choice >= 0 || fail_unknown(error, "state", row->cells[cell], names);
}

/* TRUE for the header, and for a row of the wrong shape, which sets *FINE to FALSE. */
static gboolean skip_row(const Rows *row, RecordFile file, gboolean *fine, GError **error)
{
    *fine = row->count == format_cell_count(file) ||
            fail_input(error, "this row has %d cells, where a record's %s has %d", row->count, record_file_names[file],
                       format_cell_count(file));
    if (!*fine || row->line > 1)
        return !*fine;
    g_autoptr(GString) expected = g_string_new(NULL);
    g_autoptr(GString) found = g_string_new(NULL);
    format_header(expected, file);
    for (int i = 0; i < row->count; i++)
        g_string_append_printf(found, "%s%c", row->cells[i], i + 1 < row->count ? ',' : '\n');
    *fine = g_str_equal(found->str, expected->str) ||
            fail_input(error, "the header of a record is missing from this line; was the file sorted?");
    return TRUE;
}

static Progress *progress_of(const Record *record, const Planned *planned)
{
    return &g_array_index(record->progress, Progress, planned->context);
}

static void note_time(Progress *progress, int pass, double time)
{
    if (pass == progress->pass && !(time <= progress->latest))
        progress->latest = time;
}

static Started *add_started(Record *record, Started wanted, int pass)
{
    const Plan *plan = record->plan;
    ColumnSet energy = COLUMN_BIT(COLUMN_ENERGY) | COLUMN_BIT(COLUMN_ENERGY_RAW) | COLUMN_BIT(COLUMN_WATTS);
    ColumnSet unused = COLUMN_BIT(COLUMN_CPU_PERCENT) | COLUMN_BIT(COLUMN_REPEATS) | COLUMN_BIT(COLUMN_BACKOFF);
    ColumnSet columns = (COLUMN_BIT(COLUMN_COUNT) - 1) & ~unused & ~(plan->energy.on ? 0 : energy);
    Started *started = g_memdup2(&wanted, sizeof wanted);
    started->series = started->planned->series;
    started->block = block_new(columns, MIN(plan_observations(plan, started->planned->scenario), 64));
    started->block->outcome = OUTCOME_STARTED;
    started->block->execution = started->execution;
    started->block->session = started->session;
    started->block->pass = pass;
    g_ptr_array_add(started->series->uncounted, started->block);
    g_hash_table_add(record->started, started);
    record->passes = MAX(record->passes, pass);
    return started;
}

static Planned *find_planned(Record *record, const Rows *row, int threads, GError **error)
{
    const char *context = cell_text(row->cells[KEY_CONTEXT]);
    const char *condition = cell_text(row->cells[KEY_CONDITION]);
    const char *scenario = cell_text(row->cells[KEY_SCENARIO]);
    Planned *planned = record->last_used ? record->last_used->planned : NULL;
    if (planned && planned->series->id.threads == threads && g_str_equal(planned->scenario->name, scenario) &&
        g_str_equal(planned->condition->name, condition) &&
        g_str_equal(progress_of(record, planned)->context->name, context))
        return planned;
    planned = planned_find(record, context, condition, scenario, threads);
    if (!planned)
        fail_input(error, "'%.60s' under '%.60s' in '%.60s' is not in the record's plan", scenario, condition, context);
    return planned;
}

/* The block that a row of attempts or blocks belongs to. Either file may tell of it first. */
static Started *find_started(Record *record, const Rows *row, double *time, GError **error)
{
    Block with_pass;
    Started wanted = {.block = &with_pass};
    int threads = 0;
    if (!read_count(row, KEY_PASS, &with_pass.pass, error) || !read_numbers(row, KEY_TIME, 1, time, error) ||
        !read_count(row, KEY_THREADS, &threads, error) || !read_count(row, KEY_EXECUTION, &wanted.execution, error) ||
        !read_count(row, KEY_SESSION, &wanted.session, error) || !read_count(row, KEY_BLOCK, &wanted.number, error))
        return NULL;
    wanted.planned = find_planned(record, row, threads, error);
    if (!wanted.planned)
        return NULL;
    Started *started = g_hash_table_lookup(record->started, &wanted);
    record->last_used = started ? started : add_started(record, wanted, with_pass.pass);
    return record->last_used;
}

static void keep_latest(Record *record, const Started *started, const Attempt *attempt)
{
    Series *series = started->series;
    if (series->latest_block != started->block)
        g_array_set_size(series->latest, 0);
    if (series->latest->len == MOST_LATEST_ATTEMPTS)
        g_array_remove_range(series->latest, 0, MOST_LATEST_ATTEMPTS / 2);
    g_array_append_vals(series->latest, attempt, 1);
    series->latest_block = started->block;
    record->latest = series;
}

/* Comes before the row is added. Orders are kept only once they stop being 1, 2, 3 and so on. */
static void note_order(Record *record, Started *started, int order, long line)
{
    guint length = block_length(started->block);
    if (!started->orders && (guint)order == length + 1)
        return;
    if (!started->orders) {
        started->orders = g_array_new(FALSE, FALSE, sizeof(Tagged));
        for (guint i = 0; i < length; i++)
            g_array_append_vals(started->orders, &(Tagged){i + 1, 0}, 1);
    }
    if (!started->unsorted && length > 0 && order <= g_array_index(started->orders, Tagged, length - 1).value) {
        started->unsorted = TRUE;
        g_ptr_array_add(record->unsorted, started);
    }
    g_array_append_vals(started->orders, &(Tagged){order, (size_t)line}, 1);
}

gboolean record_rows_sort(Record *record, GError **error)
{
    FOR_EACH (Started, started, record->unsorted) {
        const Tagged *repeated = block_sort(started->block, (Tagged *)started->orders->data);
        if (repeated)
            return fail_at(error, record->paths[FILE_ATTEMPTS], (long)repeated->tag,
                           "observation %g of block %d is here twice; was the row pasted?", repeated->value,
                           started->number);
        started->unsorted = FALSE;
    }
    g_ptr_array_set_size(record->unsorted, 0);
    return TRUE;
}

static gboolean read_attempt(const Rows *row, void *data, GError **error)
{
    gboolean fine = TRUE;
    if (skip_row(row, FILE_ATTEMPTS, &fine, error))
        return fine;
    Attempt attempt;
    int status = 0;
    Started *started = find_started(data, row, &attempt.time, error);
    if (!started || !read_count(row, ATTEMPT_ORDER, &attempt.order, error) ||
        !read_choice(row, ATTEMPT_STATUS, status_names, &status, error) ||
        !read_numbers(row, ATTEMPT_VALUES, COLUMN_COUNT, attempt.values, error))
        return FALSE;
    attempt.status = status;
    Block *block = started->block;
    if (status != STATUS_ACCEPTED) {
        block->attempts[status]++;
    } else if (attempt.values[COLUMN_WALL] >= 0 && !(attempt.values[COLUMN_CPU] < 0)) {
        note_order(data, started, attempt.order, row->line);
        block_add(block, attempt.values);
    } else {
        return fail_input(error, "an accepted attempt has a negative or missing time");
    }
    if (status == STATUS_ACCEPTED && *row->cells[ATTEMPT_HASH]) {
        char digits[17];
        g_strlcpy(digits, row->cells[ATTEMPT_HASH], sizeof digits);
        block_add_hash(block, g_ascii_strtoull(digits, NULL, 16));
    }
    keep_latest(data, started, &attempt);
    return TRUE;
}

/* Searches from the end, where a block that has just started or ended is. */
static void move_block(Block *block, GPtrArray *from, GPtrArray *to)
{
    guint index = from->len - 1;
    while (from->pdata[index] != block)
        index--;
    g_ptr_array_add(to, g_ptr_array_steal_index(from, index));
}

static const char *interned_cell(const Rows *row, int cell)
{
    g_autofree char *clean = text_clean(cell_text(row->cells[cell]));
    return g_intern_string(clean);
}

static void place_block(Record *record, Started *started, const Rows *row)
{
    Series *series =
        planned_series(record, started->planned, interned_cell(row, BLOCK_MACHINE), interned_cell(row, BLOCK_VERSIONS));
    if (series != started->series)
        move_block(started->block, started->series->uncounted, series->uncounted);
    started->series = series;
    read_count(row, BLOCK_USABLE_CPUS, &series->usable_cpus, NULL);
}

static void retarget(const Record *record, const Started *started, int blocks)
{
    double observations = blocks * plan_observations(record->plan, started->planned->scenario);
    started->planned->series->target -= observations;
    started->series->target += observations;
}

/* A block that is measured again gives way, unless its second try ended short too. */
static void count_block(Record *record, Started *started)
{
    Started *earlier = g_hash_table_lookup(record->counted, started);
    if (earlier && started->block->outcome != OUTCOME_COMPLETE && !plan_compares(record->plan))
        return;
    if (earlier) {
        move_block(earlier->block, earlier->series->blocks, earlier->series->uncounted);
        retarget(record, earlier, -1);
    }
    move_block(started->block, started->series->uncounted, started->series->blocks);
    retarget(record, started, 1);
    g_hash_table_add(record->counted, started);
    progress_of(record, started->planned)->blocks_done += !earlier;
}

static gboolean end_block(Record *record, Started *started, const Rows *row, double time, GError **error)
{
    Block *block = started->block;
    int attempts = 0;
    double numbers[BLOCK_IDLE_WATTS - BLOCK_EFFECTIVE_THREADS + 1];
    if (!read_count(row, BLOCK_ATTEMPTS, &attempts, error) ||
        !read_numbers(row, BLOCK_EFFECTIVE_THREADS, G_N_ELEMENTS(numbers), numbers, error))
        return FALSE;
    block->reported_attempts = attempts;
    block->ended = time;
    block->effective_threads = numbers[0];
    block->clock_step = numbers[BLOCK_CLOCK_STEP - BLOCK_EFFECTIVE_THREADS];
    block->throttled = numbers[BLOCK_THROTTLED - BLOCK_EFFECTIVE_THREADS];
    block->output_bytes = numbers[BLOCK_OUTPUT_BYTES - BLOCK_EFFECTIVE_THREADS];
    block->idle_watts = numbers[BLOCK_IDLE_WATTS - BLOCK_EFFECTIVE_THREADS];
    if (*row->cells[BLOCK_REASON])
        block->reason = text_clean(cell_text(row->cells[BLOCK_REASON]));
    if (block->outcome == OUTCOME_INTERRUPTED)
        return TRUE;
    Progress *progress = progress_of(record, started->planned);
    progress->blocks_this_pass += block->pass == progress->pass;
    note_time(progress, block->pass, time);
    count_block(record, started);
    return TRUE;
}

/* Which blocks count, and their order in time, follow from the order of the rows. */
static gboolean check_block_order(Started *started, Outcome outcome, GError **error)
{
    const Started *previous = started->planned->latest;
    started->planned->latest = started;
    gboolean ended = started->block->outcome != OUTCOME_STARTED;
    if (ended && outcome != OUTCOME_STARTED)
        return fail_input(error, "this block has ended already; was the row pasted twice?");
    gboolean goes_back =
        previous && (previous->block->pass == started->block->pass ? previous->number > started->number
                                                                   : previous->block->pass > started->block->pass);
    if (ended || goes_back)
        return fail_input(error,
                          "this row is out of order; sort the rows by pass and block, each start before its end");
    return TRUE;
}

static gboolean read_block(const Rows *row, void *data, GError **error)
{
    gboolean fine = TRUE;
    if (skip_row(row, FILE_BLOCKS, &fine, error))
        return fine;
    double time = 0;
    int outcome = 0;
    Started *started = find_started(data, row, &time, error);
    if (!started || !read_choice(row, BLOCK_OUTCOME, outcome_names, &outcome, error))
        return FALSE;
    if (!check_block_order(started, outcome, error))
        return FALSE;
    place_block(data, started, row);
    started->block->outcome = outcome;
    if (outcome != OUTCOME_STARTED)
        return end_block(data, started, row, time, error);
    started->block->started = time;
    return TRUE;
}

static void begin_pass(Progress *progress, int pass, double time)
{
    if (progress->latest > progress->began)
        progress->earlier_seconds += progress->latest - progress->began;
    progress->pass = pass;
    progress->began = progress->latest = time;
    progress->blocks_this_pass = 0;
}

static gboolean read_event(const Rows *row, void *data, GError **error)
{
    Record *record = data;
    gboolean fine = TRUE;
    if (skip_row(row, FILE_EVENTS, &fine, error))
        return fine;
    int pass = 0;
    int event = 0;
    double time = 0;
    guint index = 0;
    const Context *context = item_find(record->plan->contexts, cell_text(row->cells[KEY_CONTEXT]));
    if (!g_ptr_array_find(record->plan->contexts, context, &index))
        return fail_input(error, "the context '%.60s' is not in the record's plan", row->cells[KEY_CONTEXT]);
    if (!read_count(row, KEY_PASS, &pass, error) || !read_numbers(row, KEY_TIME, 1, &time, error) ||
        !read_choice(row, EVENT_NAME, event_names, &event, error))
        return FALSE;
    g_autofree char *detail = text_clean(cell_text(row->cells[EVENT_DETAIL]));
    Progress *progress = &g_array_index(record->progress, Progress, index);
    gboolean after_end = pass == progress->pass && progress->state >= EVENT_FINISHED && time < progress->latest;
    if (pass < progress->pass || (after_end && event != EVENT_NOTE && event < EVENT_FINISHED))
        return fail_input(error, "this row is out of order; sort the rows by pass and time");
    record->passes = MAX(record->passes, pass);
    if (event == EVENT_BEGAN || pass != progress->pass)
        begin_pass(progress, pass, time);
    if (event >= EVENT_FINISHED)
        note_time(progress, pass, time);
    if (event == EVENT_BEGAN) {
        g_autofree char *line = g_strdup_printf("%s: %s", context->name, detail);
        if (!g_ptr_array_find_with_equal_func(record->study->descriptions, line, g_str_equal, NULL))
            g_ptr_array_add(record->study->descriptions, g_steal_pointer(&line));
    }
    if (event != EVENT_NOTE) {
        progress->state = event;
        text_take(&progress->detail, g_steal_pointer(&detail));
    } else if (!g_ptr_array_find_with_equal_func(record->declarations, detail, g_str_equal, NULL)) {
        g_ptr_array_add(record->declarations, g_steal_pointer(&detail));
    }
    return TRUE;
}

const RowHandler record_row_handlers[FILE_COUNT] = {read_attempt, read_block, read_event};
