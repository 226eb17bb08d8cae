/* What the Setup tab offers, the plan that is made of it, and that plan's cost. It draws nothing. */
#pragma once

#include "model/plan.h"
#include "plan/request.h"

typedef enum {
    SECTION_PRESET,
    SECTION_CONTEXT,
    SECTION_CONDITION,
    SECTION_SCENARIO,
    SECTION_THREADS,
    SECTION_ENERGY,
    SECTION_COUNT
} Section;

typedef struct {
    char *name, *description;
    char *trouble; /* why it is unavailable, or NULL */
    void *item;    /* the context, condition or scenario; NULL if its file is faulty */
    const ItemKind *kind;
    int threads;
} Offer;

/* Of Offer. The first call reads the catalog. */
const GPtrArray *choices_offers(Section section);

gboolean choices_has(Section section, const Offer *offer);

/* Makes it the only one chosen; for a preset, starts again from it. */
void choices_take(Section section, const Offer *offer);
void choices_toggle(Section section, const Offer *offer);

/* Makes TEXT, a command or a Python file, the one scenario. */
gboolean choices_type(const char *text, GError **error);

/* Changes the plan as REQUEST would on the command line. */
gboolean choices_apply(const Request *request, GError **error);

/* Reads the catalog again, as after a preset is saved. */
void choices_reload(void);

/* The same for contexts, conditions and scenarios. */
void choices_reload_items(void);

/* NULL if not even the defaults can be read. */
const Plan *choices_plan(void);

/* Whether it differs from the preset that it started as. */
gboolean choices_changed(void);

/* The plan's size and duration, or what is wrong with it; trials for it start in the background. */
const char *choices_summary(gboolean *runnable);

void choices_close(void);
