#include "cli/commands.h"

#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "cli/help.h"
#include "cli/output.h"
#include "runner/serve.h"

enum { PLAIN = 1 << 16 }; /* a command with no options of its own */

static const Command console = {"", "", .options = PLAIN, .run = command_console};

static const Command commands[] = {
    {"run", "[COMMAND...]", FOR_RUN, command_run, "How noisy is this machine, or this program?",
     "Measure how often two runs of the same thing differ.", "'gzip -c big.txt'",
     "preset runs warmup prepare parameter-list threads energy record export resume"},
    {"why", "[COMMAND|INPUT]", FOR_WHY, command_why, "Why is it noisy, and what helps?",
     "Tell what can be resolved here, where the noise comes from, and what helps.", "'gzip -c big.txt' --difference 3%",
     "difference max-time save-context prepare threads record export"},
    {"compare", "A B [C...]", FOR_COMPARE, command_compare, "Is B faster than A? Which is the fastest?",
     "Tell whether B is faster than A, by running them in turns.", "'gzip -c big.txt' 'zstd -c big.txt'",
     "margin require rev build parameter-list harness duet prepare export"},
    {"bisect", "GOOD BAD COMMAND", FOR_BISECT, command_bisect, "Which commit made it slow?",
     "Find the git commit that made a command slower, or faster.", "v1.0 main ./app --build make",
     "build harness filter margin metric max-time prepare record resume export"},
    {"diff", "OLD NEW", FOR_DIFF, command_diff, "What changed between two saved results?",
     "Tell what changed between two files, folders or records.", "old.txt new.txt",
     "require margin verbose metric baseline candidate format export"},
    {"history", "[INPUT...]", FOR_HISTORY, command_history, "When did it change?",
     "Find the steps in many saved results, or with no input in your own runs.", "nightly/",
     "require margin verbose metric as-given format export"},
    {"audit", "INPUT...", FOR_AUDIT, command_audit, "How noisy are these saved results?",
     "Print the noise floors of saved results, another table, or a report.", "results.json --export report.html",
     "threshold rule scenario table format export"},
    {"claim", "INPUT...", FOR_CLAIM, command_claim, "What may I claim from them?",
     "Word a claim about saved results, ready to paste.", "results.json --difference 8%",
     "difference baseline candidate scenario rule format export"},
    {"view", "[INPUT...]", FOR_VIEW, command_view, "What do they look like?",
     "Open the console on saved results, or with no input on your latest run.", "results.json", ""},
    {"example", "", PLAIN, command_example, "How is a claim judged?", "Open the console on a worked claim.", NULL, ""},
    {"list", "", FOR_LIST, command_list, "What can be measured here?",
     "List the presets, contexts, conditions and scenarios.", NULL, ""},
    {0},
};

static int print_help(const Command *command, gboolean all, GError **error)
{
    g_autoptr(GString) help = command == &console ? help_of_program(commands) : help_of_command(command, all);
    return output_write(STANDARD_OUTPUT, help, error) ? 0 : ERROR_RUN;
}

static gboolean is_program(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_EXECUTABLE) && !g_file_test(path, G_FILE_TEST_IS_DIR);
}

static const Command *find_named(const char *word)
{
    for (const Command *command = commands; command->name; command++)
        if (g_str_equal(word, command->name))
            return command;
    return NULL;
}

static const Command *find_command(const char *word, GError **error)
{
    if (find_named(word))
        return find_named(word);
    const char *names[G_N_ELEMENTS(commands)] = {0};
    for (size_t i = 0; commands[i].name; i++)
        names[i] = commands[i].name;
    gboolean is_file = g_file_test(word, G_FILE_TEST_EXISTS);
    if (is_file ? g_str_has_suffix(word, ".py") || is_program(word) : strchr(word, ' ') != NULL)
        fail_input(error, "to time %s, use `noisefloor run`; or with a second, `noisefloor compare`", word);
    else if (is_file)
        fail_input(error, "to open %s, use `noisefloor view` or `noisefloor audit`", word);
    else
        fail_unknown(error, "command", word, names);
    return NULL;
}

static int run_command(int argc, char **argv, GError **error)
{
    const char *first = argc > 1 ? argv[1] : "-";
    if (g_str_equal(first, "--version")) {
        g_autoptr(GString) version = g_string_new(PACKAGE_STRING "\n");
        return output_write(STANDARD_OUTPUT, version, error) ? 0 : ERROR_RUN;
    }
    if (g_str_equal(first, "serve"))
        return isatty(STDIN_FILENO)
                   ? fail_input(error, "`serve` is what a context's launcher starts; use `noisefloor run`")
                   : !serve();
    if (g_str_equal(first, "help")) {
        const Command *about = argc > 2 ? find_command(argv[2], error) : &console;
        return about ? print_help(about, FALSE, error) : ERROR_INPUT;
    }
    for (int i = 2; *first == '-' && i < argc; i++)
        if (find_named(argv[i]) && !g_strv_contains(NAMES("-h", "--help", "--help-all"), first))
            return fail_input(error, "put the command first, and its options after it: noisefloor %s %s ...", argv[i],
                              first);
    const Command *command = *first == '-' ? &console : find_command(first, error);
    g_autoptr(Arguments) arguments =
        command ? arguments_parse(command->options, argv + (command != &console), error) : NULL;
    if (!arguments)
        return ERROR_INPUT;
    if (arguments->help || arguments->help_all)
        return print_help(command, arguments->help_all, error);
    if (!*command->operands && arguments->operands->len)
        return fail_input(error, "`noisefloor %s` takes no '%s'", command->name, arguments_operands(arguments)[0]);
    return command->run(arguments, error);
}

int commands_dispatch(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    int status = run_command(argc, argv, &error);
    if (!error)
        return status;
    output_remark("noisefloor: %s", error->message);
    return g_error_matches(error, NOISEFLOOR_ERROR, ERROR_INPUT) ? ERROR_INPUT : ERROR_RUN;
}
