#include "base/text.h"

#include <string.h>

enum { EXCERPT_BYTES = 240 };

static gboolean is_hidden(gunichar c)
{
    GUnicodeType type = g_unichar_type(c);
    return type == G_UNICODE_CONTROL || type == G_UNICODE_FORMAT || type == G_UNICODE_LINE_SEPARATOR ||
           type == G_UNICODE_PARAGRAPH_SEPARATOR;
}

char *text_clean(const char *text)
{
    GString *clean = g_string_sized_new(strlen(text));
    while (*text) {
        gunichar c = g_utf8_get_char_validated(text, -1);
        if (c >= (gunichar)-2) {
            g_string_append_printf(clean, "\\x%02x", (guchar)*text++);
            continue;
        }
        if (c == '\t' || c == '\n' || c == '\r')
            g_string_append_c(clean, ' ');
        else if (is_hidden(c))
            g_string_append_printf(clean, c < 0x100 ? "\\x%02x" : "\\u%04x", c);
        else
            g_string_append_unichar(clean, c);
        text = g_utf8_next_char(text);
    }
    return g_string_free(clean, FALSE);
}

const char *text_intern(const char *text)
{
    g_autofree char *clean = text_clean(text_or(text, ""));
    return g_intern_string(clean);
}

char *text_excerpt(const char *output, size_t length)
{
    size_t skipped = length > EXCERPT_BYTES ? length - EXCERPT_BYTES : 0;
    g_autofree char *tail = g_utf8_make_valid(output + skipped, (gssize)(length - skipped));
    g_autoptr(GRegex) noise = g_regex_new("(\\x1b\\[[0-9;?]*[A-Za-z]|[\\s\\p{Cc}\\x{fffd}])+", 0, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(noise, tail, -1, 0, " ", 0, NULL);
    g_autofree char *clean = text_clean(g_strstrip(plain));
    return g_strconcat(skipped && *clean ? "..." : "", clean, NULL);
}

int text_char_width(gunichar c)
{
    if (c < 0x80)
        return 1;
    return g_unichar_iszerowidth(c) ? 0 : 1 + g_unichar_iswide(c);
}

static int char_width(const char *at)
{
    return (guchar)*at < 0x80 ? 1 : text_char_width(g_utf8_get_char(at));
}

int text_width(const char *text)
{
    int width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += char_width(text);
    return width;
}

static const char *after_columns(const char *text, int columns)
{
    while (*text && (columns -= char_width(text)) >= 0)
        text = g_utf8_next_char(text);
    return text;
}

char *text_fit(const char *text, int width)
{
    g_autofree char *clean = text_clean(text);
    int full = text_width(clean);
    if (full <= width)
        return g_steal_pointer(&clean);
    if (width < 6)
        return g_strndup(clean, after_columns(clean, width) - clean);
    int tail_width = (width - 2) / 2;
    const char *tail = after_columns(clean, full - tail_width);
    if (text_width(tail) > tail_width)
        tail = g_utf8_next_char(tail);
    return g_strdup_printf("%.*s..%s", (int)(after_columns(clean, width - 2 - tail_width) - clean), clean, tail);
}

static void wrap_paragraph(GStrvBuilder *lines, const char *text, int width)
{
    do {
        const char *end = after_columns(text, MAX(width, 2));
        const char *space = *end ? memrchr(text, ' ', end - text + 1) : NULL;
        if (space && space > text)
            end = space;
        g_autofree char *line = g_strndup(text, end - text);
        g_strv_builder_add(lines, line);
        text = end + strspn(end, " ");
    } while (*text);
}

GStrv text_wrap(const char *text, int width)
{
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    g_auto(GStrv) paragraphs = g_strsplit(text, "\n", -1);
    for (char **paragraph = paragraphs; *paragraph; paragraph++) {
        g_autofree char *clean = text_clean(*paragraph);
        wrap_paragraph(lines, clean, width);
    }
    return g_strv_builder_end(lines);
}

static size_t edit_distance(const char *a, const char *b)
{
    size_t length = strlen(b);
    g_autofree size_t *row = g_new(size_t, length + 1);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (g_ascii_tolower(*a) != g_ascii_tolower(b[j - 1]));
            size_t inserted = MIN(row[j], row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = MIN(replaced, inserted);
        }
    }
    return row[length];
}

static size_t typing_distance(const char *text, const char *name)
{
    return g_str_has_prefix(name, text) ? 0 : edit_distance(text, name);
}

gboolean text_resembles(const char *text, const char *name)
{
    return 2 * typing_distance(text, name) <= strlen(text);
}

const char *text_nearest(const char *text, const char *const *names)
{
    const char *nearest = NULL;
    size_t least = G_MAXSIZE;
    for (; *names; names++) {
        size_t distance = typing_distance(text, *names);
        if (distance < least) {
            least = distance;
            nearest = *names;
        }
    }
    return nearest;
}

static int folded(char c)
{
    return c == '-' || c == ' ' ? '_' : g_ascii_tolower(c);
}

gboolean text_same_name(const char *a, const char *b)
{
    while (*a && folded(*a) == folded(*b)) {
        a++;
        b++;
    }
    return !*a && !*b;
}

int text_index(const char *name, const char *const *names)
{
    for (int i = 0; names[i]; i++)
        if (text_same_name(name, names[i]))
            return i;
    return -1;
}

char *text_shell_word(const char *text)
{
    gboolean plain = *text && !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_./,:%+@")];
    return plain ? g_strdup(text) : g_shell_quote(text);
}

void text_take(char **slot, char *text)
{
    g_free(*slot);
    *slot = text;
}

void text_list_add(GString *list, const char *separator, const char *format, ...)
{
    if (list->len)
        g_string_append(list, separator);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(list, format, arguments);
    va_end(arguments);
}

char *text_shell_words(char *const *words)
{
    GString *text = g_string_new(NULL);
    for (; words && *words; words++) {
        g_autofree char *word = text_shell_word(*words);
        text_list_add(text, " ", "%s", word);
    }
    return g_string_free(text, FALSE);
}

char *text_whole_pattern(const char *name)
{
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    return g_strdup_printf("^%s$", escaped);
}
