#include "runner/watched.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "runner/stream.h"

/* Some file systems keep whole seconds. */
enum { SETTLED_SECONDS = 2 };

static struct stat look_at(const char *path)
{
    struct stat status;
    return path && stat(path, &status) == 0 ? status : (struct stat){0};
}

gboolean file_add_to_digest(const char *path, GChecksum *digest, GError **error)
{
    errno = EINVAL;
    int file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return fail_run(error, "cannot read the file %s: %s", path, g_strerror(errno));
    while (stream_drain(file, digest, NULL) > 0)
        continue;
    close(file);
    return TRUE;
}

static double change_time(struct stat status)
{
    return (double)status.st_ctim.tv_sec + (double)status.st_ctim.tv_nsec / 1e9;
}

double file_change_time(const char *path)
{
    return change_time(look_at(path));
}

WatchedFile *watched_new(const char *path)
{
    WatchedFile *file = g_new(WatchedFile, 1);
    *file = (WatchedFile){.path = g_strdup(path), .seen = look_at(path)};
    return file;
}

void watched_free(WatchedFile *file)
{
    g_free(file->path);
    g_free(file->hash);
    g_free(file);
}

gboolean watched_touched(const WatchedFile *file)
{
    struct stat now = look_at(file->path);
    return now.st_ino != file->seen.st_ino || now.st_size != file->seen.st_size ||
           now.st_ctim.tv_sec != file->seen.st_ctim.tv_sec || now.st_ctim.tv_nsec != file->seen.st_ctim.tv_nsec;
}

static char *hash_now(WatchedFile *file, GError **error)
{
    file->seen = look_at(file->path);
    double age = clock_wall() - change_time(file->seen);
    file->settled = age > (file->seen.st_ctim.tv_nsec ? FILE_TICK_SECONDS : SETTLED_SECONDS);
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    return file_add_to_digest(file->path, digest, error) ? g_strdup(g_checksum_get_string(digest)) : NULL;
}

gboolean watched_read(WatchedFile *file, GError **error)
{
    g_free(file->hash);
    file->hash = hash_now(file, error);
    return file->hash != NULL;
}

gboolean watched_unchanged(WatchedFile *file)
{
    if (file->settled && !watched_touched(file))
        return TRUE;
    g_autofree char *hash = hash_now(file, NULL);
    gboolean unchanged = g_strcmp0(hash, file->hash) == 0;
    file->settled = file->settled && unchanged;
    return unchanged;
}
