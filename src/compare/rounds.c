#include "compare/rounds.h"

#include <string.h>

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "compare/duet.h"
#include "compare/labels.h"
#include "compare/tally.h"
#include "record/planned.h"

static Rounds *rounds_new(const GPtrArray *series)
{
    Rounds *rounds = g_new0(Rounds, 1);
    rounds->variants = series->len;
    rounds->series = g_memdup2(series->pdata, series->len * sizeof(Series *));
    return rounds;
}

void rounds_free(Rounds *rounds)
{
    if (!rounds)
        return;
    g_free(rounds->series);
    g_strfreev(rounds->labels);
    g_free(rounds->void_reason);
    g_free(rounds->runs);
    g_free(rounds);
}

static double seconds_of(const Rounds *rounds)
{
    double earlier_passes = 0;
    double started = NAN;
    double ended = NAN;
    int pass = 0;
    for (guint i = 0; i < rounds->count * rounds->variants; i++) {
        const Block *block = rounds->runs[i].block;
        if (!block)
            continue;
        if (block->pass != pass) {
            pass = block->pass;
            earlier_passes += fmax(ended - started, 0);
            started = ended = NAN;
        }
        started = fmin(started, block->started);
        ended = fmax(ended, block->ended);
    }
    return earlier_passes + fmax(ended - started, 0);
}

typedef struct {
    const Block *block;
    guint variant;
} Turn;

static int by_round(const void *first, const void *second)
{
    const Turn *a = first;
    const Turn *b = second;
    return a->block->round != b->block->round ? a->block->round - b->block->round : (int)a->variant - (int)b->variant;
}

static gboolean is_whole(const Turn *turns, guint count, guint least)
{
    for (guint i = 0; i < count; i++) {
        gboolean twice = i > 0 && turns[i].variant == turns[i - 1].variant;
        if (twice || turns[i].block->pass != turns[0].block->pass || !block_is_read(turns[i].block))
            return FALSE;
    }
    return count >= least;
}

static void add_round(GArray *runs, const Rounds *rounds, const CompareSettings *settings, const Turn *turns,
                      guint count)
{
    guint first = runs->len;
    for (guint i = 0; i < rounds->variants; i++)
        g_array_append_vals(runs, &(Run){NULL, NAN, .rested = TRUE}, 1);
    for (const Turn *turn = turns; turn < turns + count; turn++) {
        const Series *series = rounds->series[turn->variant];
        g_array_index(runs, Run, first + turn->variant) = run_of(settings, turn->block, series->warmup, series->work);
    }
}

/* Adds the whole rounds. Returns the number of the first that is not, or -1. */
static int gather(Rounds *rounds, const CompareSettings *settings)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Turn));
    for (guint variant = 0; variant < rounds->variants; variant++)
        FOR_EACH (Block, block, rounds->series[variant]->blocks)
            g_array_append_vals(all, &(Turn){block, variant}, 1);
    g_array_sort(all, by_round);
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(Run));
    int broken = -1;
    for (guint first = 0, count = 0; first < all->len; first += count) {
        const Turn *turns = &g_array_index(all, Turn, first);
        for (count = 1; first + count < all->len && turns[count].block->round == turns[0].block->round;)
            count++;
        if (is_whole(turns, count, design_of(settings)->ranks ? 1 : rounds->variants))
            add_round(runs, rounds, settings, turns, count);
        else if (broken < 0)
            broken = turns[0].block->round;
    }
    rounds->count = runs->len / MAX(rounds->variants, 1);
    rounds->runs = g_array_steal(runs, NULL);
    rounds->seconds = seconds_of(rounds);
    return broken;
}

Rounds *rounds_of_record(const Record *record, const Group *group, const Condition *condition)
{
    g_autoptr(GPtrArray) series = g_ptr_array_new();
    FOR_EACH (Scenario, variant, group->variants)
        g_ptr_array_add(series, (void *)planned_under(record, variant, condition));
    Rounds *rounds = rounds_new(series);
    rounds->group = group;
    rounds->labels = labels_of(group);
    rounds->duet = condition->duet;
    CompareSettings settings = condition->duet ? duet_settings(&record->plan->compare) : record->plan->compare;
    gather(rounds, &settings);
    return rounds;
}

static int by_scenario(const void *a, const void *b)
{
    return strverscmp((*(Series *const *)a)->id.scenario, (*(Series *const *)b)->id.scenario);
}

static GPtrArray *order_variants(const Study *study, const char *const *names, GError **error)
{
    g_autoptr(GPtrArray) variants = g_ptr_array_new();
    g_ptr_array_extend(variants, study->series, NULL, NULL);
    g_ptr_array_sort(variants, by_scenario);
    g_autofree const char **known = g_new0(const char *, variants->len + 1);
    for (guint placed = 0; names[placed]; placed++) {
        guint found = 0;
        for (guint i = 0; i < variants->len; i++) {
            known[i] = ((const Series *)variants->pdata[i])->id.scenario;
            found = i >= placed && g_str_equal(known[i], names[placed]) ? i + 1 : found;
        }
        if (!found) {
            if (g_strv_contains(known, names[placed]))
                fail_input(error, "the variant '%s' is named twice", names[placed]);
            else
                fail_unknown(error, "variant", names[placed], known);
            return NULL;
        }
        g_ptr_array_insert(variants, (int)placed, g_ptr_array_steal_index(variants, found - 1));
    }
    return g_steal_pointer(&variants);
}

static gboolean check_positions(const Rounds *rounds, GError **error)
{
    for (guint round = 0; round < rounds->count; round++) {
        const Run *runs = rounds_run(rounds, round, 0);
        for (guint i = 0; i < rounds->variants; i++)
            for (guint j = 0; j < i; j++)
                if (runs[i].block->position == runs[j].block->position)
                    return fail_input(
                        error, "block %d has two variants in one position; number them 1, 2 and so on, as they ran",
                        runs[i].block->round);
    }
    return TRUE;
}

Rounds *rounds_of_study(const Study *study, const char *const *names, const CompareSettings *settings, GError **error)
{
    g_autoptr(GPtrArray) variants = order_variants(study, names, error);
    if (!variants)
        return NULL;
    g_autoptr(Rounds) rounds = rounds_new(variants);
    rounds->labels = g_new0(char *, variants->len + 1);
    for (guint i = 0; i < variants->len; i++)
        rounds->labels[i] = g_strdup(rounds->series[i]->id.scenario);
    int broken = gather(rounds, settings);
    if (broken < 0)
        return check_positions(rounds, error) ? g_steal_pointer(&rounds) : NULL;
    g_autoptr(GString) all = g_string_new(NULL);
    FOR_EACH (Series, series, variants)
        text_list_add(all, ", ", "'%.40s'", series->id.scenario);
    fail_input(error, "block %d does not have each variant exactly once; the variants are %s", broken, all->str);
    return NULL;
}
