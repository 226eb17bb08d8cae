/* `go test -json`: an event a line, whose outputs, joined for each package, are the text that Go would print. */
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "import/go.h"

enum { RECOGNISED_WITHIN = 1 << 16 };

typedef struct {
    Import *import;
    GoReader *lines;
    GHashTable *unfinished; /* by package, its output since its last newline */
    long number;
} Reader;

gboolean go_json_recognises(const Import *import)
{
    g_autofree char *head = g_strndup(import->text, MIN(import->length, RECOGNISED_WITHIN));
    return strstr(head, "\"Action\"") &&
           g_regex_match_simple("^\\{[^\\n{]*\"Action\" *: *\"", head, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

static gboolean read_output(Reader *reader, const char *package, const char *output, GError **error)
{
    GString *line = g_hash_table_lookup(reader->unfinished, package);
    if (!line) {
        line = g_string_new(NULL);
        g_hash_table_insert(reader->unfinished, g_strdup(package), line);
    }
    if (*package)
        go_reader_set_package(reader->lines, package);
    for (const char *end; (end = strchr(output, '\n')); output = end + 1) {
        g_string_append_len(line, output, end - output);
        if (!go_reader_line(reader->lines, line->str, line->len, reader->number, error))
            return FALSE;
        g_string_truncate(line, 0);
    }
    g_string_append(line, output);
    return TRUE;
}

/* Lines that are no events are what the user's script or the compiler printed among them. */
static gboolean read_line(Reader *reader, const char *text, size_t length, GError **error)
{
    if (*text != '{')
        return go_reader_line(reader->lines, text, length, reader->number, error);
    g_autoptr(JsonTree) tree = json_tree_parse(reader->import->path, text, length, NULL);
    const Json *event = json_root(tree);
    if (!event)
        return fail_at(error, reader->import->path, reader->number,
                       "not one valid JSON event of go test; was the line cut?");
    return read_output(reader, text_or(json_string(event, "Package"), ""), text_or(json_string(event, "Output"), ""),
                       error);
}

static gboolean read_unfinished(Reader *reader, GError **error)
{
    g_autofree const char **packages = (const char **)g_hash_table_get_keys_as_array(reader->unfinished, NULL);
    for (const char **package = packages; *package; package++)
        if (!read_output(reader, *package, "\n", error))
            return FALSE;
    return TRUE;
}

static void line_free(void *line)
{
    g_string_free(line, TRUE);
}

gboolean go_json_read(Import *import, GError **error)
{
    g_autoptr(GoReader) lines = go_reader_new(import);
    g_autoptr(GHashTable) unfinished = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, line_free);
    Reader reader = {import, lines, unfinished, 0};
    gboolean fine = TRUE;
    for (const char *at = import->text; fine && *at;) {
        const char *end = strchrnul(at, '\n');
        reader.number++;
        fine = read_line(&reader, at, end - at, error);
        at = *end ? end + 1 : end;
    }
    if (!fine || !read_unfinished(&reader, error))
        return FALSE;
    go_reader_finish(lines);
    return TRUE;
}
