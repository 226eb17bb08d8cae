#include "compare/comparison.h"

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "compare/judging.h"
#include "compare/ranking.h"
#include "compare/rounds.h"
#include "model/schedule.h"

static void place_clear(Place *place)
{
    pair_free(place->against_best);
}

static Comparison *comparison_new(const CompareSettings *settings, GPtrArray *notes)
{
    Comparison *comparison = g_new(Comparison, 1);
    *comparison = (Comparison){
        .design = design_of(settings),
        .metric = compared_metric(settings),
        .rule = settings->stop,
        .alpha = settings->stop.alpha,
        .margin_time = settings->margin_time,
        .same_output = settings->same_output,
        .state = EVENT_FINISHED,
        .rounds = g_ptr_array_new_with_free_func((GDestroyNotify)rounds_free),
        .pairs = g_ptr_array_new_with_free_func((GDestroyNotify)pair_free),
        .places = g_array_new(FALSE, FALSE, sizeof(Place)),
        .dropped = g_ptr_array_new_with_free_func(g_free),
        .notes = notes,
        .method = g_ptr_array_new_with_free_func(g_free),
        .context = g_ptr_array_new_with_free_func(g_free),
    };
    return comparison;
}

void comparison_free(Comparison *comparison)
{
    if (!comparison)
        return;
    g_array_set_clear_func(comparison->places, (GDestroyNotify)place_clear);
    g_array_unref(comparison->places);
    g_ptr_array_unref(comparison->pairs);
    g_ptr_array_unref(comparison->rounds);
    g_ptr_array_unref(comparison->dropped);
    g_ptr_array_unref(comparison->notes);
    g_ptr_array_unref(comparison->method);
    g_ptr_array_unref(comparison->context);
    g_free(comparison->detail);
    g_free(comparison);
}

/* Takes REASON, which may be NULL. The first one stands. One of a suite is void by itself. */
static void make_void(Comparison *comparison, Rounds *rounds, char *reason)
{
    if (reason && comparison->rounds->len > 1 && !rounds->void_reason) {
        rounds->void_reason = reason;
    } else if (reason && comparison->rounds->len == 1 && !comparison->is_void) {
        comparison->is_void = TRUE;
        text_take(&comparison->detail, reason);
    } else {
        g_free(reason);
    }
}

/* A run that voids the comparison need not be in a whole round. */
static void check_runs(Comparison *comparison, const CompareSettings *settings, Rounds *rounds, const Series *series,
                       const GPtrArray *blocks)
{
    FOR_EACH (Block, block, blocks) {
        gboolean ended = block->outcome != OUTCOME_STARTED && block->outcome != OUTCOME_INTERRUPTED;
        if (ended && (block->outcome != OUTCOME_COMPLETE || block_is_read(block)))
            make_void(
                comparison, rounds,
                run_void_reason(settings, series->id.scenario, run_of(settings, block, series->warmup, series->work)));
    }
}

static Counted count_rounds(Comparison *comparison, const CompareSettings *settings, Rounds *rounds)
{
    if (comparison->noted && rounds->group->name)
        make_void(comparison, rounds, g_strdup(notes_value(comparison->noted, NOTE_VOID, rounds->group->name)));
    Counted counted = {rounds, tally_new(settings, comparison->rule, rounds->variants),
                       g_array_new(FALSE, FALSE, sizeof(guint))};
    /* A failure in a duet only ends the duet. */
    for (guint variant = 0; variant < rounds->variants && !rounds->duet; variant++) {
        check_runs(comparison, settings, rounds, rounds->series[variant], rounds->series[variant]->blocks);
        check_runs(comparison, settings, rounds, rounds->series[variant], rounds->series[variant]->uncounted);
    }
    for (guint round = 0; round < rounds->count; round++) {
        const Run *runs = rounds_run(rounds, round, 0);
        const Run *spoilt = tally_add(counted.tally, runs);
        if (spoilt)
            g_ptr_array_add(comparison->dropped, g_strdup_printf("round %d, %s: %s", spoilt->block->round,
                                                                 rounds->series[spoilt - runs]->id.scenario,
                                                                 text_or(spoilt->block->reason, "it gave no value")));
        else
            g_array_append_val(counted.kept, round);
    }
    make_void(comparison, rounds, tally_void_reason(counted.tally));
    return counted;
}

