#include "import/named_dates.h"

#include <math.h>

#include "base/error.h"

enum { MONTHS = 12 };

typedef struct {
    int fields[2], year;
} NamedDate;

static gboolean read_name(const GRegex *pattern, const char *name, NamedDate *date)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, name, 0, &match))
        return FALSE;
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    int *const targets[] = {&date->fields[0], &date->fields[1], &date->year};
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
        *targets[i] = (int)g_ascii_strtoll(parts[i + 1], NULL, 10);
    return TRUE;
}

/* The month is the field that never passes 12; or if both stay below, the one that never changes. -1 if unclear. */
static int month_field(const NamedDate *dates, guint count)
{
    gboolean fits[2] = {TRUE, TRUE};
    gboolean stays[2] = {TRUE, TRUE};
    for (guint i = 0; i < count; i++) {
        for (int field = 0; field < 2; field++) {
            fits[field] = fits[field] && dates[i].fields[field] <= MONTHS;
            stays[field] = stays[field] && dates[i].fields[field] == dates[0].fields[field];
        }
    }
    if (fits[0] != fits[1])
        return fits[1];
    return fits[0] && (stays[0] || stays[1]) ? stays[1] : -1;
}

gboolean named_dates_fill(const GPtrArray *results, GError **error)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("(?<![\\d])(?<!\\d[-._])(\\d\\d?)[-._](\\d\\d?)[-._](20\\d\\d)(?!\\d)", G_REGEX_RAW, 0, NULL);
    g_autofree NamedDate *dates = g_new0(NamedDate, results->len);
    gboolean any_undated = FALSE;
    for (guint i = 0; i < results->len; i++) {
        const Result *result = results->pdata[i];
        any_undated = any_undated || isnan(result->date);
        if (!read_name(pattern, result->name, &dates[i]))
            return TRUE;
    }
    int month = month_field(dates, results->len);
    if (any_undated && month < 0)
        return fail_at(error, ((const Result *)results->pdata[0])->name, 0,
                       "in such names, the day or the month may come first; list the files in order, with --as-given");
    for (guint i = 0; any_undated && i < results->len; i++) {
        g_autoptr(GDateTime) date =
            g_date_time_new_utc(dates[i].year, dates[i].fields[month], dates[i].fields[!month], 0, 0, 0);
        ((Result *)results->pdata[i])->date = date ? (double)g_date_time_to_unix(date) : NAN;
    }
    return TRUE;
}
