#include "views/compare_fields.h"

#include <string.h>

#include "base/each.h"
#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "plan/catalog.h"

static void row_free(FormRow *row)
{
    g_free(row->values[0]);
    g_free(row->values[1]);
    g_free(row);
}

static void add_row(GPtrArray *rows, const char *label, const char *help, const Option *option)
{
    g_ptr_array_add(rows, g_memdup2(&(FormRow){label, help, option, {NULL, NULL}}, sizeof(FormRow)));
}

GPtrArray *compare_fields_new(void)
{
    GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)row_free);
    add_row(rows, "A", "The baseline: a command as in a shell, a Python file, or a scenario's name.", NULL);
    add_row(rows, "B", "What is compared with A. Leave it as A to compare two thread counts or two folders.", NULL);
    add_row(rows, "", "", NULL);
    add_row(rows, "others", "More variants, each in quotes.", NULL);
    add_row(rows, "bisect", "Two git revisions, such as v1.0 main, to find the commit between them that changed A.",
            NULL);
    const char *const *common =
        NAMES("margin", "require", "metric", "duet", "rev", "build", "harness", "filter", "parameter-list",
              "parameter-scan", "parameter-step-size", "dir", "env", "threads", "prepare", "max-time", "fixed");
    for (const char *const *name = common; *name; name++)
        add_row(rows, *name, request_option(*name)->help, request_option(*name));
    for (const Option *option = request_options; option->name; option++) {
        gboolean is_variant = option->destination == TO_NAMED || option->destination == TO_PYTHON;
        if ((option->commands & FOR_COMPARE) && !is_variant && !g_strv_contains(common, option->name))
            add_row(rows, option->name, option->help, option);
    }
    return rows;
}

GStrv form_row_choices(const FormRow *row)
{
    static const char *const lists[][2] = {{"A", "scenarios"},
                                           {"B", "scenarios"},
                                           {"preset", "presets"},
                                           {"context", "contexts"},
                                           {"condition", "conditions"}};
    static const char *const usual[][2] = {
        {"margin", "0.5% 1% 2% 5% 10%"}, {"threads", "1 2 1,2 1,4"},   {"require", "faster not-slower equivalent"},
        {"stdout", "drain discard"},     {"shell", "none sh bash"},    {"harness", "c go gbench"},
        {"unit", "ns us ms s"},          {"ignore-failure", "1 1-125"}};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        if (g_str_equal(row->label, lists[i][0]))
            return catalog_names(lists[i][1]);
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++)
        if (g_str_equal(row->label, usual[i][0]))
            return g_strsplit(usual[i][1], " ", -1);
    if (g_str_equal(row->label, "metric"))
        return metric_names(TRUE);
    return g_strsplit(row->option && !row->option->argument ? "yes" : "", " ", -1);
}

/* PATH as it is found from anywhere, if it lay in FOLDER. */
static char *found_in(const char *folder, const char *path)
{
    g_autofree char *there = path && folder ? path_resolve(path, folder) : NULL;
    return there && g_file_test(there, G_FILE_TEST_EXISTS) ? g_steal_pointer(&there) : g_strdup(path);
}

