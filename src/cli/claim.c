#include "present/claim.h"
#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/reading.h"
#include "model/counterparts.h"
#include "model/merge.h"

enum { MOST_WITHOUT_A_TABLE = 2 };

/* FALSE if the sides are not files, but name series of the operands. */
static gboolean files_of_sides(const Arguments *arguments, GPtrArray *files[2])
{
    gboolean exist = TRUE;
    for (int side = 0; side < 2; side++)
        FOR_EACH (char, word, arguments->sides[side].words)
            exist = reading_add_files(files[side], word) && exist;
    return arguments->loose_operands == 0 && (exist || arguments->operands->len == 0);
}

static void point_to_diff(const Inputs *before, const Inputs *after)
{
    gboolean is_plain = !before->paths[1] && !after->paths[1];
    output_remark("For one table of what changed, use: noisefloor diff %s%s %s%s", is_plain ? "" : "--baseline ",
                  before->words, is_plain ? "" : "--candidate ", after->words);
}

static gboolean claim_between_files(Claims *claims, const Arguments *arguments, GPtrArray *files[2], GError **error)
{
    g_autoptr(Inputs) before = reading_open(arguments, (const char *const *)files[0]->pdata, error);
    g_autoptr(Inputs) after = before ? reading_open(arguments, (const char *const *)files[1]->pdata, error) : NULL;
    g_autoptr(Query) baselines = after ? reading_query(arguments, before, error) : NULL;
    g_autoptr(Query) candidates = baselines ? reading_query(arguments, after, error) : NULL;
    if (!candidates)
        return FALSE;
    if (baselines->series->len > MOST_WITHOUT_A_TABLE)
        point_to_diff(before, after);
    g_autoptr(GHashTable) counterparts = counterparts_find(baselines->series, candidates->series);
    g_autoptr(GHashTable) matched = g_hash_table_new(NULL, NULL);
    FOR_EACH (Series, series, baselines->series) {
        const Series *other = g_hash_table_lookup(counterparts, series);
        g_autoptr(GError) failure = NULL;
        g_hash_table_add(matched, (void *)other);
        gboolean same = FALSE;
        if (other && !series_check_apart(series, other, &same, error))
            return FALSE;
        if (same)
            output_remark("The baseline and the candidate hold the very same samples of '%s'.", series->id.scenario);
        if (!other)
            output_remark("'%s' has no counterpart in the candidate.", series->id.scenario);
        else if (!claims_add_observed(claims, (const Study *[]){before->study, after->study},
                                      (const Series *[]){series, other}, query_lens(baselines), &failure))
            output_remark("%s.", failure->message);
    }
    FOR_EACH (Series, series, candidates->series)
        if (!g_hash_table_contains(matched, series))
            output_remark("'%s' has no counterpart in the baseline.", series->id.scenario);
    return table_rows(claims->table) > 0 ||
           fail_input(error, "the baseline and the candidate have nothing that can be compared");
}

static gboolean claim_between_series(Claims *claims, const Arguments *arguments, const Query *query, GError **error)
{
    const Series *sides[2];
    for (int side = 0; side < 2; side++) {
        sides[side] = claims_select(query, arguments->sides[side].value, error);
        if (!sides[side])
            return FALSE;
    }
    return claims_add_observed(claims, (const Study *[]){query->study, query->study}, sides, query_lens(query), error);
}

/* The name of an option that asks for something other than all of a record under its METRIC, or NULL. */
static const char *first_narrowing(const QueryText *query, const char *metric)
{
    const char *const options[][2] = {{"context", query->context},   {"condition", query->condition},
                                      {"scenario", query->scenario}, {"threads", query->threads},
                                      {"phase", query->phase},       {"skip", query->skip},
                                      {"rule", query->rule}};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        if (options[i][1])
            return options[i][0];
    return query->metric && !text_same_name(query->metric, metric) ? "metric" : NULL;
}

static gboolean claim_of_comparison(Claims *claims, const Arguments *arguments, const char *path, double difference,
                                    GError **error)
{
    g_autoptr(Inputs) inputs = reading_open(arguments, (const char *[]){path, NULL}, error);
    if (!inputs)
        return FALSE;
    const char *metric = metric_table[compared_metric(&inputs->record->plan->compare)].name;
    const char *option = first_narrowing(&arguments->query, metric);
    if (option)
        return fail_at(error, path, 0,
                       "a comparison is worded whole, under its recorded metric (%s) and rule, so --%s does not apply",
                       metric, option);
    g_autoptr(Comparison) comparison = comparison_of_record(inputs->record);
    claims_add_compared(claims, comparison, difference);
    return !comparison->is_void || fail_run(error, "the comparison is void: %s", comparison->detail);
}

static gboolean claim_of_inputs(Claims *claims, const Arguments *arguments, double difference, GError **error)
{
    const char *const *paths = arguments_operands(arguments);
    if (inputs_are_comparisons(paths) && !arguments->sides[0].value) {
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
    if (arguments->sides[0].value)
        return claim_between_series(claims, arguments, query, error);
    if (isnan(difference))
        return fail_input(error, "say what is claimed: --difference 8%%, or --baseline X --candidate Y");
    FOR_EACH (Series, series, query->series)
        claims_add_stated(claims, query->study, series, query_lens(query), difference);
    return TRUE;
}

int command_claim(const Arguments *arguments, GError **error)
{
    double difference = NAN;
    const char *stated = arguments->difference;
    gboolean sided = arguments->sides[0].value != NULL;
    if (!reading_difference(arguments, &difference, error))
        return ERROR_INPUT;
    if (sided != (arguments->sides[1].value != NULL) || (sided && stated))
        return fail_input(error, "give either --difference, or both --baseline and --candidate");
    g_autoptr(Claims) claims = claims_new();
    g_autoptr(GPtrArray) before = g_ptr_array_new_null_terminated(4, g_free, TRUE);
    g_autoptr(GPtrArray) after = g_ptr_array_new_null_terminated(4, g_free, TRUE);
    GPtrArray *files[] = {before, after};
    gboolean worded = sided && files_of_sides(arguments, files) ? claim_between_files(claims, arguments, files, error)
                                                                : claim_of_inputs(claims, arguments, difference, error);
    return !worded || !output_everywhere(arguments->sinks, claims->document, claims->table, error);
}
