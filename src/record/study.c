#include "record/study.h"

#include "base/each.h"
#include "base/text.h"

Block *block_new(ColumnSet columns, guint capacity)
{
    Block *block = g_new0(Block, 1);
    block->columns = columns;
    block->capacity = MAX(capacity, 1);
    block->outcome = OUTCOME_COMPLETE;
    block->started = block->ended = block->effective_threads = block->clock_step = NAN;
    block->idle_watts = block->output_bytes = block->throttled = NAN;
    return block;
}

void block_free(Block *block)
{
    g_clear_pointer(&block->hashes, g_array_unref);
    g_free(block->reason);
    g_free(block->rows);
    g_free(block);
}

void block_add(Block *block, const double *values)
{
    size_t stride = block_stride(block);
    guint row = block->attempts[STATUS_ACCEPTED]++;
    if (row == block->capacity || !block->rows) {
        block->capacity = MAX(block->capacity, 2 * row);
        block->rows = g_renew(double, block->rows, stride * block->capacity);
    }
    double *out = block->rows + row * stride;
    for (ColumnSet left = block->columns; left; left &= left - 1)
        *out++ = values[__builtin_ctz(left)];
}

void block_add_hash(Block *block, guint64 hash)
{
    if (!block->hashes)
        block->hashes = g_array_new(FALSE, FALSE, sizeof hash);
    if (block->hashes->len == 0 || g_array_index(block->hashes, guint64, block->hashes->len - 1) != hash)
        g_array_append_val(block->hashes, hash);
}

static void series_free(Series *series)
{
    g_ptr_array_unref(series->blocks);
    g_ptr_array_unref(series->uncounted);
    g_clear_pointer(&series->latest, g_array_unref);
    g_free(series);
}

Study *study_new(void)
{
    Study *study = g_new0(Study, 1);
    study->series = g_ptr_array_new_with_free_func((GDestroyNotify)series_free);
    study->by_identity = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    study->notes = g_ptr_array_new_with_free_func(g_free);
    study->descriptions = g_ptr_array_new_with_free_func(g_free);
    study->sources = 1;
    return study;
}

void study_free(Study *study)
{
    if (!study)
        return;
    g_ptr_array_unref(study->series);
    g_hash_table_unref(study->by_identity);
    g_ptr_array_unref(study->notes);
    g_ptr_array_unref(study->descriptions);
    g_free(study);
}

void study_note(Study *study, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    char *clean = text_clean(note);
    if (g_ptr_array_find_with_equal_func(study->notes, clean, g_str_equal, NULL))
        g_free(clean);
    else
        g_ptr_array_add(study->notes, clean);
}

static const char *interned_clean(const char *text)
{
    g_autofree char *clean = text_clean(text_or(text, ""));
    return g_intern_string(clean);
}

static char *label_key(const Identity *id)
{
    return g_strdup_printf("%s\n%s\n%s\n%d", id->context, id->condition, id->scenario, id->threads);
}

/* Other hardware is another context; another definition is another scenario. */
static void make_label_unique(Study *study, Series *series)
{
    Identity *id = &series->id;
    char *label = label_key(id);
    const Series *namesake = g_hash_table_lookup(study->by_identity, label);
    gboolean other_machine = namesake && namesake->id.machine != id->machine;
    const char **name = other_machine ? &id->context : &id->scenario;
    const char *original = *name;
    for (int number = 2; g_hash_table_contains(study->by_identity, label); number++) {
        g_autofree char *numbered = g_strdup_printf("%s #%d", original, number);
        *name = g_intern_string(numbered);
        text_take(&label, label_key(id));
    }
    g_hash_table_insert(study->by_identity, label, series);
    if (other_machine)
        study_note(study, "'%s' ran on other hardware (%s) than '%s' (%s), so they are not pooled.", *name,
                   text_or(id->machine, "unknown"), original, text_or(namesake->id.machine, "unknown"));
    else if (namesake)
        study_note(study, "'%s' differs from '%s' in its settings or unit, so they are not pooled.", *name, original);
}

Series *study_series(Study *study, Identity id)
{
    id = (Identity){interned_clean(id.context), interned_clean(id.condition), interned_clean(id.scenario), id.threads,
                    interned_clean(id.machine), interned_clean(id.definition)};
    g_autofree char *label = label_key(&id);
    g_autofree char *key = g_strdup_printf("%s\n%s\n%s", label, id.machine, id.definition);
    Series *series = g_hash_table_lookup(study->by_identity, key);
    if (series)
        return series;
    series = g_new(Series, 1);
    *series = (Series){.id = id, .role = id.scenario, .gate = NAN, .target = NAN};
    series->blocks = g_ptr_array_new_with_free_func((GDestroyNotify)block_free);
    series->uncounted = g_ptr_array_new_with_free_func((GDestroyNotify)block_free);
    make_label_unique(study, series);
    g_ptr_array_add(study->series, series);
    g_hash_table_insert(study->by_identity, g_steal_pointer(&key), series);
    return series;
}
