#include "runner/shell.h"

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
                                      "\\becho\\s+-n?e|\\bprintf\\s.*\\\\x|\\$\\[";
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

GStrv shell_arguments(const char *command, gboolean bash)
{
    if (!bash)
        return g_strdupv((char *[]){"/bin/sh", "-c", (char *)command, SHELL_NAME, NULL});
    g_autofree char *script = g_strconcat(prelude_for(command), command, NULL);
    return g_strdupv((char *[]){"/bin/bash", "--posix", "--norc", "-c", script, SHELL_NAME, NULL});
}

/* Ending a helper that has gone already is no sign of a mistake. */
static gboolean is_harmless(const char *message)
{
    return g_regex_match_simple(": (kill|wait|warning): |^warning: | (Killed|Terminated) ", message, G_REGEX_RAW, 0);
}

char *shell_complaint(const GString *errors)
{
    static const char MARK[] = SHELL_NAME ": ";
    const char *end = errors->str + errors->len;
    for (const char *at = errors->str; (at = memmem(at, end - at, MARK, strlen(MARK)));) {
        at += strlen(MARK);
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
