/* What a bisection's folder holds beside the records of its steps. */
#pragma once

#include <glib.h>

typedef struct {
    char *folder;     /* in which it began */
    char *good, *bad; /* ids */
    GStrv words;      /* of its command line, from the command's name on */
    char *created;    /* ISO 8601 */
} BisectionFile;

/* Returns its absolute folder: FOLDER, or if that is NULL a new one among the user's records. */
char *bisection_file_create(const char *folder, const BisectionFile *file, GError **error);

gboolean bisection_file_read(const char *folder, BisectionFile *file, GError **error);
void bisection_file_clear(BisectionFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BisectionFile, bisection_file_clear)
