/* The record format that is written: its files, and their rows as text. noisefloor-record(5) describes them. */
#pragma once

#include "model/columns.h"
#include "record/notes.h"

enum { RECORD_FORMAT = 2 };

typedef enum { FILE_ATTEMPTS, FILE_BLOCKS, FILE_EVENTS, FILE_COUNT } RecordFile;

extern const char *const record_file_names[];

/* The columns, in the order in which they are written. Every file starts with these; events with only three. */
typedef enum {
    KEY_CONTEXT,
    KEY_PASS,
    KEY_TIME,
    KEY_CONDITION,
    KEY_SCENARIO,
    KEY_THREADS,
    KEY_EXECUTION,
    KEY_SESSION,
    KEY_BLOCK,
    KEY_COUNT
} KeyCell;

enum { ATTEMPT_ORDER = KEY_COUNT, ATTEMPT_STATUS, ATTEMPT_VALUES };
enum { ATTEMPT_HASH = ATTEMPT_VALUES + COLUMN_COUNT, ATTEMPT_REASON, ATTEMPT_ROUND, ATTEMPT_POSITION, ATTEMPT_CELLS };

enum {
    BLOCK_OUTCOME = KEY_COUNT,
    BLOCK_REASON,
    BLOCK_MACHINE,
    BLOCK_USABLE_CPUS,
    BLOCK_VERSIONS,
    BLOCK_ATTEMPTS,
    BLOCK_EFFECTIVE_THREADS,
    BLOCK_CLOCK_STEP,
    BLOCK_THROTTLED,
    BLOCK_OUTPUT_BYTES,
    BLOCK_IDLE_WATTS,
    BLOCK_IDLE_SECONDS,
    BLOCK_IDLE_TEMPERATURE,
    BLOCK_ROUND,
    BLOCK_POSITION,
    BLOCK_CELLS
};

enum {
    EVENT_NAME = KEY_TIME + 1,
    EVENT_DETAIL,
    EVENT_CAUSE,
    EVENT_BLOCKS,
    EVENT_KIND,
    EVENT_SUBJECT,
    EVENT_VALUE,
    EVENT_CELLS
};

typedef struct {
    const char *context, *condition, *scenario;
    int pass; /* 1, and one more at each resume */
    int threads, execution, session, round, position;
    int number; /* in the order in which this pass started its blocks */
} BlockKey;

/* A block's row. Numbers that are not known are NaN. */
typedef struct {
    Outcome outcome;
    const char *reason, *machine, *versions;
    double usable_cpus, attempts, effective_threads, clock_step, throttled, output_bytes;
    double idle_watts, idle_seconds, idle_temperature;
} BlockReport;

BlockReport block_report_blank(Outcome outcome);

typedef struct {
    Event event;
    const char *detail;
    Cause cause;      /* of an ending */
    int blocks;       /* that the pass had started by then; 0 if that is not known */
    const Note *note; /* of EVENT_NOTE, in place of the detail */
} EventReport;

GStrv format_column_names(RecordFile file);
int format_cell_count(RecordFile file);

/* Each appends one line, with its newline. */
void format_attempt(GString *out, const BlockKey *key, const Attempt *attempt, const char *hash, const char *reason);
void format_block(GString *out, const BlockKey *key, double time, const BlockReport *report);
void format_event(GString *out, const char *context, int pass, const EventReport *report);