/* Whatever the design, a ranking is judged as a sequential one whose pairs all share the error rate. */
static void rank_variants(Comparison *comparison, const Counted *counted)
{
    guint count = counted->rounds->variants;
    Comparison ranked = *comparison;
    ranked.design = &ranking_design;
    ranked.rule.alpha = comparison->alpha;
    ranked.rule.requirement = REQUIRE_NOTHING;
    ranked.rule = counted->tally->rule = design_ranking_rule(ranked.rule, count);
    g_autofree guint *order = ranking_order(counted->tally);
    guint tied_up_to = 0; /* the last place that is not told apart from an earlier one */
    int rank = 1;
    for (guint place = 0; place < count; place++) {
        if (place > tied_up_to)
            rank = (int)place + 1;
        Pair *against_best = place ? pair_judge(&ranked, counted, order[0], order[place]) : NULL;
        g_array_append_vals(comparison->places, &(Place){order[place], rank, against_best}, 1);
        for (guint later = MAX(place, tied_up_to) + 1; later < MIN(place + 1 + RANKING_REACH, count); later++) {
            g_autoptr(Pair) pair = pair_judge(&ranked, counted, order[place], order[later]);
            if (pair->call != CALL_SLOWER)
                tied_up_to = later;
        }
    }
}

static gboolean is_ranked(const Comparison *comparison)
{
    const Rounds *rounds = comparison->rounds->pdata[0];
    const Scenario *last = rounds->group ? rounds->group->variants->pdata[rounds->variants - 1] : NULL;
    guint variants = rounds->variants - (last && last->is_control);
    return comparison->rounds->len == 1 && variants > 2 && comparison_has_verdict(comparison);
}

/* All groups are counted before any is judged, as one can make the whole comparison void. */
static void judge_groups(Comparison *comparison, const CompareSettings *settings)
{
    guint count = comparison->rounds->len;
    comparison->unit = metric_unit(comparison->metric, ((const Rounds *)comparison->rounds->pdata[0])->series[0]);
    comparison->difference_unit = comparison->design->in_units ? comparison->unit : UNIT_CHANGE;
    g_autofree Counted *groups = g_new(Counted, count);
    for (guint i = 0; i < count; i++)
        groups[i] = count_rounds(comparison, settings, comparison->rounds->pdata[i]);
    for (guint i = 0; i < count; i++) {
        for (guint variant = 1; variant < groups[i].rounds->variants; variant++)
            g_ptr_array_add(comparison->pairs, pair_judge(comparison, &groups[i], 0, variant));
        if (is_ranked(comparison))
            rank_variants(comparison, &groups[i]);
        tally_free(groups[i].tally);
        g_array_unref(groups[i].kept);
    }
}

static void describe_context(Comparison *comparison, const Notes *notes)
{
    FOR_EACH (Note, note, notes->all) {
        g_autofree char *line = note_describe(note);
        if (note->kind == NOTE_HARDWARE || note->kind == NOTE_INPUT)
            g_ptr_array_add(comparison->context, g_steal_pointer(&line));
        else if (note->kind == NOTE_COMMIT)
            g_ptr_array_add(
                comparison->context,
                g_strdup_printf("%s (%s)", line, text_or(notes_value(notes, NOTE_CHANGES, note->subject), "?")));
    }
}

/* Those of the duet, unless it was given up or has not begun. The two kinds are never pooled. */
static Rounds *judged_rounds(const Record *record, const Group *group)
{
    const Condition *duet = plan_duet_condition(record->plan);
    gboolean given_up = notes_value(record_state(record)->notes, NOTE_DUET, group->name) != NULL;
    g_autoptr(Rounds) rounds = duet && !given_up ? rounds_of_record(record, group, duet) : NULL;
    if (rounds && rounds->count > 0)
        return g_steal_pointer(&rounds);
    return rounds_of_record(record, group, record->plan->conditions->pdata[0]);
}

