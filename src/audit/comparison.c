#include "audit/comparison.h"

#include <string.h>

#include "audit/facts.h"
#include "audit/judge.h"
#include "audit/metric.h"
#include "base/doubles.h"
#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "plan/resolve.h"
#include "record/notes.h"
#include "stats/ordering.h"
#include "stats/summary.h"

static void pair_free(Pair *pair)
{
    g_array_unref(pair->differences);
    g_array_unref(pair->kept);
    g_free(pair);
}

static Comparison *comparison_new(const CompareSettings *settings, GPtrArray *notes)
{
    Comparison *comparison = g_new(Comparison, 1);
    *comparison = (Comparison){
        .design = settings->design,
        .metric = settings->metric,
        .unit = settings->metric == COMPARE_ENERGY ? UNIT_JOULES : UNIT_NS,
        .rule = settings->stop,
        .alpha = settings->stop.alpha,
        .margin_time = settings->margin_time,
        .most_dropped = settings->most_dropped,
        .same_output = settings->same_output,
        .state = EVENT_FINISHED,
        .rounds = g_ptr_array_new_with_free_func((GDestroyNotify)rounds_free),
        .pairs = g_ptr_array_new_with_free_func((GDestroyNotify)pair_free),
        .dropped = g_ptr_array_new_with_free_func(g_free),
        .notes = notes,
        .context = g_ptr_array_new_with_free_func(g_free),
    };
    return comparison;
}

void comparison_free(Comparison *comparison)
{
    if (!comparison)
        return;
    g_ptr_array_unref(comparison->pairs);
    g_ptr_array_unref(comparison->rounds);
    g_ptr_array_unref(comparison->dropped);
    g_ptr_array_unref(comparison->notes);
    g_ptr_array_unref(comparison->context);
    g_free(comparison->detail);
    g_free(comparison);
}

/* The first run that spoils the round, or -1. */
static int spoiler(const Comparison *comparison, const Rounds *rounds, guint round)
{
    for (guint variant = 0; variant < rounds->variants; variant++) {
        double value = rounds_run(rounds, round, variant)->value;
        if (isnan(value) || (value <= 0 && comparison->design == DESIGN_SEQUENTIAL))
            return (int)variant;
    }
    return -1;
}

static void list_dropped(Comparison *comparison, const Rounds *rounds)
{
    int dropped = 0;
    for (guint round = 0; round < rounds->count; round++) {
        int variant = spoiler(comparison, rounds, round);
        if (variant < 0)
            continue;
        const Block *block = rounds_run(rounds, round, variant)->block;
        g_ptr_array_add(comparison->dropped,
                        g_strdup_printf("block %d, %s: %s", abs(block->execution), rounds->series[variant]->id.scenario,
                                        text_or(block->reason, "it gave no value")));
        dropped++;
        for (guint i = 0; i < rounds->variants && !comparison->is_void; i++) {
            comparison->is_void = rounds_run(rounds, round, i)->block->outcome == OUTCOME_TIMEOUT;
            if (comparison->is_void)
                text_take(&comparison->detail, g_strdup_printf("block %d timed out", abs(block->execution)));
        }
    }
    if (dropped > comparison->most_dropped && !comparison->is_void) {
        comparison->is_void = TRUE;
        text_take(&comparison->detail, g_strdup_printf("%d blocks were dropped", dropped));
    }
}

static double median_of(const GArray *values)
{
    return summary_median(doubles_of(values), values->len);
}

/* The step of the clock, as far as the values show it: their greatest common divisor if they are whole. */
static double common_step(double step, double value)
{
    if (isnan(step) || value != floor(value))
        return NAN;
    while (value > 0) {
        double rest = fmod(step, value);
        step = value;
        value = rest;
    }
    return step;
}

static void gather(const Comparison *comparison, Pair *pair)
{
    enum { BASELINE, CANDIDATE, NUMBER, RAN_FIRST, RAN_SECOND, LISTS };
    GArray *lists[LISTS];
    for (int i = 0; i < LISTS; i++)
        lists[i] = doubles_new();
    g_auto(Sequence) sequence;
    sequence_init(&sequence);
    pair->clock_step = NAN;
    for (guint round = 0; round < pair->rounds->count; round++) {
        if (spoiler(comparison, pair->rounds, round) >= 0)
            continue;
        const Run *a = rounds_run(pair->rounds, round, 0);
        const Run *b = rounds_run(pair->rounds, round, pair->variant);
        double difference = comparison->design == DESIGN_FIXED ? b->value - a->value : b->value / a->value - 1;
        sequence_add(&sequence, a->value, b->value);
        g_array_append_val(pair->differences, difference);
        g_array_append_val(pair->kept, round);
        g_array_append_val(lists[BASELINE], a->value);
        g_array_append_val(lists[CANDIDATE], b->value);
        g_array_append_vals(lists[NUMBER], &(double){abs(a->block->execution)}, 1);
        g_array_append_val(lists[b->block->session < a->block->session ? RAN_FIRST : RAN_SECOND], difference);
        pair->common_step = common_step(common_step(pair->common_step, a->value), b->value);
        if (comparison->metric == COMPARE_WALL)
            pair->clock_step = fmax(pair->clock_step, fmax(a->block->clock_step, b->block->clock_step));
    }
    pair->evidence = sequence_evidence(&sequence, &comparison->rule);
    pair->resolution = fmax(pair->common_step, pair->clock_step);
    pair->medians[0] = median_of(lists[BASELINE]);
    pair->medians[1] = median_of(lists[CANDIDATE]);
    pair->when_first = median_of(lists[RAN_FIRST]);
    pair->when_second = median_of(lists[RAN_SECOND]);
    pair->drift = ordering_spearman(doubles_of(lists[NUMBER]), doubles_of(pair->differences), pair->kept->len);
    for (int i = 0; i < LISTS; i++)
        g_array_unref(lists[i]);
}

