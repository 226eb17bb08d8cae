#include "audit/verdicts.h"

#include "audit/facts.h"
#include "audit/wording.h"
#include "base/each.h"
#include "base/text.h"

static const char *metric_words(const Comparison *comparison)
{
    static const char *const words[] = {"wall time", "CPU time", "energy"};
    return words[comparison->metric];
}

static const char *direction(const Comparison *comparison, gboolean less)
{
    if (comparison->metric == COMPARE_ENERGY)
        return less ? "lower in energy" : "higher in energy";
    if (comparison->metric == COMPARE_CPU)
        return less ? "faster in CPU time" : "slower in CPU time";
    return less ? "faster" : "slower";
}

Evidence verdict_change(const Comparison *comparison, const Pair *pair)
{
    const Interval *interval = &pair->primary;
    double base = pair->medians[0];
    if (comparison->design == DESIGN_SEQUENTIAL)
        return pair->evidence;
    return (Evidence){interval->n,          interval->k,           interval->median / base,
                      interval->low / base, interval->high / base, NAN};
}

/* "95% interval 1.6 to 2.5%, 24 blocks". SIGN is -1 to give a fall as positive sizes, and 0 to keep the signs. */
static char *interval_words(const Comparison *comparison, const Pair *pair, int sign)
{
    gboolean fixed = comparison->design == DESIGN_FIXED;
    double low = fixed ? pair->primary.low : pair->evidence.low;
    double high = fixed ? pair->primary.high : pair->evidence.high;
    Short blocks = format_counted(pair->differences->len, "block");
    if (isnan(low))
        return g_strdup_printf("no interval yet, %s", blocks.s);
    Unit unit = fixed ? comparison->unit : sign ? UNIT_SHARE : UNIT_CHANGE;
    Short from = format_value(unit, sign < 0 ? -high : low);
    if (!fixed)
        from.s[strlen(from.s) - 1] = '\0';
    return g_strdup_printf("%s interval %s to %s, %s",
                           format_percent(fixed ? pair->primary.coverage : 1 - comparison->rule.alpha).s, from.s,
                           format_value(unit, sign < 0 ? -low : high).s, blocks.s);
}

static Short size_words(const Comparison *comparison, const Pair *pair)
{
    Short share = format_share(fabs(verdict_change(comparison, pair).median));
    if (comparison->design == DESIGN_SEQUENTIAL)
        return share;
    Short size = format_value(comparison->unit, fabs(pair->primary.median));
    return pair->medians[0] > 0 ? format_short("%s (%s)", size.s, share.s) : size;
}

static Short margin_words(const Comparison *comparison, const Pair *pair)
{
    return comparison->margin_time > 0 ? format_value(UNIT_NS, pair->margin) : format_percent(comparison->rule.margin);
}

static gboolean total_contradicts(const Comparison *comparison, const Pair *pair)
{
    const Evidence *evidence = &pair->evidence;
    return comparison->design == DESIGN_SEQUENTIAL && evidence->k > 0 && fabs(evidence->total) >= pair->margin &&
           (evidence->total * evidence->median < 0 || fabs(evidence->median) < pair->margin) &&
           (evidence->total > evidence->high || evidence->total < evidence->low);
}

static char *no_verdict(const Comparison *comparison, const Pair *pair)
{
    if (comparison->is_void)
        return g_strdup_printf("No verdict, as the comparison is void: %s.", comparison->detail);
    return g_strdup_printf("No verdict: the fixed design has only %u of its %u blocks.", pair->rounds->count,
                           comparison->planned_blocks);
}

