#include "audit/comparison.h"

#include <string.h>

#include "audit/facts.h"
#include "audit/metric.h"
#include "base/doubles.h"
#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "plan/resolve.h"
#include "stats/ordering.h"
#include "stats/summary.h"

static void pair_free(Pair *pair)
{
    g_array_unref(pair->differences);
    g_array_unref(pair->kept);
    g_free(pair);
}

static Comparison *comparison_new(const CompareSettings *settings)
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
    double clock_step = NAN;
    for (guint round = 0; round < pair->rounds->count; round++) {
        if (spoiler(comparison, pair->rounds, round) >= 0)
            continue;
        const Run *a = rounds_run(pair->rounds, round, 0);
        const Run *b = rounds_run(pair->rounds, round, pair->variant);
        double difference = comparison->design == DESIGN_FIXED ? b->value - a->value : b->value / a->value - 1;
        if (comparison->design == DESIGN_SEQUENTIAL)
            sequence_add(&sequence, a->value, b->value);
        g_array_append_val(pair->differences, difference);
        g_array_append_val(pair->kept, round);
        g_array_append_val(lists[BASELINE], a->value);
        g_array_append_val(lists[CANDIDATE], b->value);
        g_array_append_vals(lists[NUMBER], &(double){abs(a->block->execution)}, 1);
        g_array_append_val(lists[b->block->session < a->block->session ? RAN_FIRST : RAN_SECOND], difference);
        pair->resolution = common_step(common_step(pair->resolution, a->value), b->value);
        clock_step = fmax(clock_step, comparison->metric == COMPARE_WALL ? a->block->clock_step : NAN);
    }
    pair->evidence = sequence_evidence(&sequence, comparison->rule.alpha);
    pair->resolution = fmax(pair->resolution, clock_step);
    pair->medians[0] = median_of(lists[BASELINE]);
    pair->medians[1] = median_of(lists[CANDIDATE]);
    pair->when_first = median_of(lists[RAN_FIRST]);
    pair->when_second = median_of(lists[RAN_SECOND]);
    pair->drift = ordering_spearman(doubles_of(lists[NUMBER]), doubles_of(pair->differences), pair->kept->len);
    for (int i = 0; i < LISTS; i++)
        g_array_unref(lists[i]);
}

static Interval interval_by_order(const Pair *pair, double alpha)
{
    g_autoptr(GHashTable) by_order =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    for (guint i = 0; i < pair->kept->len; i++) {
        g_autoptr(GString) order = g_string_new(NULL);
        for (guint variant = 0; variant < pair->rounds->variants; variant++)
            g_string_append_printf(
                order, "%d ", rounds_run(pair->rounds, g_array_index(pair->kept, guint, i), variant)->block->session);
        if (!g_hash_table_contains(by_order, order->str))
            g_hash_table_insert(by_order, g_strdup(order->str), doubles_new());
        g_array_append_val(g_hash_table_lookup(by_order, order->str), g_array_index(pair->differences, double, i));
    }
    g_autoptr(GArray) medians = doubles_new();
    g_autoptr(GList) groups = g_hash_table_get_values(by_order);
    for (const GList *group = groups; group; group = group->next)
        g_array_append_vals(medians, &(double){median_of(group->data)}, 1);
    return interval_fixed(doubles_of(medians), medians->len, alpha);
}

static void judge_fixed(const Comparison *comparison, Pair *pair)
{
    const double *differences = doubles_of(pair->differences);
    guint count = pair->differences->len;
    pair->primary = interval_fixed(differences, count, comparison->rule.alpha);
    /* Six orders cannot give more than 96.9%, so a suite's shared alpha applies to the primary interval alone. */
    pair->sensitivity = interval_by_order(pair, comparison->alpha);
    pair->hodges_lehmann = interval_hodges_lehmann(differences, count, comparison->rule.alpha);
    pair->margin = comparison->margin_time > 0 ? comparison->margin_time * 1e9
                                               : fmax(comparison->rule.margin * pair->medians[0], 0);
    for (guint i = 0; i < count; i++)
        pair->below_resolution += fabs(differences[i]) < pair->resolution;
    pair->has_verdict = !comparison->is_void && pair->rounds->count >= comparison->planned_blocks;
    if (!pair->has_verdict)
        return;
    Call call = interval_call(&pair->primary, pair->margin);
    pair->call = call == interval_call(&pair->sensitivity, pair->margin) ? call : CALL_UNRESOLVED;
    Requirement requirement = comparison->rule.requirement;
    Proof proof = requirement_shown(requirement, pair->primary.low, pair->primary.high, pair->margin);
    if (proof == requirement_shown(requirement, pair->sensitivity.low, pair->sensitivity.high, pair->margin))
        pair->proof = proof;
    if (count < pair->rounds->count && requirement != REQUIRE_NOTHING)
        pair->proof = PROOF_REFUTED;
}

