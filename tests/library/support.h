/* What the library's tests share: contexts that keep their messages, and one-call fits. */
#ifndef GLC_TESTS_LIBRARY_SUPPORT_H
#define GLC_TESTS_LIBRARY_SUPPORT_H

#include "check.h"

#include <glcluster/glcluster.h>

#define CHECK_OK(ctx, call)                                                                        \
    do {                                                                                           \
        const glc_status checked_status = (call);                                                  \
        check_at(checked_status == GLC_OK, __FILE__, __LINE__, #call, glc_error_message(ctx));     \
    } while (0)

/* All that any context has logged since the last fit() or clear_log(). */
extern char logged[4096];
void clear_log(void);

/* Options whose log goes to `logged`. */
glc_context_options logging_options(glc_engine engine, uint32_t threads);

/* Skips the whole test, visibly, when the machine cannot run the engine. */
glc_context *open_with(const glc_context_options *options);
glc_context *open_engine(glc_engine engine, uint32_t threads);

/* The engine of that name. After "-small", its limits are so low that small cases need tiles,
 * passes, chunks and pages. "scalar", "avx2" and "avx512" are the cpu engine on those kernels.
 * After "-pruned", it takes its shortcuts however small the job. */
glc_context *open_runner(const char *name, uint32_t threads);

/* Whether a brief run includes the shape at this index. A software renderer spends seconds on each
 * shape's compute shaders, so there the runners with and without "-small" take turns. */
bool takes_shape(const glc_context *runner, const char *name, size_t index);

/* k clusters from the first distinct rows, until no label moves. */
glc_kmeans_options until_stable(uint32_t k);

/* Fits a matrix, which must succeed. Either options may be NULL. */
glc_result *fit(glc_context *ctx, const glc_matrix *x, const double *weights,
                const glc_data_options *data_options, const glc_kmeans_options *options);

/* One column of doubles. */
#define COLUMN(array) (&(const glc_matrix){array, COUNT(array), 1, 0, GLC_FLOAT64})

bool same_bits(const glc_result *a, const glc_result *b);

/* The tests' own generator, so that their data does not come from the code under test. */
void seed_numbers(uint64_t seed);
uint64_t any_bits(void);
size_t any_below(size_t n);
double any_unit(void);

/* calloc() that must succeed. */
void *zeroed(size_t count, size_t size);

#endif
