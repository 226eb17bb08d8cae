#include "present/verdicts.h"

#include "base/each.h"
#include "base/text.h"

const char *verdict_metric_words(const Comparison *comparison)
{
    return metric_table[comparison->metric].phrase;
}

const char *verdict_direction(const Comparison *comparison, gboolean less)
{
    return less ? metric_table[comparison->metric].less : metric_table[comparison->metric].more;
}

int verdict_sign(const Comparison *comparison, const Pair *pair)
{
    static const int signs[CALL_VOID + 1] = {[CALL_SLOWER] = 1, [CALL_FASTER] = -1};
    return metric_table[comparison->metric].is_rate ? -signs[pair->call] : signs[pair->call];
}

const char *verdict_word(const Comparison *comparison, const Pair *pair)
{
    int sign = verdict_sign(comparison, pair);
    if (sign == 0 || metric_table[comparison->metric].unit == UNIT_NS)
        return call_names[pair->call];
    return sign < 0 ? "lower" : "higher";
}

static int weight_of(const Pair *pair)
{
    static const int weights[] = {[CALL_SLOWER] = 5, [CALL_VOID] = 4, [CALL_FASTER] = 3, [CALL_UNRESOLVED] = 1};
    gboolean counts_differ = FALSE;
    for (int i = 0; i < PAIR_COUNTS; i++)
        counts_differ = counts_differ || pair->counts[i].call == CALL_SLOWER || pair->counts[i].call == CALL_FASTER;
    return MAX(weights[pair->call], counts_differ ? 2 : 0);
}

static int weightiest_first(const void *first, const void *second)
{
    const Pair *a = *(const Pair *const *)first;
    const Pair *b = *(const Pair *const *)second;
    if (weight_of(a) != weight_of(b) || (a->call != CALL_SLOWER && a->call != CALL_FASTER))
        return weight_of(b) - weight_of(a);
    double gap = fabs(pair_change(b).change) - fabs(pair_change(a).change);
    return (gap > 0) - (gap < 0);
}

GPtrArray *verdict_pairs_by_change(const Comparison *comparison)
{
    GPtrArray *pairs = g_ptr_array_new();
    FOR_EACH (Pair, pair, comparison->pairs)
        if (pair->declared)
            g_ptr_array_add(pairs, pair);
    g_ptr_array_sort(pairs, weightiest_first);
    return pairs;
}

gboolean verdict_is_no_news(const Pair *pair)
{
    return weight_of(pair) == 0;
}

double verdict_geometric_mean(const Comparison *comparison)
{
    double sum = 0;
    double count = 0;
    FOR_EACH (Pair, pair, comparison->pairs) {
        double ratio = log1p(pair_change(pair).change);
        sum += pair->declared && isfinite(ratio) ? ratio : 0;
        count += pair->declared && isfinite(ratio);
    }
    return expm1(sum / count);
}

static const Tone proof_tones[] = {
    [PROOF_UNDECIDED] = TONE_WARNING, [PROOF_PROVED] = TONE_GOOD, [PROOF_REFUTED] = TONE_BAD};

Tone verdict_tone(const Comparison *comparison, const Pair *pair)
{
    static const Tone tones[] = {[CALL_UNRESOLVED] = TONE_WARNING,
                                 [CALL_FASTER] = TONE_GOOD,
                                 [CALL_SLOWER] = TONE_BAD,
                                 [CALL_EQUIVALENT] = TONE_GOOD,
                                 [CALL_VOID] = TONE_BAD};
    return comparison->rule.requirement && pair->has_verdict && pair->declared ? proof_tones[pair->proof]
                                                                               : tones[pair->call];
}

Tone verdict_headline_tone(const Comparison *comparison)
{
    Tone worst = TONE_PLAIN;
    FOR_EACH (Pair, pair, comparison->pairs)
        if (pair->declared && (!comparison->design->ranks || comparison->is_void))
            worst = MAX(worst, verdict_tone(comparison, pair));
    return worst;
}

/* A duet's sentence names its own measure. */
static const char *direction_of(const Comparison *comparison, const Pair *pair, gboolean less)
{
    if (pair->rounds->duet)
        return less ? metric_table[METRIC_WALL].less : metric_table[METRIC_WALL].more;
    return verdict_direction(comparison, less);
}

static const char *measure_of(const Pair *pair)
{
    return pair->rounds->duet ? " in CPU time on a shared core" : "";
}

char *verdict_interval_words(const Comparison *comparison, const Pair *pair, int sign)
{
    double low = pair->primary.low;
    double high = pair->primary.high;
    ShortText blocks = format_counted(pair->differences->len, "round");
    if (isnan(low))
        return g_strdup_printf("no interval yet, %s", blocks.s);
    gboolean is_share = !comparison->design->in_units;
    Unit unit = is_share && sign ? UNIT_SHARE : comparison->difference_unit;
    ShortText from = format_value(unit, sign < 0 ? -high : low);
    if (is_share) /* one percent sign serves both ends */
        from.s[strlen(from.s) - 1] = '\0';
    double coverage = comparison->design->ranks ? 1 - comparison->alpha : pair->primary.coverage; /* of all at once */
    return g_strdup_printf("%s interval %s to %s, %s", format_percent(coverage).s, from.s,
                           format_value(unit, sign < 0 ? -low : high).s, blocks.s);
}

ShortText verdict_size_words(const Comparison *comparison, const Pair *pair)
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

