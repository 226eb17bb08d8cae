#include "cli/mistakes.h"

#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/each.h"
#include "base/error.h"
#include "plan/catalog.h"

/* Words that are each taken for a command, as in: sort big.txt. */
static gboolean check_operand(const char *operand, GError **error)
{
    g_autofree char *program = g_find_program_in_path(operand);
    if (program || catalog_has(scenario_kind.plural, operand) || g_str_has_suffix(operand, ".py"))
        return TRUE;
    if (g_file_test(operand, G_FILE_TEST_IS_DIR))
        return fail_input(error, "%s is a folder; name a command, or a file of benchmarks in it", operand);
    if (!g_file_test(operand, G_FILE_TEST_IS_REGULAR) || g_file_test(operand, G_FILE_TEST_IS_EXECUTABLE) ||
        g_str_has_prefix(operand, "./"))
        return TRUE;
    return fail_input(error, "%s is a file, not a command; put each command in quotes, as in 'sort %s'", operand,
                      operand);
}

/* A file that nothing has begun to read was put there for this command. A pipe may be the calling script's own. */
static gboolean check_input(const Request *request, GError **error)
{
    FOR_EACH (Given, given, request->scenario_settings)
        if (g_str_equal(given->key, "input"))
            return TRUE;
    struct stat status;
    int waiting = 0;
    if (isatty(STDIN_FILENO) || fstat(STDIN_FILENO, &status) != 0 || ioctl(STDIN_FILENO, FIONREAD, &waiting) != 0 ||
        waiting == 0)
        return TRUE;
    if (S_ISREG(status.st_mode) && lseek(STDIN_FILENO, 0, SEEK_CUR) == 0)
        return fail_input(error, "commands do not get noisefloor's own input; give the file as --input FILE");
    if (S_ISFIFO(status.st_mode))
        output_remark("Commands get empty input, not what is piped to noisefloor; for that, give --input FILE.");
    return TRUE;
}

gboolean mistakes_check(const Arguments *arguments, GError **error)
{
    FOR_EACH (char, operand, arguments->operands)
        if (!check_operand(operand, error))
            return FALSE;
    return arguments->operands->len == 0 || check_input(arguments->request, error);
}
