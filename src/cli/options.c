#include "cli/options.h"

#include <string.h>

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"

enum { ASKS = FOR_AUDIT | FOR_CLAIM, READS = ASKS | FOR_VIEW };
enum { HELP_INDENT = 26, HELP_WIDTH = 80 };

#define AT(member) .offset = offsetof(Arguments, member)

// clang-format off
static const Option command_options[] = {
    {"context", "A,B", FOR_LIST, TO_TEXT, AT(context), .help = "where to check that scenarios can run"},
    {"interpreter", "PYTHON", FOR_LIST, TO_TEXT, AT(interpreter), .help = "the Python to check them with"},
    {"from", "INPUT", FOR_COMPARE, TO_SIDE, AT(from), .help = "analyse a saved comparison or a paired CSV file"},
    {"resume", "DIR", MEASURES, TO_TEXT, AT(resume), .help = "complete an unfinished record"},
    {"yes", NULL, MEASURES, TO_FLAG, AT(yes), .help = "resume without asking, though the plan runs commands", .letter = 'y'},
    {"dry-run", NULL, MEASURES, TO_FLAG, AT(dry_run), .help = "print the plan and its least duration, and run nothing"},
    {"quiet", NULL, MEASURES | FOR_WHY, TO_FLAG, AT(quiet), .help = "show no progress", .letter = 'q'},
    {"table", "NAME", FOR_AUDIT, TO_TEXT, AT(table), .help = "claims (the default), matrix, exceedance, dispersion, coverage, ordering, screens, phases, covariates, roles, contrast, gate, energy or blocks"},
    {"difference", "PERCENT", FOR_CLAIM, TO_TEXT, AT(difference), .help = "the difference that is claimed"},
    {"difference", "PERCENT", FOR_WHY, TO_TEXT, AT(difference), .help = "say which way resolves this, and how long it takes"},
    {"save-context", "NAME", FOR_WHY, TO_TEXT, AT(save_context), .help = "keep the remedies that help as a context"},
    {"scenario", "NAME", FOR_WHY, TO_TEXT, AT(query.scenario), .help = "the scenario to measure, or to look at in an INPUT (its noisiest)"},
    {"baseline", "X", FOR_CLAIM, TO_SIDE, AT(sides[0]), .help = "files, or a scenario, context or condition of the inputs"},
    {"candidate", "Y", FOR_CLAIM, TO_SIDE, AT(sides[1]), .help = "the same, for what is compared with it"},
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
    {"unit", "ns|us|ms|s", READS | FOR_COMPARE, TO_TEXT, AT(import.unit), .help = "the unit of its times, if its header has none"},
    {"decimal", "MARK", READS | FOR_COMPARE, TO_TEXT, AT(import.decimal), .help = "its decimal mark, if its numbers leave that open"},
    {"format", "FORMAT", MEASURES | ASKS | FOR_LIST | FOR_WHY, TO_FORMAT, .help = "text, csv, json, markdown or html"},
    {"help", NULL, ~0U, TO_FLAG, AT(help), .help = "show this help", .letter = 'h'},
    {0},
};
// clang-format on

/* The options of COMMAND, in the order of its help. */
static GPtrArray *options_of(unsigned command)
{
    GPtrArray *chosen = g_ptr_array_new();
    const Option *const tables[] = {request_options, command_options};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const Option *option = tables[i]; option->name; option++)
            if (option->commands & command)
                g_ptr_array_add(chosen, (void *)option);
    return chosen;
}

typedef struct {
    unsigned command;
    Arguments *arguments;
    FileOption *open; /* if the last option was one */
} Parsing;

static const Option *find_option(const Option *table, unsigned command, const char *typed)
{
    for (const Option *option = table; option->name; option++)
        if ((option->commands & command) &&
            (typed[1] == '-' ? g_str_equal(typed + 2, option->name) : typed[1] == option->letter))
            return option;
    return NULL;
}

