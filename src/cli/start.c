#include "cli/start.h"

#include "cli/arguments.h"
#include "cli/library.h"
#include "cli/numbers.h"

#include <string.h>
#include <unistd.h>

glc_init start_method(const settings *s) {
    const choice *method = option_choice(&option_table[OPTION_INIT], s->init);
    return method ? (glc_init)method->value : GLC_INIT_GIVEN;
}

bool start_check(const settings *s, const char *name, io_error *error) {
    if (s->given[OPTION_UPDATE] && s->engine != GLC_ENGINE_COMPUTE)
        return io_fail_usage(
            error, "--update needs --engine compute; raster and cpu always update on the CPU");
    if (start_method(s) != GLC_INIT_GIVEN)
        return s->given[OPTION_K] ||
               io_fail_usage(
                   error, "%s needs the number of clusters, as in -k 3; -k 2:10 compares several",
                   name);
    if (s->k.is_range)
        return io_fail_usage(error, "--init %s starts from one k, so -k cannot be a range",
                             s->init);
    if (strcmp(s->init, "-") == 0)
        return strcmp(s->operands[0], "-") != 0 ||
               io_fail_usage(error, "FILE and --init cannot both read standard input");
    const bool misspelled_method = !strpbrk(s->init, "./") && access(s->init, F_OK) != 0;
    return !misspelled_method || arguments_fail_choice(&option_table[OPTION_INIT], s->init, error);
}

bool start_read(const job *j, start_file *start, io_error *error) {
    const settings *s = j->settings;
    if (start_method(s) != GLC_INIT_GIVEN) return true;
    if (!output_set_spares(j->outputs, s->init, error) ||
        !start_file_read(s->init, &j->input, start, error))
        return false;
    return !s->given[OPTION_K] || s->k.first == start->k ||
           io_fail(error, "%s: the start file has %s, but -k is %s; leave out -k to use them all",
                   input_name(s->init), counted(start->k, "row").text, grouped(s->k.first).text);
}

bool start_check_fit(const job *j, const start_file *start, glc_status status, io_error *error) {
    const bool in_start = status == GLC_ERR_DATA && start->values;
    return keeper_check(j->keeper, j->ctx, status, error) &&
           library_check(j->ctx, status, in_start ? j->settings->init : j->input.path, error);
}
