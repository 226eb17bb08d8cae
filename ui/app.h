/* What the console's tabs share. There is one console in a process, and so one of these. */
#pragma once

#include "compare/bisection.h"
#include "console.h"
#include "import/inputs.h"
#include "keys.h"
#include "task.h"

enum { SLIDERS = 3 };

typedef struct {
    Tab tab;
    Inputs *inputs;       /* NULL until something is opened */
    Bisection *bisection; /* that is open in their place, or NULL */
    char *bisection_folder;
    guint generation; /* rises when the study has changed enough to work things out again */
    const Series *selected;
    Lens lens;
    double thresholds[SLIDERS], declared[SLIDERS];
    int slider;
    char *message; /* above the footer, until the next key */
    gboolean message_is_error;
    gboolean quit;
    OptionReader read_options;
    char *farewell; /* printed once the terminal is given back */
} App;

extern App app;

/* A screen. Each keeps its own state in its file. */
typedef struct {
    const char *name;
    void (*draw)(Rect area);
    void (*act)(Command command);
    void (*forget)(void);        /* drops all that came from the inputs; may be NULL */
    void (*close)(void);         /* frees the rest, at the end; may be NULL */
    void (*show)(void);          /* when the user comes to it; may be NULL */
    const char *glossary;        /* lines of a term, a tab character, and plain words */
    unsigned (*situation)(void); /* for the footer; may be NULL */
} View;

extern const View setup_view, live_view, matrix_view, claim_view, explore_view, compare_view, records_view, why_view,
    changes_view;
extern const View *const views[TAB_COUNT];

void app_go(Tab tab);

/* Takes INPUTS in place of what was open, and goes to the tab that suits them. NULL closes them. */
void app_open(Inputs *inputs);

gboolean app_names_bisection(const char *const *paths);

/* Touches nothing of the console, so any thread may call it. */
Inputs *app_read(const char *const *paths, ImportOptions options, GError **error);

/* Opens PATHS in the background; or a bisection, at once. */
void app_load(const char *const *paths);

/* The same, and then goes to the Diff tab. */
void app_load_changes(const char *const *paths);

void app_say(const char *format, ...) G_GNUC_PRINTF(1, 2);
void app_complain(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The selected series through the lens, at the current slider. Something must be open. */
Question app_question(void);

/* Draws an invitation and returns TRUE if nothing is open. */
gboolean app_draw_empty(Rect area);

/* Each moves STEPS places round a list of choices. */
void app_turn_rule(int steps);
void app_turn_phase(int steps);
void app_turn_metric(int steps);
void app_turn_series(int steps);

/* Moves the current slider by STEPS notches, which are finer at small thresholds. */
void app_slide(int steps);

/* "wall time · warm-up excluded · mean of 10". SETTLED, if not NULL, stands for what the lens leaves to the audit. */
char *app_describe_lens(const Lens *settled);

/* Writes an HTML report of what is open, in the background. */
void app_export(void);

static inline Record *app_record(void)
{
    return app.inputs ? app.inputs->record : NULL;
}

/* Of the record or bisection that is open, or NULL. */
static inline const char *app_folder(void)
{
    return app_record() ? app_record()->folder : app.bisection_folder;
}

static inline gboolean app_shows_bisection(void)
{
    return app.bisection && app.tab == TAB_COMPARE;
}

/* The tab that is made for what PLAN measures, or OTHERWISE. */
static inline Tab tab_of_result(const Plan *plan, Tab otherwise)
{
    if (plan_compares(plan))
        return TAB_COMPARE;
    return plan_surveys(plan) ? TAB_WHY : otherwise;
}

static inline int wrapped(int index, int count)
{
    return (index % count + count) % count;
}