void compare_fields_fill(GPtrArray *rows, const Record *record, const Series *series)
{
    const Plan *plan = record->plan;
    const Scenario *scenario = item_find(plan->scenarios, series->given.scenario);
    if (!scenario)
        return;
    g_autofree char *here = g_get_current_dir();
    g_autofree char *folder = plan_folder_of(plan, scenario);
    gboolean is_python = scenario->workload.kind == WORKLOAD_PYTHON;
    const Workload *workload = &scenario->workload;
    g_autofree char *typed = found_in(is_python ? scenario->origin : NULL, scenario_typed(scenario));
    if (workload->benchmark && !workload->results)
        text_take(&typed, g_strconcat(typed, "::", workload->benchmark, NULL));
    g_autofree char *input = found_in(plan->folder, scenario->input);
    g_autofree char *variables = text_shell_words(scenario->env);
    ShortText threads = format_exact(series->id.threads);
    ShortText batch = format_exact(scenario->workload.batch);
    g_autoptr(GString) codes = g_string_new(NULL);
    for (guint i = 0; scenario->exit_codes && i < scenario->exit_codes->len; i++)
        text_list_add(codes, ",", "%d", g_array_index(scenario->exit_codes, int, i));
    ShortText timeout = format_exact(scenario->timeout);
    const char *const kept[][2] = {
        {"A", typed},
        {"dir", scenario_is_users(scenario) && !g_str_equal(folder, here) ? folder : NULL},
        {"env", variables},
        {"interpreter", scenario->interpreter},
        {"build", scenario->build},
        {"setup", scenario->setup},
        {"prepare", scenario->prepare},
        {"cleanup", scenario->cleanup},
        {"input", input},
        {"shell", scenario->shell_program},
        {"harness", workload->harness ? harness_names[workload->harness] : NULL},
        {"results", workload->results},
        {"time-from", workload->time_from},
        {"unit", workload->unit},
        {"ignore-failure", codes->len ? codes->str : NULL},
        {"batch", scenario->workload.batch && scenario->workload.text ? batch.s : NULL},
        {"output", scenario->output},
        {"stdout", scenario->stdout_mode == OUTPUT_DISCARD ? "discard" : NULL},
        {"timeout", scenario->timeout > 0 ? timeout.s : NULL},
        {"threads", series->id.threads ? threads.s : NULL},
        {"context", g_str_equal(series->given.context, "local") ? NULL : series->given.context},
    };
    FOR_EACH (FormRow, row, rows) {
        text_take(&row->values[0], NULL);
        text_take(&row->values[1], NULL);
        for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
            if (g_str_equal(row->label, kept[i][0]))
                row->values[0] = g_strdup(text_or(kept[i][1], NULL));
    }
}

typedef struct {
    Request *request;
    GString *line;
    GError **error;
} Filling;

static gboolean add(const Filling *filling, const Option *option, const char *value)
{
    g_autofree char *word = text_shell_word(text_or(value, ""));
    if (option)
        g_string_append_printf(filling->line, " --%s", option->name);
    if (!option || option->argument)
        g_string_append_printf(filling->line, option && option->optional ? "=%s" : " %s", word);
    return request_add(filling->request, option, value, filling->error);
}

/* Each of the shell words of TEXT, after PREFIX. */
static gboolean add_words(const Filling *filling, const Option *option, const char *prefix, const char *text)
{
    g_auto(GStrv) words = NULL;
    if (text && !g_shell_parse_argv(text, NULL, &words, filling->error))
        return FALSE;
    for (char **word = words; word && *word; word++) {
        g_autofree char *value = g_strconcat(prefix, *word, NULL);
        if (!add(filling, option, value))
            return FALSE;
    }
    return TRUE;
}

/* "tool gzip,xz level 1,9" is the option twice. */
static gboolean add_several_words(const Filling *filling, const Option *option, const char *text)
{
    g_auto(GStrv) words = NULL;
    if (text && !g_shell_parse_argv(text, NULL, &words, filling->error))
        return FALSE;
    guint each = option->more_words + 1;
    if (words && g_strv_length(words) % each != 0)
        return fail_input(filling->error, "%s takes %s", option->name, option->argument);
    for (char **first = words; first && *first; first += each) {
        g_autofree char **own = g_new0(char *, each + 1);
        memcpy(own, first, each * sizeof *own);
        g_autofree char *quoted = text_shell_words(own);
        g_autofree char *value = g_strjoinv(" ", own);
        g_string_append_printf(filling->line, " --%s %s", option->name, quoted);
        if (!request_add(filling->request, option, value, filling->error))
            return FALSE;
    }
    return TRUE;
}

