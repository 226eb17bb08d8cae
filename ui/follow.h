/* Starting runs, and following the open record while it grows. A run is a process of its own, which outlives us. */
#pragma once

#include "conduct/begin.h"

/* Takes REQUEST: plans it, makes its record, starts the run and opens it. */
void follow_start(Request *request);

/* The same for a bisection. WORDS are "bisect", GOOD, BAD, and then the REQUEST as a command line has it. */
void follow_bisect(Request *request, char **words);

/* Starts the run of an existing record or bisection, whose risks the user has accepted, and opens it. */
void follow_resume(const char *folder);

/* Gives up a start that is still in its trial; TRUE if there was one. */
gboolean follow_cancel(void);

/* Looks at the record that was just opened. */
void follow_begin(void);

gboolean follow_running(void);

/* Whether any run of this user's is going on this machine, or one that this console started or follows. */
gboolean follow_machine_busy(void);

/* Reads what has arrived, if it is time to; TRUE if the screen should be drawn again. */
gboolean follow_update(void);

/* Seconds until the next update, or -1 if none is needed. */
double follow_next_update(void);

void follow_toggle_pause(void);
void follow_stop(void);

/* Ends trials; with STOP_OWN, also the run that this console started. */
void follow_close(gboolean stop_own);
