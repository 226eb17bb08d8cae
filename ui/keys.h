/* One table of keys drives the dispatch, the footer and the help. */
#pragma once

#include "layout.h"

typedef enum {
    TAB_SETUP,
    TAB_LIVE,
    TAB_MATRIX,
    TAB_CLAIM,
    TAB_EXPLORE,
    TAB_COMPARE,
    TAB_RECORDS,
    TAB_WHY,
    TAB_CHANGES,
    TAB_COUNT
} Tab;

typedef enum {
    ACTION_NONE,
    /* The console's own. */
    ACTION_QUIT,
    ACTION_HELP,
    ACTION_EXPLAIN,
    ACTION_TAB, /* to `value` */
    ACTION_TURN_TAB,
    ACTION_RULE,
    ACTION_PHASE,
    ACTION_METRIC,
    ACTION_EXPORT,
    ACTION_PAUSE,
    ACTION_STOP,
    ACTION_DETACH,
    ACTION_NEXT_SERIES,
    /* The views'. */
    ACTION_VERTICAL, /* by `value` */
    ACTION_SIDEWAYS,
    ACTION_PAGE,
    ACTION_NEXT, /* slider, section or field */
    ACTION_ENTER,
    ACTION_BACK,
    ACTION_TOGGLE,
    ACTION_ADD,
    ACTION_TYPE,
    ACTION_OPTIONS,
    ACTION_SAVE,
    ACTION_RESET,
    ACTION_SORT,
    ACTION_FILTER,
    ACTION_COMPARE,
    ACTION_RESUME,
    /* The mouse's. */
    ACTION_PICK, /* the row `value` */
    ACTION_PICK_GROUP,
    ACTION_DRAG, /* the slider `value`, to `fraction` */
} Action;

typedef struct {
    Action action;
    int value;
    double fraction;
} Command;

enum { KEY_ESCAPE = 27, FAR = 1 << 24 /* a move to either end of a list */ };

/* KEY is an ASCII character, or one of ncurses' KEY_ codes. */
Command keys_lookup(Tab tab, int key);

/* Some keys are in the footer only in one of these situations. */
enum { WHILE_RUNNING = 1U << TAB_COUNT, IN_FORM = WHILE_RUNNING << 1, IN_TABLE = WHILE_RUNNING << 2 };

void keys_draw_footer(Rect area, Tab tab, unsigned situation);

/* A line for each key of the tab, and then for each that works everywhere: the keys, a tab character, their help. */
char *keys_help(Tab tab);
