#include "runner/shell.h"

#include "model/items.h"

#include <string.h>

/* The shell's $0. It starts the shell's own messages, and tells them from those of the programs that it runs. */
#define SHELL_NAME "noisefloor-sh"

/* pipefail would fail `yes | head`, and change what runs after `a | b &&`. 141 is death by SIGPIPE. */
#define CHECK_STAGES                                                                                                   \
    "noisefloor_stages() { local count=$#; while (($# > 1)); do "                                                      \
    "(($1 == 0 || $1 == 141)) || { trap - DEBUG EXIT; "                                                                \
    "echo \"(stage $((count - $# + 1)) of the pipeline failed; to allow that, write (STAGE || true))\" >&2; "          \
    "exit $1; }; shift; done; }; "                                                                                     \
    "trap 'noisefloor_stages \"${PIPESTATUS[@]}\"' "

static gboolean has_pipe(const char *command)
{
    return g_regex_match_simple("(?<!\\|)\\|(?!\\|)", command, 0, 0);
}

gboolean shell_needs_bash(const char *command)
{
    static const char BASH_SYNTAX[] = "&>|>&\\s*[^\\s\\d-]|\\[\\[|(?<!\\$)\\(\\(|[<>]\\(|<<<|\\$'|\\$\\{?RANDOM|"
                                      "\\{\\w+\\.\\.\\w+|\\{[^\\s{}]*,[^\\s{}]*\\}|\\bsource\\s|"
                                      "\\becho\\s+-n?e|\\bprintf\\s.*\\\\x|\\$\\[|\\$\\(\\([^)]*\\*\\*";
    return has_pipe(command) || g_regex_match_simple(BASH_SYNTAX, command, 0, 0);
}

/* The DEBUG trap checks each pipeline before the next command starts, which would slow a loop. */
static const char *prelude_for(const char *command)
{
    if (!has_pipe(command))
        return "";
    gboolean loops = g_regex_match_simple("[;&\\n]\\s*done\\b", command, 0, 0);
    return loops ? CHECK_STAGES "EXIT; " : CHECK_STAGES "EXIT DEBUG; ";
}

GStrv shell_arguments(const char *chosen, const char *command, gboolean bash, GError **error)
{
    if (!chosen || g_str_equal(chosen, NO_SHELL))
        chosen = bash ? "/bin/bash --posix --norc" : "/bin/sh";
    g_auto(GStrv) shell = NULL;
    if (!g_shell_parse_argv(chosen, NULL, &shell, error))
        return NULL;
    g_autofree char *script =
        g_strconcat(g_str_has_suffix(shell[0], "bash") ? prelude_for(command) : "", command, NULL);
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    g_strv_builder_addv(arguments, (const char **)shell);
    g_strv_builder_add_many(arguments, "-c", script, SHELL_NAME, NULL);
    return g_strv_builder_end(arguments);
}

/* Ending a helper that has gone already is no sign of a mistake. */
static gboolean is_harmless(const char *message)
{
    return g_regex_match_simple(": (kill|wait|warning): |^warning: | (Killed|Terminated) ", message, G_REGEX_RAW, 0);
}

char *shell_complaint(const GString *errors)
{
    static const char MARK[] = SHELL_NAME ":";
    const char *end = errors->str + errors->len;
    for (const char *at = errors->str; (at = memmem(at, end - at, MARK, strlen(MARK)));) {
        at += strlen(MARK);
        at += strspn(at, " ");
        const char *line_end = memchr(at, '\n', end - at);
        if (!line_end)
            return NULL;
        g_autofree char *message = g_strndup(at, line_end - at);
        if (!is_harmless(message))
            return g_steal_pointer(&message);
    }
    return NULL;
}

char *shell_missing_program(const GString *errors)
{
    if (!memmem(errors->str, errors->len, "not found", strlen("not found")) &&
        !memmem(errors->str, errors->len, "No such file", strlen("No such file")))
        return NULL;
    g_autoptr(GRegex) message =
        g_regex_new("^\\S+: (line )?\\d+: \\S+: (not found|command not found|No such file or directory)$",
                    G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match_full(message, errors->str, (gssize)errors->len, 0, 0, &match, NULL))
        return NULL;
    return g_match_info_fetch(match, 0);
}
