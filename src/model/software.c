#include "model/software.h"

#include <string.h>

#include "base/text.h"

static const char SEPARATOR[] = "; ";

static int by_key(const void *a, const void *b, void *unused)
{
    (void)unused;
    return strcmp(a, b);
}

Software *software_new(void)
{
    return g_tree_new_full(by_key, NULL, g_free, g_free);
}

gboolean software_set(Software *software, const char *key, const char *value)
{
    if (!value || !*value)
        return g_tree_remove(software, key);
    if (g_strcmp0(g_tree_lookup(software, key), value) == 0)
        return FALSE;
    g_tree_insert(software, g_strdup(key), g_strdup(value));
    return TRUE;
}

const char *software_text(Software *software)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (GTreeNode *node = g_tree_node_first(software); node; node = g_tree_node_next(node))
        text_list_add(text, SEPARATOR, "%s %s", (char *)g_tree_node_key(node), (char *)g_tree_node_value(node));
    return text_intern(text->str);
}

char *software_difference(const char *one, const char *other)
{
    g_auto(GStrv) items = g_strsplit(one, SEPARATOR, 100);
    g_auto(GStrv) others = g_strsplit(other, SEPARATOR, 100);
    g_autoptr(GString) difference = g_string_new(NULL);
    for (char **item = items; *item; item++)
        if (!g_strv_contains((const char *const *)others, *item))
            text_list_add(difference, SEPARATOR, "%s", *item);
    return text_fit(text_or(difference->str, "not stated"), 160);
}

/* WORDS are in lower case; anything but a letter divides the words of KEY. */
static gboolean has_word(const char *key, const char *const *words)
{
    while (*key) {
        size_t length = 0;
        while (g_ascii_isalpha(key[length]))
            length++;
        char initial = g_ascii_tolower(*key);
        for (const char *const *word = words; *word; word++)
            if (**word == initial && strlen(*word) == length && g_ascii_strncasecmp(*word, key, length) == 0)
                return TRUE;
        key += MAX(length, 1);
    }
    return FALSE;
}

const char *software_commit(const char *text)
{
    g_auto(GStrv) items = g_strsplit(text, SEPARATOR, 100);
    for (char **item = items; *item; item++) {
        char *value = strrchr(*item, ' ');
        if (!value)
            continue;
        *value++ = '\0';
        if (has_word(*item, NAMES("commit", "revision", "rev", "sha")) &&
            !has_word(*item, NAMES("branch", "message", "python")) && !software_ignores(*item))
            return g_intern_string(value);
    }
    return NULL;
}

gboolean software_ignores(const char *key)
{
    static const char *const words[] = {
        "date",    "datetime",    "time",       "timestamp", "runstamp", "started", "start", "finished",
        "elapsed", "duration",    "uptime",     "load",      "loadavg",  "mhz",     "freq",  "frequency",
        "temp",    "temperature", "host",       "hostname",  "pid",      "seed",    "run",   "trial",
        "round",   "repeat",      "repetition", "iteration", "attempt",  "block",   NULL};
    return has_word(key, words);
}

gboolean software_is_named_by(const char *key)
{
    static const char *const words[] = {
        "version", "versions", "commit",    "revision", "rev",        "sha",         "branch",
        "build",   "compiler", "toolchain", "cflags",   "executable", "interpreter", "implementation",
        "python",  "jdk",      "jvm",       "software", NULL};
    return has_word(key, words) && !software_ignores(key);
}
