/* What join.py needs in C: the paper's serial join, and a callback as quick as a program's own. */
#include "experiments/jiang2014/serial.h"

#include <glcluster/join.h>

GLC_API void bench_serial_join(const streams *in, answer *out);
GLC_API bool bench_take_results(void *user, const glc_join *join, const glc_join_result *results,
                                size_t count);

void bench_serial_join(const streams *in, answer *out) {
    *out = serial_join(in, in->arrivals);
}

/* `user` is an answer. */
bool bench_take_results(void *user, const glc_join *join, const glc_join_result *results,
                        size_t count) {
    (void)join;
    answer sum = *(answer *)user;
    for (const glc_join_result *r = results; r < results + count; r++)
        answer_add(&sum, r->tuples[STREAM_R], r->tuples[STREAM_S], r->tuples[STREAM_T],
                   r->probability);
    *(answer *)user = sum;
    return true;
}
