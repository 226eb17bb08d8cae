#include "record/blocks.h"

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"

enum { MOST_LATEST_ATTEMPTS = 4000 };

static guint hash_place(const void *data)
{
    const Started *started = data;
    return g_direct_hash(started->planned) + (guint)(started->execution + started->round) * 1009 +
           (guint)started->session;
}

static gboolean same_place(const void *first, const void *second)
{
    const Started *a = first;
    const Started *b = second;
    return a->planned == b->planned && a->execution == b->execution && a->session == b->session && a->round == b->round;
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

void blocks_prepare(Record *record)
{
    planned_add_all(record);
    record->started = g_hash_table_new_full(hash_start, same_start, (GDestroyNotify)started_free, NULL);
    record->unsorted = g_ptr_array_new();
    record->counted = g_hash_table_new(hash_place, same_place);
}

const Block *record_block(const Record *record, const Context *context, const PlannedBlock *place)
{
    Planned *planned = planned_find(record, context->name, place->condition->name, place->configuration.scenario->name,
                                    place->configuration.threads);
    Started wanted = {planned, .execution = place->execution, .session = place->session};
    const Started *started = g_hash_table_lookup(record->counted, &wanted);
    return started ? started->block : NULL;
}

static Progress *progress_of(const Record *record, const Planned *planned)
{
    return record_progress(record, planned->context);
}

static Started *add_started(Record *record, Started wanted, const BlockKey *key)
{
    const Plan *plan = record->plan;
    ColumnSet energy = COLUMN_BIT(COLUMN_ENERGY) | COLUMN_BIT(COLUMN_ENERGY_RAW) | COLUMN_BIT(COLUMN_WATTS);
    ColumnSet unused = COLUMN_BIT(COLUMN_CPU_PERCENT) | COLUMN_BIT(COLUMN_REPEATS) | COLUMN_BIT(COLUMN_BACKOFF);
    ColumnSet columns = ALL_COLUMNS & ~unused & ~(plan->energy.on ? 0 : energy);
    Started *started = g_memdup2(&wanted, sizeof wanted);
    started->series = started->planned->series;
    started->block = block_new(columns, MIN(plan_observations(plan, started->planned->scenario), 64));
    started->block->outcome = OUTCOME_STARTED;
    started->block->execution = key->execution;
    started->block->session = key->session;
    started->block->round = key->round;
    started->block->position = key->position;
    started->block->pass = key->pass;
    Progress *progress = progress_of(record, started->planned);
    progress->blocks_started += key->pass == progress->pass;
    g_ptr_array_add(started->series->uncounted, started->block);
    g_hash_table_add(record->started, started);
    record->passes = MAX(record->passes, key->pass);
    return started;
}

static Planned *find_planned(Record *record, Row row, int threads, GError **error)
{
    const char *context = row_text(row, KEY_CONTEXT);
    const char *condition = row_text(row, KEY_CONDITION);
    const char *scenario = row_text(row, KEY_SCENARIO);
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

static gboolean read_key(Row row, BlockKey *key, GError **error)
{
    gboolean is_attempt = row.layout->file == FILE_ATTEMPTS;
    return row_count(row, KEY_PASS, &key->pass, error) && row_count(row, KEY_THREADS, &key->threads, error) &&
           row_count(row, KEY_EXECUTION, &key->execution, error) && row_count(row, KEY_SESSION, &key->session, error) &&
           row_count(row, KEY_BLOCK, &key->number, error) &&
           row_count(row, is_attempt ? ATTEMPT_ROUND : BLOCK_ROUND, &key->round, error) &&
           row_count(row, is_attempt ? ATTEMPT_POSITION : BLOCK_POSITION, &key->position, error);
}

/* The block that a row of attempts or blocks belongs to. Either file may tell of it first. */
static Started *find_started(Record *record, Row row, GError **error)
{
    BlockKey key = {0};
    Planned *planned = read_key(row, &key, error) ? find_planned(record, row, key.threads, error) : NULL;
    if (!planned)
        return NULL;
    Block with_pass;
    with_pass.pass = key.pass;
    Started wanted = {planned, .block = &with_pass, .number = key.number};
    if (!plan_compares(record->plan)) {
        wanted.execution = key.execution;
        wanted.session = key.session;
    } else if (key.round && key.position) {
        wanted.round = key.round;
    } else {
        fail_input(error, "a row of a comparison needs its round and position");
        return NULL;
    }
    Started *started = g_hash_table_lookup(record->started, &wanted);
    record->last_used = started ? started : add_started(record, wanted, &key);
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

gboolean blocks_sort_attempts(Record *record, GError **error)
{
    FOR_EACH (Started, started, record->unsorted) {
        const Tagged *repeated = block_sort(started->block, (Tagged *)started->orders->data);
        if (repeated)
            return fail_at(error, record->files[FILE_ATTEMPTS].path, (long)repeated->tag,
                           "observation %g of block %d is here twice; was the row pasted?", repeated->value,
                           started->number);
        started->unsorted = FALSE;
    }
    g_ptr_array_set_size(record->unsorted, 0);
    return TRUE;
}

gboolean read_attempt(Record *record, Row row, GError **error)
{
    Attempt attempt;
    int status = 0;
    Started *started = find_started(record, row, error);
    if (!started || !row_numbers(row, KEY_TIME, 1, &attempt.time, error) ||
        !row_count(row, ATTEMPT_ORDER, &attempt.order, error) ||
        !row_choice(row, ATTEMPT_STATUS, status_names, &status, error) ||
        !row_numbers(row, ATTEMPT_VALUES, COLUMN_COUNT, attempt.values, error))
        return FALSE;
    attempt.status = status;
    Block *block = started->block;
    if (status != STATUS_ACCEPTED) {
        block->attempts[status]++;
    } else if (attempt.values[COLUMN_WALL] >= 0 && !(attempt.values[COLUMN_CPU] < 0)) {
        note_order(record, started, attempt.order, row.rows->line);
        block_add(block, attempt.values);
    } else {
        return fail_input(error, "an accepted attempt has a negative or missing time");
    }
    if (status == STATUS_ACCEPTED && *row_text(row, ATTEMPT_HASH)) {
        char digits[17];
        g_strlcpy(digits, row_text(row, ATTEMPT_HASH), sizeof digits);
        block_add_hash(block, g_ascii_strtoull(digits, NULL, 16));
    }
    keep_latest(record, started, &attempt);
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

static void place_block(Record *record, Started *started, Row row)
{
    Series *series = planned_series(record, started->planned, text_intern(row_text(row, BLOCK_MACHINE)),
                                    text_intern(row_text(row, BLOCK_VERSIONS)));
    if (series != started->series)
        move_block(started->block, started->series->uncounted, series->uncounted);
    started->series = series;
    row_count(row, BLOCK_USABLE_CPUS, &series->usable_cpus, NULL);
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
    progress_of(record, started->planned)->latest_round = started->block->round;
}

static gboolean end_block(Record *record, Started *started, Row row, double time, GError **error)
{
    Block *block = started->block;
    int attempts = 0;
    double numbers[BLOCK_IDLE_WATTS - BLOCK_EFFECTIVE_THREADS + 1];
    if (!row_count(row, BLOCK_ATTEMPTS, &attempts, error) ||
        !row_numbers(row, BLOCK_EFFECTIVE_THREADS, G_N_ELEMENTS(numbers), numbers, error))
        return FALSE;
    block->reported_attempts = attempts;
    block->ended = time;
    block->effective_threads = numbers[0];
    block->clock_step = numbers[BLOCK_CLOCK_STEP - BLOCK_EFFECTIVE_THREADS];
    block->throttled = numbers[BLOCK_THROTTLED - BLOCK_EFFECTIVE_THREADS];
    block->output_bytes = numbers[BLOCK_OUTPUT_BYTES - BLOCK_EFFECTIVE_THREADS];
    block->idle_watts = numbers[BLOCK_IDLE_WATTS - BLOCK_EFFECTIVE_THREADS];
    if (*row_text(row, BLOCK_REASON))
        block->reason = text_clean(row_text(row, BLOCK_REASON));
    if (block->outcome == OUTCOME_INTERRUPTED)
        return TRUE;
    Progress *progress = progress_of(record, started->planned);
    progress->blocks_this_pass += block->pass == progress->pass;
    if (block->pass == progress->pass)
        progress->latest = fmax(progress->latest, time);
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

gboolean read_block(Record *record, Row row, GError **error)
{
    double time = 0;
    int outcome = 0;
    Started *started = find_started(record, row, error);
    if (!started || !row_numbers(row, KEY_TIME, 1, &time, error) ||
        !row_choice(row, BLOCK_OUTCOME, outcome_names, &outcome, error))
        return FALSE;
    if (!check_block_order(started, outcome, error))
        return FALSE;
    place_block(record, started, row);
    started->block->outcome = outcome;
    if (outcome != OUTCOME_STARTED)
        return end_block(record, started, row, time, error);
    started->block->started = time;
    return TRUE;
}