/* "B is 63% slower than A in total (99% interval 20 to 110%, 360 rounds), though its typical run is 30% faster." */
static char *total_sentence(const Comparison *comparison, const Pair *pair)
{
    const Evidence *evidence = &pair->evidence;
    const TotalChange *total = &evidence->total;
    gboolean less = verdict_sign(comparison, pair) < 0;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s is %s %s than %s%s in total (%s interval from %s", pair->labels[SIDE_B],
                    format_share(fabs(total->change)).s, direction_of(comparison, pair, less), pair->labels[SIDE_A],
                    measure_of(pair), format_percent(1 - comparison->rule.alpha * comparison->rule.total_share).s,
                    format_share(less ? -total->high : total->low).s);
    if (isfinite(total->high))
        g_string_append_printf(text, " to %s", format_share(less ? -total->low : total->high).s);
    g_string_append_printf(text, ", %s), though its typical run is ",
                           format_counted(pair->differences->len, "round").s);
    if (evidence->low > 0 || evidence->high < 0)
        g_string_append_printf(text, "%s %s.", format_share(fabs(evidence->median)).s,
                               direction_of(comparison, pair, evidence->median < 0));
    else
        g_string_append_printf(text, "not shown to differ (%s).", format_value(UNIT_CHANGE, evidence->median).s);
    return g_string_free(text, FALSE);
}

static char *no_verdict(const Comparison *comparison, const Pair *pair)
{
    if (comparison->is_void)
        return g_strdup_printf("No verdict, as the comparison is void: %s.", comparison->detail);
    if (pair->rounds->void_reason)
        return g_strdup_printf("No verdict, as it is void: %s.", pair->rounds->void_reason);
    return g_strdup_printf("No verdict: the fixed design has only %u of its %u rounds.", pair->rounds->count,
                           comparison->planned_rounds);
}

/* "98% faster" is easily read as twice as fast. */
static ShortText factor_words(const Comparison *comparison, const Pair *pair)
{
    double factor = 1 / (1 + pair->change.median);
    if (comparison->metric != METRIC_WALL || !(factor >= 2) || !isfinite(factor))
        return (ShortText){""};
    return format_short(" That is %.*f times as fast.", factor < 10, factor);
}

char *verdict_sentence(const Comparison *comparison, const Pair *pair)
{
    if (!pair->has_verdict)
        return no_verdict(comparison, pair);
    if (pair->by_total)
        return total_sentence(comparison, pair);
    const char *a = pair->labels[0];
    const char *b = pair->labels[1];
    int sign = verdict_sign(comparison, pair);
    g_autofree char *interval = verdict_interval_words(comparison, pair, sign);
    if (sign)
        return g_strdup_printf("%s is %s %s than %s%s (%s).%s", b, verdict_size_words(comparison, pair).s,
                               direction_of(comparison, pair, sign < 0), a, measure_of(pair), interval,
                               factor_words(comparison, pair).s);
    ShortText measure = format_short("%s", measure_of(pair));
    if (comparison->metric != METRIC_WALL && !pair->rounds->duet)
        measure = format_short(" in %s", verdict_metric_words(comparison));
    if (pair->call == CALL_EQUIVALENT)
        return g_strdup_printf("%s is equivalent to %s%s, within %s (%s).", b, a, measure.s,
                               verdict_margin(comparison, pair).s, interval);
    if (total_contradicts(comparison, pair))
        return g_strdup_printf(
            "In total %s took %s %s %s than %s, but its typical run does not show that: unresolved (%s).", b,
            format_share(fabs(pair->evidence.total.change)).s, pair->evidence.total.change > 0 ? "more" : "less",
            verdict_metric_words(comparison), a, interval);
    if (pair->proof == PROOF_PROVED && comparison->rule.requirement == REQUIRE_NOT_SLOWER)
        return g_strdup_printf("%s is not over %s %s than %s%s (%s).", b, verdict_margin(comparison, pair).s,
                               direction_of(comparison, pair, metric_table[comparison->metric].is_rate), a,
                               measure_of(pair), interval);
    double change = pair->change.median;
    if (pair->change.k == 0 && fabs(change) > comparison->rule.margin)
        return g_strdup_printf("%s seems %s %s than %s%s, but that is unresolved (%s).", b,
                               format_share(fabs(change)).s, direction_of(comparison, pair, change < 0), a,
                               measure_of(pair), interval);
    if (pair->doubt == DOUBT_NOISE && comparison->design->open_ended && (pair->change.low > 0 || pair->change.high < 0))
        return g_strdup_printf("Whether %s differs from %s%s by more than %s is unresolved (%s).", b, a, measure.s,
                               verdict_margin(comparison, pair).s, interval);
    return g_strdup_printf("The difference between %s and %s%s is unresolved (%s).", b, a, measure.s, interval);
}

char *verdict_scope(const Comparison *comparison)
{
    const Pair *first = comparison->pairs->pdata[0];
    GString *text = g_string_new(NULL);
    g_string_printf(text, "The verdict is about the %s of the typical run and of all runs together",
                    first->rounds->duet ? "CPU time, on a shared core," : verdict_metric_words(comparison));
    if (first->differences->len > 3)
        g_string_append_printf(text, ": slow runs rarer than 3 in %u may be unseen", first->differences->len);
    g_string_append(text, ". It does not cover cache residency, other metrics, or anything outside the timed region.");
    if (comparison->rule.alpha < comparison->alpha)
        g_string_append_printf(text, " The comparisons share an error rate of %s.",
                               format_percent(comparison->alpha).s);
    return g_string_free(text, FALSE);
}
