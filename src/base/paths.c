#include "base/paths.h"

#include <stdlib.h>
#include <string.h>

char *path_of_program(void)
{
    return g_file_read_link("/proc/self/exe", NULL);
}

/* `make` lays libexec/ and share/ beside the built program; an installation has them a level up. */
static char *own_file(const char *kind, const char *configured, const char *name)
{
    g_autofree char *program = path_of_program();
    g_autofree char *folder = g_path_get_dirname(program ? program : ".");
    static const char *const levels[] = {".", ".."};
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++) {
        g_autofree char *root = g_build_filename(folder, levels[i], kind, PACKAGE_NAME, NULL);
        if (g_file_test(root, G_FILE_TEST_IS_DIR))
            return g_canonicalize_filename(name, root);
    }
    return g_build_filename(configured, name, NULL);
}

char *path_of_helper(const char *name)
{
    return own_file("libexec", PKGLIBEXECDIR, name);
}

char *path_of_conf(const char *name)
{
    return own_file("share", PKGDATADIR, name);
}

char *path_of_user_conf(const char *name)
{
    return g_build_filename(g_get_user_config_dir(), PACKAGE_NAME, name, NULL);
}

char *path_of_records(void)
{
    return g_build_filename(g_get_user_data_dir(), PACKAGE_NAME, "records", NULL);
}

char *path_resolve(const char *path, const char *base)
{
    if (path[0] == '~' && (path[1] == '/' || !path[1]))
        return g_build_filename(g_get_home_dir(), path + 1, NULL);
    g_autofree char *start = g_canonicalize_filename(base ? base : ".", NULL);
    return g_canonicalize_filename(path, start);
}

char *path_real(const char *path)
{
    char real[PATH_MAX];
    if (realpath(path, real))
        return g_strdup(real);
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *real_parent = g_str_equal(parent, path) ? NULL : path_real(parent);
    return real_parent ? g_canonicalize_filename(name, real_parent) : g_strdup(path);
}

const char *path_below(const char *path, const char *folder)
{
    if (!g_str_has_prefix(path, folder))
        return NULL;
    const char *rest = path + strlen(folder);
    return !*rest || *rest == '/' ? rest + (*rest == '/') : NULL;
}

gboolean path_lies_in(const char *path, const char *folder)
{
    g_autofree char *real_path = path_real(path);
    g_autofree char *real_folder = path_real(folder);
    return path_below(real_path, real_folder) != NULL;
}

char *path_of_descriptor(int descriptor)
{
    return g_strdup_printf("/proc/%d/fd/%d", getpid(), descriptor);
}
