/* Users' text, made safe and made to fit. Returned strings belong to the caller. */
#pragma once

#include <glib.h>

/* A NULL-terminated list of strings. */
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Valid UTF-8 on one line: control characters and stray bytes become visible escapes. */
char *text_clean(const char *text);

/* The same, interned; NULL is empty. */
const char *text_intern(const char *text);

/* The end of a program's output as one short, clean line. */
char *text_excerpt(const char *output, size_t length);

/* Terminal columns that clean text takes. */
int text_width(const char *text);
int text_char_width(gunichar c);

/* Clean text of at most WIDTH columns. The middle gives way, as names tend to differ at their ends. */
char *text_fit(const char *text, int width);

/* Clean lines of at most WIDTH columns, broken at spaces and at the newlines of TEXT. */
GStrv text_wrap(const char *text, int width);

/* The name with the least edit distance from TEXT, or NULL if there are none. */
const char *text_nearest(const char *text, const char *const *names);

/* Whether TEXT could be a slip for NAME. */
gboolean text_resembles(const char *text, const char *name);

/* Equality that ignores letter case and takes '-', '_' and ' ' for one another. */
gboolean text_same_name(const char *a, const char *b);

/* The position of NAME among NULL-terminated NAMES by text_same_name, or -1. */
int text_index(const char *name, const char *const *names);

/* TEXT as one shell word, quoted only if it must be. */
char *text_shell_word(const char *text);

/* The same for each of WORDS, which may be NULL, with spaces between. */
char *text_shell_words(char *const *words);

/* A regular expression that matches NAME, and nothing longer. */
char *text_whole_pattern(const char *name);

/* Replaces the string that *SLOT owns with TEXT, which it takes. */
void text_take(char **slot, char *text);

/* Appends to a list whose items SEPARATOR divides. */
void text_list_add(GString *list, const char *separator, const char *format, ...) G_GNUC_PRINTF(3, 4);

static inline const char *text_or(const char *text, const char *otherwise)
{
    return text && *text ? text : otherwise;
}
