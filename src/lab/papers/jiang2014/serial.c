#include "lab/papers/jiang2014/serial.h"

/* The numbers of the tuples in a window. */
typedef struct range {
    size_t first, end;
} range;

static range window_at(const streams *in, size_t arrival, size_t stream) {
    const size_t end = tuples_before(in, arrival, stream);
    return (range){end - in->window, end};
}

static void report(const streams *in, size_t r, size_t s, size_t t, answer *out) {
    answer_add(out, r, s, t, in->p[STREAM_R][r] * in->p[STREAM_S][s] * in->p[STREAM_T][t]);
}

static void probe_t(const streams *in, size_t r, size_t s, range of_t, answer *out) {
    const int32_t *f = in->f;
    const int32_t e = in->e[s];
    for (size_t t = of_t.first; t < of_t.end; t++)
        if (f[t] == e) report(in, r, s, t, out);
}

static void probe_r(const streams *in, range of_r, size_t s, size_t t, answer *out) {
    const int32_t *a = in->a;
    const int32_t d = in->d[s];
    for (size_t r = of_r.first; r < of_r.end; r++)
        if (a[r] == d) report(in, r, s, t, out);
}

static void r_arrives(const streams *in, size_t r, range of_s, range of_t, answer *out) {
    const int32_t *d = in->d;
    const int32_t a = in->a[r];
    for (size_t s = of_s.first; s < of_s.end; s++)
        if (d[s] == a) probe_t(in, r, s, of_t, out);
}

static void s_arrives(const streams *in, range of_r, size_t s, range of_t, answer *out) {
    const int32_t *a = in->a;
    const int32_t d = in->d[s];
    for (size_t r = of_r.first; r < of_r.end; r++)
        if (a[r] == d) probe_t(in, r, s, of_t, out);
}

static void t_arrives(const streams *in, range of_r, range of_s, size_t t, answer *out) {
    const int32_t *e = in->e;
    const int32_t f = in->f[t];
    for (size_t s = of_s.first; s < of_s.end; s++)
        if (e[s] == f) probe_r(in, of_r, s, t, out);
}

answer serial_join(const streams *in, size_t arrivals) {
    answer out = {0, 0};
    for (size_t i = 0; i < arrivals; i++) {
        const range r = window_at(in, i, STREAM_R);
        const range s = window_at(in, i, STREAM_S);
        const range t = window_at(in, i, STREAM_T);
        switch (i % STREAMS) {
        case STREAM_R: r_arrives(in, r.end, s, t, &out); break;
        case STREAM_S: s_arrives(in, r, s.end, t, &out); break;
        default: t_arrives(in, r, s, t.end, &out);
        }
    }
    return out;
}
