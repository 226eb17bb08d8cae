#include "base/units.h"

#include <math.h>
#include <string.h>

ShortText format_short(const char *format, ...)
{
    ShortText text;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(text.s, sizeof text.s, format, arguments);
    va_end(arguments);
    return text;
}

static ShortText three_digits(double value, const char *suffix)
{
    double size = fabs(value);
    if (size >= 1e12 || (size > 0 && size < 0.1))
        return format_short("%.3g%s", value, suffix);
    if (size >= 99.95 || size == 0)
        return format_short("%s%s", format_count(value).s, suffix);
    return format_short("%.*f%s", size >= 9.995 ? 1 : 2 + (size < 0.9995), value, suffix);
}

/* Each of the NULL-terminated SUFFIXES is worth STEP of the one before. */
static ShortText scaled(double value, double step, const char *const *suffixes)
{
    for (; suffixes[1] && fabs(value) >= 999.5; suffixes++)
        value /= step;
    return three_digits(value, *suffixes);
}

ShortText format_count(double count)
{
    if (!isfinite(count) || fabs(count) >= 1e15)
        return isfinite(count) ? format_short("%.3g", count) : (ShortText){"-"};
    ShortText digits = format_short("%.0f", fabs(count));
    ShortText text = {{0}};
    char *out = text.s;
    if (count <= -0.5)
        *out++ = '-';
    for (size_t i = 0, length = strlen(digits.s); i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits.s[i];
    }
    return text;
}

ShortText format_counted(double count, const char *noun)
{
    return format_short("%s %s%s", format_count(count).s, noun, count == 1 ? "" : "s");
}

ShortText format_share(double share)
{
    double size = fabs(share) * 100;
    if (!isfinite(share))
        return (ShortText){"-"};
    if (size >= 99.95 || size < 1e-9)
        return format_short("%.0f%%", size < 1e-9 ? 0 : share * 100);
    if (size < 0.005)
        return share > 0 ? (ShortText){"<0.01%"} : (ShortText){"0%"};
    return format_short("%.*f%%", size < 0.095 ? 2 : 1, share * 100);
}

ShortText format_percent(double share)
{
    return format_short("%.3g%%", share * 100);
}

ShortText format_seconds(double seconds)
{
    if (!isfinite(seconds))
        return (ShortText){"-"};
    if (seconds > 0 && seconds < 0.9995)
        return format_short("%.3g ms", seconds * 1e3);
    if (seconds < 100)
        return format_short("%.2g s", MIN(seconds, 99));
    return seconds < 5970 ? format_short("%.2g min", seconds / 60) : format_short("%.1f h", seconds / 3600);
}

ShortText format_clock(double seconds)
{
    if (!(seconds >= 0 && seconds < 1e9))
        return (ShortText){"-:--"};
    long whole = lround(seconds);
    if (whole < 3600)
        return format_short("%ld:%02ld", whole / 60, whole % 60);
    return format_short("%ld:%02ld:%02ld", whole / 3600, whole / 60 % 60, whole % 60);
}

ShortText format_value(Unit unit, double value)
{
    static const char *const times[] = {" ns", " us", " ms", " s", NULL};
    static const char *const joules[] = {" nJ", " uJ", " mJ", " J", " kJ", NULL};
    static const char *const sizes[] = {" KiB", " MiB", " GiB", " TiB", NULL};
    static const char *const rates[] = {"/s", " k/s", " M/s", " G/s", NULL};
    if (!isfinite(value))
        return (ShortText){"-"};
    switch (unit) {
    case UNIT_COUNT: return format_count(value);
    case UNIT_SHARE: return format_share(value);
    case UNIT_WHOLE_SHARE: return format_short("%s%%", format_count(100 * value).s);
    case UNIT_CHANGE:
        return format_short("%s%s", value >= 5e-5 ? "+" : "", format_share(fabs(value) < 5e-5 ? 0 : value).s);
    case UNIT_CORRELATION: return format_short("%+.2f", fabs(value) < 0.005 ? 0 : value);
    case UNIT_NS: return scaled(value, 1000, times);
    case UNIT_SECONDS: return format_seconds(value);
    case UNIT_JOULES: return value == 0 ? (ShortText){"0 J"} : scaled(value * 1e9, 1000, joules);
    case UNIT_WATTS: return three_digits(value, " W");
    case UNIT_BYTES: return value < 1000 ? format_short("%.0f B", value) : scaled(value / 1024, 1024, sizes);
    case UNIT_KIB: return scaled(value, 1024, sizes);
    case UNIT_PER_SECOND: return scaled(value, 1000, rates);
    case UNIT_GFLOPS: return three_digits(value, " GFLOP/s");
    case UNIT_GB_PER_SECOND: return three_digits(value, " GB/s");
    default: return three_digits(value, "");
    }
}

