/* What a run notes in its events, each as "KIND NAME = VALUE". */
#pragma once

#include <glib.h>

typedef enum {
    NOTE_HARDWARE,
    NOTE_COMMIT,   /* of a folder */
    NOTE_INPUT,    /* a file's hash */
    NOTE_PROGRAM,  /* the same for a program or script that is measured */
    NOTE_SOFTWARE, /* the versions that a scenario's worker reports */
    NOTE_OUTPUT,   /* the hash of all of a scenario's output */
    NOTE_LEFT,     /* what a command left running: the seconds until it ended, or idle or busy if it did not */
    NOTE_WORKER,   /* a sentence about a scenario, for the user */
} NoteKind;

/* "KIND NAME", cleaned. NAME may be NULL. */
char *note_subject(NoteKind kind, const char *name);

/* A worker's TEXT, made fit to be a value. */
char *note_value(const char *text);

gboolean note_is(const char *note, NoteKind kind);

/* The value of the first of NOTES on that subject, or NULL. */
const char *notes_value(const GPtrArray *notes, NoteKind kind, const char *name);

/* What the user must be told of NOTES, a sentence each. */
GPtrArray *notes_for_people(const GPtrArray *notes);
