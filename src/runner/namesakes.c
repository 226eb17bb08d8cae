#include "runner/namesakes.h"

#include <string.h>

#include "base/each.h"
#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "runner/launch.h"
#include "runner/programs.h"

typedef struct {
    const char *checkout, *folder;
    char **environment;
    const GPtrArray *built;
} Place;

static const char *name_in(const char *path)
{
    return strrchr(path, '/') + 1;
}

/* libz.so.1 is a namesake of libz.so.1.3. */
static const char *built_namesake(const Place *place, const char *library)
{
    const char *ending = strstr(name_in(library), ".so");
    size_t length = ending ? (size_t)(ending - name_in(library)) + strlen(".so") : 0;
    FOR_EACH (char, path, place->built)
        if (ending && strncmp(name_in(path), name_in(library), length) == 0)
            return path;
    return NULL;
}

static gboolean check_libraries(const Place *place, const char *program, GError **error)
{
    g_autofree char *listing = NULL;
    if (!g_spawn_sync(place->folder, (char **)NAMES("ldd", program), place->environment,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &listing, NULL, NULL, NULL))
        return TRUE;
    g_autoptr(GRegex) loaded = g_regex_new(" => (/.*) \\(0x", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(loaded, listing, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *library = g_match_info_fetch(match, 1);
        const char *own = path_lies_in(library, place->checkout) ? NULL : built_namesake(place, library);
        if (own)
            return fail_input(error,
                              "it loads %s, which is the very same for both sides, and not the revision's %s; name "
                              "the folder that holds that, from where you are, as with --env LD_LIBRARY_PATH=lib",
                              library, path_below(own, place->checkout));
    }
    return TRUE;
}

static gboolean check_script(const Place *place, const char *script, GError **error)
{
    g_autofree char *text = programs_wrapper_text(script);
    if (!text || strstr(text, "PATH="))
        return TRUE;
    g_auto(GStrv) words = programs_words_read(text);
    FOR_EACH (char, path, place->built) {
        gboolean is_named_bare =
            g_strv_contains((const char *const *)words, name_in(path)) && !strstr(text, strrchr(path, '/'));
        g_autofree char *found =
            is_named_bare ? launch_find_program(name_in(path), place->environment, place->folder) : NULL;
        if (found && !path_lies_in(found, place->checkout))
            return fail_input(error,
                              "%s runs %s, which is the very same for both sides, and not the revision's %s; name "
                              "that by its path",
                              name_in(script), found, path_below(path, place->checkout));
    }
    return TRUE;
}

static gboolean has_library(const GPtrArray *built)
{
    FOR_EACH (char, path, built)
        if (strstr(name_in(path), ".so"))
            return TRUE;
    return FALSE;
}

gboolean namesakes_check(const Runner *runner, Configuration configuration, GError **error)
{
    const Scenario *scenario = configuration.scenario;
    if (!scenario->checkout)
        return TRUE;
    g_autofree char *folder = launch_folder(runner->plan, runner->context, scenario);
    g_auto(GStrv) environment = launch_environment(runner->plan, runner->context, configuration);
    g_autoptr(GPtrArray) built = programs_compiled_in(scenario->checkout);
    g_auto(GStrv) programs = programs_of(runner->plan, runner->context, configuration);
    Place place = {scenario->checkout, folder, environment, built};
    /* What a script or the command sets for the loader is not known here. */
    gboolean is_plain = programs[0] && programs_is_binary(programs[0]) && !strstr(scenario->workload.text, "LD_");
    if (is_plain && path_lies_in(programs[0], place.checkout) && has_library(built) &&
        !check_libraries(&place, programs[0], error))
        return FALSE;
    for (char **program = programs; *program; program++)
        if (!check_script(&place, *program, error))
            return FALSE;
    return TRUE;
}
