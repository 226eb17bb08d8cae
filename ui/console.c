/* The loop: wait, take keys, draw. */
#include "console.h"

#include <curses.h>

#include "app.h"
#include "background.h"
#include "base/text.h"
#include "follow.h"
#include "plan/method.h"
#include "record/store.h"
#include "terminal.h"
#include "widgets/dialog.h"
#include "widgets/draw.h"
#include "widgets/zones.h"

enum { LEAST_WIDTH = 40, LEAST_HEIGHT = 10, MOST_KEYS_A_FRAME = 64, MOST_MESSAGE_LINES = 4 };

static void draw_tabs(Rect bar)
{
    enum { NAMED = 80, WITH_HINT = 86, ROOMY = 94 };
    gboolean named = bar.width >= NAMED;
    gboolean roomy = bar.width >= ROOMY; /* for the brackets' places, so that no tab moves */
    const char *help = named && bar.width < WITH_HINT ? "?" : "? help";
    Rect hint = cut_right(&bar, (int)strlen(help) + (help[1] != '\0'));
    zones_add(draw_run(&hint, STYLE_FAINT, "%s", help), (Command){ACTION_HELP, 0, 0});
    cut_left(&bar, !roomy && app.tab != 0);
    for (int tab = 0; tab < TAB_COUNT; tab++) {
        gboolean current = tab == (int)app.tab;
        const char *pad = roomy ? " " : "";
        Rect label =
            draw_run(&bar, current ? STYLE_SELECTED : STYLE_PLAIN, "%s%d%s%s%s", current ? "[" : pad, tab + 1,
                     named || current ? " " : "", named || current ? views[tab]->name : "", current ? "]" : pad);
        cut_left(&bar, !roomy);
        zones_add(label, (Command){ACTION_TAB, tab, 0});
    }
}

static void draw_frame(void)
{
    Rect area = {0, 0, COLS, LINES};
    erase();
    zones_clear();
    if (area.width < LEAST_WIDTH || area.height < LEAST_HEIGHT) {
        draw_paragraph(&area, STYLE_PLAIN, "The terminal is too small.");
        refresh();
        return;
    }
    draw_tabs(cut_top(&area, 1));
    Rect footer = cut_bottom(&area, 1);
    if (app.message) {
        Rect strip =
            rect_inset(cut_bottom(&area, MIN(paragraph_height(app.message, area.width - 2), MOST_MESSAGE_LINES)), 1, 0);
        draw_paragraph(&strip, app.message_is_error ? STYLE_BAD : STYLE_KEY, app.message);
    }
    views[app.tab]->draw(area);
    unsigned situation = views[app.tab]->situation ? views[app.tab]->situation() : 0;
    keys_draw_footer(footer, app.tab, situation | (follow_running() ? WHILE_RUNNING : 0));
    dialog_draw(area);
    refresh();
}

static void leave_running(void)
{
    g_autofree char *folder = text_shell_word(app_folder());
    text_take(&app.farewell, g_strdup_printf("The run goes on. Come back with: noisefloor view %s", folder));
    app.quit = TRUE;
}

static void answer_quit(const char *answer)
{
    app.quit = TRUE;
    if (follow_running() && *answer == 's')
        follow_stop();
    else if (follow_running())
        leave_running();
}

static void act_on_run(Action action)
{
    if (!follow_running())
        app_say("No run is going.");
    else if (action == ACTION_PAUSE && app.bisection)
        app_say("A bisection has no pause: s stops it, and the Records tab resumes it.");
    else if (action == ACTION_PAUSE)
        follow_toggle_pause();
    else if (action == ACTION_STOP)
        follow_stop();
    else
        leave_running();
}

static void act_on_inputs(Command command)
{
    gboolean needs_none = command.action == ACTION_EXPORT && (app.tab == TAB_CHANGES || app_shows_bisection());
    switch (app.inputs || needs_none ? command.action : ACTION_NONE) {
    case ACTION_RULE: app_turn_rule(command.value); break;
    case ACTION_PHASE: app_turn_phase(command.value); break;
    case ACTION_METRIC: app_turn_metric(command.value); break;
    case ACTION_NEXT_SERIES: app_turn_series(command.value); break;
    case ACTION_EXPORT: app_export(); break;
    default: app_say("Nothing is open yet.");
    }
}

static void act(Command command)
{
    g_autofree char *help = command.action == ACTION_HELP ? keys_help(app.tab) : NULL;
    switch (command.action) {
    case ACTION_NONE: break;
    case ACTION_HELP: dialog_terms(format_short("Keys of %s", views[app.tab]->name).s, help); break;
    case ACTION_EXPLAIN: dialog_terms("In plain words", views[app.tab]->glossary); break;
    case ACTION_TAB: app_go(command.value); break;
    case ACTION_TURN_TAB: app_go(wrapped((int)app.tab + command.value, TAB_COUNT)); break;
    case ACTION_QUIT:
        if (follow_running())
            dialog_ask("A run is going", "What should become of it?", "d leave it running   s stop it", "ds",
                       answer_quit);
        else
            app.quit = TRUE;
        break;
    case ACTION_PAUSE:
    case ACTION_STOP:
    case ACTION_DETACH: act_on_run(command.action); break;
    default:
        if (command.action <= ACTION_NEXT_SERIES)
            act_on_inputs(command);
        else if (command.action != ACTION_BACK || !follow_cancel())
            views[app.tab]->act(command);
    }
}

