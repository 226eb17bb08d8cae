#include "record/notes.h"

#include <string.h>

#include "base/each.h"
#include "base/text.h"

static const char *const kind_names[] = {
    [NOTE_HARDWARE] = "hardware", [NOTE_COMMIT] = "commit of",  [NOTE_INPUT] = "SHA-256 of", [NOTE_PROGRAM] = "program",
    [NOTE_OUTPUT] = "output of",  [NOTE_LEFT] = "work left by", [NOTE_WORKER] = "note on",
};

static const char EQUALS[] = " = ";

char *note_subject(NoteKind kind, const char *name)
{
    g_autofree char *subject = g_strjoin(" ", kind_names[kind], name, NULL);
    return text_clean(subject);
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

static void add_once(GPtrArray *lines, char *line)
{
    if (g_ptr_array_find_with_equal_func(lines, line, g_str_equal, NULL))
        g_free(line);
    else
        g_ptr_array_add(lines, line);
}

GPtrArray *notes_for_people(const GPtrArray *notes)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) leavers = g_ptr_array_new_null_terminated(2, g_free, TRUE);
    FOR_EACH (char, note, notes) {
        const char *equals = g_strrstr(note, EQUALS);
        if (equals && note_is(note, NOTE_WORKER))
            add_once(lines, g_strdup(equals + strlen(EQUALS)));
        const char *name = equals && note_is(note, NOTE_LEFT) ? note + strlen(kind_names[NOTE_LEFT]) + 1 : NULL;
        if (name && name < equals)
            add_once(leavers, g_strdup_printf("'%.*s'", (int)(equals - name), name));
    }
    if (leavers->len > 0) {
        g_autofree char *names = g_strjoinv(" and ", (char **)leavers->pdata);
        g_ptr_array_add(lines, g_strdup_printf("%s left processes running, which were ended after each run. Start "
                                               "what must last with --setup.",
                                               names));
    }
    return lines;
}