ShortText format_exact(double value)
{
    if (!isfinite(value))
        return (ShortText){""};
    if (fabs(value) < 1e15 && value == floor(value))
        return format_short("%lld", (long long)value);
    ShortText text;
    g_ascii_formatd(text.s, sizeof text.s, "%.15g", value);
    if (g_ascii_strtod(text.s, NULL) != value)
        g_ascii_dtostr(text.s, sizeof text.s, value);
    return text;
}

double time_unit_ns(const char *name)
{
    static const struct {
        const char *name;
        double ns;
    } units[] = {
        {"ns", 1},      {"nsec", 1},       {"nanos", 1},          {"nanoseconds", 1}, {"us", 1e3},
        {"usec", 1e3},  {"micros", 1e3},   {"microseconds", 1e3}, {"µs", 1e3},        {"μs", 1e3},
        {"ms", 1e6},    {"msec", 1e6},     {"millis", 1e6},       {"s", 1e9},         {"milliseconds", 1e6},
        {"sec", 1e9},   {"secs", 1e9},     {"second", 1e9},       {"seconds", 1e9},   {"m", 6e10},
        {"min", 6e10},  {"minutes", 6e10}, {"h", 3.6e12},         {"hr", 3.6e12},     {"hours", 3.6e12},
        {"d", 8.64e13}, {"day", 8.64e13},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (g_ascii_strcasecmp(name, units[i].name) == 0)
            return units[i].ns;
    return 0;
}

/* Reads a finite decimal number and returns what follows its trailing spaces, or NULL. */
static const char *leading_number(const char *text, double *number)
{
    char *end = NULL;
    *number = g_ascii_strtod(text, &end);
    if (end == text || !isfinite(*number) || text + strspn(text, " +-.eE" G_CSET_DIGITS) < end)
        return NULL;
    return end + strspn(end, " ");
}

gboolean parse_number(const char *text, double *number)
{
    const char *rest = leading_number(text, number);
    return rest && !*rest;
}

gboolean parse_seconds(const char *text, double *seconds)
{
    if (parse_number(text, seconds))
        return TRUE;
    *seconds = 0;
    do {
        double count = 0;
        const char *unit = leading_number(text, &count);
        if (!unit)
            return FALSE;
        size_t length = strcspn(unit, " " G_CSET_DIGITS);
        double ns = time_unit_ns(format_short("%.*s", (int)length, unit).s);
        if (ns == 0)
            return FALSE;
        *seconds += count * ns / 1e9;
        text = unit + length + strspn(unit + length, " ");
    } while (*text);
    return TRUE;
}

gboolean parse_percent(const char *text, double *share)
{
    const char *rest = leading_number(text, share);
    *share /= 100;
    return rest && (!*rest || strcmp(rest, "%") == 0);
}

double parse_date(const char *text)
{
    g_autofree char *whole =
        g_strconcat(text ? text : "", text && strlen(text) == strlen("2000-01-01") ? "T00:00:00" : "", NULL);
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(whole, utc);
    return date ? (double)g_date_time_to_unix(date) + g_date_time_get_microsecond(date) / 1e6 : NAN;
}
