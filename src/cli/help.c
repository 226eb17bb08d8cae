#include "cli/help.h"

#include "base/each.h"
#include "base/text.h"

enum { INDENT = 26, WIDTH = 80, MOST_LINES = 23 };

GString *help_of_program(const Command *commands)
{
    GString *help = g_string_new("Usage: noisefloor [COMMAND]\n"
                                 "Tell whether a speed claim is larger than this machine's noise.\n"
                                 "Without a command, it opens the console.\n\n");
    for (const Command *command = commands; command->name; command++) {
        g_string_append_printf(help, "  %-45s %s%s%s\n", command->question, command->name,
                               *command->operands ? " " : "", command->operands);
        if (command->options == FOR_COMPARE)
            g_string_append_printf(help, "  %-45s %s\n", "Is my branch slower than main?",
                                   "compare --rev main COMMAND");
    }
    g_string_append(help, "\nAn INPUT is a record of noisefloor's, another tool's results, or a CSV file.\n"
                          "See noisefloor COMMAND --help, noisefloor --version, and man noisefloor.\n");
    return help;
}

static void explain(GString *out, const Option *option)
{
    size_t start = out->len;
    g_string_append(out, "  ");
    if (option->letter)
        g_string_append_printf(out, "-%c, ", option->letter);
    g_string_append_printf(out, option->optional ? "--%s[=%s]" : "--%s %s", option->name,
                           text_or(option->argument, ""));
    if (out->len - start > INDENT) {
        g_string_append_c(out, '\n');
        start = out->len;
    }
    g_auto(GStrv) lines = text_wrap(option->help, WIDTH - INDENT - 2);
    for (char **line = lines; *line; line++, start = out->len)
        g_string_append_printf(out, "%*s  %s\n", MAX(INDENT - (int)(out->len - start), 0), "", *line);
}

/* Returns the other options. */
static GPtrArray *explain_common(GString *out, const Command *command)
{
    GPtrArray *others = options_of(command->options);
    g_auto(GStrv) common = g_strsplit(command->common, " ", -1);
    for (char **name = common; *name; name++) {
        guint at = 0;
        while (!g_str_equal(((const Option *)others->pdata[at])->name, *name))
            at++;
        explain(out, g_ptr_array_remove_index(others, at));
    }
    return others;
}

static void list_names(GString *out, const GPtrArray *options, const Command *command)
{
    g_autoptr(GString) names = g_string_new("More:");
    FOR_EACH (Option, option, options)
        if (!g_str_has_prefix(option->name, "help"))
            g_string_append_printf(names, " --%s", option->name);
    g_auto(GStrv) lines = text_wrap(names->str, WIDTH);
    for (char **line = lines; *line; line++)
        g_string_append_printf(out, "\n%s", *line);
    g_string_append_printf(out, "\nSee --help-all, or man noisefloor-%s.\n", command->name);
}

static int count_lines(const char *text)
{
    int count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

GString *help_of_command(const Command *command, gboolean all)
{
    GString *help = g_string_new(NULL);
    g_string_printf(help, "Usage: noisefloor %s [OPTION...] %s\n%s\n", command->name, command->operands,
                    command->summary);
    if (command->example)
        g_string_append_printf(help, "Example: noisefloor %s %s\n", command->name, command->example);
    g_string_append_c(help, '\n');
    g_autoptr(GPtrArray) others = explain_common(help, command);
    size_t after_common = help->len;
    FOR_EACH (Option, option, others)
        explain(help, option);
    if (!all && count_lines(help->str) > MOST_LINES)
        list_names(g_string_truncate(help, after_common), others, command);
    return help;
}
