#include "keys.h"

#include <curses.h>

#include "base/text.h"
#include "widgets/draw.h"
#include "widgets/zones.h"

#define ON(tab) (1U << TAB_##tab)

enum {
    EVERYWHERE = (1U << TAB_COUNT) - 1,
    LENSES = ON(MATRIX) | ON(CLAIM) | ON(EXPLORE),
};

/* Keys come in pairs, where the second undoes the first: they give `value` and its negative. */
typedef struct {
    unsigned tabs;
    int keys[4];
    Action action;
    int value;
    const char *label, *footer, *help;
} Binding;

#define UP_DOWN                                                                                                        \
    {                                                                                                                  \
        KEY_DOWN, KEY_UP, 'j', 'k'                                                                                     \
    }
#define LEFT_RIGHT                                                                                                     \
    {                                                                                                                  \
        KEY_RIGHT, KEY_LEFT, 'l', 'h'                                                                                  \
    }
#define ENTER                                                                                                          \
    {                                                                                                                  \
        '\n', 0, KEY_ENTER                                                                                             \
    }

// clang-format off
static const Binding bindings[] = {
    {ON(SETUP), ENTER, ACTION_ENTER, 0, "Enter", "start", "start measuring the plan that is shown"},
    {ON(SETUP), {'\t', KEY_BTAB, KEY_RIGHT, KEY_LEFT}, ACTION_NEXT, 1, "Tab", "section", "go to the next section; also ←→ and h l"},
    {ON(SETUP), {'l', 'h'}, ACTION_NEXT, 1, NULL, NULL, NULL},
    {ON(SETUP), {' '}, ACTION_TOGGLE, 0, "Space", "choose", "choose a context or condition; tick or untick the others"},
    {ON(SETUP), {'a'}, ACTION_ADD, 0, "a", "add", "add a context or condition to those chosen, or take it away"},
    {ON(SETUP), {'c'}, ACTION_TYPE, 0, "c", "command", "type a command, or a Python file, to measure"},
    {ON(SETUP), {'o'}, ACTION_OPTIONS, 0, "o", "options", "change the plan with any options of `noisefloor run`"},
    {ON(SETUP), {'w'}, ACTION_SAVE, 0, "w", "save", "save these choices as a preset"},

    {ON(LIVE) | ON(COMPARE) | ON(WHY) | WHILE_RUNNING, {'p'}, ACTION_PAUSE, 0, "p", "pause", "pause the run, or continue it"},
    {ON(LIVE) | ON(COMPARE) | ON(WHY) | WHILE_RUNNING, {'s'}, ACTION_STOP, 0, "s", "stop", "stop the run; Records can resume it"},
    {ON(LIVE) | ON(COMPARE) | ON(WHY) | WHILE_RUNNING, {'d'}, ACTION_DETACH, 0, "d", "leave it", "leave, and come back with `noisefloor view`"},
    {ON(LIVE), UP_DOWN, ACTION_VERTICAL, 1, "↑↓", "scenario", "watch one scenario; Esc follows the run again"},
    {ON(LIVE), ENTER, ACTION_ENTER, 0, "Enter", "matrix", "see the matrix so far"},

    {ON(MATRIX), LEFT_RIGHT, ACTION_SIDEWAYS, 1, "←→", "slide", "move the slider; H L move it further, and the mouse drags it"},
    {ON(MATRIX), {'L', 'H', KEY_SRIGHT, KEY_SLEFT}, ACTION_SIDEWAYS, 5, NULL, NULL, NULL},
    {ON(MATRIX), {'\t', KEY_BTAB}, ACTION_NEXT, 1, "Tab", "slider", "go to the next slider"},
    {ON(MATRIX), ENTER, ACTION_ENTER, 0, "Enter", "claim", "step through this cell's own data"},

    {ON(CLAIM), LEFT_RIGHT, ACTION_SIDEWAYS, 1, "←→", "step", "go back a step, or on"},
    {ON(CLAIM), {KEY_UP, KEY_DOWN, 'k', 'j'}, ACTION_VERTICAL, -1, "↑↓", "difference", "change the claimed difference; also + -"},
    {ON(CLAIM), {'+', '-', '='}, ACTION_VERTICAL, -1, NULL, NULL, NULL},
    {ON(CLAIM), {' '}, ACTION_TOGGLE, 0, "Space", NULL, "draw more pairs into the histogram"},
    {ON(CLAIM), ENTER, ACTION_SIDEWAYS, 1, NULL, NULL, NULL},

    {ON(EXPLORE), UP_DOWN, ACTION_VERTICAL, 1, "↑↓", "figure", "choose a figure"},
    {ON(EXPLORE), LEFT_RIGHT, ACTION_NEXT_SERIES, 1, "←→", "scenario", "choose the row of the matrix that the figure is about"},
    {ON(EXPLORE), {'\t', KEY_BTAB}, ACTION_NEXT, 1, "Tab", "threshold", "take the next of the matrix's thresholds"},

    {LENSES, {'r', 'R'}, ACTION_RULE, 1, "r", "rule", "change how a window of observations is reported"},
    {LENSES, {'f', 'F'}, ACTION_PHASE, 1, "f", "phase", "change which observations of each block count"},
    {LENSES | ON(LIVE), {'m', 'M'}, ACTION_METRIC, 1, "m", "metric", "change the metric: wall time, CPU time, rate, energy..."},
    {ON(CLAIM), {'n', 'N'}, ACTION_NEXT_SERIES, 1, "n", "scenario", "take the next row of the matrix"},
    {ON(MATRIX), {'s', 'S'}, ACTION_SORT, 1, "s", "sort", "sort by plan, name, rate or noise floor"},
    {ON(MATRIX), {'/'}, ACTION_FILTER, 0, "/", "filter", "show only the rows that hold some words; Esc shows all"},
    {ON(MATRIX), {'0'}, ACTION_RESET, 0, "0", NULL, "put the sliders back at their declared values"},
    {ON(MATRIX), {'c'}, ACTION_COMPARE, 0, "c", NULL, "compare this scenario with another, in pairs"},

    {ON(COMPARE) | IN_FORM, ENTER, ACTION_ENTER, 0, "Enter", "edit", "in the form, type the field; on Start, begin"},
    {ON(COMPARE) | IN_TABLE, ENTER, ACTION_ENTER, 0, "Enter", "open", "in a table, open that row"},
    {ON(COMPARE) | IN_FORM, {' '}, ACTION_TOGGLE, 0, "Space", "start", "begin the comparison, from any field"},
    {ON(COMPARE) | IN_FORM, LEFT_RIGHT, ACTION_SIDEWAYS, 1, "←→", "choose", "choose a field's value, or the pair to look at"},
    {ON(COMPARE), {'\t', KEY_BTAB}, ACTION_NEXT, 1, "Tab", NULL, "go to the next field, which may be B's own"},
    {ON(COMPARE), {'n'}, ACTION_RESET, 0, "n", "new", "set up another comparison; Esc goes back to the last"},

    {ON(RECORDS), ENTER, ACTION_ENTER, 0, "Enter", "open", "open this record, or all that are marked together"},
    {ON(RECORDS), {' '}, ACTION_TOGGLE, 0, "Space", "mark", "mark a record, to open several together"},
    {ON(RECORDS), {'d'}, ACTION_COMPARE, 0, "d", "diff", "show what changed between the marked records"},
    {ON(RECORDS), {'r'}, ACTION_RESUME, 0, "r", "resume", "measure what this record lacks"},
    {ON(RECORDS), {'o'}, ACTION_TYPE, 0, "o", "open a path", "open a record or a file of results; or two, for their diff"},

    {ON(WHY), ENTER, ACTION_ENTER, 0, "Enter", "measure", "measure this scenario for 30 s, and try the remedies on it"},
    {ON(WHY), {'c'}, ACTION_TYPE, 0, "c", "command", "the same for a command or Python file; leave it empty for the machine"},
    {ON(WHY), {'o'}, ACTION_OPTIONS, 0, "o", "options", "give the next measurement any options of `noisefloor why`"},
    {ON(WHY), LEFT_RIGHT, ACTION_SIDEWAYS, 1, "←→", "difference", "choose a difference, to see which way resolves it and how soon"},
    {ON(WHY), {'w'}, ACTION_SAVE, 0, "w", "keep", "keep the remedies that help as a context"},
    {ON(WHY), {'n', 'N'}, ACTION_NEXT_SERIES, 1, "n", NULL, "take the next row of the matrix"},

    {ON(CHANGES), UP_DOWN, ACTION_VERTICAL, 1, "↑↓", "benchmark", "choose the benchmark that the chart is about"},
    {LENSES | ON(COMPARE) | ON(WHY) | ON(CHANGES), {'e'}, ACTION_EXPORT, 0, "e", "export", "write an HTML report of all that is open into the current folder"},

    {EVERYWHERE, {'x'}, ACTION_EXPLAIN, 0, "x", NULL, "explain the numbers on this screen"},
    {EVERYWHERE, {0}, ACTION_TAB, 0, "1-9", NULL, "go to a tab"},
    {EVERYWHERE, {']', '['}, ACTION_TURN_TAB, 1, "[ ]", NULL, "go to the tab before, or the next"},
    {EVERYWHERE, UP_DOWN, ACTION_VERTICAL, 1, "↑↓ k j", NULL, "move; so do the wheel, PgUp, PgDn, Home and End"},
    {EVERYWHERE, {KEY_NPAGE, KEY_PPAGE}, ACTION_PAGE, 1, NULL, NULL, NULL},
    {EVERYWHERE, {KEY_END, KEY_HOME, 'G', 'g'}, ACTION_VERTICAL, FAR, NULL, NULL, NULL},
    {EVERYWHERE, {KEY_ESCAPE}, ACTION_BACK, 0, "Esc", NULL, "go back, or cancel"},
    {EVERYWHERE, {'?', 0, KEY_F(1)}, ACTION_HELP, 0, "?", NULL, "show this help"},
    {EVERYWHERE, {'q'}, ACTION_QUIT, 0, "q", NULL, "quit"},
};
// clang-format on

