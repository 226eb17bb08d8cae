#include "widgets/dialog.h"

#include <curses.h>
#include <string.h>

#include "base/text.h"
#include "keys.h"
#include "widgets/draw.h"

enum { WIDEST = 100, MOST_TYPED_BYTES = 4000, PAGE = 10 };

#define CONTROL(letter) ((letter)&0x1f)

typedef enum { CLOSED, TERMS, QUESTION, PROMPT } Kind;

static struct {
    Kind kind;
    char *title, *text;
    const char *choices, *keys;
    DialogAnswer answer;
    GString *typed;
    size_t cursor; /* in bytes */
    int first;
} dialog;

void dialog_close(void)
{
    g_free(dialog.title);
    g_free(dialog.text);
    if (dialog.typed)
        g_string_free(dialog.typed, TRUE);
    memset(&dialog, 0, sizeof dialog);
}

static void open_dialog(Kind kind, const char *title, const char *text, DialogAnswer answer)
{
    dialog_close();
    dialog.kind = kind;
    dialog.title = g_strdup(title);
    dialog.text = g_strdup(text);
    dialog.answer = answer;
}

void dialog_terms(const char *title, const char *terms)
{
    open_dialog(TERMS, title, terms, NULL);
}

void dialog_ask(const char *title, const char *text, const char *choices, const char *keys, DialogAnswer answer)
{
    open_dialog(QUESTION, title, text, answer);
    dialog.choices = choices;
    dialog.keys = keys;
}

void dialog_prompt(const char *title, const char *hint, const char *initial, DialogAnswer answer)
{
    open_dialog(PROMPT, title, hint, answer);
    dialog.choices = "Enter accept";
    g_autofree char *clean = text_clean(text_or(initial, ""));
    dialog.typed = g_string_new(clean);
    dialog.cursor = dialog.typed->len;
}

gboolean dialog_is_open(void)
{
    return dialog.kind != CLOSED;
}

static void answer_with(const char *text)
{
    DialogAnswer answer = dialog.answer;
    g_autofree char *copy = g_strdup(text);
    dialog_close();
    answer(copy);
}

static void edit(int key, gboolean special)
{
    GString *typed = dialog.typed;
    const char *at = typed->str + dialog.cursor;
    size_t before = dialog.cursor ? (size_t)(g_utf8_prev_char(at) - typed->str) : 0;
    size_t after = *at ? (size_t)(g_utf8_next_char(at) - typed->str) : typed->len;
    if (!special && key >= ' ' && key != 0x7f) {
        size_t length = typed->len;
        if (g_unichar_isprint(key) && length < MOST_TYPED_BYTES)
            g_string_insert_unichar(typed, (gssize)dialog.cursor, key);
        dialog.cursor += typed->len - length;
        return;
    }
    switch (key) {
    case '\n':
    case KEY_ENTER: answer_with(typed->str); break;
    case KEY_LEFT: dialog.cursor = before; break;
    case KEY_RIGHT: dialog.cursor = after; break;
    case KEY_HOME:
    case CONTROL('a'): dialog.cursor = 0; break;
    case KEY_END:
    case CONTROL('e'): dialog.cursor = typed->len; break;
    case KEY_DC: g_string_erase(typed, (gssize)dialog.cursor, (gssize)(after - dialog.cursor)); break;
    case CONTROL('u'): before = 0; G_GNUC_FALLTHROUGH;
    case KEY_BACKSPACE:
    case CONTROL('h'):
    case 0x7f:
        g_string_erase(typed, (gssize)before, (gssize)(dialog.cursor - before));
        dialog.cursor = before;
        break;
    default: break;
    }
}