char *verdict_sentence(const Comparison *comparison, const Pair *pair)
{
    if (!pair->has_verdict)
        return no_verdict(comparison, pair);
    const char *a = pair->labels[0];
    const char *b = pair->labels[1];
    int sign = (pair->call == CALL_SLOWER) - (pair->call == CALL_FASTER);
    g_autofree char *interval = interval_words(comparison, pair, sign);
    if (sign)
        return g_strdup_printf("%s is %s %s than %s (%s).", b, size_words(comparison, pair).s,
                               direction(comparison, sign < 0), a, interval);
    if (pair->call == CALL_EQUIVALENT)
        return g_strdup_printf("%s is equivalent to %s, within %s (%s).", b, a, margin_words(comparison, pair).s,
                               interval);
    if (total_contradicts(comparison, pair))
        return g_strdup_printf(
            "In total %s took %s %s %s than %s, but its typical run does not show that: unresolved (%s).", b,
            format_share(fabs(pair->evidence.total)).s, pair->evidence.total > 0 ? "more" : "less",
            metric_words(comparison), a, interval);
    return g_strdup_printf("The difference between %s and %s is unresolved (%s).", b, a, interval);
}

char *verdict_headline(const Comparison *comparison)
{
    const Pair *first = comparison->pairs->pdata[0];
    GString *text = g_string_new(NULL);
    guint calls[CALL_VOID + 1] = {0};
    guint declared = 0;
    FOR_EACH (Pair, pair, comparison->pairs) {
        g_autofree char *sentence = verdict_sentence(comparison, pair);
        if (pair->declared && (pair == first || !comparison->is_void))
            text_list_add(text, "\n", "%s", sentence);
        calls[pair->call] += pair->declared;
        declared += pair->declared;
    }
    if (comparison->rounds->len > 1 && !comparison->is_void)
        g_string_printf(text,
                        "Of %u comparisons with %s, %u came out slower, %u faster, %u equivalent and %u unresolved.",
                        declared, first->labels[0], calls[CALL_SLOWER], calls[CALL_FASTER], calls[CALL_EQUIVALENT],
                        calls[CALL_UNRESOLVED]);
    return g_string_free(text, FALSE);
}

static const char *why_fixed_is_unresolved(const Pair *pair)
{
    if (pair->primary.k == 0)
        return "there are too few blocks for an interval";
    if (interval_call(&pair->primary, pair->margin) == CALL_UNRESOLVED)
        return "the interval includes 0, which does not mean that they are equivalent";
    if (pair->sensitivity.k == 0)
        return "the blocks have too few distinct orders for the sensitivity interval; that takes three variants";
    return "the interval over orders disagrees with the primary one, so the order of running may matter";
}

/* An interval narrows with the square root of the blocks. */
static void add_sequential_cure(GString *text, const Comparison *comparison, const Pair *pair)
{
    const Evidence *evidence = &pair->evidence;
    double size = fabs(evidence->median);
    double room = comparison->rule.requirement || size < pair->margin ? fabs(pair->margin - size) : size;
    double growth = pow((evidence->high - evidence->low) / 2 / room, 2);
    double blocks = fmax(1.5 * growth * (double)evidence->blocks, comparison->rule.proof_blocks);
    double block_seconds = 0;
    for (guint variant = 0; variant < pair->rounds->variants; variant++)
        block_seconds += facts_of(pair->rounds->series[variant]).block_seconds;
    double margin = ceil(fmax(fmax(-evidence->low, evidence->high), fabs(evidence->total)) * 100 + 0.5) / 100;
    if (blocks > (double)evidence->blocks && blocks < 1e6 && block_seconds > 0)
        g_string_append_printf(text, " About %s would settle it: try --max-time %.0fs.",
                               format_counted(blocks, "block").s, ceil(1.2 * blocks * block_seconds));
    else if (evidence->k > 0)
        g_string_append_printf(text,
                               " A quieter machine, or --metric cpu, may settle it; so would accepting --margin %s.",
                               format_percent(margin).s);
}

