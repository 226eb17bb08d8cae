#include "runner/reply.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"

Reply *reply_parse(const char *line, GError **error)
{
    static const char *const verbs[] = {"ready", "done", "failed", NULL};
    g_autoptr(Reply) reply = g_new0(Reply, 1);
    reply->words = g_strsplit(line, "\t", -1);
    int verb = *line ? text_index(reply->words[0], verbs) : -1;
    for (int i = 1; verb >= 0 && reply->words[i]; i++)
        if (!strchr(reply->words[i], '='))
            verb = -1;
    if (verb < 0) {
        g_autofree char *shown = text_fit(line, 60);
        fail_run(error, "the worker answered outside the protocol: '%s'", shown);
        return NULL;
    }
    reply->verb = verb;
    return g_steal_pointer(&reply);
}

void reply_free(Reply *reply)
{
    if (!reply)
        return;
    g_strfreev(reply->words);
    g_free(reply);
}

const char *reply_text(const Reply *reply, const char *key)
{
    size_t length = strlen(key);
    for (char **field = reply->words + 1; *field; field++)
        if (strncmp(*field, key, length) == 0 && (*field)[length] == '=')
            return *field + length + 1;
    return NULL;
}

double reply_number(const Reply *reply, const char *key)
{
    const char *text = reply_text(reply, key);
    double number = 0;
    return text && parse_number(text, &number) ? number : NAN;
}

double reply_operation_ns(const Reply *reply)
{
    return fmax(reply_number(reply, "wall_ns"), 0) / fmax(reply_number(reply, "repeats"), 1);
}

static gboolean holds_time(const char *key)
{
    static const char *const endings[] = {"time", "timestamp", "elapsed", "duration", "latency", "seconds",
                                          "s",    "ms",        "us",      "ns",       NULL};
    const char *last = strrchr(key, '.') + 1;
    const char *ending = strrchr(last, '_');
    return text_index(ending ? ending + 1 : last, endings) >= 0 && (ending || strlen(last) > 2);
}

static char *normalised(const char *key, const char *value)
{
    double number = 0;
    char digits[DBL_MAX_10_EXP + 16];
    if (parse_number(value, &number))
        value = g_ascii_formatd(digits, sizeof digits, "%.10f", fabs(number) < 5e-11 ? 0 : number);
    return g_strdup_printf("%s=%s\n", key, value);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

char *reply_output_hash(const Reply *reply)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new_null_terminated(8, g_free, TRUE);
    for (char **field = reply->words + 1; *field; field++) {
        const char *value = strchr(*field, '=') + 1;
        g_autofree char *key = g_strndup(*field, value - 1 - *field);
        if (g_str_has_prefix(key, "out.") && !holds_time(key))
            g_ptr_array_add(lines, normalised(key, value));
    }
    if (lines->len == 0)
        return NULL;
    g_ptr_array_sort(lines, by_text);
    g_autofree char *summary = g_strjoinv("", (char **)lines->pdata);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, summary, -1);
}
