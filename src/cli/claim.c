#include <glob.h>

#include "audit/verdicts.h"
#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/reading.h"

static const char *const side_names[] = {"baseline", "candidate"};

/* A file, a pattern, or several of either with commas between. */
static gboolean add_files(GPtrArray *files, const char *text)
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

/* Operands that follow a side's option are its files too, as when the shell has expanded a pattern. */
static gboolean files_of_sides(const Arguments *arguments, GPtrArray *sides[2])
{
    int side = -1;
    gboolean exist = TRUE;
    FOR_EACH (Given, given, arguments->given) {
        if (given->option)
            side = text_index(given->option->name, (const char *const[]){side_names[0], side_names[1], NULL});
        if (side >= 0)
            exist = add_files(sides[side], given->value) && exist;
        else if (!given->option)
            return FALSE;
    }
    return exist || arguments->operands->len == 0;
}

/* Each side numbers its namesakes by itself, so the names as given count for most. 0 for no namesake. */
static int likeness(const Series *series, const Series *other)
{
    const Identity *a = &series->given;
    const Identity *b = &other->given;
    if (a->scenario != b->scenario || a->threads != b->threads)
        return 0;
    const gboolean traits[] = {a->condition == b->condition && a->context == b->context, a->machine == b->machine,
                               a->definition == b->definition, a->software == b->software,
                               series->id.scenario == other->id.scenario && series->id.context == other->id.context};
    int score = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(traits); i++)
        score = 2 * score + traits[i];
    return score;
}

static const Series *only_with_stem(const Query *query, const char *stem)
{
    const Series *found = NULL;
    FOR_EACH (Series, series, query->series) {
        if (series->stem != stem)
            continue;
        if (found)
            return NULL;
        found = series;
    }
    return found;
}

static const Series *counterpart(const Series *series, const Query *baselines, const Query *candidates)
{
    if (baselines->series->len == 1 && candidates->series->len == 1)
        return candidates->series->pdata[0];
    const Series *found = NULL;
    int best = 0;
    FOR_EACH (Series, other, candidates->series) {
        int score = likeness(series, other);
        if (score >= best)
            found = score > best ? other : NULL;
        best = MAX(best, score);
    }
    /* The sides may differ in just a parameter, such as the revision. */
    if (best == 0 && series->stem && only_with_stem(baselines, series->stem))
        return only_with_stem(candidates, series->stem);
    return found;
}

/* A side that holds some of the other's samples is drawn towards it. Two that hold just the same are merely equal. */
static gboolean check_apart(const Series *baseline, const Series *candidate, GError **error)
{
    guint shared = series_shared_samples(baseline, candidate);
    if (shared &&
        (shared != series_shared_samples(baseline, baseline) || shared != series_shared_samples(candidate, candidate)))
        return fail_input(error, "%s of '%s' are in both the baseline and the candidate; give each file to one side",
                          format_counted(shared, "sample").s, baseline->id.scenario);
    if (shared)
        output_remark("The baseline and the candidate hold the very same samples of '%s'.", baseline->id.scenario);
    return TRUE;
}

static gboolean claim_between_files(Claims *claims, const Arguments *arguments, GPtrArray *files[2], GError **error)
{
    g_autoptr(Inputs) before = reading_open(arguments, (const char *const *)files[0]->pdata, error);
    g_autoptr(Inputs) after = before ? reading_open(arguments, (const char *const *)files[1]->pdata, error) : NULL;
    g_autoptr(Query) baselines = after ? reading_query(arguments, before, error) : NULL;
    g_autoptr(Query) candidates = baselines ? reading_query(arguments, after, error) : NULL;
    if (!candidates)
        return FALSE;
    g_autoptr(GPtrArray) unmatched = g_ptr_array_new();
    g_ptr_array_extend(unmatched, candidates->series, NULL, NULL);
    FOR_EACH (Series, series, baselines->series) {
        const Series *other = counterpart(series, baselines, candidates);
        g_autoptr(GError) failure = NULL;
        g_ptr_array_remove(unmatched, (void *)other);
        if (other && !check_apart(series, other, error))
            return FALSE;
        if (!other)
            output_remark("'%s' has no counterpart in the candidate.", series->id.scenario);
        else if (!claims_add_observed(claims, (const Study *[]){before->study, after->study},
                                      (const Series *[]){series, other}, query_lens(baselines), &failure))
            output_remark("%s.", failure->message);
    }
    FOR_EACH (Series, series, unmatched)
        output_remark("'%s' has no counterpart in the baseline.", series->id.scenario);
    return table_rows(claims->table) > 0 ||
           fail_input(error, "the baseline and the candidate have nothing that can be compared");
}

