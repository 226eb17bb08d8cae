/* The text that `go test -bench` prints. One process is one block, and a repeated goos: line starts another. */
#include "record/import/formats.h"

#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "record/rows.h"

enum { RECOGNISED_WITHIN = 1 << 20, MOST_LINE_BYTES = 1 << 16 };

static const char SPACE[] = " \t\r";

typedef struct {
    Import *import;
    char *package;
    GHashTable *blocks; /* of this process, by package and name */
    GString *name;
    Block *block; /* the one that `name` names */
} Reader;

gboolean go_recognises(const Import *import)
{
    size_t length = MIN(import->length, RECOGNISED_WITHIN);
    if (!memmem(import->text, length, "Benchmark", strlen("Benchmark")))
        return FALSE;
    g_autoptr(GRegex) result =
        g_regex_new("^Benchmark\\S*[ \\t]+\\d+[ \\t]+\\S+[ \\t]+\\S+/\\S", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    return g_regex_match_full(result, import->text, (gssize)length, 0, 0, NULL, NULL);
}

static Block *block_for(Reader *reader, const char *benchmark, GError **error)
{
    if (reader->block && g_str_equal(reader->name->str, benchmark))
        return reader->block;
    g_string_assign(reader->name, benchmark);
    g_autofree char *name = g_strconcat(text_or(reader->package, ""), reader->package ? "." : "", benchmark, NULL);
    reader->block = g_hash_table_lookup(reader->blocks, name);
    if (!reader->block) {
        reader->block = import_block(reader->import, name, COLUMN_BIT(COLUMN_WALL), error);
        g_hash_table_insert(reader->blocks, g_steal_pointer(&name), reader->block);
    }
    return reader->block;
}

/* A result is a name, a count of iterations, and pairs of value and unit. Other lines are prose. */
static gboolean read_result(Reader *reader, char *line, GError **error)
{
    char *rest = NULL;
    const char *name = strtok_r(line, SPACE, &rest);
    const char *iterations = strtok_r(NULL, SPACE, &rest);
    if (g_ascii_islower(name[strlen("Benchmark")]) || !iterations || iterations[strspn(iterations, G_CSET_DIGITS)])
        return TRUE;
    for (const char *value, *unit; (value = strtok_r(NULL, SPACE, &rest)) && (unit = strtok_r(NULL, SPACE, &rest));) {
        if (!g_str_equal(unit, "ns/op"))
            continue;
        double values[COLUMN_COUNT];
        double *wall = &values[COLUMN_WALL];
        if (!rows_plain_number(value, '.', wall) && !(parse_number(value, wall) && *wall >= 0 && *wall < 1e100))
            return fail_input(error, "'%.40s ns/op' is negative or not a number", value);
        Block *block = block_for(reader, name, error);
        if (block)
            block_add(block, values);
        return block != NULL;
    }
    if (reader->import->study->notes->len == 0)
        study_note(reader->import->study, "%s: results without ns/op, such as '%.80s', are left out.",
                   reader->import->path, name);
    return TRUE;
}

static gboolean read_line(Reader *reader, char *line, GError **error)
{
    if (g_str_has_prefix(line, "Benchmark"))
        return read_result(reader, line, error);
    if (g_str_has_prefix(line, "goos:"))
        g_hash_table_remove_all(reader->blocks);
    else if (g_str_has_prefix(line, "pkg:"))
        text_take(&reader->package, g_strdup(g_strstrip(line + strlen("pkg:"))));
    else if (g_str_has_prefix(line, "cpu:"))
        reader->import->machine = g_intern_string(g_strstrip(line + strlen("cpu:")));
    reader->block = NULL;
    return TRUE;
}

gboolean go_read(Import *import, GError **error)
{
    import->tool = "go";
    import->more_blocks = "for i in $(seq 20); do go test -run='^$' -bench=. -count=10; done > runs.txt";
    g_autoptr(GHashTable) blocks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) name = g_string_new(NULL);
    g_autoptr(GString) line = g_string_new(NULL);
    Reader reader = {import, NULL, blocks, name, NULL};
    gboolean fine = TRUE;
    long number = 1;
    for (const char *at = import->text; fine && *at; number++) {
        const char *end = strchrnul(at, '\n');
        g_string_append_len(g_string_truncate(line, 0), at, MIN(end - at, MOST_LINE_BYTES));
        fine = read_line(&reader, line->str, error) || fail_located(error, import->path, number);
        at = end + (*end == '\n');
    }
    g_free(reader.package);
    return fine;
}