static gboolean take_operand(Parsing *parsing, const char *value, GError **error)
{
    Arguments *arguments = parsing->arguments;
    g_ptr_array_add(arguments->operands, g_strdup(value));
    if (parsing->open)
        g_ptr_array_add(parsing->open->words, g_strdup(value));
    else
        arguments->loose_operands++;
    return !(parsing->command & MEASURES) || request_add(arguments->request, NULL, value, error);
}

static gboolean take_format(Format *format, const char *name, GError **error)
{
    int index = text_index(g_str_equal(name, "md") ? "markdown" : name, format_names);
    *format = MAX(index, 0);
    return index >= 0 || fail_unknown(error, "format", name, format_names);
}

/* GOption passes the option as it was typed, and an empty name for an operand. */
static gboolean take(const char *typed, const char *value, void *data, GError **error)
{
    Parsing *parsing = data;
    Arguments *arguments = parsing->arguments;
    if (!*typed)
        return take_operand(parsing, value, error);
    parsing->open = NULL;
    const Option *option = find_option(request_options, parsing->command, typed);
    if (option)
        return request_add(arguments->request, option, value, error);
    option = find_option(command_options, parsing->command, typed);
    void *member = (char *)arguments + option->offset;
    switch (option->destination) {
    case TO_FORMAT: return take_format(&arguments->format, value, error);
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
    if (!g_error_matches(failure, G_OPTION_ERROR, G_OPTION_ERROR_UNKNOWN_OPTION) || !unknown)
        return fail_input(error, "%s", failure->message);
    if (g_str_equal(unknown, " -o") || g_str_has_prefix(unknown, " --output"))
        return fail_input(error, "results go to standard output; save them as in: --format html > report.html");
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(64, g_free, TRUE);
    g_autoptr(GPtrArray) all = options_of(~0U);
    g_autofree char *name = g_strndup(unknown + 1, strcspn(unknown + 1, "="));
    FOR_EACH (Option, option, all) {
        if (option->commands & command)
            g_ptr_array_add(names, g_strconcat("--", option->name, NULL));
        else if (name[1] == '-' && g_str_equal(name + 2, option->name))
            return fail_input(error, "%s is not an option of this command; --help lists those that are", name);
    }
    if (unknown[2] != '-' && (command & (MEASURES | FOR_WHY)))
        return fail_input(error, "unknown option '%s'; put each command in quotes, as in 'gzip -k big.txt'",
                          unknown + 1);
    return fail_unknown(error, "option", unknown + 1, (const char *const *)names->pdata);
}

static char *join_words(char **words)
{
    GString *line = g_string_new(PACKAGE_NAME);
    for (; *words; words++) {
        g_autofree char *quoted = text_shell_word(*words);
        text_list_add(line, " ", "%s", quoted);
    }
    return g_string_free(line, FALSE);
}

static GPtrArray *words_new(void)
{
    return g_ptr_array_new_null_terminated(4, g_free, TRUE);
}

Arguments *arguments_parse(unsigned command, char **argv, GError **error)
{
    g_autoptr(Arguments) arguments = g_new(Arguments, 1);
    *arguments = (Arguments){request_new(command == FOR_COMPARE), .from.words = words_new(),
                             .sides = {{.words = words_new()}, {.words = words_new()}}, .operands = words_new(),
                             .line = join_words(argv)};
    Parsing parsing = {command, arguments, NULL};
    GOptionGroup *group = g_option_group_new("", "", "", &parsing, NULL);
    g_autoptr(GPtrArray) options = options_of(command);
    FOR_EACH (Option, option, options)
        add_entry(group, option->name, option->letter, option->argument != NULL);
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
    for (const Option *option = command_options; option->name; option++) {
        void *member = (char *)arguments + option->offset;
        if (option->destination == TO_TEXT || option->destination == TO_LIST)
            text_take(member, NULL);
        else if (option->destination == TO_SIDE)
            g_ptr_array_unref(((FileOption *)member)->words);
    }
    request_free(arguments->request);
    g_ptr_array_unref(arguments->operands);
    g_free(arguments->line);
    g_free(arguments);
}

void options_describe(GString *out, unsigned command)
{
    g_autoptr(GPtrArray) options = options_of(command);
    FOR_EACH (Option, option, options) {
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
