/* The text that `go test -bench` prints. One process is one block, and a repeated goos: line starts another.
 * Go prints a name, runs the benchmark and prints its result, so what the benchmark prints comes between the two. */
#include "import/go.h"

#include <string.h>

#include "base/error.h"
#include "base/rows.h"
#include "base/text.h"
#include "base/units.h"
#include "import/go_config.h"
#include "import/go_log.h"

enum { RECOGNISED_WITHIN = 1 << 20 };

static const char SPACE[] = " \t\r";
static const char START[] = "Benchmark";
static const char FAILED[] = "FAIL\t";
static const char UNIT[] = "ns/op";

struct GoReader {
    Import *import;
    GoConfig *config;
    LogPrefix prefix;
    GString *line;
    long number; /* of that line */
    char *package;
    GHashTable *blocks; /* of this process, by package and name */
    GString *name;
    Block *block;         /* the one that `name` names */
    GString *awaited;     /* the benchmark that was named last */
    gboolean awaiting;    /* its result has not come */
    long awaited_line;    /* where it was named; 0 if by a heading, which -v prints and no result need follow */
    GString *last_failed; /* its parents are reported as failed too */
    gboolean has_panicked, has_failure; /* in this package's run */
    LeftOut unread;
};

static GString *head_without_colours(const Import *import)
{
    GString *head = g_string_new_len(import->text, (gssize)MIN(import->length, RECOGNISED_WITHIN));
    log_remove_colours(head);
    return head;
}

static gboolean is_failed_build(const Import *import)
{
    return import->length < RECOGNISED_WITHIN && strstr(import->text, " [build failed]\n");
}

