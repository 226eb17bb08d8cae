#include "record/notes.h"

#include <string.h>

#include "base/each.h"
#include "base/text.h"

const char *const note_kind_names[] = {"hardware", "commit", "changes", "input",   "program", "software",
                                       "output",   "left",   "message", "setting", "busy",    "stdout",
                                       "duet",     "void",   "method",  NULL};
const char *const note_phrases[] = {"hardware",    "commit of",   "tracked files of", "SHA-256 of",
                                    "program",     "software of", "output of",        "work left by",
                                    "note on",     "setting",     "CPU seconds of",   "bytes of output of",
                                    "why no duet", "failure of",  "method of",        NULL};

Note note_new(NoteKind kind, const char *subject, const char *value)
{
    enum { LONGEST_VALUE = 400 };
    g_autofree char *fitted = text_fit(value, LONGEST_VALUE);
    g_autoptr(GString) plain = g_string_new(fitted);
    g_string_replace(plain, " = ", "=", 0); /* a record of format 1 has only the description to go by */
    return (Note){kind, text_intern(subject), text_intern(plain->str)};
}

char *note_describe(const Note *note)
{
    return g_strdup_printf("%s%s%s = %s", note_phrases[note->kind], *note->subject ? " " : "", note->subject,
                           note->value);
}

Notes *notes_new(void)
{
    Notes *notes = g_new(Notes, 1);
    *notes =
        (Notes){g_ptr_array_new_with_free_func(g_free), g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return notes;
}

void notes_free(Notes *notes)
{
    g_ptr_array_unref(notes->all);
    g_hash_table_unref(notes->distinct);
    g_hash_table_unref(notes->first_by_subject);
    g_free(notes);
}

static char *subject_key(NoteKind kind, const char *subject)
{
    return g_strdup_printf("%d %p", kind, text_intern(subject));
}

void notes_add(Notes *notes, Note note)
{
    if (!g_hash_table_add(notes->distinct, note_describe(&note)))
        return;
    g_ptr_array_add(notes->all, g_memdup2(&note, sizeof note));
    if (!notes_value(notes, note.kind, note.subject))
        g_hash_table_insert(notes->first_by_subject, subject_key(note.kind, note.subject), (char *)note.value);
}

const char *notes_value(const Notes *notes, NoteKind kind, const char *subject)
{
    g_autofree char *key = subject_key(kind, subject);
    return g_hash_table_lookup(notes->first_by_subject, key);
}

/* Figures in a worker's sentence may differ from process to process. */
static char *without_digits(const char *sentence)
{
    GString *rest = g_string_new(NULL);
    for (; *sentence; sentence++)
        if (!g_ascii_isdigit(*sentence))
            g_string_append_c(rest, *sentence);
    return g_string_free(rest, FALSE);
}

/* A sentence, and the scenarios that it is about. */
typedef struct {
    const char *sentence;
    GString *names;
    guint count;
} Topic;

static void add_name(Topic *topic, const char *name)
{
    enum { MOST_NAMED = 3 };
    g_autofree char *quoted = g_strdup_printf("'%s'", name);
    if (strstr(topic->names->str, quoted))
        return;
    topic->count++;
    if (topic->count <= MOST_NAMED)
        text_list_add(topic->names, ", ", "%s", quoted);
    else if (topic->count == MOST_NAMED + 1)
        g_string_append(topic->names, " and others");
}

GPtrArray *notes_for_people(const Notes *notes, NoteKind kind)
{
    static const char LEFT[] = "It left processes running, which were ended after each run. Start what must last "
                               "with --setup.";
    g_autoptr(GPtrArray) topics = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_sentence = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (Note, note, notes->all) {
        if (note->kind != kind && !(note->kind == NOTE_LEFT && kind == NOTE_MESSAGE))
            continue;
        const char *sentence = note->kind == NOTE_LEFT ? LEFT : note->value;
        g_autofree char *key = without_digits(sentence);
        Topic *topic = g_hash_table_lookup(by_sentence, key);
        if (!topic) {
            topic = g_memdup2(&(Topic){sentence, g_string_new(NULL), 0}, sizeof(Topic));
            g_ptr_array_add(topics, topic);
            g_hash_table_insert(by_sentence, g_steal_pointer(&key), topic);
        }
        add_name(topic, note->subject);
    }
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (Topic, topic, topics) {
        g_string_append_printf(topic->names, ": %s", topic->sentence);
        g_ptr_array_add(lines, g_string_free(topic->names, FALSE));
    }
    return lines;
}