static void add_unresolved(GString *text, const Comparison *comparison, const Pair *pair)
{
    const Evidence *evidence = &pair->evidence;
    text_list_add(text, "\n", "%s%s%s is unresolved because ", text_or(pair->group, ""), pair->group ? ": " : "",
                  pair->labels[1]);
    if (comparison->design == DESIGN_FIXED) {
        g_string_append_printf(text, "%s. The sequential design, without --fixed, goes on until it is settled.",
                               why_fixed_is_unresolved(pair));
        return;
    }
    gboolean inside = evidence->low > -pair->margin && evidence->high < pair->margin;
    g_string_append(text,
                    comparison->state == EVENT_FINISHED ? "the time ran out while " : "it was interrupted while ");
    if (sequential_call(evidence, &comparison->rule) != CALL_UNRESOLVED) {
        g_string_append_printf(text, "it had fewer than the %d blocks that a verdict takes.",
                               comparison->rule.least_blocks);
        return;
    }
    if (evidence->k == 0)
        g_string_append(text, "there were too few blocks for an interval.");
    else if (inside && evidence->blocks < (size_t)comparison->rule.proof_blocks)
        g_string_append_printf(text, "it had fewer than the %d blocks that equivalence takes.",
                               comparison->rule.proof_blocks);
    else if (inside || total_contradicts(comparison, pair))
        g_string_append(text, "the totals disagreed with the typical run: some runs are much slower than the rest.");
    else if (evidence->low > 0 || evidence->high < 0)
        g_string_append_printf(text, "the interval excluded 0, but the difference lay too near the margin of %s.",
                               format_percent(pair->margin).s);
    else
        g_string_append_printf(text, "the interval held both 0 and differences beyond the margin of %s.",
                               format_percent(pair->margin).s);
    add_sequential_cure(text, comparison, pair);
}

char *verdict_remarks(const Comparison *comparison)
{
    GString *text = g_string_new(NULL);
    const StoppingRule *rule = &comparison->rule;
    if (rule->requirement != REQUIRE_NOTHING && !comparison->is_void)
        text_list_add(text, "\n", "The requirement '%s', with a margin of %s, is %s%s.",
                      requirement_names[rule->requirement], margin_words(comparison, comparison->pairs->pdata[0]).s,
                      proof_names[comparison_proof(comparison)],
                      comparison->dropped->len ? ": a dropped block fails it" : "");
    FOR_EACH (Pair, pair, comparison->pairs) {
        if (pair->declared && pair->has_verdict && pair->call == CALL_UNRESOLVED && pair->proof == PROOF_UNDECIDED)
            add_unresolved(text, comparison, pair);
        else if (pair->declared && pair->has_verdict && comparison->design == DESIGN_SEQUENTIAL &&
                 !sequential_precise(&pair->evidence, rule))
            text_list_add(text, "\n", "The time ran out before the interval was within %s.",
                          format_percent(rule->precision).s);
        if (pair->timed_unalike && pair->declared)
            text_list_add(text, "\n",
                          "%s and %s are not timed alike: a command's time includes starting its process, and a "
                          "scenario's does not.",
                          pair->labels[0], pair->labels[1]);
        if (pair->outputs_differ && (pair->declared || comparison->same_output))
            text_list_add(text, "\n", "%s%sThe outputs of %s and %s differ, so they may not do the same work%s.",
                          text_or(pair->group, ""), pair->group ? ": " : "", pair->labels[0], pair->labels[1],
                          comparison->same_output ? "; --same-output fails on that" : "");
    }
    FOR_EACH (char, dropped, comparison->dropped)
        if (comparison->design == DESIGN_FIXED)
            text_list_add(text, "\n", "Dropped %s", dropped);
    return g_string_free(text, FALSE);
}

char *verdict_scope(const Comparison *comparison)
{
    const Pair *first = comparison->pairs->pdata[0];
    GString *text = g_string_new(NULL);
    g_string_printf(text, "The verdict is about the %s of the typical run", metric_words(comparison));
    if (first->differences->len > 3)
        g_string_append_printf(text, ": slow runs rarer than 3 in %u may be unseen", first->differences->len);
    g_string_append(text, ". It does not cover cache residency, other metrics, or anything outside the timed region.");
    if (comparison->rule.alpha < comparison->alpha)
        g_string_append_printf(text, " The comparisons share an error rate of %s.",
                               format_percent(comparison->alpha).s);
    return g_string_free(text, FALSE);
}

