/* Taking over the terminal, and giving it back as it was. */
#pragma once

#include <glib.h>

/* What signals have asked for since the last call. */
typedef struct {
    gboolean end, hang_up, changed;
} Signalled;

gboolean terminal_open(GError **error);
void terminal_close(void);

/* Acts on a resize or a suspension, and tells the rest. */
Signalled terminal_take_signals(void);

/* Waits up to SECONDS, or for ever if that is negative, for a key, a signal or terminal_wake.
 * With FOR_ROOM it also waits for a link that has backed up. */
void terminal_wait(double seconds, gboolean for_room);

/* Safe in any thread, and in a signal handler. */
void terminal_wake(void);

/* Whether a frame would only queue behind earlier ones. */
gboolean terminal_backed_up(void);
