/* Work that the user did not ask for and that would disturb a measurement: trials, and asking Python what it has.
 * It runs only while nothing measures on this machine, and gives way when something starts to. */
#pragma once

#include "conduct/conductor.h"

/* If not, the screen is drawn again once it may. */
gboolean background_may_start(void);

/* As task_start. WORK should end when CONTROL says stop, and may be skipped; DONE is then told that it GAVE_WAY. */
void background_start(void (*work)(void *data, Control *control), void (*done)(void *data, gboolean gave_way),
                      void *data);

/* Tells all work that is out to end. */
void background_give_way(void);

/* Waits for the work that is running, from another thread than the console's. */
void background_wait(void);

/* Looks for runs, if it is time to; TRUE if the screen should be drawn again. */
gboolean background_update(void);

/* Seconds until the next look, or -1 if none is needed. */
double background_next_update(void);