static gboolean claim_between_series(Claims *claims, const Arguments *arguments, const Query *query, GError **error)
{
    const Series *sides[2];
    for (int side = 0; side < 2; side++) {
        sides[side] = claims_select(query, arguments_get(arguments, side_names[side]), error);
        if (!sides[side])
            return FALSE;
    }
    return claims_add_observed(claims, (const Study *[]){query->study, query->study}, sides, query_lens(query), error);
}

static gboolean claim_of_comparison(Claims *claims, const Arguments *arguments, const char *path, double difference,
                                    GError **error)
{
    g_autoptr(Inputs) inputs = reading_open(arguments, (const char *[]){path, NULL}, error);
    if (!inputs)
        return FALSE;
    const char *metric = compare_metric_names[inputs->record->plan->compare.metric];
    FOR_EACH (Given, given, arguments->given)
        if (given->option && given->option->destination == TO_QUERY &&
            !(g_str_equal(given->option->name, "metric") && text_same_name(given->value, metric)))
            return fail_at(
                error, path, 0,
                "a comparison is worded whole, under its recorded metric (%s) and rule, so --%s does not apply", metric,
                given->option->name);
    g_autoptr(Comparison) comparison = comparison_of_record(inputs->record);
    claims_add_compared(claims, comparison, difference);
    return !comparison->is_void || fail_run(error, "the comparison is void: %s", comparison->detail);
}

static gboolean claim_of_inputs(Claims *claims, const Arguments *arguments, double difference, GError **error)
{
    const char *const *paths = arguments_operands(arguments);
    if (inputs_are_comparisons(paths) && !arguments_get(arguments, "baseline")) {
        while (*paths && claim_of_comparison(claims, arguments, *paths, difference, error))
            paths++;
        return !*paths;
    }
    g_autoptr(Inputs) inputs = reading_open(arguments, paths, error);
    g_autoptr(Query) query = inputs ? reading_query(arguments, inputs, error) : NULL;
    if (!query)
        return FALSE;
    if (query->metric_count > 1 || query->rule_count > 1)
        return fail_input(error, "a claim has one metric and one rule");
    if (arguments_get(arguments, "baseline"))
        return claim_between_series(claims, arguments, query, error);
    if (isnan(difference))
        return fail_input(error, "say what is claimed: --difference 8%%, or --baseline X --candidate Y");
    FOR_EACH (Series, series, query->series)
        claims_add_stated(claims, query->study, series, query_lens(query), difference);
    return TRUE;
}

int command_claim(const Arguments *arguments, GError **error)
{
    Format format = FORMAT_TEXT;
    double difference = NAN;
    const char *stated = arguments_get(arguments, "difference");
    gboolean sided = arguments_get(arguments, "baseline") != NULL;
    if (!output_format(arguments, &format, error))
        return 1;
    if (stated && !(parse_percent(stated, &difference) && difference > 0 && difference <= 2))
        return fail_input(error, "--difference takes a percentage above 0 and up to 200, not '%s'", stated);
    if (sided != (arguments_get(arguments, "candidate") != NULL) || (sided && stated))
        return fail_input(error, "give either --difference, or both --baseline and --candidate");
    g_autoptr(Claims) claims = claims_new();
    g_autoptr(GPtrArray) before = g_ptr_array_new_null_terminated(4, g_free, TRUE);
    g_autoptr(GPtrArray) after = g_ptr_array_new_null_terminated(4, g_free, TRUE);
    GPtrArray *files[] = {before, after};
    gboolean worded = sided && files_of_sides(arguments, files) ? claim_between_files(claims, arguments, files, error)
                                                                : claim_of_inputs(claims, arguments, difference, error);
    return !worded || !output_result(claims->document, claims->table, format, error);
}
