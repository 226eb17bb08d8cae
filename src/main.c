#include <gsl/gsl_errno.h>
#include <locale.h>

#include "cli/commands.h"

int main(int argc, char **argv)
{
    /* Only the character set follows the user's locale, so that numbers are written alike everywhere. */
    setlocale(LC_CTYPE, "");
    gsl_set_error_handler_off();
    return commands_dispatch(argc, argv);
}
