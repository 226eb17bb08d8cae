#include "present/verdicts.h"

#include "base/each.h"
#include "base/text.h"

static const char *metric_words(const Comparison *comparison)
{
    return metric_table[comparison->metric].phrase;
}

const char *verdict_direction(const Comparison *comparison, gboolean less)
{
    return less ? metric_table[comparison->metric].less : metric_table[comparison->metric].more;
}

/* "95% interval 1.6 to 2.5%, 24 blocks". SIGN is -1 to give a fall as positive sizes, and 0 to keep the signs. */
static char *interval_words(const Comparison *comparison, const Pair *pair, int sign)
{
    double low = pair->primary.low;
    double high = pair->primary.high;
    ShortText blocks = format_counted(pair->differences->len, "block");
    if (isnan(low))
        return g_strdup_printf("no interval yet, %s", blocks.s);
    gboolean is_share = !comparison->design->in_units;
    Unit unit = is_share && sign ? UNIT_SHARE : comparison->difference_unit;
    ShortText from = format_value(unit, sign < 0 ? -high : low);
    if (is_share) /* one percent sign serves both ends */
        from.s[strlen(from.s) - 1] = '\0';
    return g_strdup_printf("%s interval %s to %s, %s", format_percent(pair->primary.coverage).s, from.s,
                           format_value(unit, sign < 0 ? -low : high).s, blocks.s);
}

static ShortText size_words(const Comparison *comparison, const Pair *pair)
{
    ShortText share = format_share(fabs(pair->change.median));
    if (!comparison->design->in_units)
        return share;
    ShortText size = format_value(comparison->unit, fabs(pair->primary.median));
    return pair->medians[0] > 0 ? format_short("%s (%s)", size.s, share.s) : size;
}

ShortText verdict_margin(const Comparison *comparison, const Pair *pair)
{
    return comparison->margin_time > 0 ? format_value(UNIT_NS, pair->margin) : format_percent(comparison->rule.margin);
}

static gboolean total_contradicts(const Comparison *comparison, const Pair *pair)
{
    Evidence change = pair->change;
    double total = change.total.change;
    double margin = comparison->design->in_units ? pair->margin / pair->medians[SIDE_A] : pair->margin;
    if (!comparison->design->open_ended && pair->doubt == DOUBT_TOTAL)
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
                    format_share(fabs(total->change)).s, verdict_direction(comparison, less), pair->labels[SIDE_A],
                    format_percent(1 - comparison->rule.alpha * comparison->rule.total_share).s,
                    format_share(less ? -total->high : total->low).s);
    if (isfinite(total->high))
        g_string_append_printf(text, " to %s", format_share(less ? -total->low : total->high).s);
    g_string_append_printf(text, ", %s), though its typical run is ",
                           format_counted(pair->differences->len, "block").s);
    if (evidence->low > 0 || evidence->high < 0)
        g_string_append_printf(text, "%s %s.", format_share(fabs(evidence->median)).s,
                               verdict_direction(comparison, evidence->median < 0));
    else
        g_string_append_printf(text, "not shown to differ (%s).", format_value(UNIT_CHANGE, evidence->median).s);
    return g_string_free(text, FALSE);
}

static char *no_verdict(const Comparison *comparison, const Pair *pair)
{
    if (comparison->is_void)
        return g_strdup_printf("No verdict, as the comparison is void: %s.", comparison->detail);
    return g_strdup_printf("No verdict: the fixed design has only %u of its %u blocks.", pair->rounds->count,
                           comparison->planned_rounds);
}

char *verdict_sentence(const Comparison *comparison, const Pair *pair)
{
    if (!pair->has_verdict)
        return no_verdict(comparison, pair);
    if (pair->by_total)
        return total_sentence(comparison, pair);
    const char *a = pair->labels[0];
    const char *b = pair->labels[1];
    static const int signs[CALL_VOID + 1] = {[CALL_SLOWER] = 1, [CALL_FASTER] = -1};
    int sign = signs[pair->call];
    g_autofree char *interval = interval_words(comparison, pair, sign);
    if (sign)
        return g_strdup_printf("%s is %s %s than %s (%s).", b, size_words(comparison, pair).s,
                               verdict_direction(comparison, sign < 0), a, interval);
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