static Outputs compare_outputs(const Pair *pair)
{
    Facts a = facts_of(pair_series(pair, SIDE_A));
    Facts b = facts_of(pair_series(pair, SIDE_B));
    if (!a.hashes || !b.hashes)
        return OUTPUTS_UNKNOWN;
    return a.first_hash == b.first_hash && a.hashes + b.hashes == 2 ? OUTPUTS_SAME : OUTPUTS_DIFFER;
}

static LeftWork left_work_of(const Record *record, const Scenario *variant)
{
    const char *noted = notes_value(record->declarations, NOTE_LEFT, variant->name);
    double seconds = 0;
    if (!noted)
        return (LeftWork){0};
    return (LeftWork){TRUE, parse_number(noted, &seconds) ? seconds : INFINITY, g_str_equal(noted, "busy")};
}

static gboolean same_settings(const Scenario *a, const Scenario *b)
{
    g_autofree char *ours = a->env ? g_strjoinv("\n", a->env) : NULL;
    g_autofree char *theirs = b->env ? g_strjoinv("\n", b->env) : NULL;
    return g_strcmp0(ours, theirs) == 0 && g_strcmp0(a->input, b->input) == 0 && a->size == b->size;
}

/* The work is declared; or it is taken to be the same if the same settings gave the same output. */
static double work_ratio_of(const Pair *pair, const Scenario *a, const Scenario *b)
{
    double declared = series_work_ratio(pair_series(pair, SIDE_A), pair_series(pair, SIDE_B));
    if (!isnan(declared))
        return declared;
    return pair->outputs == OUTPUTS_SAME && same_settings(a, b) ? 1 : NAN;
}

/* What only a record knows of a pair. */
static void describe_recorded(Pair *pair, const Record *record, const Scenario *a, const Scenario *b)
{
    const Scenario *sides[] = {a, b};
    const char *whole_outputs[SIDE_COUNT];
    for (Side side = SIDE_A; side < SIDE_COUNT; side++) {
        pair->labels[side] = text_or(sides[side]->label, pair->labels[side]);
        pair->left[side] = left_work_of(record, sides[side]);
        whole_outputs[side] = notes_value(record->declarations, NOTE_OUTPUT, sides[side]->name);
    }
    if (whole_outputs[SIDE_A] && whole_outputs[SIDE_B] && !g_str_equal(whole_outputs[SIDE_A], whole_outputs[SIDE_B]))
        pair->outputs = OUTPUTS_DIFFER;
    pair->group = a->group;
    pair->timed_unalike = !a->command != !b->command;
    pair->work_ratio = work_ratio_of(pair, a, b);
}

/* The group's variants are the RECORD's scenarios from FIRST on. A CSV file has no record. */
static void add_pairs(Comparison *comparison, const Rounds *rounds, const Record *record, guint first)
{
    for (guint variant = 1; variant < rounds->variants; variant++) {
        Pair *pair = g_new(Pair, 1);
        *pair = (Pair){
            .rounds = rounds,
            .variant = variant,
            .labels = {rounds->series[0]->id.scenario, rounds->series[variant]->id.scenario},
            .declared = variant == 1 || comparison->design == DESIGN_SEQUENTIAL,
            .differences = doubles_new(),
            .kept = g_array_new(FALSE, FALSE, sizeof(guint)),
            .work_ratio = NAN,
        };
        pair->outputs = compare_outputs(pair);
        if (record)
            describe_recorded(pair, record, record->plan->scenarios->pdata[first],
                              record->plan->scenarios->pdata[first + variant]);
        gather(comparison, pair);
        judge_pair(comparison, pair);
        g_ptr_array_add(comparison->pairs, pair);
    }
}