/* "At least 8% faster" needs the whole interval to show it; otherwise the bound that does hold is worded. */
static char *compared_claim(const Comparison *comparison, const Pair *pair, double stated, gboolean *supported)
{
    Evidence change = verdict_change(comparison, pair);
    /* A sequential interval holds whenever the run ended, with or without a call. */
    gboolean holds = comparison->design == DESIGN_SEQUENTIAL && pair->has_verdict && pair->call == CALL_UNRESOLVED;
    gboolean faster = pair->call == CALL_FASTER || (holds && change.high < 0 && change.total < 0);
    double bound = faster ? -change.high : change.low;
    g_autofree char *sentence = verdict_sentence(comparison, pair);
    gboolean differs = faster || pair->call == CALL_SLOWER || (holds && change.low > 0 && change.total > 0);
    *supported = isnan(stated) ? pair->call != CALL_UNRESOLVED && pair->has_verdict : faster && bound >= stated;
    GString *claim = g_string_new(pair->group);
    g_string_append(claim, pair->group ? ": " : "");
    if (!isnan(stated))
        g_string_append_printf(claim, "That %s is %s %s than %s is %s. ", pair->labels[1], format_percent(stated).s,
                               direction(comparison, TRUE), pair->labels[0],
                               *supported ? "supported" : "not supported");
    g_string_append(claim, sentence);
    if (differs && isfinite(bound))
        g_string_append_printf(claim, " The whole interval shows it at least %s %s.",
                               format_share(floor(bound * 1000) / 1000).s, direction(comparison, faster));
    if (differs && isfinite(change.median) && comparison->metric != COMPARE_ENERGY) {
        g_autofree char *both = wording_change(1 + change.median);
        g_string_append_printf(claim, " Typically that is %s.", both);
    }
    return g_string_free(claim, FALSE);
}

void claims_add_compared(Claims *claims, const Comparison *comparison, double stated)
{
    g_autofree char *remarks = verdict_remarks(comparison);
    g_autofree char *scope = verdict_scope(comparison);
    FOR_EACH (Pair, pair, comparison->pairs) {
        if (!pair->declared)
            continue;
        const Series *baseline = pair->rounds->series[0];
        const Series *candidate = pair->rounds->series[pair->variant];
        gboolean supported = FALSE;
        g_autofree char *claim = compared_claim(comparison, pair, stated, &supported);
        g_autofree char *first = series_phrase(baseline);
        g_autofree char *second = series_phrase(candidate);
        double span = facts_of(baseline).span;
        g_autofree char *evidence = g_strdup_printf(
            "Measured: %s of %s against %s%s%s, in %s of a %s design, in random order%s%s.", metric_words(comparison),
            second, first, *baseline->id.machine ? ", on " : "", baseline->id.machine,
            format_counted(pair->differences->len, "paired block").s, design_names[comparison->design],
            isnan(span) ? "" : ", over a span of ", isnan(span) ? "" : format_seconds(span).s);
        document_add(claims->document, PART_LEAD, "%s", claim);
        document_add(claims->document, PART_PARAGRAPH, "%s", evidence);
        Table *table = claims->table;
        table_text(table, baseline->id.scenario);
        table_text(table, candidate->id.scenario);
        table_text(table, compare_metric_names[comparison->metric]);
        table_text(table, NULL);
        TABLE_NUMBERS(table, stated, pair->has_verdict ? 1 + verdict_change(comparison, pair).median : NAN, NAN, NAN,
                      NAN, NAN);
        table_text(table, supported ? "supported" : "unsupported");
        table_text(table, claim);
        table_text(table, evidence);
        table_text(table, remarks);
    }
    document_add(claims->document, PART_PARAGRAPH, "%s", remarks);
    document_add(claims->document, PART_PARAGRAPH, "%s", scope);
}
