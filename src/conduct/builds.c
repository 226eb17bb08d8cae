#include "conduct/builds.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/each.h"
#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "base/units.h"

enum { NAME_DIGITS = 16, BLOCK_BYTES = 512 };
static const char DONE[] = "done"; /* it holds the tree's size, and its time is that of the last use */

static char *builds_folder(void)
{
    return g_build_filename(g_get_user_cache_dir(), PACKAGE_NAME, "builds", NULL);
}

/* Returns the bytes that it took. Some build tools leave folders that cannot be written. */
static double walk(const char *path, gboolean removes)
{
    double bytes = 0;
    FTS *tree = fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL);
    for (FTSENT *entry; tree && (entry = fts_read(tree));) {
        if (entry->fts_info != FTS_DP && entry->fts_info != FTS_NS)
            bytes += (double)entry->fts_statp->st_blocks * BLOCK_BYTES;
        if (removes && entry->fts_info == FTS_D)
            chmod(entry->fts_accpath, 0700);
        else if (removes)
            remove(entry->fts_accpath);
    }
    if (tree)
        fts_close(tree);
    return bytes;
}

/* A descriptor that holds the FOLDER's lock, or -1 if it is held in a way that excludes this one. */
static int lock_folder(const char *folder, int kind)
{
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0 || flock(lock, kind | LOCK_NB) == 0)
        return lock;
    close(lock);
    return -1;
}

Build *build_hold(const char *key, GError **error)
{
    g_autofree char *root = builds_folder();
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
    g_autofree char *folder = g_strdup_printf("%s/%.*s", root, NAME_DIGITS, name);
    g_autofree char *done = g_build_filename(folder, DONE, NULL);
    if (g_mkdir_with_parents(folder, 0700) != 0) {
        fail_at(error, root, 0, "cannot keep a build there: %s; set XDG_CACHE_HOME to another folder",
                g_strerror(errno));
        return NULL;
    }
    gboolean is_done = g_file_test(done, G_FILE_TEST_EXISTS);
    int lock = lock_folder(folder, is_done ? LOCK_SH : LOCK_EX);
    if (lock < 0) {
        fail_run(error, "another noisefloor is building it, in %s; wait for that to end", folder);
        return NULL;
    }
    Build *build = g_new(Build, 1);
    *build = (Build){g_build_filename(folder, "tree", NULL), g_strdup(folder), lock,
                     utimensat(AT_FDCWD, done, NULL, 0) == 0};
    if (!build->is_done) {
        walk(build->tree, TRUE);
        mkdir(build->tree, 0777);
    }
    return build;
}

typedef struct {
    char *folder;
    double bytes, used;
} Kept;

static void kept_free(Kept *kept)
{
    g_free(kept->folder);
    g_free(kept);
}

static int latest_first(const void *first, const void *second)
{
    double gap = (*(Kept *const *)second)->used - (*(Kept *const *)first)->used;
    return (gap > 0) - (gap < 0);
}

/* One that a kill left unfinished counts as too large to keep. */
static GPtrArray *list_kept(void)
{
    GPtrArray *all = g_ptr_array_new_with_free_func((GDestroyNotify)kept_free);
    g_autofree char *root = builds_folder();
    g_autoptr(GDir) entries = g_dir_open(root, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        Kept kept = {g_build_filename(root, name, NULL), G_MAXFLOAT, 0};
        g_autofree char *done = g_build_filename(kept.folder, DONE, NULL);
        g_autofree char *size = NULL;
        struct stat status;
        if (stat(done, &status) == 0 && g_file_get_contents(done, &size, NULL, NULL)) {
            kept.bytes = g_ascii_strtod(size, NULL);
            kept.used = (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9;
        }
        g_ptr_array_add(all, g_memdup2(&kept, sizeof kept));
    }
    g_ptr_array_sort(all, latest_first);
    return all;
}

static void make_room(double most_bytes)
{
    g_autoptr(GPtrArray) all = list_kept();
    double bytes = 0;
    FOR_EACH (Kept, kept, all) {
        bytes += kept->bytes;
        int lock = bytes > most_bytes ? lock_folder(kept->folder, LOCK_EX) : -1;
        if (lock < 0)
            continue;
        g_autofree char *done = g_build_filename(kept->folder, DONE, NULL);
        remove(done); /* first, so that a kill leaves nothing that seems whole */
        walk(kept->folder, TRUE);
        close(lock);
    }
}

gboolean build_finish(Build *build, double most_bytes, GError **error)
{
    g_autofree char *done = g_build_filename(build->folder, DONE, NULL);
    build->is_done = g_file_set_contents_full(done, format_exact(walk(build->tree, FALSE)).s, -1,
                                              G_FILE_SET_CONTENTS_NONE, 0666, error);
    flock(build->lock, LOCK_SH);
    make_room(most_bytes);
    return build->is_done;
}

void build_release(Build *build)
{
    if (!build->is_done)
        walk(build->folder, TRUE);
    close(build->lock);
    g_free(build->tree);
    g_free(build->folder);
    g_free(build);
}

gboolean builds_copy(const char *from, const char *to, const char *path, GError **error)
{
    g_autofree char *source = g_build_filename(from, path, NULL);
    g_autofree char *target = g_build_filename(to, path, NULL);
    g_autofree char *folder = g_path_get_dirname(target);
    if (!path_lies_in(folder, to))
        return fail_input(error, "%s would be written through a link that leads out of its checkout", path);
    walk(target, TRUE);
    struct stat status;
    if (lstat(source, &status) != 0)
        return TRUE;
    g_mkdir_with_parents(folder, 0777);
    int ending = 0;
    const char *const *words = NAMES("cp", "-RP", "--preserve=mode,timestamps", "--reflink=auto", "--", source, target);
    return g_spawn_sync(NULL, (char **)words, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, NULL,
                        NULL, &ending, error) &&
           (ending == 0 || fail_run(error, "%s cannot be copied to %s", source, folder));
}