#define FOR_BINDINGS(binding)                                                                                          \
    for (const Binding *binding = bindings; (binding) < bindings + G_N_ELEMENTS(bindings); (binding)++)

Command keys_lookup(Tab tab, int key)
{
    if (key >= '1' && key < '1' + TAB_COUNT)
        return (Command){ACTION_TAB, key - '1', 0};
    FOR_BINDINGS (binding)
        for (int i = 0; key && (binding->tabs & 1U << tab) && i < 4; i++)
            if (binding->keys[i] == key)
                return (Command){binding->action, i % 2 ? -binding->value : binding->value, 0};
    return (Command){ACTION_NONE, 0, 0};
}

void keys_draw_footer(Rect area, Tab tab, unsigned situation)
{
    area = rect_inset(area, 1, 0);
    Rect explain = cut_right(&area, 9);
    zones_add(explain, (Command){ACTION_EXPLAIN, 0, 0});
    draw_run(&explain, STYLE_KEY, "x ");
    draw_run(&explain, STYLE_PLAIN, "explain");
    cut_right(&area, 2);
    FOR_BINDINGS (binding) {
        if (!binding->footer || !(binding->tabs & 1U << tab) || (binding->tabs & ~EVERYWHERE & ~situation))
            continue;
        int width = text_width(binding->label) + 1 + text_width(binding->footer);
        if (width > area.width)
            break;
        Rect entry = cut_left(&area, width + 2);
        zones_add(entry, (Command){binding->action, binding->value, 0});
        draw_run(&entry, STYLE_KEY, "%s ", binding->label);
        draw_run(&entry, STYLE_PLAIN, "%s", binding->footer);
    }
}

char *keys_help(Tab tab)
{
    GString *help = g_string_new(NULL);
    FOR_BINDINGS (binding)
        if (binding->help && (binding->tabs & 1U << tab))
            text_list_add(help, "\n", "%s%s\t%s", binding->action == ACTION_EXPLAIN ? "\n" : "", binding->label,
                          binding->help);
    return g_string_free(help, FALSE);
}
