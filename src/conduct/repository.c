#include "conduct/repository.h"

#include <string.h>

#include "base/error.h"
#include "base/git.h"
#include "base/text.h"
#include "record/store.h"

char *repository_find(const char *folder, GError **error)
{
    g_autoptr(GError) failure = NULL;
    char *top = git_run(folder, NAMES("rev-parse", "--show-toplevel"), &failure);
    if (!top)
        fail_input(error, "revisions need the git program, and a checkout at %s: %s", folder, failure->message);
    return top;
}

static gboolean is_shallow(const char *top)
{
    g_autofree char *answer = git_run(top, NAMES("rev-parse", "--is-shallow-repository"), NULL);
    return g_strcmp0(answer, "true") == 0;
}

static char *commit_named(const char *top, const char *start, const char *revision)
{
    g_autofree char *name = g_strconcat(start, revision, "^{commit}", NULL);
    return git_run(top, NAMES("rev-parse", "--verify", "--quiet", "--end-of-options", name), NULL);
}

static char *resolve_plain(const char *top, const char *revision, GError **error)
{
    char *commit = commit_named(top, "", revision);
    if (commit)
        return commit;
    g_autofree char *remote = commit_named(top, "origin/", revision);
    if (remote)
        fail_input(error, "there is no revision '%s' here; did you mean origin/%s?", revision, revision);
    else if (is_shallow(top))
        fail_input(error,
                   "there is no revision '%s' in this shallow clone; fetch it, as with: git fetch --unshallow origin "
                   "'+refs/heads/*:refs/remotes/origin/*'",
                   revision);
    else
        fail_input(error, "there is no revision '%s' in %s", revision, top);
    return NULL;
}

char *repository_resolve(const char *top, const char *revision, GError **error)
{
    if (!g_str_has_suffix(revision, "..."))
        return resolve_plain(top, revision, error);
    g_autofree char *branch = g_strndup(revision, strlen(revision) - strlen("..."));
    g_autofree char *tip = resolve_plain(top, branch, error);
    char *fork = tip ? git_run(top, NAMES("merge-base", tip, "HEAD"), NULL) : NULL;
    if (tip && !fork)
        fail_input(error, "%s and HEAD have no history in common; in a shallow clone, run: git fetch --unshallow",
                   branch);
    return fork;
}

static char *own_file(const char *top, const char *name, GError **error)
{
    g_autofree char *path = git_run(top, NAMES("rev-parse", "--git-path", name), error);
    return path ? g_canonicalize_filename(path, top) : NULL;
}

static gboolean write_into(const char *tree, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(tree, ".git", name, NULL);
    g_autofree char *lines = g_strconcat(text, "\n", NULL);
    return !*text || g_file_set_contents_full(path, lines, -1, G_FILE_SET_CONTENTS_NONE, 0666, error);
}

/* It gets the tags too, as builds often ask `git describe`. */
static gboolean borrow_objects(const char *top, const char *tree, GError **error)
{
    g_autofree char *format = git_run(top, NAMES("rev-parse", "--show-object-format"), error);
    g_autofree char *objects = format ? own_file(top, "objects", error) : NULL;
    g_autofree char *tags =
        objects ? git_run(top, NAMES("for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"), error) : NULL;
    if (!tags)
        return FALSE;
    g_autofree char *option = g_strconcat("--object-format=", format, NULL);
    g_autofree char *shallow = own_file(top, "shallow", NULL);
    g_autofree char *boundary = NULL;
    if (shallow && g_file_get_contents(shallow, &boundary, NULL, NULL))
        g_strchomp(boundary);
    return git_succeeds(tree, NAMES("init", "--quiet", "--template=", option), error) &&
           write_into(tree, "objects/info/alternates", objects, error) &&
           write_into(tree, "packed-refs", tags, error) && write_into(tree, "shallow", text_or(boundary, ""), error);
}

static gboolean is_checkout(const char *folder)
{
    g_autofree char *mark = g_build_filename(folder, ".git", NULL);
    return g_file_test(mark, G_FILE_TEST_EXISTS);
}

