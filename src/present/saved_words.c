#include "present/saved_words.h"

#include <string.h>

#include "base/each.h"

static gboolean is_speed(const Measure *measure)
{
    return metric_table[measure->metric].column <= COLUMN_CPU;
}

const char *saved_word(const Measure *measure, Finding finding)
{
    if (is_speed(measure) || finding > FINDING_FASTER)
        return finding_names[finding];
    return finding == FINDING_SLOWER ? "worse" : "better";
}

Tone saved_tone(Finding finding, double change)
{
    if (finding <= FINDING_FASTER)
        return finding == FINDING_SLOWER ? TONE_BAD : TONE_GOOD;
    return finding <= FINDING_DRIFT && change > 0 ? TONE_WARNING : TONE_PLAIN;
}

const char *saved_metric_word(const Measure *measure)
{
    if (measure->metric == METRIC_ALLOCATED_BYTES)
        return "bytes";
    return measure->metric == METRIC_WALL ? "time" : measure_name(measure);
}

ShortText saved_change(const Measure *measure, double change, double before, double after)
{
    if (measure->is_count)
        return format_short("%s to %s", format_value(measure->unit, before).s, format_value(measure->unit, after).s);
    return format_value(UNIT_CHANGE, measure_ratio(measure, change) - 1);
}

ShortText saved_interval(const Measure *measure, double low, double high)
{
    double ends[] = {100 * (measure_ratio(measure, low) - 1), 100 * (measure_ratio(measure, high) - 1)};
    if (!(high > low) || measure->is_count)
        return (ShortText){""};
    int decimals = fabs(ends[1] - ends[0]) < 3 || fmax(fabs(ends[0]), fabs(ends[1])) < 10;
    return format_short("%+.*f to %+.*f%%", decimals, fmin(ends[0], ends[1]), decimals, fmax(ends[0], ends[1]));
}

size_t saved_common_start(const GPtrArray *names)
{
    enum { WORTH_IT = 12 };
    const char *first = names->len > 1 ? names->pdata[0] : "";
    size_t common = strlen(first);
    FOR_EACH (char, name, names) {
        size_t same = 0;
        while (same < common && name[same] == first[same] && name[same + 1])
            same++;
        common = same;
    }
    while (common > 0 && !strchr("/.:", first[common - 1]))
        common--;
    return common >= WORTH_IT && !memchr(first, ' ', common) ? common : 0;
}

char *saved_names_heading(const GPtrArray *names, size_t common)
{
    return common ? g_strdup_printf("%.*s*", (int)common, (const char *)names->pdata[0]) : g_strdup("benchmark");
}

ShortText saved_requirement(SavedRule rule, Proof proof)
{
    static const char *const words[] = {
        [PROOF_UNDECIDED] = "undecided", [PROOF_PROVED] = "met", [PROOF_REFUTED] = "refuted"};
    return rule.required ? format_short(" The requirement is %s.", words[proof]) : (ShortText){""};
}
