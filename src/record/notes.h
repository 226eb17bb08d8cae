/* Facts that a run notes among its events. */
#pragma once

#include <glib.h>

/* The subject of each is in brackets. */
typedef enum {
    NOTE_HARDWARE,
    NOTE_COMMIT,   /* (a folder) */
    NOTE_CHANGES,  /* (a folder) whether its tracked files are "clean" or "dirty" */
    NOTE_INPUT,    /* (a file) its hash */
    NOTE_PROGRAM,  /* (a program or script that is measured) its hash */
    NOTE_SOFTWARE, /* (a scenario) the versions that its worker reports */
    NOTE_OUTPUT,   /* (a scenario) the hash of all its output */
    NOTE_LEFT,     /* (a command) the seconds until what it left running ended, or "idle" or "busy" if it did not */
    NOTE_MESSAGE,  /* (a scenario) a sentence for the user */
    NOTE_SETTING,  /* (a setting of the system) its value */
    NOTE_BUSY,     /* (another program) the CPU seconds that it used since the last look */
    NOTE_STDOUT,   /* (a command) the bytes that it wrote to standard output */
    NOTE_DUET,     /* (a group) why it went on with ordinary blocks */
    NOTE_VOID,     /* (a group of a suite) why it alone has no verdict */
    NOTE_METHOD,   /* (a scenario) a sentence on how it was measured */
    NOTE_KINDS
} NoteKind;

extern const char *const note_kind_names[];

/* What each kind is called before its subject, in words. */
extern const char *const note_phrases[];

/* The strings are interned, and the subject may be empty. */
typedef struct {
    NoteKind kind;
    const char *subject, *value;
} Note;

Note note_new(NoteKind kind, const char *subject, const char *value);

/* "commit of old = 1a2b". */
char *note_describe(const Note *note);

/* Notes in order, each once. */
typedef struct {
    GPtrArray *all;
    GHashTable *distinct, *first_by_subject;
} Notes;

Notes *notes_new(void);
void notes_free(Notes *notes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Notes, notes_free)

void notes_add(Notes *notes, Note note);

/* The value of the first note on that subject, or NULL. */
const char *notes_value(const Notes *notes, NoteKind kind, const char *subject);

/* A sentence each, of the KIND NOTE_METHOD; or with NOTE_MESSAGE, of all that the user must be told. */
GPtrArray *notes_for_people(const Notes *notes, NoteKind kind);
