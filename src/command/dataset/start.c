#include "command/dataset/start.h"

#include "command/arguments/arguments.h"
#include "command/base/numbers.h"
#include "command/runtime/library.h"
#include "library/os/command/file.h"

#include <string.h>

glc_init start_method(const settings *s) {
    const choice *method = option_choice(&option_table[OPTION_INIT], s->init);
    return method ? (glc_init)method->value : GLC_INIT_GIVEN;
}

bool start_check(const settings *s, const char *name, io_error *error) {
    if (s->update == GLC_UPDATE_CPU && s->engine != GLC_ENGINE_COMPUTE)
        return io_fail_usage(
            error,
            "--update cpu needs --engine compute; raster and cpu update on the CPU by default");
    if (s->update == GLC_UPDATE_GPU && s->engine != GLC_ENGINE_COMPUTE &&
        s->engine != GLC_ENGINE_RASTER)
        return io_fail_usage(error, "--update gpu needs --engine raster or --engine compute");
    if (start_method(s) == GLC_INIT_GIVEN) return start_check_file(s, error);
    return s->given[OPTION_K] ||
           io_fail_usage(error,
                         "%s needs the number of clusters, as in -k 3; -k 2:10 compares several",
                         name);
}

bool start_check_file(const settings *s, io_error *error) {
    if (s->k.is_range)
        return io_fail_usage(error, "--init %s starts from one k, so -k cannot be a range",
                             s->init);
    if (strcmp(s->init, "-") == 0)
        return strcmp(s->operands[0], "-") != 0 ||
               io_fail_usage(error, "FILE and --init cannot both read standard input");
    const bool misspelled_method = !strpbrk(s->init, "./") && !os_exists(s->init);
    return !misspelled_method || arguments_fail_choice(&option_table[OPTION_INIT], s->init, error);
}

bool start_read(const settings *s, const output_set *outputs, const dataset *input,
                start_file *start, io_error *error) {
    if (start_method(s) != GLC_INIT_GIVEN) return true;
    if (!output_check_input(outputs, s->init, error) ||
        !start_file_read(s->init, input, start, error))
        return false;
    start->centers = (glc_matrix){start->values, start->k, input->d, 0, GLC_FLOAT64};
    return !s->given[OPTION_K] || s->k.first == start->k ||
           io_fail(error, "%s: the start file has %s, but -k is %s; leave out -k to use them all",
                   input_name(s->init), counted(start->k, "row").text, grouped(s->k.first).text);
}

const glc_matrix *start_centers(const start_file *start) {
    return start->values ? &start->centers : NULL;
}

glc_kmeans_options start_kmeans_options(const settings *s, uint32_t k, const start_file *start) {
    glc_kmeans_options options;
    glc_kmeans_options_init(&options, sizeof options);
    options.k = k;
    options.init = start_method(s);
    options.start = start_centers(start);
    options.restarts = (uint32_t)s->restarts;
    options.choose = (glc_choose)s->choose;
    options.refine = s->refine;
    options.max_iter = (uint32_t)s->max_iter;
    options.tol = s->tol;
    options.seed = s->seed;
    options.empty = (glc_empty)s->empty;
    options.update = (glc_update)s->update;
    return options;
}