Comparison *comparison_of_record(const Record *record)
{
    const Plan *plan = record->plan;
    const Progress *progress = record_state(record);
    Comparison *comparison = comparison_new(&plan->compare, notes_for_people(progress->notes, NOTE_MESSAGE));
    g_ptr_array_extend_and_steal(comparison->method, notes_for_people(progress->notes, NOTE_METHOD));
    comparison->plan = plan;
    comparison->noted = progress->notes;
    comparison->rule = design_rule(plan);
    comparison->planned_rounds = plan_round_count(plan);
    comparison->state = progress->state;
    comparison->is_void = progress->state == EVENT_FAILED;
    comparison->detail = g_strdup(text_or(progress->detail, comparison->is_void ? "it failed" : ""));
    FOR_EACH (Group, group, plan->groups)
        g_ptr_array_add(comparison->rounds, judged_rounds(record, group));
    judge_groups(comparison, &plan->compare);
    describe_context(comparison, progress->notes);
    for (char **sentence = plan->remarks; sentence && *sentence; sentence++)
        g_ptr_array_add(comparison->notes, g_strdup(*sentence));
    return comparison;
}

Comparison *comparison_of_study(const Study *study, const char *const *names, const CompareSettings *settings,
                                GError **error)
{
    if (!study->paired || study->series->len < 2 || study->series->len > PLAN_MOST_VARIANTS) {
        fail_input(error,
                   "a paired verdict needs one run of 2 to %d variants, with the columns block, position and variant. "
                   "For results that were recorded apart, use: noisefloor diff OLD NEW",
                   PLAN_MOST_VARIANTS);
        return NULL;
    }
    Rounds *rounds = rounds_of_study(study, names, settings, error);
    if (!rounds)
        return NULL;
    Comparison *comparison = comparison_new(settings, g_ptr_array_new_with_free_func(g_free));
    g_ptr_array_add(comparison->rounds, rounds);
    int numbers = 0;
    if (rounds->count)
        numbers = 1 + rounds_run(rounds, rounds->count - 1, 0)->block->round - rounds_run(rounds, 0, 0)->block->round;
    if (numbers > (int)rounds->count)
        g_ptr_array_add(
            comparison->notes,
            g_strdup_printf("The file skips %s. If those were left out for their results, the verdict does not hold.",
                            format_counted(numbers - (int)rounds->count, "block number").s));
    judge_groups(comparison, settings);
    return comparison;
}

TotalChange pair_change(const Pair *pair)
{
    const Evidence *typical = &pair->change;
    if (!pair->has_verdict)
        return (TotalChange){NAN, NAN, NAN};
    return pair->by_total ? typical->total : (TotalChange){typical->median, typical->low, typical->high};
}

gboolean comparison_has_verdict(const Comparison *comparison)
{
    FOR_EACH (Pair, pair, comparison->pairs)
        if (pair->has_verdict)
            return TRUE;
    return FALSE;
}

Proof comparison_proof(const Comparison *comparison)
{
    gboolean covers_all = !comparison->plan || design_check_requirement(comparison->plan, NULL);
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
    gboolean undecided = comparison->rule.requirement != REQUIRE_NOTHING && pair->proof == PROOF_UNDECIDED;
    return undecided && (pair->primary.k == 0 || pair->doubt >= DOUBT_LEFT_BY_A);
}

int comparison_status(const Comparison *comparison)
{
    if (comparison->state != EVENT_FINISHED)
        return ERROR_RUN;
    FOR_EACH (Pair, pair, comparison->pairs)
        if (has_failed(comparison, pair))
            return ERROR_RUN;
    return comparison->rule.requirement == REQUIRE_NOTHING ? 0 : proof_status(comparison_proof(comparison));
}