static gboolean add_option(const Filling *filling, const FormRow *row, guint variants)
{
    if (row->option->more_words)
        return add_several_words(filling, row->option, row->values[0]);
    if (g_str_equal(row->label, "env") || g_str_equal(row->label, "watch"))
        return add_words(filling, row->option, "", row->values[0]) &&
               add_words(filling, row->option, "B:", row->values[1]);
    const char *for_all = text_or(row->values[0], g_str_equal(row->label, "dir") && row->values[1] ? "." : NULL);
    gboolean is_name = g_str_equal(row->label, "name"); /* whose first field is A's */
    if (!row->values[1] && !(is_name && for_all))
        return !for_all || add(filling, row->option, for_all);
    if (!for_all && !is_name)
        return fail_input(filling->error, "B has its own %s, so the others need one too", row->label);
    for (guint i = 0; i < variants; i++) {
        ShortText letter = format_short("%c", 'A' + i);
        const char *own = i < 2 ? row->values[i] : NULL;
        if (!add(filling, row->option, text_or(own, is_name ? letter.s : for_all)))
            return FALSE;
    }
    return TRUE;
}

static gboolean add_bisection(const Filling *filling, const GPtrArray *rows)
{
    g_auto(GStrv) ends = NULL;
    g_autoptr(GString) typed = g_string_new(compare_fields_bisect(rows));
    if (!strchr(typed->str, ' '))
        g_string_replace(typed, "..", " ", 1);
    if (!g_shell_parse_argv(typed->str, NULL, &ends, NULL) || g_strv_length(ends) != 2)
        return fail_input(filling->error, "bisect takes two revisions, the earlier first: v1.0 main");
    g_autofree char *quoted = text_shell_words(ends);
    g_string_printf(filling->line, "noisefloor bisect %s", quoted);
    const FormRow *a = rows->pdata[ROW_A];
    if (!a->values[0])
        return fail_input(filling->error, "type the command to bisect as A");
    if (!add(filling, NULL, a->values[0]))
        return FALSE;
    FOR_EACH (FormRow, row, rows) {
        gboolean suits =
            row->option ? option_suits(row->option, FOR_BISECT) : row == a || row == rows->pdata[ROW_BISECT];
        if ((row->values[0] && !suits) || row->values[1])
            return fail_input(filling->error, "a bisection follows A alone; empty the field %s", row->label);
        if (row->option && !add_option(filling, row, 1))
            return FALSE;
    }
    return TRUE;
}

Request *compare_fields_request(const GPtrArray *rows, GString *line, GError **error)
{
    g_autoptr(Request) request = request_new(TRUE);
    const Filling filling = {request, g_string_assign(line, "noisefloor compare"), error};
    if (compare_fields_bisect(rows))
        return add_bisection(&filling, rows) ? g_steal_pointer(&request) : NULL;
    const char *a = ((const FormRow *)rows->pdata[ROW_A])->values[0];
    const char *b = ((const FormRow *)rows->pdata[ROW_B])->values[0];
    gboolean sweeps = FALSE;
    gboolean has_preset = FALSE;
    FOR_EACH (FormRow, row, rows) {
        sweeps = sweeps || (row->option && row->option->destination == TO_SWEEP && row->values[0]);
        has_preset = has_preset || (g_str_equal(row->label, "preset") && row->values[0]);
    }
    if (!a && !has_preset) {
        fail_input(error, "Type a command, a Python file or a scenario into A first.");
        return NULL;
    }
    if (a && !add(&filling, NULL, a))
        return NULL;
    if (a && (b || !sweeps) && !add(&filling, NULL, text_or(b, a)))
        return NULL;
    if (!add_words(&filling, NULL, "", ((const FormRow *)rows->pdata[ROW_OTHERS])->values[0]))
        return NULL;
    guint variants = MAX(request->workloads->len, 2);
    FOR_EACH (FormRow, row, rows)
        if (row->option && !add_option(&filling, row, variants))
            return NULL;
    return g_steal_pointer(&request);
}