gboolean go_recognises(const Import *import)
{
    if (g_str_has_prefix(import->text, "goos: ") || g_str_has_prefix(import->text, FAILED) || is_failed_build(import))
        return TRUE;
    if (!memmem(import->text, MIN(import->length, RECOGNISED_WITHIN), START, strlen(START)))
        return FALSE;
    g_autoptr(GString) head = head_without_colours(import);
    return g_regex_match_simple(
        "^Benchmark\\S*[ \\t]+\\d+[ \\t]+\\S+[ \\t]+\\S+/\\S|\\d[ \\t]+[\\d.]+[ \\t]+ns/op(\\s|$)|"
        "--- FAIL: Benchmark|^goos: \\w+\\s*^(goarch|pkg): ",
        head->str, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

GoReader *go_reader_new(Import *import)
{
    import->tool = "go";
    import->more_blocks = "for i in $(seq 20); do go test -run='^$' -bench=. -count=10; done > runs.txt";
    GoReader *reader = g_new0(GoReader, 1);
    reader->import = import;
    reader->config = go_config_new();
    reader->blocks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    reader->line = g_string_new(NULL);
    reader->name = g_string_new(NULL);
    reader->awaited = g_string_new(NULL);
    reader->last_failed = g_string_new(NULL);
    return reader;
}

void go_reader_free(GoReader *reader)
{
    go_config_free(reader->config);
    g_hash_table_unref(reader->blocks);
    g_string_free(reader->line, TRUE);
    g_string_free(reader->name, TRUE);
    g_string_free(reader->awaited, TRUE);
    g_string_free(reader->last_failed, TRUE);
    g_free(reader->package);
    g_free(reader);
}

void go_reader_set_package(GoReader *reader, const char *package)
{
    if (g_strcmp0(reader->package, package) == 0)
        return;
    text_take(&reader->package, g_strdup(package));
    reader->block = NULL;
}

static void forget_blocks(GoReader *reader)
{
    g_hash_table_remove_all(reader->blocks);
    reader->block = NULL;
}

static Block *block_for(GoReader *reader, const char *benchmark, ColumnSet columns, GError **error)
{
    const char *software = go_config_software(reader->config);
    if (software != reader->import->software)
        forget_blocks(reader);
    reader->import->software = software;
    if (reader->block && g_str_equal(reader->name->str, benchmark))
        return reader->block;
    g_string_assign(reader->name, benchmark);
    g_autofree char *name = g_strconcat(text_or(reader->package, ""), reader->package ? "." : "", benchmark, NULL);
    reader->block = g_hash_table_lookup(reader->blocks, name);
    if (!reader->block) {
        reader->block = import_block(reader->import, name, columns, error);
        g_hash_table_insert(reader->blocks, g_steal_pointer(&name), reader->block);
    }
    return reader->block;
}

static void stop_awaiting(GoReader *reader, gboolean finished)
{
    if (!finished && reader->awaiting && reader->awaited_line)
        left_out_add(&reader->unread, "line %ld, '%.60s'", reader->awaited_line, reader->awaited->str);
    go_config_end_benchmark(reader->config, finished);
    reader->awaiting = FALSE;
}

static gboolean add_no_time(GoReader *reader, const char *name, Status status, GError **error)
{
    Block *block = block_for(reader, name, COLUMN_BIT(COLUMN_WALL), error);
    if (block)
        import_no_time(reader->import, block, status, name, NULL);
    reader->has_failure = reader->has_failure || status == STATUS_FAILED;
    return block != NULL;
}

/* A failure that names no benchmark, such as a panic between two, has kept the later ones from running. */
static gboolean add_failed_run(GoReader *reader, const char *name, GError **error)
{
    g_autofree char *package = g_steal_pointer(&reader->package);
    gboolean added =
        reader->has_failure || add_no_time(reader, name ? name : text_or(package, "go test"), STATUS_FAILED, error);
    reader->package = g_steal_pointer(&package);
    return added;
}

/* The word of TEXT that ends before END, past any space; NULL if there is none. */
static char *word_before(const char *text, char *end)
{
    while (end > text && g_ascii_isspace(end[-1]))
        end--;
    char *start = end;
    while (start > text && !g_ascii_isspace(start[-1]))
        start--;
    return start < end ? start : NULL;
}

/* A result is a count of iterations, then pairs of value and unit. Returns its value in ns/op, or NULL. */
static char *find_time(char *text)
{
    char *unit = strstr(text, UNIT);
    while (unit && !(unit > text && g_ascii_isspace(unit[-1]) && strchr(SPACE, unit[strlen(UNIT)])))
        unit = strstr(unit + 1, UNIT);
    char *value = unit ? word_before(text, unit) : NULL;
    const char *previous = value ? word_before(text, value) : NULL;
    if (!previous)
        return NULL;
    if (g_ascii_isdigit(previous[strcspn(previous, SPACE) - 1]))
        return value;
    /* Other units may come first. */
    const char *count = text + strspn(text, SPACE);
    size_t digits = strspn(count, G_CSET_DIGITS);
    const char *first_value = count + digits + strspn(count + digits, SPACE);
    return digits && first_value > count + digits && g_ascii_isdigit(*first_value) ? value : NULL;
}

/* The number before UNIT, which starts with its space; or NaN. */
static double find_count(char *text, const char *unit)
{
    char *at = strstr(text, unit);
    const char *word = at && strchr(SPACE, at[strlen(unit)]) ? word_before(text, at) : NULL;
    return word && g_ascii_isdigit(*word) ? g_ascii_strtod(word, NULL) : NAN;
}

/* Gives the awaited benchmark the time at VALUE, and the counts that follow it. */
static gboolean add_result(GoReader *reader, char *value, GError **error)
{
    double values[COLUMN_COUNT];
    values[COLUMN_ALLOCATED_BYTES] = find_count(value, " B/op");
    values[COLUMN_ALLOCATIONS] = find_count(value, " allocs/op");
    double megabytes_a_second = find_count(value, " MB/s");
    ColumnSet columns = COLUMN_BIT(COLUMN_WALL);
    if (!isnan(values[COLUMN_ALLOCATED_BYTES]) || !isnan(values[COLUMN_ALLOCATIONS]))
        columns |= COLUMN_BIT(COLUMN_ALLOCATED_BYTES) | COLUMN_BIT(COLUMN_ALLOCATIONS);
    value[strcspn(value, SPACE)] = '\0';
    stop_awaiting(reader, TRUE);
    const char *name = reader->awaited->str;
    if (g_str_equal(value, "NaN")) /* it ended before its first iteration, as in a panic */
        return add_no_time(reader, name, STATUS_FAILED, error);
    double *wall = &values[COLUMN_WALL];
    if (!rows_plain_number(value, '.', wall) && !(parse_number(value, wall) && *wall >= 0 && *wall < 1e100))
        return fail_input(error, "'%.40s ns/op' is negative or not a number", value);
    Block *block = block_for(reader, name, columns, error);
    if (!block)
        return FALSE;
    Series *latest = reader->import->latest;
    if (megabytes_a_second > 0 && latest->blocks->pdata[latest->blocks->len - 1] == block)
        latest->reported_work.bytes = megabytes_a_second * *wall / 1e3;
    block_add(block, values);
    return TRUE;
}

static gboolean is_name(const char *text)
{
    return strncmp(text, START, strlen(START)) == 0 && !g_ascii_islower(text[strlen(START)]);
}

/* MARK is the "--- FAIL: " or "--- SKIP: " before a name. */
static gboolean read_ending(GoReader *reader, char *mark, Status status, GError **error)
{
    char *name = strchr(mark, ':') + strlen(": ");
    size_t length = strcspn(name, SPACE);
    name[length] = '\0';
    stop_awaiting(reader, g_str_has_prefix(name, reader->awaited->str));
    gboolean parent = g_str_has_prefix(reader->last_failed->str, name) && reader->last_failed->str[length] == '/';
    g_string_assign(reader->last_failed, name);
    return parent || add_no_time(reader, name, status, error);
}

static gboolean read_setting(GoReader *reader, const char *key, const char *value, GError **error)
{
    reader->has_panicked = reader->has_panicked || g_str_equal(key, "panic");
    if (g_str_equal(key, "panic") && reader->awaiting) {
        stop_awaiting(reader, TRUE);
        return add_no_time(reader, reader->awaited->str, STATUS_FAILED, error);
    }
    if (g_str_equal(key, "pkg")) {
        go_reader_set_package(reader, text_or(value, NULL));
        return TRUE;
    }
    if (g_str_equal(key, "cpu") && !reader->awaiting) {
        if (reader->import->machine != g_intern_string(value))
            forget_blocks(reader);
        reader->import->machine = g_intern_string(value);
        return TRUE;
    }
    if (!reader->awaiting && g_strv_contains(NAMES("date", "timestamp", "runstamp"), key))
        reader->import->study->date = fmin(reader->import->study->date, parse_date(value));
    return go_config_set(reader->config, key, value, reader->awaiting, error);
}

/* TEXT is whatever follows a name, or a line without one. */
static gboolean read_rest(GoReader *reader, char *text, GError **error)
{
    char *value = find_time(text);
    if (value && reader->awaiting)
        return add_result(reader, value, error);
    if (value)
        left_out_add(&reader->unread, "line %ld, which names no benchmark", reader->number);
    if (reader->has_panicked && g_str_has_prefix(text, "goroutine "))
        return add_failed_run(reader, NULL, error);
    if (g_str_has_prefix(text, FAILED)) {
        g_autofree char *package = g_strndup(text + strlen(FAILED), strcspn(text + strlen(FAILED), SPACE));
        gboolean added = add_failed_run(reader, package, error);
        reader->has_panicked = reader->has_failure = FALSE;
        return added;
    }
    char *mark = strstr(text, "--- FAIL: Benchmark");
    if (mark)
        return read_ending(reader, mark, STATUS_FAILED, error);
    mark = strstr(text, "--- SKIP: Benchmark");
    return !mark || read_ending(reader, mark, STATUS_INVALID, error);
}

static gboolean read_named(GoReader *reader, char *name, GError **error)
{
    size_t length = strcspn(name, SPACE);
    gboolean follows_heading =
        reader->awaiting && !reader->awaited_line && g_str_has_prefix(name, reader->awaited->str);
    stop_awaiting(reader, follows_heading);
    g_string_append_len(g_string_truncate(reader->awaited, 0), name, (gssize)length);
    reader->awaiting = TRUE;
    reader->awaited_line = name[length + strspn(name + length, "\r")] ? reader->number : 0;
    return read_rest(reader, name + length, error);
}

/* A name starts its line, unless a log or the benchmark has put something before it and its result. */
static char *find_name(char *text)
{
    for (char *rest = text, *at; (at = strstr(rest, START));) {
        rest = at + strlen(START);
        if (!is_name(at))
            continue;
        rest += strcspn(rest, SPACE);
        const char *count = rest + strspn(rest, SPACE);
        gboolean has_name = rest > at + strlen(START);
        if (has_name && (at == text + strspn(text, SPACE) || memchr(rest, '\t', count - rest)))
            return at;
        if (g_ascii_isdigit(*count))
            return find_time(rest) ? at : NULL;
    }
    return NULL;
}

static gboolean read_line(GoReader *reader, char *line, GError **error)
{
    if (is_name(line) && !strchr(SPACE, line[strlen(START)]))
        return read_named(reader, line, error);
    char *text = log_learn_prefix(line, &reader->prefix);
    if (text) {
        stop_awaiting(reader, FALSE);
        go_config_start_process(reader->config);
        reader->has_panicked = reader->has_failure = FALSE;
        forget_blocks(reader);
    } else {
        text = log_skip_prefix(line, reader->prefix);
    }
    char *name = find_name(text);
    if (name)
        return read_named(reader, name, error);
    const char *value = strstr(text, UNIT) ? NULL : go_config_split(text);
    return value ? read_setting(reader, text, value, error) : read_rest(reader, text, error);
}

gboolean go_reader_line(GoReader *reader, const char *text, size_t length, long number, GError **error)
{
    g_string_append_len(g_string_truncate(reader->line, 0), text, (gssize)length);
    log_remove_colours(reader->line);
    reader->number = number;
    return read_line(reader, reader->line->str, error) || fail_located(error, reader->import->path, number);
}

void go_reader_finish(GoReader *reader)
{
    stop_awaiting(reader, FALSE);
    left_out_tell(&reader->unread, reader->import, "Benchmark line", "not read, for lack of a whole result in ns/op");
}

/* Settings may come before the first goos: line, under the same time stamps. */
static void learn_first_prefix(GoReader *reader)
{
    const char *text = reader->import->text;
    const char *key = strstr(text, "goos:");
    if (!key)
        return;
    const char *before = memrchr(text, '\n', key - text);
    const char *start = before ? before + 1 : text;
    g_autoptr(GString) line = g_string_new_len(start, (gssize)strcspn(start, "\r\n"));
    log_remove_colours(line);
    log_learn_prefix(line->str, &reader->prefix);
}

gboolean go_read(Import *import, GError **error)
{
    g_autoptr(GoReader) reader = go_reader_new(import);
    learn_first_prefix(reader);
    char line_end = memchr(import->text, '\n', import->length) ? '\n' : '\r';
    long number = 1;
    for (const char *at = import->text; *at; number++) {
        const char *end = strchrnul(at, line_end);
        if (!go_reader_line(reader, at, end - at, number, error))
            return FALSE;
        at = *end ? end + 1 : end;
    }
    go_reader_finish(reader);
    return TRUE;
}
