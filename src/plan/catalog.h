/* The named YAML files of conf/ and of the user's config folder, whose files hide shipped ones of the same name. */
#pragma once

#include "model/items.h"

/* The names in FOLDER ("presets", "contexts", ...), sorted. */
GStrv catalog_names(const char *folder);

/* Whether NAME is one of FOLDER's. */
gboolean catalog_has(const char *folder, const char *name);

/* Reads a name, or a path to a YAML file. *SHORT_NAME becomes the file's name without its ending. */
Node *catalog_read(const char *folder, const char *noun, const char *name, char **short_name, GError **error);

/* Refuses a NAME that a new file of the user's could not have, as one that is taken. */
gboolean catalog_check_new_name(const char *folder, const char *noun, const char *name, GError **error);

/* Writes such a file, and returns its path. */
char *catalog_save(const char *folder, const char *noun, const char *name, const Node *definition, GError **error);

/* Appends the item called NAME to ITEMS; a scenario with parameters makes several. */
gboolean catalog_add(const ItemKind *kind, const char *name, GPtrArray *items, GError **error);

/* The same for an item defined in place. NAME stands unless the definition has its own. */
gboolean catalog_define(const ItemKind *kind, const Node *definition, const char *name, GPtrArray *items,
                        GError **error);
