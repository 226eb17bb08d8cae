#include "model/study.h"

#include <string.h>

#include "base/text.h"
#include "model/software.h"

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

const Tagged *block_sort(Block *block, Tagged *orders)
{
    guint length = block_length(block);
    size_t stride = block_stride(block);
    g_autofree Tagged *places = g_new(Tagged, length);
    g_autofree Tagged *old_orders = g_memdup2(orders, length * sizeof *orders);
    g_autofree double *old_rows = g_memdup2(block->rows, length * stride * sizeof(double));
    for (guint i = 0; i < length; i++)
        places[i] = (Tagged){orders[i].value, i};
    sort_tagged(places, length);
    const Tagged *repeated = NULL;
    for (guint i = 0; i < length; i++) {
        orders[i] = old_orders[places[i].tag];
        memcpy(block->rows + i * stride, old_rows + places[i].tag * stride, stride * sizeof(double));
        if (!repeated && i > 0 && orders[i].value == orders[i - 1].value)
            repeated = &orders[i];
    }
    return repeated;
}

static void series_free(Series *series)
{
    g_ptr_array_unref(series->blocks);
    g_ptr_array_unref(series->uncounted);
    g_clear_pointer(&series->latest, g_array_unref);
    g_clear_pointer(&series->samples, g_hash_table_unref);
    g_free(series);
}

Study *study_new(void)
{
    Study *study = g_new0(Study, 1);
    study->series = g_ptr_array_new_with_free_func((GDestroyNotify)series_free);
    study->by_identity = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    study->by_name = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    study->notes = g_ptr_array_new_with_free_func(g_free);
    study->told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    study->numbering = g_hash_table_new(NULL, NULL);
    study->descriptions = g_ptr_array_new_with_free_func(g_free);
    study->sources = 1;
    study->date = NAN;
    return study;
}

void study_free(Study *study)
{
    if (!study)
        return;
    g_ptr_array_unref(study->series);
    g_hash_table_unref(study->by_identity);
    g_hash_table_unref(study->by_name);
    g_ptr_array_unref(study->notes);
    g_hash_table_unref(study->told);
    g_hash_table_unref(study->numbering);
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
    if (g_hash_table_add(study->told, clean))
        g_ptr_array_add(study->notes, g_strdup(clean));
}

static char *label_key(const Identity *id)
{
    return g_strdup_printf("%s\n%s\n%s\n%d", id->context, id->condition, id->scenario, id->threads);
}

static Series *find_label(const Study *study, const Identity *id)
{
    g_autofree char *label = label_key(id);
    return g_hash_table_lookup(study->by_identity, label);
}

static const char *numbered(const char *name, int number)
{
    g_autofree char *text = g_strdup_printf("%s #%d", name, number);
    return g_intern_string(text);
}

static void note_numbering(Study *study, const char *note)
{
    guint known = study->notes->len;
    study_note(study, "%s", note);
    if (study->notes->len > known)
        g_hash_table_add(study->numbering, study->notes->pdata[known]);
}

/* Each cause is told once, however many benchmarks of a suite it parts. */
static void note_apart(Study *study, const char *name, const char *original, const char *what, const char *own,
                       const char *other)
{
    if (!g_hash_table_add(study->told, g_strjoin("\n", what, own, other, NULL)))
        return;
    g_autofree char *note = g_strdup_printf("'%s' ran %s (%s) than '%s' (%s); what differs in that way is not pooled.",
                                            name, what, own, original, other);
    note_numbering(study, note);
}

/* Other hardware is another context. */
static void number_context(Study *study, Series *series)
{
    Identity *id = &series->id;
    const Series *first = find_label(study, id);
    const Series *namesake = first;
    for (int number = 2; namesake && namesake->id.machine != id->machine; number++) {
        id->context = numbered(series->given.context, number);
        namesake = find_label(study, id);
    }
    if (first && namesake != first)
        note_apart(study, id->context, first->id.context, "on other hardware", text_or(id->machine, "unknown"),
                   text_or(first->id.machine, "unknown"));
}

/* Other software, or another definition, is another scenario. */
static void number_scenario(Study *study, Series *series)
{
    Identity *id = &series->id;
    Series *first = find_label(study, id);
    if (!first)
        return;
    while (find_label(study, id)) {
        first->namesakes++;
        id->scenario = numbered(series->given.scenario, first->namesakes + 1);
    }
    if (id->software != first->id.software) {
        g_autofree char *own = software_difference(id->software, first->id.software);
        g_autofree char *other = software_difference(first->id.software, id->software);
        note_apart(study, id->scenario, first->id.scenario, "other software", own, other);
    } else if (id->commit != first->id.commit) {
        note_apart(study, id->scenario, first->id.scenario, "another commit", text_or(id->commit, "unknown"),
                   text_or(first->id.commit, "unknown"));
    } else if (id->folder != first->id.folder && id->definition == first->id.definition) {
        note_apart(study, id->scenario, first->id.scenario, "in another folder", id->folder, first->id.folder);
    } else {
        g_autofree char *note =
            g_strdup_printf("'%s' differs from '%s' in its settings or unit, so they are not pooled.", id->scenario,
                            first->id.scenario);
        note_numbering(study, note);
    }
}

static void list_series(Study *study, Series *series)
{
    g_ptr_array_add(study->series, series);
    const Identity *first = &((const Series *)study->series->pdata[0])->id;
    study->contexts_differ |= series->id.context != first->context;
    study->conditions_differ |= series->id.condition != first->condition;
    study->threads_differ |= series->id.threads != first->threads;
    void *name = (void *)series->given.scenario;
    if (!study_namesakes(study, name))
        g_hash_table_insert(study->by_name, name, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(study->by_name, name), series);
}

const GPtrArray *study_namesakes(const Study *study, const char *scenario)
{
    return g_hash_table_lookup(study->by_name, scenario);
}

Series *study_series(Study *study, Identity id)
{
    const char **texts[] = {&id.context,    &id.condition, &id.scenario, &id.machine,
                            &id.definition, &id.software,  &id.folder,   &id.commit};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = text_intern(*texts[i]);
    g_autofree char *key = g_strdup_printf("%p %p %p %d %p %p %p %p %p", id.context, id.condition, id.scenario,
                                           id.threads, id.machine, id.definition, id.software, id.folder, id.commit);
    Series *series = g_hash_table_lookup(study->by_identity, key);
    if (series)
        return series;
    series = g_new(Series, 1);
    *series = (Series){.id = id, .given = id, .role = id.scenario, .gate = NAN, .target = NAN};
    series->blocks = g_ptr_array_new_with_free_func((GDestroyNotify)block_free);
    series->uncounted = g_ptr_array_new_with_free_func((GDestroyNotify)block_free);
    number_context(study, series);
    number_scenario(study, series);
    g_hash_table_insert(study->by_identity, label_key(&series->id), series);
    list_series(study, series);
    g_hash_table_insert(study->by_identity, g_steal_pointer(&key), series);
    return series;
}
