#include "import/formats.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"

void left_out_add(LeftOut *left_out, const char *format, ...)
{
    if (left_out->count++)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(left_out->first, sizeof left_out->first, format, arguments);
    va_end(arguments);
}

void left_out_tell(const LeftOut *left_out, Import *import, const char *noun, const char *what)
{
    if (left_out->count)
        study_note(import->study, "%s: %s %s (%s%s).", import->path, format_counted(left_out->count, noun).s, what,
                   left_out->count > 1 ? "the first: " : "", left_out->first);
}

char *import_distinct_name(Import *import, const char *name, const char *definition)
{
    char *key = g_strdup_printf("%p\n%s\n%s", import->software, text_or(definition, ""), name);
    int uses = GPOINTER_TO_INT(g_hash_table_lookup(import->uses, key)) + 1;
    g_hash_table_insert(import->uses, key, GINT_TO_POINTER(uses));
    return uses > 1 ? g_strdup_printf("%s #%d", name, uses) : g_strdup(name);
}

static gboolean is_given_as(const Series *series, const Identity *id)
{
    const Identity *given = &series->given;
    return g_str_equal(given->scenario, id->scenario) && given->threads == id->threads &&
           g_str_equal(given->context, id->context) && g_str_equal(given->condition, text_or(id->condition, "")) &&
           g_str_equal(given->machine, text_or(id->machine, "")) &&
           g_str_equal(given->definition, text_or(id->definition, "")) &&
           g_str_equal(given->software, text_or(id->software, ""));
}

Series *import_series(Import *import, Identity id, GError **error)
{
    if (import->study->series->len >= IMPORT_MOST_SERIES) {
        fail_input(error, "over the limit of %d benchmarks in one file", IMPORT_MOST_SERIES);
        return NULL;
    }
    id.context = text_or(id.context, import->tool);
    id.machine = import->machine;
    id.software = import->software;
    if (import->latest && is_given_as(import->latest, &id))
        return import->latest;
    import->latest = study_series(import->study, id);
    import->latest->more_blocks = import->more_blocks;
    import->latest->versions = text_or(import->software, NULL);
    return import->latest;
}

void import_add_block(Series *series, Block *block)
{
    g_ptr_array_add(series->blocks, block);
    block->execution = (int)series->blocks->len;
    block->session = 1;
}

Block *import_next_block(Series *series, ColumnSet columns)
{
    Block *block = block_new(columns, 4);
    import_add_block(series, block);
    return block;
}

Block *import_block(Import *import, const char *scenario, ColumnSet columns, GError **error)
{
    Series *series = import_series(import, (Identity){.scenario = scenario}, error);
    return series ? import_next_block(series, columns) : NULL;
}

gboolean import_aggregate(Block *block, double time)
{
    double values[COLUMN_COUNT];
    for (int column = 0; column < COLUMN_COUNT; column++)
        values[column] = column == COLUMN_WALL ? time : NAN;
    if (block)
        block_add(block, values);
    return block != NULL;
}

void import_no_time(Import *import, Block *block, Status status, const char *scenario, const char *reason)
{
    block->attempts[status]++;
    if (reason)
        text_take(&block->reason, text_fit(reason, 200));
    left_out_add(&import->timeless, "'%.80s'", scenario);
}

/* Unlike GLib's checks, this loop is vectorised. A NUL wraps round, and so is not ASCII. */
static gboolean is_ascii(const char *text, size_t length)
{
    guchar most = 0;
    for (size_t i = 0; i < length; i++)
        most = MAX(most, (guchar)(text[i] - 1));
    return most < 0x7f;
}

static gboolean check_text(const Import *import, GError **error)
{
    const char *bad = NULL;
    if (is_ascii(import->text, import->length) || g_utf8_validate_len(import->text, import->length, &bad))
        return TRUE;
    long line = 1;
    for (const char *at = import->text; at < bad; at++)
        line += *at == '\n';
    return fail_at(error, import->path, line, "not UTF-8 text (byte 0x%02x); save it with the encoding UTF-8",
                   (guchar)*bad);
}

static gboolean looks_like_json(const char *text)
{
    const char *first = text + strspn(text, " \t\r\n");
    const char *second = *first ? first + 1 + strspn(first + 1, " \t\r\n") : first;
    return *first == '{' || (*first == '[' && strchr("{[]", *second));
}

static gboolean has_samples(const Study *study)
{
    FOR_EACH (Series, series, study->series)
        FOR_EACH (Block, block, series->blocks)
            if (block_attempts(block))
                return TRUE;
    return FALSE;
}

typedef gboolean (*Read)(Import *import, GError **error);

static Read choose_reader(const Import *import)
{
    if (go_json_recognises(import))
        return go_json_read;
    if (looks_like_json(import->text))
        return json_read;
    if (go_recognises(import))
        return go_read;
    return tool_csv_recognises(import) ? tool_csv_read : csv_read;
}

Study *import_text(const char *path, const char *text, size_t length, const ImportOptions *options, GError **error)
{
    size_t mark = g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0;
    g_autoptr(Study) study = study_new();
    g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Import import = {path, text + mark, length - mark, options, study, .tool = "file", .uses = uses};
    study->name = text_intern(path);
    if (!check_text(&import, error))
        return NULL;
    Read read = choose_reader(&import);
    if (!read(&import, error))
        return NULL;
    left_out_tell(&import.timeless, &import, "run", "failed or skipped, and counted without a time");
    if (!has_samples(study)) {
        fail_at(error, path, 0, "it holds no samples%s%s", study->notes->len ? ". " : "",
                study->notes->len ? (char *)study->notes->pdata[0] : "");
        return NULL;
    }
    g_autofree char *description = g_strdup_printf("%s: %s results%s%s", path, read == csv_read ? "CSV" : import.tool,
                                                   import.machine ? " from " : "", text_or(import.machine, ""));
    g_ptr_array_add(study->descriptions, text_clean(description));
    return g_steal_pointer(&study);
}

/* zlib passes through what is not gzipped. */
static GString *read_whole(gzFile file, const char *path, size_t size, GError **error)
{
    size_t limit = gzdirect(file) && size ? IMPORT_MOST_BYTES : IMPORT_MOST_UNPACKED_BYTES;
    size_t step = MAX(size + 1, 1 << 20);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int count = 1; count > 0 && size <= limit && text->len <= limit;) {
        size_t length = text->len;
        g_string_set_size(text, length + step);
        count = gzread(file, text->str + length, (unsigned)step);
        g_string_truncate(text, length + MAX(count, 0));
        count = count == (int)step;
    }
    int status = Z_OK;
    const char *message = gzerror(file, &status);
    if (MAX(size, text->len) > limit)
        fail_at(error, path, 0, "larger than the limit of %zu MiB%s", limit >> 20,
                gzdirect(file) ? "" : " when unpacked");
    else if (status != Z_OK)
        fail_input(error, "%s", message);
    else
        return g_steal_pointer(&text);
    return NULL;
}

Study *import_file(const char *path, const ImportOptions *options, GError **error)
{
    struct stat status;
    const char *source = g_str_equal(path, "-") ? "/dev/stdin" : path;
    gzFile file = stat(source, &status) == 0 ? gzopen(source, "rbe") : NULL;
    if (!file) {
        fail_at(error, path, 0, "%s", g_strerror(errno));
        return NULL;
    }
    g_autoptr(GString) text = read_whole(file, path, S_ISREG(status.st_mode) ? status.st_size : 0, error);
    gzclose(file);
    return text ? import_text(path, text->str, text->len, options, error) : NULL;
}
