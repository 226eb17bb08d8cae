/* The lines between a conductor and a runner. noisefloor-internals(7) describes them. */
#pragma once

#include "model/schedule.h"

#define STREAM_MARK "@noisefloor "

enum { STREAM_VERSION = 2, STREAM_MOST_LINE = 1 << 20 };

/* How the stream names a block's place in the plan. A position in a round is not part of that. */
char *stream_block_key(const PlannedBlock *block);

/* Appends what a non-blocking descriptor has, up to a bounded amount. FALSE at its end, or on an error. */
gboolean stream_receive(int descriptor, GString *inbox);

/* Removes the first whole line from INBOX and returns it without its ending, or NULL. */
char *stream_take_line(GString *inbox);

/* Reads what a non-blocking descriptor has into DIGEST, if given, and keeps its end in TAIL, if given.
 * Returns how many bytes it read, which is bounded. */
size_t stream_drain(int descriptor, GChecksum *digest, GString *tail);
