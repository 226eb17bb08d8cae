#include "record/rounds.h"

#include <stdlib.h>

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "plan/schedule.h"
#include "stats/rule.h"

Column compare_metric_column(CompareMetric metric)
{
    static const Column columns[] = {COLUMN_WALL, COLUMN_CPU, COLUMN_ENERGY};
    return columns[metric];
}

static double value_of(const Block *block, Column column, Rule rule, guint warmup)
{
    const double *values = block_column(block, column);
    if (!values || !block_is_whole(block) || block->attempts[STATUS_FAILED] || block_length(block) <= warmup)
        return NAN;
    g_autofree double *eligible = g_new(double, block_length(block));
    for (guint row = warmup; row < block_length(block); row++)
        eligible[row - warmup] = values[row * block_stride(block)];
    return rule_reduce(rule, FALSE, eligible, block_length(block) - warmup);
}

static Rounds *rounds_new(const Series *const *series, guint variants)
{
    Rounds *rounds = g_new0(Rounds, 1);
    rounds->variants = variants;
    rounds->series = g_memdup2(series, variants * sizeof(Series *));
    rounds->runs = g_new0(Run, (size_t)(series[0]->blocks->len + 1) * variants);
    return rounds;
}

void rounds_free(Rounds *rounds)
{
    if (!rounds)
        return;
    g_free(rounds->series);
    g_free(rounds->runs);
    g_free(rounds);
}

static int by_execution(const void *a, const void *b)
{
    return abs((*(Block *const *)a)->execution) - abs((*(Block *const *)b)->execution);
}

/* Adds the rounds that every variant has a block of. Returns the number of one that is not so, or -1. */
static int gather(Rounds *rounds, Column column, Rule rule)
{
    int odd = -1;
    g_autoptr(GPtrArray) sorted = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autofree guint *next = g_new0(guint, rounds->variants);
    for (guint i = 0; i < rounds->variants; i++) {
        GPtrArray *blocks = g_ptr_array_new();
        g_ptr_array_extend(blocks, rounds->series[i]->blocks, NULL, NULL);
        g_ptr_array_sort(blocks, by_execution);
        g_ptr_array_add(sorted, blocks);
    }
    for (;;) {
        int number = G_MAXINT;
        for (guint i = 0; i < rounds->variants; i++)
            if (next[i] < rounds->series[i]->blocks->len)
                number = MIN(number, abs(((Block *)((GPtrArray *)sorted->pdata[i])->pdata[next[i]])->execution));
        if (number == G_MAXINT)
            return odd;
        Run *runs = rounds->runs + (size_t)rounds->count * rounds->variants;
        gboolean whole = TRUE;
        for (guint i = 0; i < rounds->variants; i++) {
            const GPtrArray *blocks = sorted->pdata[i];
            guint found = 0;
            for (; next[i] < blocks->len && abs(((Block *)blocks->pdata[next[i]])->execution) == number; found++)
                runs[i].block = blocks->pdata[next[i]++];
            whole = whole && found == 1 && runs[i].block->pass == runs[0].block->pass &&
                    block_attempts(runs[i].block) >= runs[i].block->reported_attempts;
            runs[i].value = whole ? value_of(runs[i].block, column, rule, rounds->series[i]->warmup) : NAN;
        }
        rounds->count += whole;
        odd = whole || odd >= 0 ? odd : number;
    }
}

Rounds *rounds_of_record(const Record *record, guint first)
{
    const Plan *plan = record->plan;
    Rule rule = {0};
    rule_parse(plan->compare.rule, &rule, NULL);
    Rounds *rounds =
        rounds_new((const Series *const *)record->study->series->pdata + first, plan_group_size(plan, first));
    gather(rounds, compare_metric_column(plan->compare.metric), rule);
    return rounds;
}

/* The number of a round in which two variants have the same position, or -1. */
static int find_shared_position(const Rounds *rounds)
{
    for (guint round = 0; round < rounds->count; round++)
        for (guint i = 0; i < rounds->variants; i++)
            for (guint j = 0; j < i; j++)
                if (rounds_run(rounds, round, i)->block->session == rounds_run(rounds, round, j)->block->session)
                    return abs(rounds_run(rounds, round, i)->block->execution);
    return -1;
}

Rounds *rounds_of_series(const Series *const *series, guint variants, Column column, GError **error)
{
    g_autoptr(Rounds) rounds = rounds_new(series, variants);
    int odd = gather(rounds, column, (Rule){RULE_MEAN, RULE_WHOLE_BLOCK});
    int crowded = odd < 0 ? find_shared_position(rounds) : -1;
    if (crowded >= 0) {
        fail_input(error, "block %d has two variants in one position; number them 1, 2 and so on, as they ran",
                   crowded);
        return NULL;
    }
    if (odd < 0)
        return g_steal_pointer(&rounds);
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < variants; i++)
        text_list_add(names, ", ", "'%.40s'", series[i]->id.scenario);
    fail_input(error, "block %d does not have each variant exactly once; the variants are %s", odd, names->str);
    return NULL;
}

gboolean outcome_voids(Outcome outcome, Design design)
{
    gboolean spoilt = outcome == OUTCOME_FAILED || outcome == OUTCOME_INPUT_CHANGED || outcome == OUTCOME_SHORT;
    return outcome == OUTCOME_TIMEOUT || (spoilt && design == DESIGN_SEQUENTIAL);
}

static const Block *find_voiding(const GPtrArray *blocks, Design design)
{
    FOR_EACH (Block, block, blocks)
        if (outcome_voids(block->outcome, design))
            return block;
    return NULL;
}

char *rounds_void_reason(const Record *record)
{
    if (!plan_compares(record->plan))
        return NULL;
    const Progress *state = record_state(record);
    if (state->state == EVENT_FAILED)
        return g_strdup(text_or(state->detail, "it failed"));
    Design design = record->plan->compare.design;
    FOR_EACH (Series, series, record->study->series) {
        const Block *block = find_voiding(series->blocks, design);
        if (!block)
            block = find_voiding(series->uncounted, design);
        if (block)
            return g_strdup_printf("'%s' failed: %s", series->id.scenario,
                                   text_or(block->reason, outcome_names[block->outcome]));
    }
    return NULL;
}

double rounds_seconds(const Rounds *rounds)
{
    double earlier_passes = 0;
    double started = NAN;
    double ended = NAN;
    for (guint i = 0; i < rounds->count * rounds->variants; i++) {
        const Block *block = rounds->runs[i].block;
        if (i > 0 && block->pass != rounds->runs[i - 1].block->pass) {
            earlier_passes += fmax(ended - started, 0);
            started = ended = NAN;
        }
        started = fmin(started, block->started);
        ended = fmax(ended, block->ended);
    }
    return earlier_passes + fmax(ended - started, 0);
}
