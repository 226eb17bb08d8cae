#include "cli/options.h"

#include <getopt.h>
#include <string.h>

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/hyperfine.h"

enum { ASKS = FOR_AUDIT | FOR_CLAIM, LOOKS_BACK = FOR_DIFF | FOR_HISTORY, READS = ASKS | FOR_VIEW | LOOKS_BACK };

#define AT(member) .offset = offsetof(Arguments, member)

// clang-format off
static const Option command_options[] = {
    {"context", "A,B", FOR_LIST, TO_TEXT, AT(context), .help = "where to check that scenarios can run"},
    {"interpreter", "PYTHON", FOR_LIST, TO_TEXT, AT(interpreter), .help = "the Python to check them with"},
    {"from", "INPUT", FOR_COMPARE, TO_SIDE, AT(from), .help = "analyse a saved comparison or a paired CSV file"},
    {"resume", "DIR", MEASURES, TO_TEXT, AT(resume), .help = "go on with what was stopped"},
    {"yes", NULL, MEASURES, TO_FLAG, AT(yes), .help = "resume without asking before it runs commands", .letter = 'y'},
    {"dry-run", NULL, MEASURES, TO_FLAG, AT(dry_run), .help = "print the plan, and run nothing"},
    {"quiet", NULL, MEASURES | FOR_WHY, TO_FLAG, AT(quiet), .help = "show no progress", .letter = 'q'},
    {"table", "NAME", FOR_AUDIT, TO_TEXT, AT(table), .help = "claims, matrix, exceedance, dispersion, coverage, ordering, screens, phases, covariates, roles, contrast, gate, energy or blocks"},
    {"difference", "PERCENT", FOR_CLAIM, TO_TEXT, AT(difference), .help = "the difference that is claimed"},
    {"difference", "PERCENT", FOR_WHY, TO_TEXT, AT(difference), .help = "say which way resolves this, and how soon"},
    {"save-context", "NAME", FOR_WHY, TO_TEXT, AT(save_context), .help = "keep the remedies that help as a context"},
    {"scenario", "NAME", FOR_WHY, TO_TEXT, AT(query.scenario), .help = "the scenario to measure, or to look at in an INPUT (its noisiest)"},
    {"baseline", "X", FOR_CLAIM, TO_SIDE, AT(sides[0]), .help = "files, or a scenario, context or condition"},
    {"candidate", "Y", FOR_CLAIM, TO_SIDE, AT(sides[1]), .help = "the same, for what is compared with it"},
    {"baseline", "OLD...", FOR_DIFF, TO_SIDE, AT(sides[0]), .help = "several inputs in place of OLD"},
    {"candidate", "NEW...", FOR_DIFF, TO_SIDE, AT(sides[1]), .help = "and in place of NEW"},
    {"margin", "PERCENT", LOOKS_BACK, TO_TEXT, AT(margin), .help = "the least change that matters (1%)"},
    {"require", "not-slower", LOOKS_BACK, TO_TEXT, AT(require), .help = "exit with 3 for a regression, 4 for a suspect"},
    {"metric", "NAME", LOOKS_BACK, TO_TEXT, AT(query.metric), .help = "only this one: wall, cpu, memory, allocations, allocated, bandwidth or throughput"},
    {"as-given", NULL, FOR_HISTORY, TO_FLAG, AT(as_given), .help = "keep the order given, whatever the dates"},
    {"verbose", NULL, LOOKS_BACK, TO_FLAG, AT(verbose), .help = "list every benchmark"},
    {"context", "A,B", ASKS, TO_LIST, AT(query.context), .help = "only these contexts"},
    {"condition", "A,B", ASKS, TO_LIST, AT(query.condition), .help = "only these conditions"},
    {"scenario", "A,B", ASKS, TO_LIST, AT(query.scenario), .help = "only these scenarios"},
    {"threads", "1,2", ASKS, TO_LIST, AT(query.threads), .help = "only these thread counts"},
    {"metric", "A,B", ASKS, TO_LIST, AT(query.metric), .help = "wall, cpu, rate, gflops, bandwidth, throughput, energy, energy-raw, watts, memory or all"},
    {"phase", "NAME", ASKS, TO_TEXT, AT(query.phase), .help = "configured (the default) leaves out the warm-up; full keeps it"},
    {"skip", "N", ASKS, TO_TEXT, AT(query.skip), .help = "leave out the first N of each block instead"},
    {"rule", "A,B", ASKS, TO_LIST, AT(query.rule), .help = "single, mean-K, median-K or min-K, where K is a number or all (mean-10); or all"},
    {"threshold", "5,10,20", FOR_AUDIT, TO_LIST, AT(query.threshold), .help = "differences, in percent"},
    {"pairing", "A,B", FOR_AUDIT, TO_LIST, AT(query.pairing), .help = "cross-block (the default), adjacent, within-execution, random-split or all"},
    {"draws", "N", FOR_AUDIT, TO_TEXT, AT(query.draws), .help = "give a Monte Carlo estimate, with the exact rate beside it"},
    {"seed", "N", FOR_AUDIT, TO_TEXT, AT(query.seed), .help = "the seed of those draws (42)"},
    {"value", "COLUMN", READS | FOR_COMPARE, TO_TEXT, AT(import.value), .help = "a CSV file's column of times"},
    {"block", "COLUMNS", READS | FOR_COMPARE, TO_TEXT, AT(import.block), .help = "its columns that tell one process from another"},
    {"by", "COLUMNS", READS | FOR_COMPARE, TO_TEXT, AT(import.by), .help = "its columns that say what was measured"},
    {"unit", "ns|us|ms|s", READS, TO_TEXT, AT(import.unit), .help = "the unit of its times, if its header has none"},
    {"decimal", "MARK", READS | FOR_COMPARE, TO_TEXT, AT(import.decimal), .help = "its decimal mark, if its numbers leave that open"},
    {"format", "FORMAT", MEASURES | ASKS | LOOKS_BACK | FOR_LIST | FOR_WHY, TO_FORMAT, .help = "text, csv, json, markdown or html"},
    {"export", "FILE", MEASURES | ASKS | LOOKS_BACK | FOR_WHY, TO_EXPORT, .help = "also write it to a .md, .json, .csv or .html file"},
    {"verbose", NULL, FOR_COMPARE, TO_FLAG, AT(verbose), .help = "add the details behind the answer"},
    {"help", NULL, ~0U, TO_FLAG, AT(help), .help = "show the common options", .letter = 'h'},
    {"help-all", NULL, ~0U, TO_FLAG, AT(help_all), .help = "explain every option"},
    {0},
};
// clang-format on