Comparison *comparison_of_record(const Record *record)
{
    const Plan *plan = record->plan;
    Comparison *comparison = comparison_new(&plan->compare, notes_for_people(record->declarations));
    comparison->plan = plan;
    comparison->rule = plan_stopping_rule(plan);
    comparison->planned_blocks = plan->compare.orders ? g_strv_length(plan->compare.orders) : 0;
    comparison->state = record_state(record)->state;
    comparison->detail = rounds_void_reason(record);
    comparison->is_void = comparison->detail != NULL;
    if (!comparison->is_void)
        comparison->detail = g_strdup(text_or(record_state(record)->detail, ""));
    for (guint first = 0; first < plan->scenarios->len; first += plan_group_size(plan, first)) {
        Rounds *rounds = rounds_of_record(record, first);
        g_ptr_array_add(comparison->rounds, rounds);
        list_dropped(comparison, rounds);
    }
    guint first = 0;
    FOR_EACH (Rounds, rounds, comparison->rounds) {
        add_pairs(comparison, rounds, record, first);
        first += rounds->variants;
    }
    FOR_EACH (char, declaration, record->declarations)
        if (note_is(declaration, NOTE_HARDWARE) || note_is(declaration, NOTE_COMMIT) ||
            note_is(declaration, NOTE_INPUT))
            g_ptr_array_add(comparison->context, g_strdup(declaration));
    return comparison;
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

Comparison *comparison_of_study(const Study *study, const char *const *names, const CompareSettings *settings,
                                GError **error)
{
    if (!study->paired || study->series->len < 2 || study->series->len > PLAN_MOST_VARIANTS) {
        fail_input(error,
                   "a paired verdict needs one run of 2 to %d variants, with the columns block, position and variant. "
                   "For results that were recorded apart, use: noisefloor claim --baseline OLD --candidate NEW",
                   PLAN_MOST_VARIANTS);
        return NULL;
    }
    g_autoptr(GPtrArray) variants = order_variants(study, names, error);
    Rounds *rounds = variants ? rounds_of_series((const Series *const *)variants->pdata, variants->len,
                                                 compare_metric_column(settings->metric), error)
                              : NULL;
    if (!rounds)
        return NULL;
    Comparison *comparison = comparison_new(settings, g_ptr_array_new());
    comparison->unit = rounds->series[0]->unitless ? UNIT_PLAIN : comparison->unit;
    g_ptr_array_add(comparison->rounds, rounds);
    list_dropped(comparison, rounds);
    int numbers = rounds->count ? 1 + abs(rounds_run(rounds, rounds->count - 1, 0)->block->execution) -
                                      abs(rounds_run(rounds, 0, 0)->block->execution)
                                : 0;
    if (numbers > (int)rounds->count)
        g_ptr_array_add(
            comparison->context,
            g_strdup_printf("The file skips %s. If those were left out for their results, the verdict does not hold.",
                            format_counted(numbers - (int)rounds->count, "block number").s));
    add_pairs(comparison, rounds, NULL, 0);
    return comparison;
}

Proof comparison_proof(const Comparison *comparison)
{
    gboolean covers_all = !comparison->plan || plan_check_requirement(comparison->plan, NULL);
    Proof overall = covers_all && comparison->state == EVENT_FINISHED ? PROOF_PROVED : PROOF_UNDECIDED;
    FOR_EACH (Pair, pair, comparison->pairs)
        if (pair->declared && overall != PROOF_REFUTED && pair->proof != PROOF_PROVED)
            overall = pair->proof;
    return overall;
}

/* Whether the pair fails for another reason than its verdict. Too close to call is not the same as not measured. */
static gboolean has_failed(const Comparison *comparison, const Pair *pair)
{
    if (comparison->same_output && pair->outputs != OUTPUTS_SAME && (pair->declared || pair->outputs == OUTPUTS_DIFFER))
        return TRUE;
    if (!pair->declared)
        return FALSE;
    if (!pair->has_verdict || pair->differences->len == 0)
        return TRUE;
    size_t k = comparison->design == DESIGN_FIXED ? pair->primary.k : pair->evidence.k;
    gboolean undecided = comparison->rule.requirement != REQUIRE_NOTHING && pair->proof == PROOF_UNDECIDED;
    return undecided && (k == 0 || pair->doubt == DOUBT_LEFT_BY_A || pair->doubt == DOUBT_LEFT_BY_B);
}

int comparison_status(const Comparison *comparison)
{
    static const int by_proof[] = {[PROOF_PROVED] = 0, [PROOF_REFUTED] = 3, [PROOF_UNDECIDED] = 4};
    if (comparison->state != EVENT_FINISHED)
        return ERROR_RUN;
    FOR_EACH (Pair, pair, comparison->pairs)
        if (has_failed(comparison, pair))
            return ERROR_RUN;
    return comparison->rule.requirement == REQUIRE_NOTHING ? 0 : by_proof[comparison_proof(comparison)];
}
