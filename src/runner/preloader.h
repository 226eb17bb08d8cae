/* A Python process that has imported only the frameworks, from which all sides' processes are forked. */
#pragma once

#include "runner/side.h"

typedef struct Preloader Preloader;

Preloader *preloader_new(Runner *runner);
void preloader_free(Preloader *preloader);

/* Takes on a group's COUNT sides, whose workers are ready, if they start slowly and load their frameworks alike. */
void preloader_consider(Preloader *preloader, ComparedSide *const *group, guint count);

/* The worker to fork SIDE's from, or NULL. Forks share its layout in memory and its hash seed, so it is replaced
 * now and then; but only for the first side of a round, which MAY_RENEW says. */
Worker *preloader_for(Preloader *preloader, const ComparedSide *side, gboolean may_renew);
