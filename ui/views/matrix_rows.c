#include "views/matrix_rows.h"

#include <string.h>

#include "audit/why.h"
#include "base/each.h"
#include "base/parallel.h"

static void row_free(MatrixRow *row)
{
    analysis_free(row->analysis);
    g_free(row);
}

static void analyse_row(void *item, void *lens)
{
    MatrixRow *row = item;
    row->analysis = analysis_new(row->series, *(const Lens *)lens);
    row->facts = facts_of(row->series);
    row->paired = why_pairs_resolve(row->series, &row->paired_seconds);
}

static void *build_rows(const Question *question)
{
    GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)row_free);
    FOR_EACH (Series, series, question->subject.all)
        g_ptr_array_add(rows, g_memdup2(&(MatrixRow){.series = series}, sizeof(MatrixRow)));
    parallel_for_each(rows, analyse_row, (void *)&question->subject.lens);
    return rows;
}

static Memo memo = {build_rows, .free = (GDestroyNotify)g_ptr_array_unref};

const Verdict *matrix_verdict(MatrixRow *row, int slider)
{
    if (row->verdicts[slider].threshold != app.thresholds[slider])
        row->verdicts[slider] = analysis_verdict(row->analysis, app.thresholds[slider]);
    return &row->verdicts[slider];
}

static gboolean matches(MatrixRow *row, char **words)
{
    if (!*words)
        return TRUE;
    const Identity *id = &row->series->id;
    g_autofree char *names = g_strdup_printf("%s %s %s x%d %s", id->scenario, id->context, id->condition, id->threads,
                                             support_names[matrix_verdict(row, app.slider)->support]);
    for (; *words; words++)
        if (!strcasestr(names, *words))
            return FALSE;
    return TRUE;
}

static int compare_rows(const void *first, const void *second, void *data)
{
    MatrixRow *rows[] = {*(MatrixRow *const *)first, *(MatrixRow *const *)second};
    MatrixSort sort = *(const MatrixSort *)data;
    if (sort == SORT_NAME)
        return strverscmp(rows[0]->series->id.scenario, rows[1]->series->id.scenario);
    double keys[2];
    for (int i = 0; i < 2; i++)
        keys[i] =
            fmax(sort == SORT_RATE ? matrix_verdict(rows[i], app.slider)->rate : rows[i]->analysis->noise_floor, -1);
    return (keys[0] < keys[1]) - (keys[0] > keys[1]);
}

GPtrArray *matrix_rows(const char *filter, MatrixSort sort)
{
    Question question = app_question();
    question.subject.series = NULL;
    question.subject.threshold = 0;
    const GPtrArray *all = memo_get(&memo, &question);
    if (!all)
        return NULL;
    g_auto(GStrv) words = g_strsplit(filter ? filter : "", " ", -1);
    GPtrArray *shown = g_ptr_array_new();
    FOR_EACH (MatrixRow, row, all)
        if (matches(row, words))
            g_ptr_array_add(shown, row);
    if (sort != SORT_PLAN)
        g_ptr_array_sort_with_data(shown, compare_rows, &sort);
    return shown;
}

gboolean matrix_rows_stale(void)
{
    return memo.busy && memo.asked.generation == memo.answered.generation;
}

void matrix_rows_forget(void)
{
    memo_clear(&memo);
}
