#include "cli/commands.h"

#include <unistd.h>

#include "base/error.h"
#include "cli/output.h"
#include "runner/serve.h"

enum { PLAIN = 1 << 16 }; /* a command with no options of its own */

typedef struct {
    const char *name, *operands, *summary;
    unsigned options;
    int (*run)(const Arguments *arguments, GError **error);
} Command;

static const Command commands[] = {
    {"", "", "open the console", PLAIN, command_console},
    {"view", "[INPUT...]", "open the console on records or files; live if still growing", FOR_VIEW, command_view},
    {"example", "", "open the console on the worked claim", PLAIN, command_example},
    {"list", "", "list presets, contexts, conditions and scenarios", FOR_LIST, command_list},
    {"run", "[COMMAND...]", "measure without the console, and print the matrix", FOR_RUN, command_run},
    {"why", "[COMMAND|INPUT]", "tell what can be resolved, why it is noisy, what helps", FOR_WHY, command_why},
    {"audit", "INPUT...", "print a table or a report of records or others' results", FOR_AUDIT, command_audit},
    {"claim", "INPUT...", "word a claim, ready to paste", FOR_CLAIM, command_claim},
    {"compare", "A B [C...]", "tell whether B is faster than A, by running them in pairs", FOR_COMPARE,
     command_compare},
    {"diff", "OLD NEW", "tell what changed between two saved results", FOR_DIFF, command_diff},
    {"history", "[INPUT...]", "find the steps in many saved results, or in your own runs", FOR_HISTORY,
     command_history},
    {"bisect", "GOOD BAD COMMAND", "find the git commit that made it slower, or faster", FOR_BISECT, command_bisect},
};

static int print_help(const Command *command, GError **error)
{
    g_autoptr(GString) help = g_string_new(NULL);
    if (*command->name) {
        g_string_printf(help, "Usage: noisefloor %s [OPTION...] %s\n%c%s.\n\n", command->name, command->operands,
                        g_ascii_toupper(*command->summary), command->summary + 1);
        options_describe(help, command->options);
    } else {
        g_string_assign(
            help, "Usage: noisefloor [COMMAND]\nTell whether a speed claim is larger than this machine's noise.\n\n");
        for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
            g_string_append_printf(help, "  %-19s %s\n",
                                   i ? format_short("%s %s", commands[i].name, commands[i].operands).s : "(none)",
                                   commands[i].summary);
        g_string_append(help, "\nSee noisefloor COMMAND --help, noisefloor --version, and man noisefloor.\n");
    }
    return output_write(STANDARD_OUTPUT, help, error) ? 0 : ERROR_RUN;
}

static const Command *find_command(const char *word, GError **error)
{
    const char *names[G_N_ELEMENTS(commands)] = {0};
    for (size_t i = 1; i < G_N_ELEMENTS(commands); i++) {
        if (g_str_equal(word, commands[i].name))
            return &commands[i];
        names[i - 1] = commands[i].name;
    }
    if (g_file_test(word, G_FILE_TEST_EXISTS))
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
        const Command *about = argc > 2 ? find_command(argv[2], error) : commands;
        return about ? print_help(about, error) : ERROR_INPUT;
    }
    const Command *command = *first == '-' ? commands : find_command(first, error);
    g_autoptr(Arguments) arguments =
        command ? arguments_parse(command->options, argv + (command != commands), error) : NULL;
    if (!arguments)
        return ERROR_INPUT;
    if (arguments->help)
        return print_help(command, error);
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