GPtrArray *options_of(unsigned command)
{
    GPtrArray *chosen = g_ptr_array_new();
    const Option *const tables[] = {request_options, command_options};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const Option *option = tables[i]; option->name; option++)
            if (option_suits(option, command))
                g_ptr_array_add(chosen, (void *)option);
    return chosen;
}

typedef struct {
    unsigned command;
    Arguments *arguments;
    char **argv;
    int argc;
    GPtrArray *options;
    FileOption *open; /* if the last option was one */
} Parsing;

static gboolean take_operand(Parsing *parsing, const char *value, GError **error)
{
    Arguments *arguments = parsing->arguments;
    g_ptr_array_add(arguments->operands, g_strdup(value));
    if (parsing->open)
        g_ptr_array_add(parsing->open->words, g_strdup(value));
    else
        arguments->loose_operands++;
    return !(parsing->command & MEASURES) ||
           (hyperfine_check_command(value, error) && request_add(arguments->request, NULL, value, error));
}

static gboolean is_command_option(const Option *option)
{
    for (const Option *own = command_options; own->name; own++)
        if (own == option)
            return TRUE;
    return FALSE;
}

/* Without quotes, the -c of `gzip -c big.txt` would be taken for ours. */
static gboolean check_step(const Option *option, const char *value, GError **error)
{
    gboolean is_step = g_strv_contains(NAMES("setup", "prepare", "cleanup"), option->name);
    g_autofree char *program = is_step ? g_find_program_in_path(value) : NULL;
    if (!is_step || program || !g_file_test(value, G_FILE_TEST_IS_REGULAR) ||
        g_file_test(value, G_FILE_TEST_IS_EXECUTABLE))
        return TRUE;
    return fail_input(error,
                      "-%c is --%s, and %s is not a program; put each command in quotes, as in 'gzip -c big.txt'",
                      option->letter, option->name, value);
}