/* ENTRY is "160000 ID 0\tPATH". */
static gboolean check_out_submodule(const char *top, const char *tree, const char *entry, char **absent, GError **error)
{
    g_auto(GStrv) words = g_strsplit(entry, " ", 3);
    g_autofree char *path = git_path(strchr(entry, '\t') + 1);
    g_autofree char *source = g_build_filename(top, path, NULL);
    g_autofree char *target = g_build_filename(tree, path, NULL);
    if (!is_checkout(source)) {
        *absent = *absent ? *absent : g_strdup(path);
        return TRUE;
    }
    g_autofree char *commit = commit_named(source, "", words[1]);
    if (!commit)
        return fail_input(error, "the submodule %s lacks the commit %.12s; run: git -C %s fetch", path, words[1],
                          source);
    return repository_check_out(source, commit, target, absent, error);
}

gboolean repository_check_out(const char *top, const char *commit, const char *tree, char **absent, GError **error)
{
    g_autofree char *large_files = own_file(top, "lfs", error);
    g_autofree char *storage = g_strconcat("lfs.storage=", large_files, NULL);
    if (!large_files || !borrow_objects(top, tree, error))
        return FALSE;
    g_autoptr(GError) failure = NULL;
    if (!git_succeeds(tree, NAMES("-c", storage, "checkout", "--quiet", "--detach", "--no-recurse-submodules", commit),
                      &failure) ||
        !git_succeeds(tree, NAMES("diff-files", "--quiet", "--diff-filter=D"), &failure))
        return fail_input(error,
                          "%.12s cannot be checked out; if this is a partial clone, fetch the rest with `git fetch "
                          "--refetch --no-filter`. %s",
                          commit, failure->message);
    g_auto(GStrv) entries = git_lines(tree, NAMES("ls-files", "--stage"), error);
    for (char **entry = entries; entry && *entry; entry++)
        if (g_str_has_prefix(*entry, "160000 ") && !check_out_submodule(top, tree, *entry, absent, error))
            return FALSE;
    return entries != NULL;
}

static gboolean add_changes(GPtrArray *paths, const char *top, const char *below, GError **error);

/* A submodule may be at another commit than the one that is recorded for it, so all its files count. */
static gboolean add_submodule(GPtrArray *paths, const char *top, const char *below, GError **error)
{
    g_autofree char *folder = g_build_filename(top, below, NULL);
    g_auto(GStrv) files = git_lines(folder, NAMES("ls-files", "--recurse-submodules"), error);
    for (char **file = files; file && *file; file++) {
        g_autofree char *path = git_path(*file);
        g_ptr_array_add(paths, g_build_filename(below, path, NULL));
    }
    return files && add_changes(paths, top, below, error);
}

static gboolean add_changes(GPtrArray *paths, const char *top, const char *below, GError **error)
{
    g_autofree char *folder = g_build_filename(top, below, NULL);
    g_auto(GStrv) lines = git_lines(
        folder, NAMES("status", "--porcelain", "--untracked-files=all", "--no-renames", "--ignore-submodules=none"),
        error);
    for (char **line = lines; line && *line; line++) {
        g_autofree char *name = git_path(*line + strlen("XY "));
        g_autofree char *path = g_build_filename(below, name, NULL);
        g_autofree char *whole = g_build_filename(top, path, NULL);
        g_autofree char *parent = g_path_get_dirname(whole);
        if (is_checkout(whole) && !g_file_test(whole, G_FILE_TEST_IS_SYMLINK)) {
            if (**line != '?' && !add_submodule(paths, top, path, error))
                return FALSE;
        } else if (**line != '?' || !(store_is_record(parent) || store_is_bisection(parent))) {
            g_ptr_array_add(paths, g_steal_pointer(&path));
        }
    }
    return lines != NULL;
}

GPtrArray *repository_changes(const char *top, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    return add_changes(paths, top, "", error) ? g_steal_pointer(&paths) : NULL;
}

gboolean repository_ignores(const char *top, const char *path)
{
    return git_succeeds(top, NAMES("check-ignore", "--quiet", "--", path), NULL);
}

gboolean repository_commit_has(const char *top, const char *commit, const char *path)
{
    g_autofree char *object = g_strconcat(commit, ":", path, NULL);
    return git_succeeds(top, NAMES("cat-file", "-e", object), NULL);
}
