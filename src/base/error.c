#include "base/error.h"

#include "base/text.h"

enum { MOST_NAMES_LISTED = 14 };

static void set_error(GError **error, ErrorCode code, const char *format, va_list arguments) G_GNUC_PRINTF(3, 0);

static void set_error(GError **error, ErrorCode code, const char *format, va_list arguments)
{
    g_propagate_error(error, g_error_new_valist(NOISEFLOOR_ERROR, (int)code, format, arguments));
}

gboolean fail_run(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_error(error, ERROR_RUN, format, arguments);
    va_end(arguments);
    return FALSE;
}

gboolean fail_input(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_error(error, ERROR_INPUT, format, arguments);
    va_end(arguments);
    return FALSE;
}

gboolean fail_at(GError **error, const char *file, long line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_error(error, ERROR_INPUT, format, arguments);
    va_end(arguments);
    return fail_located(error, file, line);
}

gboolean fail_located(GError **error, const char *file, long line)
{
    if (file && line > 0)
        g_prefix_error(error, "%s:%ld: ", file, line);
    else if (file)
        g_prefix_error(error, "%s: ", file);
    return FALSE;
}

gboolean fail_unknown(GError **error, const char *kind, const char *name, const char *const *valid)
{
    g_autofree char *shown = text_fit(name, 60);
    const char *nearest = text_nearest(shown, valid);
    if (!nearest)
        return fail_input(error, "unknown %s '%s'", kind, shown);
    g_autofree char *hint = text_resembles(shown, nearest) ? g_strdup_printf("did you mean '%s'?", nearest)
                                                           : g_strdup_printf("the nearest is '%s'", nearest);
    if (g_strv_length((char **)valid) > MOST_NAMES_LISTED)
        return fail_input(error, "unknown %s '%s'; %s", kind, shown, hint);
    g_autofree char *all = g_strjoinv(", ", (char **)valid);
    return fail_input(error, "unknown %s '%s'; %s (valid: %s)", kind, shown, hint, all);
}
