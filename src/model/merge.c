#include "model/merge.h"

#include <string.h>

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"

/* A coarse clock can repeat fewer values than this by chance. */
enum { LEAST_TELLING_CHANGES = 6 };

static double main_value(const Block *block, guint row)
{
    return block->rows[row * block_stride(block)];
}

static guint hash_samples(const void *data)
{
    const Block *block = data;
    guint hash = block_length(block);
    for (guint row = 0; row < block_length(block); row++) {
        double value = main_value(block, row);
        guint64 bits = 0;
        memcpy(&bits, &value, sizeof bits);
        hash = hash * 31 + (guint)(bits ^ bits >> 32);
    }
    return hash;
}

static gboolean same_samples(const void *first, const void *second)
{
    const Block *a = first;
    const Block *b = second;
    if (block_length(a) != block_length(b) || (a->started != b->started && !isnan(a->started + b->started)))
        return FALSE;
    for (guint row = 0; row < block_length(a); row++)
        if (main_value(a, row) != main_value(b, row))
            return FALSE;
    return TRUE;
}

/* Whether another block with the same samples must be a copy. */
static gboolean is_telling(const Block *block)
{
    guint changes = 0;
    for (guint row = 1; row < block_length(block); row++)
        changes += main_value(block, row) != main_value(block, row - 1);
    return !isnan(block->started) || changes >= LEAST_TELLING_CHANGES;
}

static GHashTable *samples_of(const Series *series)
{
    GHashTable *known = g_hash_table_new(hash_samples, same_samples);
    FOR_EACH (Block, block, series->blocks)
        g_hash_table_add(known, block);
    return known;
}

static gboolean holds_all(const Series *series, const Series *from)
{
    FOR_EACH (Block, block, from->blocks)
        if (!g_hash_table_contains(series->samples, block))
            return FALSE;
    return TRUE;
}

/* Returns how many observations were left out. */
static guint move_blocks(Series *series, Series *from, int first_source, gboolean whole_copy)
{
    GHashTable *known = series->samples;
    guint earlier = series->blocks->len;
    guint left_out = 0;
    gsize count = 0;
    g_autofree Block **blocks = (Block **)g_ptr_array_steal(from->blocks, &count);
    for (gsize i = 0; i < count; i++) {
        Block *block = blocks[i];
        block->source += first_source;
        if (g_hash_table_size(known) && g_hash_table_contains(known, block) && (whole_copy || is_telling(block))) {
            left_out += block_length(block);
            block_free(block);
        } else {
            g_ptr_array_add(series->blocks, block);
        }
    }
    for (guint i = earlier; i < series->blocks->len; i++)
        g_hash_table_add(known, series->blocks->pdata[i]);
    series->duplicates += left_out;
    return left_out;
}

guint series_shared_samples(const Series *first, const Series *second)
{
    g_autoptr(GHashTable) known = samples_of(first);
    guint shared = 0;
    FOR_EACH (Block, block, second->blocks)
        if (g_hash_table_contains(known, block) && is_telling(block))
            shared += block_length(block);
    return shared;
}

gboolean series_check_apart(const Series *baseline, const Series *candidate, gboolean *same, GError **error)
{
    guint shared = series_shared_samples(baseline, candidate);
    *same = shared > 0;
    if (!shared ||
        (shared == series_shared_samples(baseline, baseline) && shared == series_shared_samples(candidate, candidate)))
        return TRUE;
    return fail_input(error, "%s of '%s' are in both the baseline and the candidate; give each file to one side",
                      format_counted(shared, "sample").s, baseline->id.scenario);
}

static int by_start(const void *first, const void *second)
{
    const Block *a = *(Block *const *)first;
    const Block *b = *(Block *const *)second;
    return (a->started > b->started) - (a->started < b->started);
}

static Series *counterpart(Study *study, const Series *from)
{
    guint known = study->series->len;
    Series *series = study_series(study, from->given);
    if (study->series->len > known) {
        Series own = *series;
        *series = *from;
        series->id = own.id;
        series->namesakes = 0;
        series->blocks = own.blocks;
        series->uncounted = own.uncounted;
        series->target = 0;
        series->latest = NULL;
        series->latest_block = NULL;
        series->samples = samples_of(series);
    }
    return series;
}

void study_merge(Study *study, Study *from, const char *from_name)
{
    g_autoptr(GPtrArray) counterparts = g_ptr_array_new();
    gboolean whole_copy = TRUE;
    FOR_EACH (Series, series, from->series) {
        g_ptr_array_add(counterparts, counterpart(study, series));
        whole_copy = whole_copy && holds_all(counterparts->pdata[counterparts->len - 1], series);
    }
    guint left_out = 0;
    const char *name = text_intern(from_name);
    for (guint i = 0; i < from->series->len; i++) {
        Series *series = counterparts->pdata[i];
        Series *moved = from->series->pdata[i];
        FOR_EACH (Block, block, moved->blocks)
            block->input = block->input ? block->input : name;
        guint twice = move_blocks(series, moved, study->sources, whole_copy);
        left_out += twice;
        series->target += moved->target - twice;
        g_ptr_array_extend_and_steal(series->uncounted, moved->uncounted);
        moved->uncounted = g_ptr_array_new();
    }
    study->sources += from->sources;
    if (left_out)
        study_note(study, "%s repeats %s of an earlier input; these duplicates are counted once.", from_name,
                   format_counted(left_out, "sample").s);
    FOR_EACH (char, note, from->notes)
        if (!g_hash_table_contains(from->numbering, note))
            study_note(study, "%s", note);
    FOR_EACH (char, description, from->descriptions)
        g_ptr_array_add(study->descriptions, g_strdup(description));
}

void study_finish_merging(Study *study)
{
    FOR_EACH (Series, series, study->series)
        g_ptr_array_sort(series->blocks, by_start);
}
