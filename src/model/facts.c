#include "model/facts.h"

#include "base/each.h"
#include "base/text.h"

static void count_hashes(const Series *series, Facts *facts)
{
    g_autoptr(GHashTable) distinct = g_hash_table_new(g_int64_hash, g_int64_equal);
    FOR_EACH (Block, block, series->blocks) {
        if (block->hashes)
            facts->hashed += series->is_command ? 1 : block_length(block);
        for (guint i = 0; block->hashes && i < block->hashes->len; i++) {
            if (g_hash_table_size(distinct) == 0)
                facts->first_hash = g_array_index(block->hashes, guint64, i);
            g_hash_table_add(distinct, &g_array_index(block->hashes, guint64, i));
        }
    }
    facts->hashes = g_hash_table_size(distinct);
}

static guint count_executions(const Series *series)
{
    g_autofree double *keys = g_new(double, series->blocks->len + 1);
    for (guint i = 0; i < series->blocks->len; i++)
        keys[i] = block_execution_key(series->blocks->pdata[i]);
    g_autofree Tagged *sorted = sort_with_positions(keys, series->blocks->len);
    guint distinct = 0;
    for (guint i = 0; i < series->blocks->len; i++)
        distinct += i == 0 || sorted[i].value != sorted[i - 1].value;
    return distinct;
}

/* Where nothing says when it ran, its observations' own times are the least that it took. */
static double seconds_of(const Block *block, const Series *series)
{
    const double *walls = series->unitless || series->more_blocks ? NULL : block_column(block, COLUMN_WALL);
    if (!isnan(block->ended - block->started) || !walls)
        return block->ended - block->started;
    double sum = 0;
    for (guint row = 0; row < block_length(block); row++)
        sum += walls[row * block_stride(block)] / 1e9;
    return sum;
}

static void add_block(Facts *facts, const Block *block, const Series *series)
{
    for (int status = 0; status < STATUS_COUNT; status++)
        facts->attempts[status] += block->attempts[status];
    facts->total += block_attempts(block);
    facts->cut_rows += MAX(block->reported_attempts, block_attempts(block)) - block_attempts(block);
    facts->short_blocks += block->outcome != OUTCOME_COMPLETE;
    facts->short_reason = facts->short_reason ? facts->short_reason : block->reason;
    facts->block_seconds += seconds_of(block, series) / series->blocks->len;
    facts->idle_watts += block->idle_watts / series->blocks->len;
    facts->effective_threads = fmax(facts->effective_threads, block->effective_threads);
    facts->clock_step = fmax(facts->clock_step, block->clock_step);
    facts->output_bytes = fmax(facts->output_bytes, block->output_bytes);
    if (!isnan(block->throttled))
        facts->throttled = fmax(facts->throttled, 0) + block->throttled;
}

Facts facts_of(const Series *series)
{
    Facts facts = {.effective_threads = NAN, .clock_step = NAN, .throttled = NAN, .output_bytes = NAN};
    double first = NAN;
    double last = NAN;
    FOR_EACH (Block, block, series->blocks) {
        add_block(&facts, block, series);
        first = fmin(first, block->started);
        last = fmax(last, block->ended);
    }
    FOR_EACH (Block, block, series->uncounted) {
        facts.uncounted_blocks += block_attempts(block) > 0;
        facts.uncounted_rows += block_attempts(block);
    }
    if (series->blocks->len == 0)
        facts.block_seconds = facts.idle_watts = NAN;
    facts.span = last - first;
    facts.deferred_share = facts.attempts[STATUS_DEFERRED] / facts.total;
    facts.executions = count_executions(series);
    count_hashes(series, &facts);
    return facts;
}

const char *facts_hash_phrase(const Facts *facts)
{
    if (facts->hashes == 0)
        return "no output hash was recorded";
    if (facts->hashed == 1)
        return "only one output was hashed";
    return facts->hashes == 1 ? "the output hash repeated" : "the output hash did not repeat";
}

gboolean series_oversubscribed(const Series *series)
{
    return series->usable_cpus > 0 && series->id.threads > series->usable_cpus;
}

double series_work_ratio(const Series *first, const Series *second)
{
    if (first->work.samples > 0 && second->work.samples > 0)
        return second->work.samples / first->work.samples;
    if (first->work.bytes > 0 && second->work.bytes > 0)
        return second->work.bytes / first->work.bytes;
    if (first->work.flops > 0 && second->work.flops > 0)
        return second->work.flops / first->work.flops;
    return NAN;
}

char *series_label(const Series *series, const Study *study)
{
    GString *label = g_string_new(series->id.scenario);
    if (study->threads_differ && series->id.threads)
        g_string_append_printf(label, " x%d", series->id.threads);
    if (study->conditions_differ && *series->id.condition)
        g_string_append_printf(label, " %s", series->id.condition);
    if (study->contexts_differ)
        g_string_append_printf(label, " @%s", series->id.context);
    return g_string_free(label, FALSE);
}

char *series_phrase(const Series *series)
{
    const Identity *id = &series->id;
    GString *phrase = g_string_new(NULL);
    g_string_printf(phrase, "%s (context %s%s, condition %s", id->scenario, id->context,
                    series->synthetic_load ? " with synthetic load" : "", text_or(id->condition, "not recorded"));
    if (id->threads)
        g_string_append_printf(phrase, ", %s", format_counted(id->threads, "thread").s);
    if (series_oversubscribed(series))
        g_string_append_printf(phrase, " oversubscribing %s", format_counted(series->usable_cpus, "CPU").s);
    return g_string_free(g_string_append_c(phrase, ')'), FALSE);
}

double series_failed_share(const Series *series)
{
    double failed = 0;
    FOR_EACH (Block, block, series->blocks) {
        const double *status = block_length(block) ? block_column(block, COLUMN_EXIT_STATUS) : NULL;
        failed += status && *status > 0;
    }
    return failed / MAX(series->blocks->len, 1);
}
