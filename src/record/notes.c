#include "record/notes.h"

#include <string.h>

#include "base/each.h"
#include "base/text.h"

static const char *const kind_names[] = {
    [NOTE_HARDWARE] = "hardware", [NOTE_COMMIT] = "commit of",     [NOTE_INPUT] = "SHA-256 of",
    [NOTE_PROGRAM] = "program",   [NOTE_SOFTWARE] = "software of", [NOTE_OUTPUT] = "output of",
    [NOTE_LEFT] = "work left by", [NOTE_WORKER] = "note on",
};

static const char EQUALS[] = " = ";

char *note_subject(NoteKind kind, const char *name)
{
    g_autofree char *subject = g_strjoin(" ", kind_names[kind], name, NULL);
    return text_clean(subject);
}

char *note_value(const char *text)
{
    enum { LONGEST = 400 };
    g_autofree char *fitted = text_fit(text, LONGEST);
    GString *value = g_string_new(fitted);
    g_string_replace(value, EQUALS, "=", 0);
    return g_string_free(value, FALSE);
}

gboolean note_is(const char *note, NoteKind kind)
{
    return g_str_has_prefix(note, kind_names[kind]) && note[strlen(kind_names[kind])] == ' ';
}

const char *notes_value(const GPtrArray *notes, NoteKind kind, const char *name)
{
    g_autofree char *subject = note_subject(kind, name);
    g_autofree char *start = g_strconcat(subject, EQUALS, NULL);
    FOR_EACH (char, note, notes)
        if (g_str_has_prefix(note, start))
            return note + strlen(start);
    return NULL;
}

static char *name_in(const char *note, NoteKind kind)
{
    const char *name = note + strlen(kind_names[kind]) + 1;
    const char *equals = g_strrstr(name, EQUALS);
    return equals ? g_strndup(name, equals - name) : NULL;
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

GPtrArray *notes_for_people(const GPtrArray *notes)
{
    static const char LEFT[] = "It left processes running, which were ended after each run. Start what must last "
                               "with --setup.";
    g_autoptr(GPtrArray) topics = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_sentence = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (char, note, notes) {
        NoteKind kind = note_is(note, NOTE_LEFT) ? NOTE_LEFT : NOTE_WORKER;
        g_autofree char *name = note_is(note, kind) ? name_in(note, kind) : NULL;
        if (!name)
            continue;
        const char *sentence = kind == NOTE_LEFT ? LEFT : g_strrstr(note, EQUALS) + strlen(EQUALS);
        g_autofree char *key = without_digits(sentence);
        Topic *topic = g_hash_table_lookup(by_sentence, key);
        if (!topic) {
            topic = g_memdup2(&(Topic){sentence, g_string_new(NULL), 0}, sizeof(Topic));
            g_ptr_array_add(topics, topic);
            g_hash_table_insert(by_sentence, g_steal_pointer(&key), topic);
        }
        add_name(topic, name);
    }
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (Topic, topic, topics) {
        g_string_append_printf(topic->names, ": %s", topic->sentence);
        g_ptr_array_add(lines, g_string_free(topic->names, FALSE));
    }
    return lines;
}
