#include "compare/diff.h"

#include <string.h>

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "model/counterparts.h"
#include "model/merge.h"

const char *const basis_names[] = {"", "blocks", "suite", "run", "exact", NULL};

/* Tools print too few digits for a benchmark's work to be told more exactly. */
static const double SAME_WORK_WITHIN = 0.02;

static DiffRow *add_row(Diff *diff, const Series *old, const Series *new, const Measure *measure)
{
    DiffRow row = {{old, new}, {*measure, *measure}, {NAN, NAN}, .change = NAN, .low = NAN, .high = NAN, .p = NAN};
    g_ptr_array_add(diff->rows, g_memdup2(&row, sizeof row));
    return diff->rows->pdata[diff->rows->len - 1];
}

static void add_lone(Diff *diff, const Series *series, Side side)
{
    Measure measures[MOST_MEASURES];
    if (measures_of(series, diff->rule.metric, measures) == 0)
        return;
    DiffRow *row = add_row(diff, side == SIDE_A ? series : NULL, side == SIDE_B ? series : NULL, measures);
    row->finding = side == SIDE_A ? FINDING_REMOVED : FINDING_ADDED;
    diff_row_measure(row);
}

static void add_pair_of_measures(Diff *diff, const Series *old, const Series *new, const Measure *own,
                                 const Measure *other)
{
    DiffRow *row = add_row(diff, old, new, own);
    gboolean same_work = fabs(other->work / own->work - 1) < SAME_WORK_WITHIN;
    row->mirrors = own->mirrors && same_work;
    if (!same_work)
        row->measures[SIDE_B] = *other;
    diff_row_measure(row);
    if (row->basis == BASIS_NONE)
        g_ptr_array_set_size(diff->rows, (int)diff->rows->len - 1);
}

static gboolean add_pair(Diff *diff, const Series *old, const Series *new, GError **error)
{
    Measure own[MOST_MEASURES];
    Measure other[MOST_MEASURES];
    guint own_count = measures_of(old, diff->rule.metric, own);
    guint other_count = measures_of(new, diff->rule.metric, other);
    gboolean same = FALSE;
    if (!series_check_apart(old, new, &same, error))
        return FALSE;
    diff->same_samples = diff->same_samples || same;
    if (own_count && other_count && own->metric == other->metric && own->unit != other->unit)
        return fail_input(error, "the times of '%s' have a unit on one side only; give it with --unit",
                          old->id.scenario);
    const char *machines[SIDE_COUNT] = {old->id.machine, new->id.machine};
    if (machines[SIDE_A] != machines[SIDE_B] && *machines[SIDE_A] && *machines[SIDE_B])
        memcpy(diff->machines, machines, sizeof machines);
    guint first = diff->rows->len;
    for (guint i = 0; i < own_count; i++)
        for (guint j = 0; j < other_count; j++)
            if (own[i].metric == other[j].metric)
                add_pair_of_measures(diff, old, new, &own[i], &other[j]);
    if (diff->rows->len > first) {
        ((DiffRow *)diff->rows->pdata[first])->is_main = TRUE;
        diff->benchmarks++;
    } else {
        add_lone(diff, old, SIDE_A);
        add_lone(diff, new, SIDE_B);
    }
    return TRUE;
}

/* Namesakes that differ in their software or machine are never pooled, and none may be picked for the user. */
static gboolean check_is_lone(const Series *series, const Study *own, const Study *other, GError **error)
{
    const GPtrArray *namesakes = study_namesakes(other, series->given.scenario);
    for (guint i = 0; namesakes && i < namesakes->len; i++) {
        const Identity *id = &((const Series *)namesakes->pdata[i])->given;
        gboolean is_several = namesakes->len > 1 || study_namesakes(own, series->given.scenario)->len > 1;
        if (is_several && id->threads == series->given.threads && id->condition == series->given.condition &&
            id->context == series->given.context && id->definition == series->given.definition)
            return fail_input(error,
                              "one side has '%s' from several versions or machines; give each side just one, or "
                              "give them all to `noisefloor history`",
                              series->given.scenario);
    }
    return TRUE;
}

static gboolean add_rows(Diff *diff, const Study *old, const Study *new, GError **error)
{
    g_autoptr(GHashTable) counterparts = counterparts_find(old->series, new->series);
    g_autoptr(GHashTable) matched = g_hash_table_new(NULL, NULL);
    FOR_EACH (Series, series, old->series) {
        Series *other = g_hash_table_lookup(counterparts, series);
        if (other && other->given.scenario != series->given.scenario && other->given.context != series->given.context)
            other = NULL; /* the only benchmarks of two tools */
        g_hash_table_add(matched, other);
        if (other ? !add_pair(diff, series, other, error) : !check_is_lone(series, old, new, error))
            return FALSE;
        if (!other)
            add_lone(diff, series, SIDE_A);
    }
    FOR_EACH (Series, series, new->series) {
        if (series_only_failed(series))
            g_ptr_array_add(diff->failed, series);
        if (g_hash_table_contains(matched, series))
            continue;
        if (!check_is_lone(series, new, old, error))
            return FALSE;
        add_lone(diff, series, SIDE_B);
    }
    return TRUE;
}

static int by_finding(const void *first, const void *second)
{
    const DiffRow *a = *(DiffRow *const *)first;
    const DiffRow *b = *(DiffRow *const *)second;
    if (a->finding != b->finding || a->finding >= FINDING_UNCHANGED)
        return (int)a->finding - (int)b->finding;
    if (a->finding == FINDING_SUSPECT && (a->change > 0) != (b->change > 0))
        return a->change > 0 ? -1 : 1;
    if (a->is_main != b->is_main)
        return a->is_main ? -1 : 1;
    return (fabs(a->change) < fabs(b->change)) - (fabs(a->change) > fabs(b->change));
}

Diff *diff_new(const Study *old, const Study *new, SavedRule rule, GError **error)
{
    g_autoptr(Diff) diff = g_new(Diff, 1);
    *diff = (Diff){rule, g_ptr_array_new_with_free_func(g_free), .failed = g_ptr_array_new()};
    if (!add_rows(diff, old, new, error))
        return NULL;
    if (diff->benchmarks == 0) {
        const Series *firsts[] = {old->series->pdata[0], new->series->pdata[0]};
        fail_input(error, "the two have no benchmark%s%s in common: the first of one is '%s', and of the other '%s'",
                   rule.metric ? " with " : "", rule.metric ? metric_table[rule.metric].phrase : "",
                   firsts[0]->id.scenario, firsts[1]->id.scenario);
        return NULL;
    }
    diff_judge(diff);
    g_ptr_array_sort(diff->rows, by_finding);
    return g_steal_pointer(&diff);
}

void diff_free(Diff *diff)
{
    if (!diff)
        return;
    g_ptr_array_unref(diff->rows);
    g_ptr_array_unref(diff->failed);
    g_free(diff);
}

Proof diff_proof(const Diff *diff)
{
    Proof proof = PROOF_PROVED;
    FOR_EACH (DiffRow, row, diff->rows) {
        if (row->finding == FINDING_SLOWER)
            return PROOF_REFUTED;
        if (row->finding == FINDING_SUSPECT && row->change > 0)
            proof = PROOF_UNDECIDED;
    }
    return proof;
}
