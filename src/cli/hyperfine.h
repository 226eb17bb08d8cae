/* Answers to those of hyperfine's options that are not ours too. */
#pragma once

#include <glib.h>

/* Fails, with what to type instead, if the option TYPED is one of those. VALUE may be NULL. */
gboolean hyperfine_check_option(const char *typed, const char *value, GError **error);

/* The same for a VALUE of our option NAME that means something else there. */
gboolean hyperfine_check_value(const char *name, const char *value, GError **error);

gboolean hyperfine_check_command(const char *command, GError **error);
