/* The answer to a whole comparison: of a pair, a ranking or a suite. */
#include "base/each.h"
#include "base/text.h"
#include "present/verdicts.h"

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
        return g_strdup_printf("All %u are equivalent in %s, within %s.", leaders->len,
                               verdict_metric_words(comparison), format_percent(comparison->rule.margin).s);
    if (!next)
        return g_strdup_printf("None of the %u is told apart from the others, after %s.", leaders->len,
                               format_counted(rounds->count, "round").s);
    GString *text = g_string_new(NULL);
    add_leaders(text, leaders);
    g_string_append(text, leaders->len == 1 ? " is the " : " are the ");
    if (comparison->metric == METRIC_WALL)
        g_string_append(text, "fastest");
    else
        g_string_append_printf(text, "best in %s", verdict_metric_words(comparison));
    int sign = verdict_sign(comparison, next);
    g_autofree char *interval = verdict_interval_words(comparison, next, sign);
    if (next->by_total)
        g_string_append_printf(text, ": %s is %s %s in total.", next->labels[SIDE_B],
                               format_share(fabs(next->evidence.total.change)).s, verdict_word(comparison, next));
    else
        g_string_append_printf(text, ": %s is %s %s (%s).", next->labels[SIDE_B],
                               verdict_size_words(comparison, next).s, verdict_word(comparison, next), interval);
    return g_string_free(text, FALSE);
}

/* "parse, by 6.2%; render, by 3.0%, and 4 more". */
static void add_changes(GString *text, const Comparison *comparison, Call call)
{
    enum { MOST_NAMED = 2 };
    guint count = 0;
    g_autoptr(GPtrArray) pairs = verdict_pairs_by_change(comparison);
    FOR_EACH (Pair, pair, pairs)
        if (pair->call == call && count++ < MOST_NAMED)
            g_string_append_printf(text, "%s %s, by %s", count == 1 ? ":" : ";",
                                   text_or(pair->group, pair->labels[SIDE_B]),
                                   format_share(fabs(pair_change(pair).change)).s);
    if (count > MOST_NAMED)
        g_string_append_printf(text, "; and %u more", count - MOST_NAMED);
}

static char *suite_headline(const Comparison *comparison)
{
    const Pair *first = comparison->pairs->pdata[0];
    gboolean is_time = metric_table[comparison->metric].unit == UNIT_NS;
    guint calls[CALL_VOID + 1] = {0};
    guint declared = 0;
    guint allocating = 0;
    FOR_EACH (Pair, pair, comparison->pairs) {
        calls[pair->call] += pair->declared;
        declared += pair->declared;
        allocating += pair->declared && (pair->counts[0].call == CALL_SLOWER || pair->counts[1].call == CALL_SLOWER);
    }
    const char *noun = first->group ? "benchmark" : "variant";
    const char *const words[] = {
        [CALL_FASTER] = is_time ? "faster" : "better", [CALL_SLOWER] = is_time ? "slower" : "worse"};
    Call leading = calls[CALL_SLOWER] || !calls[CALL_FASTER] ? CALL_SLOWER : CALL_FASTER;
    GString *text = g_string_new(NULL);
    ShortText all =
        declared == 2 ? format_short("Both %ss", noun) : format_short("All %s", format_counted(declared, noun).s);
    if (calls[CALL_VOID] == declared) {
        g_string_printf(text, "%s failed, so nothing was compared.", all.s);
        return g_string_free(text, FALSE);
    }
    if (calls[CALL_EQUIVALENT] == declared)
        g_string_printf(text, "%s are equivalent to %s, within %s", all.s, first->labels[SIDE_A],
                        verdict_margin(comparison, first).s);
    else if (calls[leading] == 0)
        g_string_printf(text, "None of %s is shown to differ from %s", format_counted(declared, noun).s,
                        first->labels[SIDE_A]);
    else
        g_string_printf(text, "%u of %s %s %s than %s", calls[leading], format_counted(declared, noun).s,
                        calls[leading] == 1 ? "is" : "are", words[leading], first->labels[SIDE_A]);
    add_changes(text, comparison, leading);
    g_string_append_c(text, '.');
    g_autoptr(GString) rest = g_string_new(NULL);
    const struct {
        guint count;
        const char *one, *several;
    } others[] = {{leading == CALL_SLOWER ? calls[CALL_FASTER] : 0, is_time ? "is faster" : "is better",
                   is_time ? "are faster" : "are better"},
                  {allocating, "allocates more", "allocate more"},
                  {calls[CALL_VOID], "failed", "failed"},
                  {calls[CALL_UNRESOLVED], "is unresolved", "are unresolved"}};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (others[i].count)
            text_list_add(rest, ", ", "%u %s", others[i].count,
                          others[i].count == 1 ? others[i].one : others[i].several);
    g_string_append_printf(text, "%s%s%s", rest->len ? " " : "", rest->str, rest->len ? "." : "");
    return g_string_free(text, FALSE);
}

char *verdict_headline(const Comparison *comparison)
{
    enum { MOST_SENTENCES = 3 };
    const Pair *first = comparison->pairs->pdata[0];
    gboolean is_stopped_early = !comparison->design->open_ended && !first->has_verdict && !first->rounds->void_reason;
    if (comparison->is_void || is_stopped_early)
        return verdict_sentence(comparison, first);
    if (comparison->design->ranks && comparison->places->len)
        return ranking_headline(comparison);
    if (comparison->rounds->len > 1 || (comparison->design->judges_all && comparison->pairs->len > MOST_SENTENCES))
        return suite_headline(comparison);
    GString *text = g_string_new(NULL);
    FOR_EACH (Pair, pair, comparison->pairs) {
        g_autofree char *sentence = verdict_sentence(comparison, pair);
        if (pair->declared)
            text_list_add(text, "\n", "%s%s%s", text_or(pair->group, ""), pair->group ? ": " : "", sentence);
    }
    return g_string_free(text, FALSE);
}
