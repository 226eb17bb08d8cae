#include "import/go_log.h"

#include <string.h>

static const char SPACE[] = " \t";

void log_remove_colours(GString *text)
{
    char *kept = memchr(text->str, '\033', text->len);
    if (!kept)
        return;
    for (const char *at = kept; *at;) {
        if (at[0] == '\033' && (at[1] == '[' || at[1] == '(')) {
            at += 2 + strspn(at + 2, "0123456789;:?");
            at += g_ascii_isalpha(*at);
        } else {
            *kept++ = *at++;
        }
    }
    g_string_truncate(text, kept - text->str);
}

char *log_learn_prefix(char *line, LogPrefix *prefix)
{
    char *key = strstr(line, "goos:");
    if (!key)
        return NULL;
    const char *value = key + strlen("goos:");
    value += strspn(value, SPACE);
    value += strspn(value, G_CSET_a_2_z G_CSET_DIGITS);
    if (value[strspn(value, " \t\r")])
        return NULL;
    /* Plain words before it are what a benchmark printed without a newline. */
    gboolean stamped = strcspn(line, G_CSET_DIGITS "|]>") < (size_t)(key - line);
    *prefix = (LogPrefix){0, (int)strspn(line, SPACE)};
    for (const char *at = line + prefix->spaces; stamped && at + strcspn(at, SPACE) < key;) {
        at += strcspn(at, SPACE);
        prefix->words++;
        prefix->spaces = (int)strspn(at, SPACE);
        at += prefix->spaces;
    }
    return key;
}

char *log_skip_prefix(char *line, LogPrefix prefix)
{
    for (int word = 0; word < prefix.words; word++) {
        line += strspn(line, SPACE);
        line += strcspn(line, SPACE);
    }
    return line + MIN(strspn(line, SPACE), (size_t)prefix.spaces);
}
