#include "cli/options.h"

#include <string.h>

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"

enum { MEASURES = FOR_RUN | FOR_COMPARE, ASKS = FOR_AUDIT | FOR_CLAIM, READS = ASKS | FOR_VIEW };
enum { HELP_INDENT = 26, HELP_WIDTH = 80 };

// clang-format off
static const Option options[] = {
    {"preset", "NAME|FILE", MEASURES, TO_CHOICE, .help = "the preset to start from"},
    {"context", "A,B", MEASURES | FOR_LIST, TO_CHOICE, .help = "where to measure"},
    {"condition", "A,B", MEASURES, TO_CHOICE, .help = "the gate, warm-up and pauses to measure under"},
    {"scenario", "A,B", MEASURES, TO_CHOICE, .help = "what to measure"},
    {"python", "FILE", MEASURES, TO_CHOICE, .help = "measure a Python file's run() function"},
    {"threads", "1,2", MEASURES, TO_CHOICE, .help = "thread counts"},
    {"executions", "N", FOR_RUN, TO_PLAN, .help = "repeats of the whole grid"},
    {"sessions", "N", FOR_RUN, TO_PLAN, .help = "blocks of each scenario in an execution"},
    {"observations", "N", MEASURES, TO_PLAN, .help = "accepted observations in a block"},
    {"warmup", "N", MEASURES, TO_PLAN, .help = "observations to leave out of each block; for compared commands or with --energy, untimed runs"},
    {"seed", "N", MEASURES, TO_PLAN, .help = "the seed of inputs and of the order of running"},
    {"spread", "DURATION", FOR_RUN, TO_PLAN, .help = "space the executions out over this time, such as 2h"},
    {"energy", NULL, MEASURES, TO_PLAN, .help = "meter energy through RAPL", .key = "energy.measure"},
    {"idle", "SECONDS", MEASURES, TO_PLAN, .help = "how long to measure idle power before each block", .key = "energy.idle"},

    {"fixed", NULL, FOR_COMPARE, TO_CHOICE, .help = "use the fixed design of 24 blocks, not the sequential one"},
    {"metric", "wall|cpu|energy", FOR_COMPARE, TO_PLAN, .help = "what to compare", .key = "compare.metric"},
    {"margin", "PERCENT", FOR_COMPARE, TO_CHOICE, .help = "the least difference that matters (1%); with --fixed, also a time such as 50us"},
    {"precision", "PERCENT", FOR_COMPARE, TO_PLAN, .help = "go on until the interval is this near its estimate", .key = "compare.precision"},
    {"max-time", "DURATION", FOR_COMPARE, TO_PLAN, .help = "a hard cap on the time spent measuring; with --resume, how much longer to go on", .key = "compare.max_time"},
    {"require", "CLAIM", FOR_COMPARE, TO_PLAN, .help = "faster, not-slower or equivalent: exit with 3 if it is refuted, and 4 if undecided", .key = "compare.require"},
    {"rule", "RULE", FOR_COMPARE, TO_PLAN, .help = "how a scenario's process is summarised (mean-10)", .key = "compare.rule"},
    {"watch", "FILE", FOR_COMPARE, TO_PLAN, .help = "a file whose hash must not change", .key = "compare.inputs"},
    {"same-output", NULL, FOR_COMPARE, TO_PLAN, .help = "fail if the variants' outputs differ", .key = "compare.same_output"},
    {"from", "INPUT", FOR_COMPARE, TO_COMMAND, .help = "analyse a saved comparison or a paired CSV file"},

    {"name", "NAME", MEASURES, TO_SCENARIOS, .help = "a name, once for each command"},
    {"dir", "FOLDER", MEASURES, TO_SCENARIOS, .help = "where to run; like those below, once for all or once for each"},
    {"interpreter", "PYTHON", MEASURES | FOR_LIST, TO_SCENARIOS, .help = "the Python to use"},
    {"env", "NAME=VALUE", MEASURES, TO_SCENARIOS, .help = "set a variable; B:NAME=VALUE is for the second alone"},
    {"build", "COMMAND", MEASURES, TO_SCENARIOS, .help = "run once, untimed, before anything is measured"},
    {"setup", "COMMAND", MEASURES, TO_SCENARIOS, .help = "run, untimed, before each block"},
    {"prepare", "COMMAND", MEASURES, TO_SCENARIOS, .help = "run, untimed, before each observation"},
    {"cleanup", "COMMAND", MEASURES, TO_SCENARIOS, .help = "run, untimed, after each block"},
    {"timeout", "SECONDS", MEASURES, TO_SCENARIOS, .help = "the longest that one observation may take"},
    {"input", "FILE", MEASURES, TO_SCENARIOS, .help = "a command's standard input, which must not change"},
    {"output", "FILE", MEASURES, TO_SCENARIOS, .help = "a file that it writes, to size and to hash"},
    {"stdout", "drain|discard", MEASURES, TO_SCENARIOS, .help = "read a command's output while it is timed (drain), or send it to /dev/null"},

    {"record", "DIR", MEASURES, TO_COMMAND, .help = "where to write the record", .letter = 'o'},
    {"resume", "DIR", MEASURES, TO_COMMAND, .help = "complete an unfinished record"},
    {"yes", NULL, MEASURES, TO_COMMAND, .help = "resume without asking, though the plan runs commands", .letter = 'y'},
    {"dry-run", NULL, MEASURES, TO_COMMAND, .help = "print the plan and its least duration, and run nothing"},
    {"quiet", NULL, MEASURES, TO_COMMAND, .help = "show no progress", .letter = 'q'},

    {"table", "NAME", FOR_AUDIT, TO_COMMAND, .help = "claims (the default), matrix, exceedance, dispersion, coverage, ordering, screens, phases, covariates, roles, contrast, gate, energy or blocks"},
    {"difference", "PERCENT", FOR_CLAIM, TO_COMMAND, .help = "the difference that is claimed"},
    {"baseline", "X", FOR_CLAIM, TO_COMMAND, .help = "files, or a scenario, context or condition of the inputs"},
    {"candidate", "Y", FOR_CLAIM, TO_COMMAND, .help = "the same, for what is compared with it"},
    {"context", "A,B", ASKS, TO_QUERY, .help = "only these contexts"},
    {"condition", "A,B", ASKS, TO_QUERY, .help = "only these conditions"},
    {"scenario", "A,B", ASKS, TO_QUERY, .help = "only these scenarios"},
    {"threads", "1,2", ASKS, TO_QUERY, .help = "only these thread counts"},
    {"metric", "A,B", ASKS, TO_QUERY, .help = "wall, cpu, rate, gflops, bandwidth, throughput, energy, energy-raw, watts, memory or all"},
    {"phase", "NAME", ASKS, TO_QUERY, .help = "configured (the default) leaves out the warm-up; full keeps it"},
    {"skip", "N", ASKS, TO_QUERY, .help = "leave out the first N of each block instead"},
    {"rule", "A,B", ASKS, TO_QUERY, .help = "single, mean-K, median-K or min-K, where K is a number or all (mean-10); or all"},
    {"threshold", "5,10,20", FOR_AUDIT, TO_QUERY, .help = "differences, in percent"},
    {"pairing", "A,B", FOR_AUDIT, TO_QUERY, .help = "cross-block (the default), adjacent, within-execution, random-split or all"},
    {"draws", "N", FOR_AUDIT, TO_QUERY, .help = "give a Monte Carlo estimate, with the exact rate beside it"},
    {"seed", "N", FOR_AUDIT, TO_QUERY, .help = "the seed of those draws (42)"},

    {"value", "COLUMN", READS | FOR_COMPARE, TO_COMMAND, .help = "a CSV file's column of times"},
    {"block", "COLUMNS", READS | FOR_COMPARE, TO_COMMAND, .help = "its columns that tell one process from another"},
    {"by", "COLUMNS", READS | FOR_COMPARE, TO_COMMAND, .help = "its columns that say what was measured"},
    {"unit", "ns|us|ms|s", READS | FOR_COMPARE, TO_COMMAND, .help = "the unit of its times, if its header has none"},
    {"decimal", "MARK", READS | FOR_COMPARE, TO_COMMAND, .help = "its decimal mark, if its numbers leave that open"},
    {"format", "FORMAT", MEASURES | ASKS | FOR_LIST, TO_COMMAND, .help = "text, csv, json, markdown or html"},
    {"help", NULL, ~0U, TO_COMMAND, .help = "show this help", .letter = 'h'},
};
// clang-format on

