#include "plan/method.h"

#include "base/error.h"
#include "base/paths.h"
#include "base/schema.h"
#include "stats/rule.h"

#define AT(member) .offset = offsetof(Method, member)

static const Field claim_fields[] = {
    {"cautious_rate", FIELD_SHARE, AT(cautious_rate), .max = 1},
    {"strong_rate", FIELD_SHARE, AT(strong_rate), .max = 1},
    {"floor_rate", FIELD_SHARE, AT(floor_rate), .max = 1},
    {"least_blocks", FIELD_INT, AT(least_blocks), .min = 3, .max = 1000},
    {"strong_blocks", FIELD_INT, AT(strong_blocks), .min = 3, .max = 1000},
    {"lasting_span", FIELD_SECONDS, AT(lasting_span), .max = 86400},
    {"short_share", FIELD_SHARE, AT(short_share), .min = 0.01, .max = 1},
    {"long_share", FIELD_SHARE, AT(long_share), .min = 0.01, .max = 1},
    {"alpha", FIELD_SHARE, AT(alpha), .min = 1e-6, .max = 0.5},
    {"power", FIELD_SHARE, AT(power), .min = 0.5, .max = 0.9999},
    {"high_cv", FIELD_SHARE, AT(high_cv), .max = 1},
    {"medium_cv", FIELD_SHARE, AT(medium_cv), .max = 1},
    {"least_screened", FIELD_INT, AT(least_screened), .min = 3, .max = 1000},
    {"draws", FIELD_INT, AT(draws), .min = 1, .max = 1e7},
    {"seed", FIELD_INT, AT(seed), .max = G_MAXINT},
    {"rules", FIELD_TEXTS, AT(rules)},
    {"skips", FIELD_INTS, AT(skips), .max = 1e6},
    {"thresholds", FIELD_INTS, AT(thresholds), .min = 1, .max = 199},
    {0},
};

static const Field fit_fields[] = {
    {"executions", FIELD_INT, AT(fit.executions), .min = 1, .max = 1000},
    {"sessions", FIELD_INT, AT(fit.sessions), .min = 1, .max = 100},
    {"observations", FIELD_INT, AT(fit.observations), .min = 1, .max = 1000},
    {"least_executions", FIELD_INT, AT(fit.least_executions), .min = 1, .max = 1000},
    {"least_observations", FIELD_INT, AT(fit.least_observations), .min = 1, .max = 1000},
    {"stretch", FIELD_NUMBER, AT(fit.stretch), .min = 1, .max = 100},
    {"variant_time", FIELD_SECONDS, AT(fit.variant_time), .max = 3600},
    {0},
};

static const Field survey_fields[] = {
    {"blocks", FIELD_INT, AT(survey.blocks), .min = 10, .max = 1000},
    {"command_observations", FIELD_INT, AT(survey.command_observations), .min = 1, .max = 1000},
    {"observations", FIELD_INT, AT(survey.observations), .min = 1, .max = 1000},
    {"least_rounds", FIELD_INT, AT(survey.least_rounds), .min = 5, .max = 1000},
    {"least_gain", FIELD_SHARE, AT(survey.least_gain), .max = 1},
    {"most_slowdown", FIELD_SHARE, AT(survey.most_slowdown), .max = 10},
    {0},
};

static const Field build_fields[] = {
    {"most_megabytes", FIELD_NUMBER, AT(most_build_megabytes), .max = 1e9},
    {0},
};

static const Field method_fields[] = {
    {"builds", FIELD_GROUP, .fields = build_fields},
    {"claims", FIELD_GROUP, .fields = claim_fields},
    {"fit", FIELD_GROUP, .fields = fit_fields},
    {"why", FIELD_GROUP, .fields = survey_fields},
    {"context", .type = FIELD_OTHER},
    {"condition", .type = FIELD_OTHER},
    {"preset", .type = FIELD_OTHER},
    {"compare", .type = FIELD_OTHER},
    {"energy", .type = FIELD_OTHER},
    {0},
};

static Method loaded;
static Node *files[2];

static gboolean load_layer(int layer, const char *path, GError **error)
{
    files[layer] = node_load(path, error);
    if (!files[layer] || !schema_read(method_fields, &loaded, files[layer], error))
        return FALSE;
    if (!loaded.rules || !loaded.skips || !loaded.thresholds)
        return fail_at(error, path, 0, "'rules', 'skips' and 'thresholds' each need a value");
    Rule rule;
    for (char **name = loaded.rules; *name; name++)
        if (!rule_parse(*name, &rule, error))
            return fail_located(error, path, 0);
    return TRUE;
}

gboolean method_load(GError **error)
{
    if (files[0])
        return TRUE;
    g_autofree char *shipped = path_of_conf("method.yaml");
    g_autofree char *users = path_of_user_conf("method.yaml");
    return load_layer(0, shipped, error) && (!g_file_test(users, G_FILE_TEST_EXISTS) || load_layer(1, users, error));
}

const Method *method(void)
{
    return &loaded;
}

void method_defaults(const char *key, const Node *layers[2])
{
    for (int i = 0; i < 2; i++)
        layers[i] = node_get(files[i], key);
}

double method_compare_number(const char *key)
{
    double number = 0;
    for (int i = 0; i < 2; i++)
        if (node_text(node_get(files[i], "compare"), key))
            parse_seconds(node_text(node_get(files[i], "compare"), key), &number);
    return number;
}
