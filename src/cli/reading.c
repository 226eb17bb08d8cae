#include "cli/reading.h"

#include <glob.h>

#include "base/each.h"
#include "base/error.h"
#include "cli/output.h"
#include "plan/method.h"

Inputs *reading_open(const Arguments *arguments, const char *const *paths, GError **error)
{
    if (!*paths) {
        fail_input(error, "name a record or a file of results; `noisefloor run` makes a record");
        return NULL;
    }
    Inputs *inputs = inputs_open(paths, &arguments->import, error);
    if (inputs)
        FOR_EACH (char, note, inputs->study->notes)
            output_remark("%s", note);
    return inputs;
}

static void explain_missing_memory(const Query *query)
{
    for (guint i = 0; i < query->metric_count; i++) {
        FOR_EACH (Series, series, query->series) {
            if (query->metrics[i] == METRIC_MEMORY && series->no_memory) {
                output_remark("The memory of '%s' is not read: %s.", series->id.scenario, series->no_memory);
                return;
            }
        }
    }
}

Query *reading_query(const Arguments *arguments, const Inputs *inputs, GError **error)
{
    if (!method_load(error))
        return NULL;
    g_autoptr(Query) query = query_new(inputs->study, inputs->record ? inputs->record->plan->thresholds : NULL);
    if (!query_read(query, &arguments->query, error))
        return NULL;
    explain_missing_memory(query);
    return query_check(query, error) ? g_steal_pointer(&query) : NULL;
}

gboolean reading_difference(const Arguments *arguments, double *difference, GError **error)
{
    const char *text = arguments->difference;
    *difference = NAN;
    return !text || (parse_percent(text, difference) && *difference > 0 && *difference <= 2) ||
           fail_input(error, "--difference takes a percentage above 0 and up to 200, not '%s'", text);
}

gboolean reading_add_files(GPtrArray *files, const char *text)
{
    g_auto(GStrv) patterns = g_strsplit(text, ",", g_file_test(text, G_FILE_TEST_EXISTS) ? 1 : -1);
    guint before = files->len;
    for (char **pattern = patterns; *pattern; pattern++) {
        glob_t found = {0};
        if (g_file_test(*pattern, G_FILE_TEST_EXISTS) || glob(*pattern, GLOB_TILDE, NULL, &found) != 0)
            g_ptr_array_add(files, g_strdup(*pattern));
        for (size_t i = 0; i < found.gl_pathc; i++)
            g_ptr_array_add(files, g_strdup(found.gl_pathv[i]));
        globfree(&found);
    }
    return files->len > before && g_file_test(files->pdata[before], G_FILE_TEST_EXISTS);
}

gboolean reading_saved_rule(const Arguments *arguments, SavedRule *rule, GError **error)
{
    *rule = SAVED_RULE_DEFAULT;
    rule->required = arguments->require != NULL;
    if (rule->required && !text_same_name(arguments->require, "not-slower"))
        return fail_input(error, "results that were recorded apart can only be required to be not-slower; `noisefloor "
                                 "compare` can prove more");
    if (rule->required && !arguments->margin)
        return fail_input(error, "--require needs an explicit margin, such as --margin 2%%");
    if (arguments->margin &&
        !(parse_percent(arguments->margin, &rule->margin) && rule->margin >= 0 && rule->margin < 1))
        return fail_input(error, "--margin takes a percentage under 100, not '%s'", arguments->margin);
    if (arguments->query.metric)
        rule->metric = metric_find(text_same_name(arguments->query.metric, "time") ? "wall" : arguments->query.metric,
                                   FALSE, error);
    return !arguments->query.metric || rule->metric != METRIC_AUTO;
}
