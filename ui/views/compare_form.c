#include "views/compare_form.h"

#include "app.h"
#include "base/text.h"
#include "follow.h"
#include "views/compare_fields.h"
#include "widgets/dialog.h"
#include "widgets/draw.h"
#include "widgets/zones.h"

enum { LABEL_WIDTH = 19, WIDEST = 130, HELP_HEIGHT = 6, PAGE = 10 };

static struct {
    gboolean open;
    GPtrArray *rows;
    Scroll scroll;
    int side; /* 1 in B's own field */
} form;

static GPtrArray *rows(void)
{
    if (!form.rows)
        form.rows = compare_fields_new();
    return form.rows;
}

static FormRow *current(void)
{
    return rows()->pdata[form.scroll.cursor];
}

static void go_to(int row, int side)
{
    form.scroll.cursor = CLAMP(row, 0, (int)rows()->len - 1);
    form.side = form_row_has_two(current()) ? side : 0;
}

void compare_form_open(const Series *series)
{
    if (series && app_record() && !plan_compares(app_record()->plan))
        compare_fields_fill(rows(), app_record(), series);
    go_to(((const FormRow *)rows()->pdata[ROW_A])->values[0] ? ROW_B : ROW_A, 0);
    form.open = TRUE;
    app_go(TAB_COMPARE);
}

gboolean compare_form_is_open(void)
{
    gboolean has_result = app.bisection || (app_record() && plan_compares(app_record()->plan));
    return form.open || !has_result;
}

void compare_form_hide(void)
{
    form.open = FALSE;
}

static const char *placeholder(int index, int side)
{
    static const char *const hints[][2] = {{"bisect", "(such as v1.0 main)"},
                                           {"margin", "(1%)"},
                                           {"metric", "(wall)"},
                                           {"rev", "(such as main)"},
                                           {"harness", "(for a suite)"},
                                           {"parameter-list", "(a sweep, such as: tool gzip,xz)"},
                                           {"parameter-scan", "(a sweep, such as: level 1 9)"}};
    for (size_t i = 0; i < G_N_ELEMENTS(hints) && !side; i++)
        if (g_str_equal(((const FormRow *)rows()->pdata[index])->label, hints[i][0]))
            return hints[i][1];
    switch (index) {
    case ROW_A: return "press Enter to type it";
    case ROW_B: return "the same as A";
    case ROW_START: return "[ Start ]";
    default: return side ? "for B alone" : "-";
    }
}

static void draw_row(Rect line, int index)
{
    const FormRow *row = rows()->pdata[index];
    int sides = form_row_has_two(row) ? 2 : 1;
    draw_cell(&line, LABEL_WIDTH, STYLE_BOLD, row->label);
    for (int side = 0; side < sides; side++) {
        Style style = row->values[side] ? STYLE_PLAIN : STYLE_FAINT;
        if (index == form.scroll.cursor && side == form.side)
            style = STYLE_SELECTED;
        else if (index == ROW_START)
            style = STYLE_KEY;
        const char *text = text_or(row->values[side], placeholder(index, side));
        Rect cell = cut_left(&line, line.width / (sides - side));
        zones_add(cell, (Command){ACTION_PICK, 2 * index + side, 0});
        draw_cell(&cell, index == ROW_START ? text_width(text) : cell.width - 1, style, text);
    }
}

/* Start shows all that it would run, as some rows may be out of sight. */
static char *help_text(void)
{
    const FormRow *row = current();
    if (row->option)
        return g_strdup_printf("%c%s.", g_ascii_toupper(*row->help), row->help + 1);
    if (form.scroll.cursor != ROW_START)
        return g_strdup(row->help);
    GString *line = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(Request) request = compare_fields_request(rows(), line, &error);
    if (!request)
        g_string_assign(line, error->message);
    return g_string_free(line, FALSE);
}

void compare_form_draw(Rect area)
{
    area.width = MIN(area.width, WIDEST);
    int count = (int)rows()->len;
    g_autofree char *help = help_text();
    int help_height = CLAMP(paragraph_height(help, area.width - 4) + 2, HELP_HEIGHT, MAX(area.height - 6, HELP_HEIGHT));
    Rect box = cut_top(&area, MIN(count + 2, area.height - help_height));
    scroll_fit(&form.scroll, count, box.height - 2);
    int below = count - form.scroll.first - (box.height - 2);
    Rect inside =
        draw_box(box, STYLE_BOLD, "Is B faster than A?%s", below > 0 ? format_short("  (%d more below)", below).s : "");
    for (int i = form.scroll.first; i < count && inside.height > 0; i++)
        draw_row(cut_top(&inside, 1), i);
    const Option *option = current()->option;
    inside = draw_box(cut_top(&area, help_height), STYLE_BOLD, "%s%s%s%s", option ? "--" : "",
                      text_or(current()->label, "Start runs"), option && option->argument ? " " : "",
                      option ? text_or(option->argument, "") : "");
    draw_paragraph(&inside, STYLE_PLAIN, help);
}

static void start(void)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) line = g_string_new(NULL);
    Request *request = compare_fields_request(rows(), line, &error);
    g_auto(GStrv) words = NULL;
    if (request && compare_fields_bisect(rows()) && g_shell_parse_argv(line->str, NULL, &words, NULL))
        follow_bisect(request, words + 1);
    else if (request)
        follow_start(request);
    else
        app_complain("%s", error->message);
}

/* Being unset is one of the choices. */
static void turn(int steps)
{
    g_auto(GStrv) choices = form_row_choices(current());
    char **value = &current()->values[form.side];
    int count = (int)g_strv_length(choices);
    int index = text_index(text_or(*value, ""), (const char *const *)choices);
    if (count > 0)
        text_take(value, g_strdup(choices[wrapped((index < 0 ? count : index) + steps, count + 1)]));
}

static void typed(const char *text)
{
    text_take(&current()->values[form.side], g_strdup(text_or(text, NULL)));
    if (form.scroll.cursor < ROW_START)
        go_to(form.scroll.cursor + 1, 0);
}

static void enter(void)
{
    const FormRow *row = current();
    g_autofree char *help = help_text();
    if (form.scroll.cursor == ROW_START)
        start();
    else if (row->option && !row->option->argument)
        turn(1);
    else
        dialog_prompt(format_short("%s%s", row->label, form.side ? " of B" : "").s, help, row->values[form.side],
                      typed);
}

static void next_field(int step)
{
    if (form_row_has_two(current()) && form.side == (step < 0))
        form.side += step;
    else
        go_to(form.scroll.cursor + step, step < 0);
}

void compare_form_act(Command command)
{
    switch (command.action) {
    case ACTION_VERTICAL: go_to(form.scroll.cursor + command.value, form.side); break;
    case ACTION_PAGE: go_to(form.scroll.cursor + command.value * PAGE, form.side); break;
    case ACTION_NEXT: next_field(command.value); break;
    case ACTION_SIDEWAYS: turn(command.value); break;
    case ACTION_TOGGLE: start(); break;
    case ACTION_BACK: compare_form_hide(); break;
    case ACTION_PICK: go_to(command.value / 2, command.value % 2); G_GNUC_FALLTHROUGH;
    case ACTION_ENTER: enter(); break;
    default: break;
    }
}

void compare_form_close(void)
{
    g_clear_pointer(&form.rows, g_ptr_array_unref);
}
