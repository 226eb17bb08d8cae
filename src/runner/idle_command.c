#include "runner/idle_command.h"

#include <string.h>

#include "base/error.h"
#include "base/paths.h"

/* A harness runs for as long as it likes, so the whole program's time says nothing of its benchmarks. */
static gboolean check_is_no_harness(const Worker *worker, GError **error)
{
    const char *command = worker->configuration.scenario->workload.text;
    gboolean is_go = g_regex_match_simple("(^|\\s)-test\\.bench[= ]|\\bgo test\\b.* -bench[= ]", command, 0, 0) &&
                     !g_regex_match_simple("benchtime[= ]\\d+x", command, 0, 0);
    gboolean is_gbench = g_regex_match_simple("^Run on \\(\\d+ X .* CPU s?\\)", worker->error_tail->str,
                                              G_REGEX_MULTILINE | G_REGEX_RAW, 0);
    if (worker->printed || !(is_go || is_gbench))
        return TRUE;
    return fail_run(error, "it times its own benchmarks, and runs for as long as it likes; give %s",
                    is_go ? "--results -, or --harness go for a test binary" : "--harness gbench");
}

static gboolean check_go_runs_something(const Worker *worker, GError **error)
{
    const char *command = worker->configuration.scenario->workload.text;
    gboolean ran_nothing =
        strstr(worker->error_tail->str, "testing: warning: no tests to run") && !strstr(command, "bench");
    if (worker->printed || !(ran_nothing || g_regex_match_simple("^\\S*\\.test$", command, 0, 0)))
        return TRUE;
    return fail_run(error, "a Go test binary runs no benchmark by itself; give --harness go, or to time its tests, add "
                           "-test.run=. to the command");
}

/* As a script, a file of functions that nothing calls would time only Python's start. */
static gboolean check_script_calls_something(const Worker *worker, GError **error)
{
    static const char DEFINES[] = "^(async +)?def +(bench_\\w*|run) *\\(";
    /* It names one of them again, or has a statement that is no definition, import or assignment. */
    static const char ACTS[] =
        "(?<!def )\\b(bench_\\w*|run)\\b|^(?!(def|async|class|import|from)\\b)[A-Za-z_][^=\\n]*[(:](?![^(\\n]* = )";
    const char *command = worker->configuration.scenario->workload.text;
    if (!g_regex_match_simple("^\\S*python[\\d.]* \\S+\\.py$", command, 0, 0))
        return TRUE;
    const char *file = strrchr(command, ' ') + 1;
    g_autofree char *path = path_resolve(file, worker->folder);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL) ||
        !g_regex_match_simple(DEFINES, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0))
        return TRUE;
    return g_regex_match_simple(ACTS, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0) ||
           fail_run(error, "%s never calls its functions; to time them, give just %s", file, file);
}

gboolean idle_command_check(const Worker *worker, GError **error)
{
    return check_is_no_harness(worker, error) && check_go_runs_something(worker, error) &&
           check_script_calls_something(worker, error);
}
