#include "record/bisection_file.h"

#include "base/error.h"
#include "base/schema.h"
#include "record/store.h"

#define AT(member) .offset = offsetof(BisectionFile, member)

static gboolean check_id(const char *id, GError **error)
{
    return g_regex_match_simple("^[0-9a-f]{40,64}$", id, 0, 0) || fail_input(error, "it is not the id of a commit");
}

static const Field fields[] = {
    {"folder", FIELD_TEXT, AT(folder)},
    {"good", FIELD_TEXT, AT(good), .check = check_id},
    {"bad", FIELD_TEXT, AT(bad), .check = check_id},
    {"words", FIELD_TEXTS, AT(words)},
    {"created", FIELD_TEXT, AT(created)},
    {0},
};

char *bisection_file_create(const char *folder, const BisectionFile *file, GError **error)
{
    if (folder && store_is_bisection(folder)) {
        fail_at(error, folder, 0, "already holds a bisection; continue it with --resume, or name another folder");
        return NULL;
    }
    g_autofree char *made = store_make_folder(folder, "bisect", error);
    if (!made)
        return NULL;
    g_autoptr(Node) node = schema_write(fields, file);
    g_autofree char *text = node_emit(node);
    g_autofree char *path = g_build_filename(made, BISECTION_NAME, NULL);
    return g_file_set_contents(path, text, -1, error) ? g_canonicalize_filename(made, NULL) : NULL;
}

gboolean bisection_file_read(const char *folder, BisectionFile *file, GError **error)
{
    if (!store_is_bisection(folder))
        return fail_at(error, folder, 0, "it holds no bisection");
    g_autofree char *path = g_build_filename(folder, BISECTION_NAME, NULL);
    g_autoptr(Node) node = node_load(path, error);
    if (!node || !schema_read(fields, file, node, error))
        return FALSE;
    return (file->folder && file->good && file->bad && file->words) ||
           fail_at(error, path, 0, "it needs a folder, good, bad and words");
}

void bisection_file_clear(BisectionFile *file)
{
    schema_clear(fields, file);
}
