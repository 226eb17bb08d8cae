#include "import/go_config.h"

#include <string.h>

#include "base/each.h"
#include "base/error.h"
#include "model/software.h"

enum { MOST_KEYS = 1000 };

struct GoConfig {
    Software *software;
    const char *text;        /* of the software; NULL when that has changed */
    GHashTable *printed;     /* keys that benchmarks print */
    GPtrArray *in_benchmark; /* keys set since a benchmark was named */
    GPtrArray *fresh;        /* keys that have appeared since the last result */
    GHashTable *local;       /* keys that appeared between two results of this process, and end with it */
    gboolean has_results;    /* in this process */
};

GoConfig *go_config_new(void)
{
    GoConfig *config = g_new0(GoConfig, 1);
    config->software = software_new();
    config->printed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    config->in_benchmark = g_ptr_array_new_with_free_func(g_free);
    config->fresh = g_ptr_array_new_with_free_func(g_free);
    config->local = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return config;
}

void go_config_free(GoConfig *config)
{
    g_tree_unref(config->software);
    g_hash_table_unref(config->printed);
    g_ptr_array_unref(config->in_benchmark);
    g_ptr_array_unref(config->fresh);
    g_hash_table_unref(config->local);
    g_free(config);
}

const char *go_config_split(char *line)
{
    if (!g_ascii_islower(*line))
        return NULL;
    char *colon = line + strcspn(line, ": \t" G_CSET_A_2_Z);
    if (*colon != ':' || (colon[1] && !g_ascii_isspace(colon[1])))
        return NULL;
    *colon = '\0';
    return g_strstrip(colon + 1);
}

static void change(GoConfig *config, const char *key, const char *value)
{
    if (software_set(config->software, key, value))
        config->text = NULL;
}

/* The tools around a benchmark start their messages in the same way. "go: 1.22" is a version, though. */
static gboolean is_message(const char *key, const char *value)
{
    static const char *const speakers[] = {"panic", "signal", "testing", "error", "warning", "info", "debug",
                                           "fatal", "hint",   "remote",  "make",  "bash",    "sh",   NULL};
    return g_strv_contains(speakers, key) || (g_str_equal(key, "go") && strchr(value, ' '));
}

gboolean go_config_set(GoConfig *config, const char *key, const char *value, gboolean in_benchmark, GError **error)
{
    if (is_message(key, value) || software_ignores(key) || g_hash_table_contains(config->printed, key))
        return TRUE;
    if (!g_tree_lookup(config->software, key))
        g_ptr_array_add(config->fresh, g_strdup(key));
    if (in_benchmark)
        g_ptr_array_add(config->in_benchmark, g_strdup(key));
    if (g_hash_table_remove(config->local, key))
        g_ptr_array_add(config->fresh, g_strdup(key));
    change(config, key, value);
    return g_tree_nnodes(config->software) <= MOST_KEYS ||
           fail_input(error, "over the limit of %d keys in 'key: value' lines", MOST_KEYS);
}

void go_config_end_benchmark(GoConfig *config, gboolean finished)
{
    if (config->in_benchmark->len == 0)
        return;
    FOR_EACH (char, key, config->in_benchmark) {
        if (finished) {
            change(config, key, NULL);
            g_hash_table_add(config->printed, g_strdup(key));
        }
    }
    g_ptr_array_set_size(config->in_benchmark, 0);
}

void go_config_start_process(GoConfig *config)
{
    GHashTableIter local;
    void *key = NULL;
    g_hash_table_iter_init(&local, config->local);
    while (g_hash_table_iter_next(&local, &key, NULL))
        change(config, key, NULL);
    g_hash_table_remove_all(config->local);
    config->has_results = FALSE;
}

const char *go_config_software(GoConfig *config)
{
    if (config->fresh->len) {
        FOR_EACH (char, key, config->fresh)
            if (config->has_results)
                g_hash_table_add(config->local, g_strdup(key));
        g_ptr_array_set_size(config->fresh, 0);
    }
    config->has_results = TRUE;
    if (!config->text)
        config->text = software_text(config->software);
    return config->text;
}
