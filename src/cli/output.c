#include "cli/output.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"

static void sink_free(Sink *sink)
{
    g_free(sink->path);
    g_free(sink);
}

GPtrArray *sinks_new(void)
{
    GPtrArray *sinks = g_ptr_array_new_with_free_func((GDestroyNotify)sink_free);
    g_ptr_array_add(sinks, g_new0(Sink, 1));
    return sinks;
}

gboolean sinks_set_format(GPtrArray *sinks, const char *name, GError **error)
{
    int index = text_index(g_str_equal(name, "md") ? "markdown" : name, format_names);
    ((Sink *)sinks->pdata[0])->format = MAX(index, 0);
    return index >= 0 || fail_unknown(error, "format", name, format_names);
}

/* How many times WORDS, or the commands among them, name the file at PATH. */
static int times_named(const char *path, char *const *words)
{
    struct stat file;
    int count = 0;
    for (gboolean exists = stat(path, &file) == 0; exists && *words; words++) {
        struct stat other;
        g_auto(GStrv) parts = g_file_test(*words, G_FILE_TEST_EXISTS) ? g_strdupv((char *[]){*words, NULL})
                                                                      : g_strsplit_set(*words, " =<>|;'\"", -1);
        for (char **part = parts; *part; part++)
            count += stat(*part, &other) == 0 && other.st_dev == file.st_dev && other.st_ino == file.st_ino;
    }
    return count;
}

gboolean sinks_add_file(GPtrArray *sinks, const char *path, char *const *words, GError **error)
{
    static const char *const endings[] = {".txt", ".csv", ".json", ".md", ".html", NULL}; /* in the order of Format */
    int format = text_index(text_or(strrchr(path, '.'), ""), endings);
    g_autofree char *folder = g_path_get_dirname(path);
    if (format < 0)
        return fail_at(error, path, 0, "--export takes a file that ends in .txt, .csv, .json, .md or .html");
    if (access(folder, W_OK) != 0)
        return fail_at(error, path, 0, "cannot write there: %s", g_strerror(errno));
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return fail_at(error, path, 0, "--export takes a file, not a folder");
    if (times_named(path, words) > 1)
        return fail_at(error, path, 0, "--export would overwrite a file that this command line also uses");
    g_ptr_array_add(sinks, g_memdup2(&(Sink){format, g_strdup(path)}, sizeof(Sink)));
    return TRUE;
}

gboolean output_write(const Sink *sink, const GString *text, GError **error)
{
    if (sink->path)
        return g_file_set_contents(sink->path, text->str, (gssize)text->len, error);
    return (fwrite(text->str, 1, text->len, stdout) == text->len && fflush(stdout) == 0) ||
           fail_run(error, "cannot write the result: %s", g_strerror(errno));
}

void output_remark(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *clean = text_clean(text);
    fprintf(stderr, "%s\n", clean);
}

int output_width(int descriptor)
{
    enum { NARROWEST = 20 };
    struct winsize size = {0};
    guint64 columns = 0;
    if (ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col)
        return MAX(size.ws_col, NARROWEST);
    g_ascii_string_to_unsigned(text_or(g_getenv("COLUMNS"), ""), 10, NARROWEST, 10000, &columns, NULL);
    return (int)columns;
}

static TextStyle style_of(const Sink *sink)
{
    if (sink->path)
        return (TextStyle){0};
    gboolean terminal = isatty(STDOUT_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    return (TextStyle){output_width(STDOUT_FILENO), .colour = terminal && !*text_or(g_getenv("NO_COLOR"), ""),
                       .unicode = terminal && g_get_charset(NULL)};
}

gboolean output_result(const Sink *sink, const Document *document, const Table *table, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    switch (sink->format) {
    case FORMAT_TEXT: write_text(out, document, style_of(sink)); break;
    case FORMAT_MARKDOWN: write_markdown(out, document); break;
    case FORMAT_HTML: write_html(out, document); break;
    default:
        (sink->format == FORMAT_CSV ? write_csv : write_json)(out, table);
        for (guint i = 0; !sink->path && i < table->notes->len; i++)
            output_remark("%s", (const char *)table->notes->pdata[i]);
    }
    return output_write(sink, out, error);
}

gboolean output_everywhere(const GPtrArray *sinks, const Document *document, const Table *table, GError **error)
{
    FOR_EACH (Sink, sink, sinks)
        if (!output_result(sink, document, table, error))
            return FALSE;
    return TRUE;
}

gboolean output_is_seen_with_errors(void)
{
    struct stat output;
    struct stat errors;
    gboolean known = fstat(STDOUT_FILENO, &output) == 0 && fstat(STDERR_FILENO, &errors) == 0;
    return isatty(STDOUT_FILENO) || (known && output.st_dev == errors.st_dev && output.st_ino == errors.st_ino);
}
