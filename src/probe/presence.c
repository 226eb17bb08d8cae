#include "probe/presence.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/paths.h"
#include "probe/probe.h"

static const double PATIENCE_SECONDS = 3;

/* Each is a byte of the lock file, which any number may hold at once. */
typedef enum { HELD_BY_RUNS, HELD_BY_BACKGROUND_WORK } LockByte;

struct Presence {
    int file; /* -1 if there is nowhere to write, and then nothing is ever found */
};

/* It is named for the host, as a cluster's nodes share one home. */
static int open_lock_file(gboolean create)
{
    g_autofree char *records = path_of_records();
    g_autofree char *folder = g_path_get_dirname(records);
    g_autofree char *path = g_strdup_printf("%s/.measuring-on-%s", folder, g_get_host_name());
    if (create)
        g_mkdir_with_parents(folder, 0700);
    return open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | (create ? O_CREAT : 0), 0644);
}

static struct flock lock_of(LockByte byte, short type)
{
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
}

static gboolean is_held(int file, LockByte byte)
{
    struct flock lock = lock_of(byte, F_WRLCK);
    return file >= 0 && fcntl(file, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

static Presence *hold(LockByte byte)
{
    Presence *presence = g_new(Presence, 1);
    struct flock lock = lock_of(byte, F_RDLCK);
    presence->file = open_lock_file(TRUE);
    if (presence->file >= 0)
        fcntl(presence->file, F_OFD_SETLK, &lock);
    return presence;
}

Presence *presence_of_run(void)
{
    Presence *presence = hold(HELD_BY_RUNS);
    double until = clock_now() + PATIENCE_SECONDS;
    while (is_held(presence->file, HELD_BY_BACKGROUND_WORK) && clock_now() < until)
        g_usleep(5000);
    return presence;
}

Presence *presence_of_background_work(void)
{
    g_autoptr(Presence) presence = hold(HELD_BY_BACKGROUND_WORK);
    return is_held(presence->file, HELD_BY_RUNS) ? NULL : g_steal_pointer(&presence);
}

void presence_end(Presence *presence)
{
    if (presence->file >= 0)
        close(presence->file);
    g_free(presence);
}

gboolean presence_finds_run(void)
{
    Presence onlooker = {open_lock_file(FALSE)};
    gboolean found = is_held(onlooker.file, HELD_BY_RUNS);
    if (onlooker.file >= 0)
        close(onlooker.file);
    return found;
}

static gboolean is_other_users_runner(const char *process)
{
    g_autofree char *folder = probe_path("/proc/%s", process);
    struct stat status;
    if (!g_ascii_isdigit(*process) || stat(folder, &status) != 0 || status.st_uid == geteuid())
        return FALSE;
    g_autofree char *name = probe_text("/proc/%s/comm", process);
    if (g_strcmp0(name, PACKAGE_NAME) != 0)
        return FALSE;
    g_autofree char *path = g_build_filename(folder, "cmdline", NULL);
    g_autofree char *words = NULL;
    gsize length = 0;
    if (!g_file_get_contents(path, &words, &length, NULL))
        return FALSE;
    size_t second = strlen(words) + 1;
    return second < length && g_str_equal(words + second, "serve");
}

gboolean presence_finds_other_users_run(void)
{
    g_autofree char *folder = probe_path("/proc");
    g_autoptr(GDir) processes = g_dir_open(folder, 0, NULL);
    for (const char *process; processes && (process = g_dir_read_name(processes));)
        if (is_other_users_runner(process))
            return TRUE;
    return FALSE;
}