typedef struct {
    unsigned command;
    Arguments *arguments;
} Parsing;

static void given_free(Given *given)
{
    g_free(given->value);
    g_free(given);
}

/* GOption passes the option as it was typed, and an empty name for an operand. */
static gboolean take(const char *typed, const char *value, void *data, GError **error)
{
    (void)error;
    const Parsing *parsing = data;
    Given *given = g_new0(Given, 1);
    given->value = g_strdup(value ? value : "true");
    for (const Option *option = options; *typed && option < options + G_N_ELEMENTS(options); option++)
        if ((option->commands & parsing->command) &&
            (typed[1] == '-' ? g_str_equal(typed + 2, option->name) : typed[1] == option->letter))
            given->option = option;
    g_ptr_array_add(parsing->arguments->given, given);
    if (!given->option)
        g_ptr_array_add(parsing->arguments->operands, given->value);
    return TRUE;
}

/* FILENAME passes the bytes through; GOption would otherwise refuse what the locale's character set lacks. */
static void add_entry(GOptionGroup *group, const char *name, char letter, gboolean has_argument)
{
    GOptionEntry entries[] = {
        {name, letter, has_argument ? G_OPTION_FLAG_FILENAME : G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK,
         (void *)take, NULL, NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_option_group_add_entries(group, entries);
}

static gboolean explain_failure(const GError *failure, unsigned command, GError **error)
{
    const char *unknown = strstr(failure->message, " -");
    if (failure->code != G_OPTION_ERROR_UNKNOWN_OPTION || !unknown)
        return fail_input(error, "%s", failure->message);
    if (g_str_equal(unknown, " -o") || g_str_has_prefix(unknown, " --output"))
        return fail_input(error, "results go to standard output; save them as in: --format html > report.html");
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(64, g_free, TRUE);
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        if (options[i].commands & command)
            g_ptr_array_add(names, g_strconcat("--", options[i].name, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        if (unknown[2] == '-' && strcspn(unknown + 3, "=") == strlen(options[i].name) &&
            g_str_has_prefix(unknown + 3, options[i].name))
            return fail_input(error, "--%s is not an option of this command; --help lists those that are",
                              options[i].name);
    if (unknown[2] != '-' && (command & MEASURES))
        return fail_input(error, "unknown option '%s'; put each command in quotes, as in 'gzip -k big.txt'",
                          unknown + 1);
    return fail_unknown(error, "option", unknown + 1, (const char *const *)names->pdata);
}

Arguments *arguments_parse(unsigned command, char **argv, GError **error)
{
    g_autoptr(Arguments) arguments = g_new(Arguments, 1);
    *arguments = (Arguments){g_ptr_array_new_with_free_func((GDestroyNotify)given_free),
                             g_ptr_array_new_null_terminated(4, NULL, TRUE), argv};
    Parsing parsing = {command, arguments};
    GOptionGroup *group = g_option_group_new("", "", "", &parsing, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        if (options[i].commands & command)
            add_entry(group, options[i].name, options[i].letter, options[i].argument != NULL);
    add_entry(group, G_OPTION_REMAINING, 0, TRUE);
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_main_group(context, group);
    g_auto(GStrv) words = g_strdupv(argv);
    g_autoptr(GError) failure = NULL;
    if (g_option_context_parse_strv(context, &words, &failure))
        return g_steal_pointer(&arguments);
    explain_failure(failure, command, error);
    return NULL;
}

void arguments_free(Arguments *arguments)
{
    g_ptr_array_unref(arguments->operands);
    g_ptr_array_unref(arguments->given);
    g_free(arguments);
}

const char *arguments_get(const Arguments *arguments, const char *name)
{
    const char *value = NULL;
    FOR_EACH (Given, given, arguments->given)
        if (given->option && g_str_equal(given->option->name, name))
            value = given->value;
    return value;
}

char *arguments_join(const Arguments *arguments, const char *name)
{
    GString *joined = g_string_new(NULL);
    FOR_EACH (Given, given, arguments->given)
        if (given->option && g_str_equal(given->option->name, name))
            text_list_add(joined, ",", "%s", given->value);
    return g_string_free(joined, !arguments_get(arguments, name));
}

char *arguments_command_line(const Arguments *arguments)
{
    GString *line = g_string_new(PACKAGE_NAME);
    for (char **word = arguments->typed; *word; word++) {
        g_autofree char *quoted = text_shell_word(*word);
        text_list_add(line, " ", "%s", quoted);
    }
    return g_string_free(line, FALSE);
}

void options_describe(GString *out, unsigned command)
{
    for (const Option *option = options; option < options + G_N_ELEMENTS(options); option++) {
        if (!(option->commands & command))
            continue;
        size_t start = out->len;
        g_string_append(out, "  ");
        if (option->letter)
            g_string_append_printf(out, "-%c, ", option->letter);
        g_string_append_printf(out, "--%s %s", option->name, text_or(option->argument, ""));
        g_auto(GStrv) lines = text_wrap(option->help, HELP_WIDTH - HELP_INDENT - 2);
        for (char **line = lines; *line; line++, start = out->len)
            g_string_append_printf(out, "%*s  %s\n", MAX(HELP_INDENT - (int)(out->len - start), 0), "", *line);
    }
}