static gboolean take(Parsing *parsing, const Option *option, const char *value, GError **error)
{
    Arguments *arguments = parsing->arguments;
    parsing->open = NULL;
    if (option == request_option("unit")) /* which a file that is read in place of measuring may need too */
        text_take(&arguments->import.unit, g_strdup(value));
    if (!is_command_option(option))
        return hyperfine_check_value(option->name, value, error) && check_step(option, value, error) &&
               request_add(arguments->request, option, value, error);
    void *member = (char *)arguments + option->offset;
    switch (option->destination) {
    case TO_FORMAT: return sinks_set_format(arguments->sinks, value, error);
    case TO_EXPORT: return sinks_add_file(arguments->sinks, value, parsing->argv, error);
    case TO_FLAG: *(gboolean *)member = TRUE; break;
    case TO_SIDE:
        parsing->open = member;
        parsing->open->times++;
        g_ptr_array_add(parsing->open->words, g_strdup(value));
        parsing->open->value = parsing->open->words->pdata[parsing->open->words->len - 1];
        break;
    default: option_store(option, arguments, value);
    }
    return TRUE;
}

/* Takes the option that getopt_long has just found, with any more words that it needs. */
static gboolean take_found(Parsing *parsing, const Option *option, GError **error)
{
    if (!optarg)
        return take(parsing, option, NULL, error);
    if (optind + option->more_words > parsing->argc)
        return fail_input(error, "--%s takes %s", option->name, option->argument);
    gboolean is_separate = optarg == parsing->argv[optind - 1];
    gboolean after_letter = !is_separate && !g_str_has_prefix(parsing->argv[optind - 1], "--");
    g_autoptr(GString) value = g_string_new(after_letter && *optarg == '=' ? optarg + 1 : optarg);
    for (int i = 0; i < option->more_words; i++)
        g_string_append_printf(value, " %s", parsing->argv[optind++]);
    return take(parsing, option, value->str, error);
}

static gboolean fail_unknown_option(const Parsing *parsing, const char *typed, GError **error)
{
    g_autofree char *name = g_strndup(typed, typed[1] == '-' ? strcspn(typed, "=") : strlen(typed));
    gboolean measures = (parsing->command & (MEASURES | FOR_WHY)) != 0;
    if (!measures && (g_str_equal(name, "-o") || g_str_has_prefix(name, "--output")))
        return fail_input(error, "results go to standard output; to save them, give --export report.html");
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(64, g_free, TRUE);
    FOR_EACH (Option, option, parsing->options) {
        g_ptr_array_add(names, g_strconcat("--", option->name, NULL));
        if (g_str_equal(name, names->pdata[names->len - 1]))
            return fail_input(error, "%s takes %s", name, text_or(option->argument, "no value"));
    }
    const char *value = strchr(typed, '=') ? strchr(typed, '=') + 1 : parsing->argv[MIN(optind, parsing->argc)];
    if (measures && !hyperfine_check_option(name, value, error))
        return FALSE;
    g_autoptr(GPtrArray) all = options_of(~0U);
    FOR_EACH (Option, option, all)
        if (name[1] == '-' && g_str_equal(name + 2, option->name))
            return fail_input(error, "%s is not an option of this command; --help lists those that are", name);
    if (name[1] != '-' && measures)
        return fail_input(error, "unknown option '%s'; put each command in quotes, as in 'gzip -k big.txt'", name);
    return fail_unknown(error, "option", name, (const char *const *)names->pdata);
}

enum { OPERAND = 1, FIRST_LONG = 256 };

/* getopt_long returns an option's letter, or FIRST_LONG more than its index. */
static struct option *describe_to_getopt(const GPtrArray *options, GString *letters)
{
    struct option *described = g_new0(struct option, options->len + 2);
    struct option *next = described;
    for (guint i = 0; i < options->len; i++) {
        const Option *option = options->pdata[i];
        int argument = option->optional ? optional_argument : required_argument;
        *next++ = (struct option){option->name, option->argument ? argument : no_argument, NULL, FIRST_LONG + (int)i};
        if (option->letter)
            g_string_append_printf(letters, "%c%.*s", option->letter, next[-1].has_arg, "::");
        if (option->letter == 'S')
            g_string_append_c(letters, 'N');
        if (option->letter == 'n')
            *next++ = (struct option){"command-name", required_argument, NULL, FIRST_LONG + (int)i};
    }
    return described;
}

