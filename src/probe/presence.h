/* How runs on this machine make themselves known, so that a console's background work keeps out of their way.
 * Each side takes its own lock before it looks for the other's, so they never both go ahead. */
#pragma once

#include <glib.h>

typedef struct Presence Presence;

/* Announces a run, and gives background work a few seconds to end. */
Presence *presence_of_run(void);

/* Announces background work; NULL if a run is going. */
Presence *presence_of_background_work(void);

void presence_end(Presence *presence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Presence, presence_end)

/* Whether a run of this user's is going. */
gboolean presence_finds_run(void);

/* Whether another user's is, as under sudo. This reads all of /proc. */
gboolean presence_finds_other_users_run(void);
