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
    double coverage = comparison->design->ranks ? 1 - comparison->alpha : pair->primary.coverage; /* of all at once */
    return g_strdup_printf("%s interval %s to %s, %s", format_percent(coverage).s, from.s,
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
    gboolean less = verdict_sign(comparison, pair) < 0;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s is %s %s than %s%s in total (%s interval from %s", pair->labels[SIDE_B],
                    format_share(fabs(total->change)).s, direction_of(comparison, pair, less), pair->labels[SIDE_A],
                    measure_of(pair), format_percent(1 - comparison->rule.alpha * comparison->rule.total_share).s,
                    format_share(less ? -total->high : total->low).s);
    if (isfinite(total->high))
        g_string_append_printf(text, " to %s", format_share(less ? -total->low : total->high).s);
    g_string_append_printf(text, ", %s), though its typical run is ",
                           format_counted(pair->differences->len, "block").s);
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
    int sign = verdict_sign(comparison, pair);
    g_autofree char *interval = interval_words(comparison, pair, sign);
    if (sign)
        return g_strdup_printf("%s is %s %s than %s%s (%s).", b, size_words(comparison, pair).s,
                               direction_of(comparison, pair, sign < 0), a, measure_of(pair), interval);
    ShortText measure = format_short("%s", measure_of(pair));
    if (comparison->metric != METRIC_WALL && !pair->rounds->duet)
        measure = format_short(" in %s", metric_words(comparison));
    if (pair->call == CALL_EQUIVALENT)
        return g_strdup_printf("%s is equivalent to %s%s, within %s (%s).", b, a, measure.s,
                               verdict_margin(comparison, pair).s, interval);
    if (total_contradicts(comparison, pair))
        return g_strdup_printf(
            "In total %s took %s %s %s than %s, but its typical run does not show that: unresolved (%s).", b,
            format_share(fabs(pair->evidence.total.change)).s, pair->evidence.total.change > 0 ? "more" : "less",
            metric_words(comparison), a, interval);
    return g_strdup_printf("The difference between %s and %s%s is unresolved (%s).", b, a, measure.s, interval);
}

/* Those that are not told apart from the first, by name if they are few. */
static void add_leaders(GString *text, const GPtrArray *leaders)
{
    enum { MOST_NAMED = 3 };
    guint named = leaders->len <= MOST_NAMED ? leaders->len : MOST_NAMED - 1;
    for (guint i = 0; i < named; i++)
        text_list_add(text, i + 1 == leaders->len ? " and " : ", ", "%s", (const char *)leaders->pdata[i]);
    if (named < leaders->len)
        g_string_append_printf(text, " and %u more", leaders->len - named);
}

static char *ranking_headline(const Comparison *comparison)
{
    const Rounds *rounds = comparison->rounds->pdata[0];
    g_autoptr(GPtrArray) leaders = g_ptr_array_new();
    const Pair *next = NULL;
    gboolean equivalent = TRUE;
    for (guint i = 0; i < comparison->places->len; i++) {
        const Place *place = &g_array_index(comparison->places, Place, i);
        const Pair *pair = place->against_best;
        if (!pair || pair->call != CALL_SLOWER)
            g_ptr_array_add(leaders, rounds->labels[place->variant]);
        else if (!next)
            next = pair;
        equivalent = equivalent && (!pair || pair->call == CALL_EQUIVALENT);
    }
    if (equivalent)
        return g_strdup_printf("All %u are equivalent in %s, within %s.", leaders->len, metric_words(comparison),
                               format_percent(comparison->rule.margin).s);
    if (!next)
        return g_strdup_printf("None of the %u is told apart from the others, after %s.", leaders->len,
                               format_counted(rounds->count, "block").s);
    GString *text = g_string_new(NULL);
    add_leaders(text, leaders);
    g_string_append(text, leaders->len == 1 ? " is the " : " are the ");
    if (comparison->metric == METRIC_WALL)
        g_string_append(text, "fastest");
    else
        g_string_append_printf(text, "best in %s", metric_words(comparison));
    int sign = verdict_sign(comparison, next);
    g_autofree char *interval = interval_words(comparison, next, sign);
    if (next->by_total)
        g_string_append_printf(text, ": %s is %s %s in total.", next->labels[SIDE_B],
                               format_share(fabs(next->evidence.total.change)).s, verdict_word(comparison, next));
    else
        g_string_append_printf(text, ": %s is %s %s (%s).", next->labels[SIDE_B], size_words(comparison, next).s,
                               verdict_word(comparison, next), interval);
    return g_string_free(text, FALSE);
}

char *verdict_headline(const Comparison *comparison)
{
    enum { MOST_SENTENCES = 3 };
    if (comparison->design->ranks && comparison->places->len)
        return ranking_headline(comparison);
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
    gboolean is_time = metric_table[comparison->metric].unit == UNIT_NS;
    if ((comparison->rounds->len > 1 || declared > MOST_SENTENCES) && !comparison->is_void)
        g_string_printf(text, "Of %u comparisons with %s, %u came out %s, %u %s, %u equivalent and %u unresolved.",
                        declared, first->labels[0], calls[CALL_SLOWER], is_time ? "slower" : "worse",
                        calls[CALL_FASTER], is_time ? "faster" : "better", calls[CALL_EQUIVALENT],
                        calls[CALL_UNRESOLVED]);
    return g_string_free(text, FALSE);
}

char *verdict_scope(const Comparison *comparison)
{
    const Pair *first = comparison->pairs->pdata[0];
    GString *text = g_string_new(NULL);
    g_string_printf(text, "The verdict is about the %s of the typical run and of all runs together",
                    first->rounds->duet ? "CPU time, on a shared core," : metric_words(comparison));
    if (first->differences->len > 3)
        g_string_append_printf(text, ": slow runs rarer than 3 in %u may be unseen", first->differences->len);
    g_string_append(text, ". It does not cover cache residency, other metrics, or anything outside the timed region.");
    if (comparison->rule.alpha < comparison->alpha)
        g_string_append_printf(text, " The comparisons share an error rate of %s.",
                               format_percent(comparison->alpha).s);
    return g_string_free(text, FALSE);
}
