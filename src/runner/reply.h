/* A line from a worker, as noisefloor-worker(5) defines it. */
#pragma once

#include <glib.h>

enum { REPLY_MOST_BYTES = 1 << 18 };

typedef enum { REPLY_READY, REPLY_DONE, REPLY_FAILED } ReplyVerb;

typedef struct {
    ReplyVerb verb;
    GStrv words; /* the verb, then the fields as KEY=VALUE */
} Reply;

Reply *reply_parse(const char *line, GError **error);
void reply_free(Reply *reply);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reply, reply_free)

/* NULL and NaN if the field is missing, or not a number. */
const char *reply_text(const Reply *reply, const char *key);
double reply_number(const Reply *reply, const char *key);

/* The wall time of one of the operations that it timed; 0 if it gives none. */
double reply_operation_ns(const Reply *reply);

/* SHA-256 of the `out.` fields: without those that hold times, sorted, and rounded to 10 decimals. NULL if none. */
char *reply_output_hash(const Reply *reply);
