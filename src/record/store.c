#include "record/store.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "base/units.h"
#include "record/manifest.h"

static const char LOCK[] = ".lock";

gboolean store_is_record(const char *folder)
{
    g_autofree char *manifest = g_build_filename(folder, MANIFEST_NAME, NULL);
    return g_file_test(manifest, G_FILE_TEST_IS_REGULAR);
}

gboolean store_is_bisection(const char *folder)
{
    g_autofree char *file = g_build_filename(folder, BISECTION_NAME, NULL);
    return g_file_test(file, G_FILE_TEST_IS_REGULAR);
}

gboolean store_check_target(const char *folder, GError **error)
{
    if (store_is_record(folder))
        return fail_at(error, folder, 0, "already holds a record; continue it with --resume, or name another folder");
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *entry; dir && (entry = g_dir_read_name(dir));)
        if (!g_str_equal(entry, LOCK) && !g_str_has_prefix(entry, "manifest.yaml."))
            return fail_at(error, folder, 0, "is not empty; a record needs a folder of its own");
    g_autofree char *existing = g_canonicalize_filename(folder, NULL);
    while (!g_file_test(existing, G_FILE_TEST_EXISTS))
        text_take(&existing, g_path_get_dirname(existing));
    errno = ENOTDIR;
    if (!g_file_test(existing, G_FILE_TEST_IS_DIR) || access(existing, W_OK | X_OK) != 0)
        return fail_at(error, folder, 0, "cannot write a record there: %s", g_strerror(errno));
    return TRUE;
}

int store_open_file(const char *folder, const char *name, int flags)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return open(path, flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0666);
}

int store_lock(const char *folder, GError **error)
{
    int lock = store_open_file(folder, LOCK, O_RDWR | O_CREAT);
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    if (lock < 0) {
        fail_at(error, folder, 0, "cannot write a record there: %s", g_strerror(errno));
    } else if (fcntl(lock, F_SETLK, &whole) != 0) {
        fail_at(error, folder, 0, "another runner is measuring into this record; watch it with `noisefloor view`");
        close(lock);
        return -1;
    }
    return lock;
}

pid_t store_writer(const char *folder)
{
    int lock = store_open_file(folder, LOCK, O_RDONLY);
    if (lock < 0)
        return 0;
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    gboolean held = fcntl(lock, F_GETLK, &whole) == 0 && whole.l_type != F_UNLCK;
    close(lock);
    if (!held)
        return 0;
    return whole.l_pid > 0 ? whole.l_pid : -1;
}

/* Records hold commands and environments, so the default place is private. */
static char *make_default_folder(const char *ending, GError **error)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *root = path_of_records();
    g_autofree char *stamp = g_date_time_format(now, "%Y-%m-%d-%H%M%S");
    g_autofree char *name = g_strndup(ending, 40);
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_", '_');
    g_mkdir_with_parents(root, 0700);
    for (int number = 1;; number++) {
        g_autofree char *folder =
            g_strdup_printf("%s/%s-%s%s", root, stamp, name, number > 1 ? format_short("-%d", number).s : "");
        if (mkdir(folder, 0777) == 0)
            return g_steal_pointer(&folder);
        if (errno != EEXIST) {
            fail_at(error, root, 0, "cannot write a record there: %s; name a folder with -o", g_strerror(errno));
            return NULL;
        }
    }
}

char *store_make_folder(const char *folder, const char *name, GError **error)
{
    g_autofree char *made = folder ? g_strdup(folder) : make_default_folder(name, error);
    if (!made || !store_check_target(made, error))
        return NULL;
    g_mkdir_with_parents(made, 0777);
    return g_steal_pointer(&made);
}

static gboolean write_manifest(const char *folder, const Plan *plan, const Node *machine, GDateTime *now,
                               GError **error)
{
    g_autofree char *text = manifest_text(plan, machine, now);
    g_autofree char *path = g_build_filename(folder, MANIFEST_NAME, NULL);
    g_autoptr(GError) failure = NULL;
    return g_file_set_contents(path, text, -1, &failure) || fail_run(error, "%s", failure->message);
}

char *store_create(const char *folder, const Plan *plan, const Node *machine, GError **error)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *made =
        store_make_folder(folder, text_or(plan->name, plan_compares(plan) ? "compare" : "run"), error);
    int lock = made ? store_lock(made, error) : -1;
    if (lock < 0)
        return NULL;
    gboolean written = store_check_target(made, error) && write_manifest(made, plan, machine, now, error);
    close(lock);
    return written ? g_steal_pointer(&made) : NULL;
}

static int newest_first(const void *a, const void *b)
{
    return strcmp(*(char *const *)b, *(char *const *)a);
}

static GStrv list(gboolean with_bisections)
{
    g_autofree char *root = path_of_records();
    g_autoptr(GDir) dir = g_dir_open(root, 0, NULL);
    GPtrArray *folders = g_ptr_array_new();
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *folder = g_build_filename(root, name, NULL);
        if (store_is_record(folder) || (with_bisections && store_is_bisection(folder)))
            g_ptr_array_add(folders, g_steal_pointer(&folder));
    }
    g_ptr_array_sort(folders, newest_first);
    g_ptr_array_add(folders, NULL);
    return (GStrv)g_ptr_array_free(folders, FALSE);
}

GStrv store_list(void)
{
    return list(FALSE);
}

GStrv store_list_all(void)
{
    return list(TRUE);
}