static void take_mouse(void)
{
    for (MEVENT event; getmouse(&event) == OK;) {
        int wheel = (event.bstate & BUTTON5_PRESSED ? 1 : 0) - (event.bstate & BUTTON4_PRESSED ? 1 : 0);
        if (event.bstate & BUTTON1_PRESSED)
            text_take(&app.message, NULL);
        if (dialog_is_open() && wheel)
            dialog_key(wheel > 0 ? KEY_DOWN : KEY_UP, TRUE);
        else if (dialog_is_open() && (event.bstate & BUTTON1_PRESSED))
            dialog_key(KEY_ESCAPE, FALSE);
        else if (wheel)
            act((Command){ACTION_VERTICAL, wheel, 0});
        else if (event.bstate & (BUTTON1_PRESSED | BUTTON1_CLICKED))
            act(zones_press(event.x, event.y));
        else if (event.bstate & (REPORT_MOUSE_POSITION | BUTTON1_RELEASED))
            act(zones_drag(event.x, (event.bstate & BUTTON1_RELEASED) != 0));
    }
}

static gboolean take_keys(void)
{
    wint_t key = 0;
    int taken = 0;
    for (int kind; !app.quit && taken < MOST_KEYS_A_FRAME && (kind = get_wch(&key)) != ERR; taken++) {
        gboolean special = kind == KEY_CODE_YES;
        if (special && key == KEY_MOUSE) {
            take_mouse();
            continue;
        }
        if (special && key == KEY_RESIZE)
            continue;
        text_take(&app.message, NULL);
        if (dialog_is_open())
            dialog_key((int)key, special);
        else if (special || key < 0x80)
            act(keys_lookup(app.tab, (int)key));
    }
    return taken > 0;
}

static char *rejoinable;

static void answer_rejoin(const char *answer)
{
    if (*answer != 'n')
        app_load((const char *[]){rejoinable, NULL});
}

static void offer_to_rejoin(void)
{
    g_auto(GStrv) records = store_list_all();
    for (char **record = records; *record && !rejoinable; record++)
        if (store_writer(*record))
            rejoinable = g_strdup(*record);
    if (rejoinable)
        dialog_ask("A run is still going", rejoinable, "Enter rejoin it   n not now", "\nyn", answer_rejoin);
}

/* Seconds, or -1 if nothing is due. */
static double next_update(void)
{
    double record = follow_next_update();
    double background = background_next_update();
    return record < 0 || background < 0 ? MAX(record, background) : MIN(record, background);
}

/* Returns whether a signal asked for the end, and not just the window's closing. */
static gboolean loop(void)
{
    for (gboolean stale = TRUE;;) {
        Signalled signals = terminal_take_signals();
        if (signals.end || signals.hang_up)
            return !signals.hang_up;
        gboolean typed = take_keys();
        stale = tasks_collect() || typed || signals.changed || stale;
        stale = follow_update() || stale;
        stale = background_update() || stale;
        if (app.quit)
            return FALSE;
        if (stale && !terminal_backed_up()) {
            draw_frame();
            stale = FALSE;
        }
        if (!typed)
            terminal_wait(next_update(), stale);
    }
}

static void run_until_left(void)
{
    gboolean interrupted = loop();
    app.quit = TRUE;
    terminal_close();
    follow_close(interrupted);
    app_open(NULL);
    for (int tab = 0; tab < TAB_COUNT; tab++)
        if (views[tab]->close)
            views[tab]->close();
    dialog_close();
    g_autofree char *farewell = app.farewell ? text_clean(app.farewell) : NULL;
    if (farewell)
        puts(farewell);
}

gboolean console_run(const char *const *paths, ConsoleSettings settings, GError **error)
{
    gboolean is_bisection = paths && app_names_bisection(paths);
    g_autoptr(Inputs) inputs = NULL;
    if (paths && !is_bisection && !(inputs = app_read(paths, settings.import, error)))
        return FALSE;
    if (!method_load(error) || !terminal_open(error))
        return FALSE;
    app.read_options = settings.read_options;
    app_open(g_steal_pointer(&inputs));
    if (is_bisection)
        app_load(paths);
    if (settings.start == CONSOLE_EXAMPLE)
        app_go(TAB_CLAIM);
    if (settings.start == CONSOLE_SETUP)
        offer_to_rejoin();
    run_until_left();
    return TRUE;
}
