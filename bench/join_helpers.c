/* What join.py needs in C: the paper's serial join, and a callback as quick as a program's own. */
#include "lab/papers/jiang2014/serial.h"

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
    return answer_take(user, join, results, count);
}
