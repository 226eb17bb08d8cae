#include "plan/sweep.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "plan/parameters.h"

/* A comma that is part of a value is written \, */
static void add_list(Node *values, const char *text)
{
    g_auto(GStrv) items = g_regex_split_simple("(?<!\\\\),", text, 0, 0);
    for (char **item = items; *item; item++) {
        g_autoptr(GString) value = g_string_new(*item);
        g_string_replace(value, "\\,", ",", 0);
        node_add(values, NULL, node_scalar(value->str));
    }
}

static int decimals_of(const char *number)
{
    const char *point = strchr(number, '.');
    return point ? (int)strlen(point + 1) : 0;
}

static gboolean parse_decimal(const char *text, double *number)
{
    return g_regex_match_simple("^-?(\\d{1,15}|\\d{0,9}\\.\\d{1,9})$", text, 0, 0) && parse_number(text, number);
}

/* The numbers have as many decimals as the first or the step was typed with. */
static gboolean add_scan(Node *values, const char *text, const char *step_text, GError **error)
{
    g_auto(GStrv) ends = g_strsplit(text, " ", -1);
    double least = 0;
    double most = 0;
    double step = 0;
    if (g_strv_length(ends) != 2 || !parse_decimal(ends[0], &least) || !parse_decimal(ends[1], &most) || least > most)
        return fail_input(error, "-P takes a name and two numbers, the smaller first, as in: -P level 1 9");
    if (!parse_decimal(text_or(step_text, "1"), &step) || step <= 0)
        return fail_input(error, "-D takes a number above 0, not '%s'", step_text);
    if (!step_text && (least != floor(least) || most != floor(most)))
        return fail_input(error, "-P with decimals needs a step, such as -D 0.1");
    ShortText format = format_short("%%.%df", MAX(decimals_of(ends[0]), decimals_of(text_or(step_text, ""))));
    int steps = (int)fmin(floor((most - least) / step + 1e-9), SCENARIO_MOST_COMBINATIONS);
    for (int i = 0; i <= steps; i++) {
        double value = least + i * step;
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        node_add(values, NULL,
                 node_scalar(g_ascii_formatd(digits, sizeof digits, format.s, fabs(value) < step / 1e9 ? 0 : value)));
    }
    return TRUE;
}

/* A -D goes with the -P before it, or with the first if it comes before them all. */
static const char *step_for(const GPtrArray *options, guint scan)
{
    const char *step = NULL;
    int owner = -1;
    for (guint i = 0; i < options->len; i++) {
        const char *option = options->pdata[i];
        if (*option == 'P' && owner >= 0 && i == scan)
            step = NULL;
        if (*option == 'P')
            owner = (int)i;
        else if (*option == 'D' && (owner < 0 || owner == (int)scan))
            step = option + 1;
    }
    return step;
}

static gboolean add_parameter(Node *parameters, const GPtrArray *options, guint index, GError **error)
{
    const char *option = options->pdata[index];
    g_auto(GStrv) words = g_strsplit(option + 1, " ", 2);
    if (g_strv_length(words) != 2 || !g_regex_match_simple("^[\\w.-]+$", words[0], 0, 0))
        return fail_input(error, "-%c takes a plain name first, as in: %s", *option,
                          *option == 'L' ? "-L tool gzip,xz" : "-P level 1 9");
    if (node_get(parameters, words[0]))
        return fail_input(error, "the parameter '%s' is given twice", words[0]);
    Node *values = node_add(parameters, words[0], node_new(NODE_LIST));
    if (*option == 'P')
        return add_scan(values, words[1], step_for(options, index), error);
    add_list(values, words[1]);
    return TRUE;
}

GPtrArray *sweep_combinations(const GPtrArray *options, GError **error)
{
    g_autoptr(Node) parameters = node_new(NODE_MAP);
    int spare_scans = 0;
    for (guint i = 0; i < options->len; i++) {
        char letter = *(const char *)options->pdata[i];
        spare_scans += (letter == 'P') - (letter == 'D');
        if (letter != 'D' && !add_parameter(parameters, options, i, error))
            return NULL;
    }
    if (spare_scans >= 0)
        return parameters_combine(parameters, error);
    fail_input(error, "each -D needs a -P, as in: -P delay 0.3 0.7 -D 0.2");
    return NULL;
}
