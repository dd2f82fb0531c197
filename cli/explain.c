#include "cli/cli.h"

int command_explain(int argc, char **argv)
{
    (void)argc;
    return cli_fail("%s is not written yet", argv[0]);
}
