#include "import/csv_number.h"

#include <string.h>

#include "base/error.h"
#include "base/units.h"

static char other_mark(char mark)
{
    return mark == '.' ? ',' : '.';
}

/* The length of the thousands separator at TEXT, or 0. */
static size_t group_separator(const char *text, char mark)
{
    static const char *const spaces[] = {" ", "'", "\u00a0", "\u202f", "\u2009", "\u2019"};
    for (size_t i = 0; i < G_N_ELEMENTS(spaces); i++)
        if (g_str_has_prefix(text, spaces[i]))
            return strlen(spaces[i]);
    return *text == other_mark(mark);
}

/* Reads TEXT as if MARK were its decimal mark. */
static gboolean read_with(const char *text, char mark, double *number, double *unit_ns)
{
    char plain[400];
    if (strlen(text) >= sizeof plain)
        return FALSE;
    size_t length = 0;
    if (*text == '+' || *text == '-')
        plain[length++] = *text++;
    size_t lead = strspn(text, G_CSET_DIGITS);
    gboolean may_group = lead >= 1 && lead <= 3 && *text != '0';
    for (size_t digits = lead, gap = 0; digits > 0; text += digits ? gap : 0) {
        memcpy(plain + length, text, digits);
        length += digits;
        text += digits;
        gap = may_group ? group_separator(text, mark) : 0;
        digits = gap && strspn(text + gap, G_CSET_DIGITS) == 3 ? 3 : 0;
    }
    if (*text == mark) {
        plain[length++] = '.';
        text++;
    }
    size_t tail = strspn(text, G_CSET_DIGITS "eE+-");
    memcpy(plain + length, text, tail);
    plain[length + tail] = '\0';
    const char *unit = text + tail + strspn(text + tail, " ");
    if (!parse_number(plain, number) || (*unit && time_unit_ns(unit) == 0))
        return FALSE;
    *unit_ns = *unit ? time_unit_ns(unit) : *unit_ns;
    return TRUE;
}

gboolean csv_number(const char *text, long line, Decimals *decimals, double *number, double *unit_ns, GError **error)
{
    text += strspn(text, " \t");
    char first = (char)(decimals->mark ? decimals->mark : decimals->guess);
    gboolean readable = read_with(text, first, number, unit_ns);
    if (readable && decimals->mark)
        return TRUE;
    double other = 0;
    double other_unit = *unit_ns;
    gboolean other_readable = read_with(text, other_mark(first), &other, &other_unit);
    if (!readable && !other_readable)
        return fail_input(error, "'%.40s' is not a number", text);
    if (decimals->mark)
        return fail_input(error, "'%.40s' does not fit the decimal mark '%c' of the other rows", text, decimals->mark);
    if (!readable) {
        decimals->mark = other_mark(first);
        *number = other;
        *unit_ns = other_unit;
    } else if (!other_readable) {
        decimals->mark = first;
    } else if (*number != other && !decimals->doubtful) {
        decimals->doubtful = g_strndup(text, 40);
        decimals->doubtful_line = line;
    }
    return TRUE;
}