static void judge_sequential(const Comparison *comparison, Pair *pair)
{
    pair->margin = comparison->rule.margin;
    pair->has_verdict = !comparison->is_void;
    if (pair->has_verdict &&
        (comparison->state == EVENT_FINISHED || sequential_settled(&pair->evidence, &comparison->rule, 0))) {
        pair->call = sequential_call(&pair->evidence, &comparison->rule);
        pair->proof = sequential_proof(&pair->evidence, &comparison->rule);
    }
}

static void add_pairs(Comparison *comparison, const Rounds *rounds, Scenario *const *variants)
{
    Facts first = facts_of(rounds->series[0]);
    for (guint variant = 1; variant < rounds->variants; variant++) {
        Pair *pair = g_new(Pair, 1);
        *pair = (Pair){rounds, variant, variants ? variants[0]->group : NULL, .differences = doubles_new(),
                       .kept = g_array_new(FALSE, FALSE, sizeof(guint))};
        for (int side = 0; side < 2; side++)
            pair->labels[side] = text_or(variants ? variants[side ? variant : 0]->label : NULL,
                                         rounds->series[side ? variant : 0]->id.scenario);
        pair->declared = variant == 1 || comparison->design == DESIGN_SEQUENTIAL;
        pair->timed_unalike = variants && !variants[0]->command != !variants[variant]->command;
        Facts own = facts_of(rounds->series[variant]);
        pair->outputs_differ =
            first.hashes && own.hashes && (first.first_hash != own.first_hash || first.hashes + own.hashes > 2);
        gather(comparison, pair);
        (comparison->design == DESIGN_FIXED ? judge_fixed : judge_sequential)(comparison, pair);
        pair->call = comparison->is_void ? CALL_VOID : pair->call;
        g_ptr_array_add(comparison->pairs, pair);
    }
}

Comparison *comparison_of_record(const Record *record)
{
    const Plan *plan = record->plan;
    Comparison *comparison = comparison_new(&plan->compare);
    comparison->plan = plan;
    comparison->rule = plan_stopping_rule(plan);
    comparison->planned_blocks = plan->compare.orders ? g_strv_length(plan->compare.orders) : 0;
    comparison->state = record_state(record)->state;
    comparison->detail = g_strdup(text_or(record_state(record)->detail, ""));
    comparison->is_void = comparison->state == EVENT_FAILED;
    for (guint first = 0; first < plan->scenarios->len; first += plan_group_size(plan, first)) {
        Rounds *rounds = rounds_of_record(record, first);
        g_ptr_array_add(comparison->rounds, rounds);
        list_dropped(comparison, rounds);
    }
    guint first = 0;
    FOR_EACH (Rounds, rounds, comparison->rounds) {
        add_pairs(comparison, rounds, (Scenario *const *)plan->scenarios->pdata + first);
        first += rounds->variants;
    }
    FOR_EACH (char, declaration, record->declarations)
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
    Comparison *comparison = comparison_new(settings);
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
    add_pairs(comparison, rounds, NULL);
    return comparison;
}

Proof comparison_proof(const Comparison *comparison)
{
    Proof overall = PROOF_PROVED;
    FOR_EACH (Pair, pair, comparison->pairs)
        if (pair->declared && overall != PROOF_REFUTED && pair->proof != PROOF_PROVED)
            overall = pair->proof;
    return overall;
}

static gboolean any_outputs_differ(const Comparison *comparison)
{
    FOR_EACH (Pair, pair, comparison->pairs)
        if (pair->outputs_differ)
            return TRUE;
    return FALSE;
}

int comparison_status(const Comparison *comparison)
{
    static const int by_proof[] = {[PROOF_PROVED] = 0, [PROOF_REFUTED] = 3, [PROOF_UNDECIDED] = 4};
    if (comparison->is_void || (comparison->same_output && any_outputs_differ(comparison)))
        return ERROR_RUN;
    if (comparison->rule.requirement != REQUIRE_NOTHING)
        return by_proof[comparison_proof(comparison)];
    return comparison->state == EVENT_FINISHED ? 0 : ERROR_RUN;
}
