#include "base/git.h"

#include <string.h>

#include "base/error.h"
#include "base/hangup.h"
#include "base/text.h"

const char *const git_variables[] = {
    "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX", NULL};

char *git_run(const char *folder, const char *const *words, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "git", "--no-optional-locks", "-c", "core.hooksPath=/dev/null", "-c",
                            "core.fsmonitor=false", NULL);
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_auto(GStrv) environment = g_get_environ();
    for (const char *const *name = git_variables; *name; name++)
        environment = g_environ_unsetenv(environment, *name);
    g_autofree char *output = NULL;
    g_autofree char *complaint = NULL;
    int status = 0;
    if (!g_spawn_sync(folder, arguments, environment, G_SPAWN_SEARCH_PATH, hangup_child_setup(), NULL, &output,
                      &complaint, &status, error))
        return NULL;
    if (status == 0)
        return g_strndup(output, strlen(output) - g_str_has_suffix(output, "\n"));
    g_autofree char *excerpt = text_excerpt(complaint, strlen(complaint));
    fail_input(error, "git failed: %s", excerpt);
    return NULL;
}

GStrv git_lines(const char *folder, const char *const *words, GError **error)
{
    g_autofree char *output = git_run(folder, words, error);
    return output ? g_strsplit(output, "\n", -1) : NULL;
}

gboolean git_succeeds(const char *folder, const char *const *words, GError **error)
{
    g_autofree char *output = git_run(folder, words, error);
    return output != NULL;
}

char *git_path(const char *printed)
{
    if (*printed != '"')
        return g_strdup(printed);
    g_autofree char *inside = g_strndup(printed + 1, strlen(printed) - 2);
    return g_strcompress(inside);
}
