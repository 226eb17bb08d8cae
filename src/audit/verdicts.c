#include "audit/verdicts.h"

#include "audit/facts.h"
#include "audit/remarks.h"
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
    Evidence change = pair->evidence;
    change.blocks = interval->n;
    change.k = interval->k;
    change.median = interval->median / base;
    change.low = interval->low / base;
    change.high = interval->high / base;
    return change;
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

Short verdict_margin(const Comparison *comparison, const Pair *pair)
{
    return comparison->margin_time > 0 ? format_value(UNIT_NS, pair->margin) : format_percent(comparison->rule.margin);
}

static gboolean total_contradicts(const Comparison *comparison, const Pair *pair)
{
    Evidence change = verdict_change(comparison, pair);
    double total = change.total.change;
    double margin = comparison->design == DESIGN_FIXED ? pair->margin / pair->medians[SIDE_A] : pair->margin;
    if (comparison->design == DESIGN_FIXED && pair->doubt == DOUBT_TOTAL)
        return isfinite(total);
    gboolean typical_differs = total * change.median < 0 || fabs(change.median) < margin;
    return change.k > 0 && fabs(total) >= margin && typical_differs && (total > change.high || total < change.low);
}

/* "B is 63% slower than A in total (99% interval 20 to 110%, 360 blocks), though its typical run is 30% faster." */
static char *total_sentence(const Comparison *comparison, const Pair *pair)
{
    const Evidence *evidence = &pair->evidence;
    const TotalChange *total = &evidence->total;
    gboolean less = pair->call == CALL_FASTER;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s is %s %s than %s in total (%s interval from %s", pair->labels[SIDE_B],
                    format_share(fabs(total->change)).s, direction(comparison, less), pair->labels[SIDE_A],
                    format_percent(1 - comparison->rule.alpha * comparison->rule.total_share).s,
                    format_share(less ? -total->high : total->low).s);
    if (isfinite(total->high))
        g_string_append_printf(text, " to %s", format_share(less ? -total->low : total->high).s);
    g_string_append_printf(text, ", %s), though its typical run is ",
                           format_counted(pair->differences->len, "block").s);
    if (evidence->low > 0 || evidence->high < 0)
        g_string_append_printf(text, "%s %s.", format_share(fabs(evidence->median)).s,
                               direction(comparison, evidence->median < 0));
    else
        g_string_append_printf(text, "not shown to differ (%s).", format_value(UNIT_CHANGE, evidence->median).s);
    return g_string_free(text, FALSE);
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
    if (pair->by_total)
        return total_sentence(comparison, pair);
    const char *a = pair->labels[0];
    const char *b = pair->labels[1];
    int sign = (pair->call == CALL_SLOWER) - (pair->call == CALL_FASTER);
    g_autofree char *interval = interval_words(comparison, pair, sign);
    if (sign)
        return g_strdup_printf("%s is %s %s than %s (%s).", b, size_words(comparison, pair).s,
                               direction(comparison, sign < 0), a, interval);
    if (pair->call == CALL_EQUIVALENT)
        return g_strdup_printf("%s is equivalent to %s, within %s (%s).", b, a, verdict_margin(comparison, pair).s,
                               interval);
    if (total_contradicts(comparison, pair))
        return g_strdup_printf(
            "In total %s took %s %s %s than %s, but its typical run does not show that: unresolved (%s).", b,
            format_share(fabs(pair->evidence.total.change)).s, pair->evidence.total.change > 0 ? "more" : "less",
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

char *verdict_scope(const Comparison *comparison)
{
    const Pair *first = comparison->pairs->pdata[0];
    GString *text = g_string_new(NULL);
    g_string_printf(text, "The verdict is about the %s of the typical run and of all runs together",
                    metric_words(comparison));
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
    double total = change.total.change;
    double low = pair->by_total ? change.total.low : change.low;
    double high = pair->by_total ? change.total.high : change.high;
    /* A sequential interval holds whenever the run ended, with or without a call. */
    gboolean holds = comparison->design == DESIGN_SEQUENTIAL && pair->has_verdict && pair->call == CALL_UNRESOLVED &&
                     (pair->doubt == DOUBT_NOISE || pair->doubt == DOUBT_BLOCKS);
    gboolean faster = pair->call == CALL_FASTER || (holds && high < 0 && total < 0);
    gboolean differs = faster || pair->call == CALL_SLOWER || (holds && low > 0 && total > 0);
    double bound = faster ? fmin(-high, -total) : fmin(low, total);
    g_autofree char *sentence = verdict_sentence(comparison, pair);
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
                               format_share(floor(bound * 1000 + 1e-9) / 1000).s, direction(comparison, faster));
    if (differs && isfinite(change.median) && comparison->metric != COMPARE_ENERGY) {
        double work_ratio = comparison->metric == COMPARE_WALL ? pair->work_ratio : NAN;
        g_autofree char *both = wording_change(1 + (pair->by_total ? total : change.median), work_ratio);
        g_string_append_printf(claim, " %s that is %s.", pair->by_total ? "In total" : "Typically", both);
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
