#include "cli/check/baseline_options.h"

#include "base/input_bytes.h"
#include "base/json.h"
#include "base/output_file.h"
#include "cli/cli.h"

void baseline_flags_init(struct baseline_flags *flags)
{
    *flags = (struct baseline_flags){{
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &flags->to_read, "Leave out the findings in this baseline",
         "FILE"},
        {"write-baseline", 0, 0, G_OPTION_ARG_FILENAME, &flags->to_write,
         "Accept today's findings and undecided kernels into a baseline", "FILE"},
    }};
}

bool baseline_flags_finish(struct baseline_flags *flags)
{
    struct problems problems = {0};
    g_autoptr(GBytes) bytes = flags->to_read ? file_read_or_complain(flags->to_read, &problems) : NULL;
    flags->acceptance.baseline = bytes ? baseline_parse(flags->to_read, bytes, &problems) : NULL;
    if (cli_report_problems(&problems) || !cli_may_write("--write-baseline", flags->to_write))
        return false;
    if (!flags->to_write && bytes && !baseline_has_every_place(flags->acceptance.baseline))
        fprintf(stderr,
                "wavesim: note: %s has format 1, which can hide a new finding behind an accepted one; "
                "renew it with --write-baseline\n",
                flags->to_read);
    if (flags->to_write) {
        baseline_free(flags->acceptance.baseline);
        flags->acceptance = (struct acceptance){baseline_new(flags->to_write), .records = true};
    }
    return true;
}

enum exit_status baseline_flags_save(const struct baseline_flags *flags, enum exit_status status)
{
    if (!flags->to_write)
        return status;
    /* It would lose that input's entries. */
    if (status == STATUS_BAD_INPUT)
        return cli_fail("%s was not written, since not every input could be read", flags->to_write);
    g_autoptr(GError) error = NULL;
    struct problems problems = {0};
    g_autoptr(GString) text = baseline_format(flags->acceptance.baseline);
    if (json_fits(text->len, flags->to_write, &problems) &&
        !output_file_write(flags->to_write, text->str, text->len, &error))
        return cli_fail("%s", error->message);
    return cli_report_problems(&problems) ? STATUS_BAD_INPUT : status;
}

void baseline_flags_clear(struct baseline_flags *flags)
{
    g_free(flags->to_read);
    g_free(flags->to_write);
    baseline_free(flags->acceptance.baseline);
}