static const Option *option_of_code(const Parsing *parsing, int code)
{
    if (code >= FIRST_LONG)
        return parsing->options->pdata[code - FIRST_LONG];
    FOR_EACH (Option, option, parsing->options)
        if (option->letter && option->letter == code)
            return option;
    return NULL;
}

static gboolean take_code(Parsing *parsing, int code, const char *typed, const char *long_name, GError **error)
{
    if (code == OPERAND)
        return take_operand(parsing, optarg, error);
    if (code == 'N')
        return take(parsing, request_option("shell"), "none", error);
    const Option *lacking = code == ':' ? option_of_code(parsing, optopt) : NULL;
    if (lacking)
        return fail_input(error, "--%s takes %s", lacking->name, text_or(lacking->argument, ""));
    /* An abbreviation would stop working when an option is added. */
    gboolean abbreviated = long_name && !g_str_has_prefix(typed + 2, long_name);
    const Option *option = option_of_code(parsing, code);
    return option && !abbreviated ? take_found(parsing, option, error) : fail_unknown_option(parsing, typed, error);
}

static gboolean take_all(Parsing *parsing, GError **error)
{
    g_autoptr(GString) letters = g_string_new("-:");
    g_autofree struct option *described = describe_to_getopt(parsing->options, letters);
    for (;;) {
        const char *typed = parsing->argv[MAX(optind, 1)];
        int index = -1;
        int code = getopt_long(parsing->argc, parsing->argv, letters->str, described, &index);
        if (code == -1)
            break;
        if (!take_code(parsing, code, typed, index < 0 ? NULL : described[index].name, error))
            return FALSE;
    }
    while (optind < parsing->argc)
        if (!take_operand(parsing, parsing->argv[optind++], error))
            return FALSE;
    return TRUE;
}

static char *join_words(char **words)
{
    g_autofree char *quoted = text_shell_words(words);
    return g_strconcat(PACKAGE_NAME " ", quoted, NULL);
}

static GPtrArray *words_new(void)
{
    return g_ptr_array_new_null_terminated(4, g_free, TRUE);
}

static Arguments *parse(unsigned command, GPtrArray *options, char **argv, GError **error)
{
    g_autoptr(Arguments) arguments = g_new(Arguments, 1);
    *arguments = (Arguments){request_new(command == FOR_COMPARE || command == FOR_BISECT),
                             .from.words = words_new(),
                             .sides = {{.words = words_new()}, {.words = words_new()}},
                             .operands = words_new(),
                             .import.aggregates = (command & LOOKS_BACK) != 0,
                             .sinks = sinks_new(),
                             .words = g_strdupv(argv),
                             .line = join_words(argv)};
    optind = 0; /* as a resume parses a second line */
    Parsing parsing = {command, arguments, argv, (int)g_strv_length(argv), options, NULL};
    return take_all(&parsing, error) ? g_steal_pointer(&arguments) : NULL;
}

Arguments *arguments_parse(unsigned command, char **argv, GError **error)
{
    g_autoptr(GPtrArray) options = options_of(command);
    return parse(command, options, argv, error);
}

Request *arguments_parse_request(unsigned command, const char *text, GError **error)
{
    g_autofree char *line = g_strconcat(PACKAGE_NAME " ", text, NULL);
    g_auto(GStrv) words = NULL;
    g_autoptr(GPtrArray) options = g_ptr_array_new();
    for (const Option *option = request_options; option->name; option++)
        if (option_suits(option, command))
            g_ptr_array_add(options, (void *)option);
    g_autoptr(Arguments) arguments =
        g_shell_parse_argv(line, NULL, &words, error) ? parse(command, options, words, error) : NULL;
    return arguments ? request_copy(arguments->request) : NULL;
}

void arguments_free(Arguments *arguments)
{
    for (const Option *option = command_options; option->name; option++) {
        void *member = (char *)arguments + option->offset;
        if (option->destination == TO_TEXT || option->destination == TO_LIST)
            text_take(member, NULL);
        else if (option->destination == TO_SIDE)
            g_clear_pointer(&((FileOption *)member)->words, g_ptr_array_unref);
    }
    request_free(arguments->request);
    g_ptr_array_unref(arguments->operands);
    g_ptr_array_unref(arguments->sinks);
    g_strfreev(arguments->words);
    g_free(arguments->line);
    g_free(arguments);
}