void dialog_key(int key, gboolean special)
{
    Command command = special || key < 0x80 ? keys_lookup(TAB_RECORDS, key) : (Command){ACTION_NONE, 0, 0};
    gboolean scrolls = command.action == ACTION_VERTICAL || command.action == ACTION_PAGE;
    if (dialog.kind == PROMPT && command.action != ACTION_BACK)
        edit(key, special);
    else if (scrolls)
        dialog.first = CLAMP(dialog.first + command.value * (command.action == ACTION_PAGE ? PAGE : 1), 0, FAR);
    else if (dialog.kind == TERMS || command.action == ACTION_BACK)
        dialog_close();
    else if (key > 0 && key < 0x80 && strchr(dialog.keys, key))
        answer_with((char[]){(char)key, '\0'});
}

/* Each term beside its wrapped meaning, as lines of TERM, a tab character, and TEXT. */
static GPtrArray *lay_out_terms(int width, int *term_width)
{
    g_auto(GStrv) entries = g_strsplit(dialog.text, "\n", -1);
    *term_width = 0;
    for (char **entry = entries; *entry; entry++) {
        g_autofree char *term = g_strndup(*entry, strcspn(*entry, "\t"));
        *term_width = MAX(*term_width, text_width(term) + 1);
    }
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (char **entry = entries; *entry; entry++) {
        int length = (int)strcspn(*entry, "\t");
        g_auto(GStrv) wrapped = text_wrap((*entry)[length] ? *entry + length + 1 : " ", width - *term_width - 1);
        for (char **line = wrapped; *line; line++)
            g_ptr_array_add(lines, g_strdup_printf("%.*s\t%s", line == wrapped ? length : 0, *entry, *line));
    }
    return lines;
}

static Rect open_box(Rect area, int width, int lines, const char *choices)
{
    int height = MIN(lines + 2, area.height);
    Rect box = {area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height};
    draw_fill(box, STYLE_PLAIN, " ");
    Rect inside = draw_box(box, STYLE_KEY, "%s", dialog.title);
    Rect bottom = rect_inset(cut_bottom(&box, 1), 1, 0);
    draw_run(&bottom, STYLE_KEY, " %s%sEsc close ", choices, *choices ? "   " : "");
    return inside;
}

static void draw_terms(Rect area, int width)
{
    int term_width = 0;
    g_autoptr(GPtrArray) lines = lay_out_terms(width - 4, &term_width);
    Rect inside = open_box(area, width, (int)lines->len, (int)lines->len + 2 > area.height ? "↑↓ more" : "");
    dialog.first = MIN(dialog.first, MAX((int)lines->len - inside.height, 0));
    for (guint i = dialog.first; i < lines->len && inside.height > 0; i++) {
        g_auto(GStrv) parts = g_strsplit(lines->pdata[i], "\t", 2);
        Rect row = cut_top(&inside, 1);
        draw_cell(&row, term_width, STYLE_KEY, parts[0]);
        draw_run(&row, STYLE_PLAIN, "%s", parts[1]);
    }
}

static void draw_typed(Rect line)
{
    const char *at = dialog.typed->str + dialog.cursor;
    const char *after = *at ? g_utf8_next_char(at) : at;
    g_autofree char *before = g_strndup(dialog.typed->str, dialog.cursor);
    const char *shown = before;
    for (int width = text_width(before); width > line.width - 5 && *shown; shown = g_utf8_next_char(shown))
        width -= 1 + g_unichar_iswide(g_utf8_get_char(shown));
    draw_run(&line, STYLE_KEY, "> ");
    draw_run(&line, STYLE_BOLD, "%s", shown);
    draw_run(&line, STYLE_SELECTED, "%.*s", *at ? (int)(after - at) : 1, *at ? at : " ");
    draw_run(&line, STYLE_BOLD, "%s", after);
}

void dialog_draw(Rect area)
{
    int width = MIN(area.width, WIDEST);
    if (dialog.kind == TERMS)
        draw_terms(area, width);
    if (dialog.kind != QUESTION && dialog.kind != PROMPT)
        return;
    Rect inside = open_box(area, width, paragraph_height(dialog.text, width - 4) + (dialog.kind == PROMPT ? 2 : 0),
                           dialog.choices);
    if (dialog.kind == PROMPT)
        draw_typed(cut_bottom(&inside, 1));
    draw_scrolled(inside, dialog.text, &dialog.first);
}
