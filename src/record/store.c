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

static const char LOCK[] = ".lock";
static const char MANIFEST[] = "manifest.yaml";

struct Writer {
    char *folder;
    int lock;
    int files[FILE_COUNT];
    GString *buffers[FILE_COUNT];
};

gboolean store_is_record(const char *folder)
{
    g_autofree char *manifest = g_build_filename(folder, MANIFEST, NULL);
    return g_file_test(manifest, G_FILE_TEST_IS_REGULAR);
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

static int open_in(const char *folder, const char *name, int flags)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return open(path, flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0666);
}

static int take_lock(const char *folder, GError **error)
{
    int lock = open_in(folder, LOCK, O_RDWR | O_CREAT);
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
    int lock = open_in(folder, LOCK, O_RDONLY);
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
static char *make_default_folder(const Plan *plan, GDateTime *now, GError **error)
{
    g_autofree char *root = path_of_records();
    g_autofree char *stamp = g_date_time_format(now, "%Y-%m-%d-%H%M%S");
    g_autofree char *name = g_strndup(text_or(plan->name, plan_compares(plan) ? "compare" : "run"), 40);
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

static gboolean write_manifest(const char *folder, const Plan *plan, const Node *machine, GDateTime *now,
                               GError **error)
{
    g_autofree char *created = g_date_time_format(now, "%Y-%m-%dT%H:%M:%S%:z");
    g_autoptr(Node) head = node_new(NODE_MAP);
    node_add(head, "format", node_scalar(format_exact(RECORD_FORMAT).s));
    node_add(head, "program", node_scalar(PACKAGE_STRING));
    node_add(head, "created", node_scalar(created));
    Node *copy = node_add(head, "machine", node_new(NODE_MAP));
    for (guint i = 0; i < machine->children->len; i++) {
        const Node *fact = machine->children->pdata[i];
        node_add(copy, fact->key, node_scalar(fact->text));
    }
    node_add(head, "plan", plan_to_node(plan));
    g_autofree char *text = node_emit(head);
    g_autofree char *path = g_build_filename(folder, MANIFEST, NULL);
    g_autoptr(GError) failure = NULL;
    return g_file_set_contents(path, text, -1, &failure) || fail_run(error, "%s", failure->message);
}

char *store_create(const char *folder, const Plan *plan, const Node *machine, GError **error)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *made = folder ? g_strdup(folder) : make_default_folder(plan, now, error);
    if (!made || !store_check_target(made, error))
        return NULL;
    g_mkdir_with_parents(made, 0777);
    int lock = take_lock(made, error);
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

GStrv store_list(void)
{
    g_autofree char *root = path_of_records();
    g_autoptr(GDir) dir = g_dir_open(root, 0, NULL);
    GPtrArray *folders = g_ptr_array_new();
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *folder = g_build_filename(root, name, NULL);
        if (store_is_record(folder))
            g_ptr_array_add(folders, g_steal_pointer(&folder));
    }
    g_ptr_array_sort(folders, newest_first);
    g_ptr_array_add(folders, NULL);
    return (GStrv)g_ptr_array_free(folders, FALSE);
}

/* The size of the file without a last line that has no newline, or -1. */
static off_t whole_lines_size(int file)
{
    char chunk[4096];
    off_t end = lseek(file, 0, SEEK_END);
    while (end > 0) {
        off_t start = MAX(end - (off_t)sizeof chunk, 0);
        if (pread(file, chunk, end - start, start) != end - start)
            return -1;
        const char *newline = memrchr(chunk, '\n', end - start);
        if (newline)
            return start + (newline - chunk) + 1;
        end = start;
    }
    return end;
}

Writer *writer_open(const char *folder, GError **error)
{
    g_autoptr(Writer) writer = g_new0(Writer, 1);
    writer->folder = g_strdup(folder);
    for (int i = 0; i < FILE_COUNT; i++) {
        writer->files[i] = -1;
        writer->buffers[i] = g_string_new(NULL);
    }
    writer->lock = take_lock(folder, error);
    if (writer->lock < 0)
        return NULL;
    for (int i = 0; i < FILE_COUNT; i++) {
        writer->files[i] = open_in(folder, record_file_names[i], O_RDWR | O_CREAT | O_APPEND);
        off_t size = writer->files[i] < 0 ? -1 : whole_lines_size(writer->files[i]);
        if (size < 0 || ftruncate(writer->files[i], size) != 0) {
            fail_run(error, "%s/%s: cannot write: %s", folder, record_file_names[i], g_strerror(errno));
            return NULL;
        }
        if (size == 0)
            format_header(writer->buffers[i], i);
    }
    return writer_flush(writer, error) ? g_steal_pointer(&writer) : NULL;
}

GString *writer_buffer(Writer *writer, RecordFile file)
{
    return writer->buffers[file];
}

gboolean writer_flush(Writer *writer, GError **error)
{
    for (int i = 0; i < FILE_COUNT; i++) {
        GString *buffer = writer->buffers[i];
        while (buffer->len > 0) {
            ssize_t written = write(writer->files[i], buffer->str, buffer->len);
            if (written < 0 && errno != EINTR)
                return fail_run(error, "%s/%s: cannot write: %s. The rows so far are kept", writer->folder,
                                record_file_names[i], g_strerror(errno));
            g_string_erase(buffer, 0, MAX(written, 0));
        }
    }
    return TRUE;
}

void writer_close(Writer *writer)
{
    for (int i = 0; i < FILE_COUNT; i++) {
        if (writer->files[i] >= 0)
            close(writer->files[i]);
        g_string_free(writer->buffers[i], TRUE);
    }
    if (writer->lock >= 0)
        close(writer->lock);
    g_free(writer->folder);
    g_free(writer);
}
