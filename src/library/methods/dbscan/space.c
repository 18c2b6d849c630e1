#include "library/methods/dbscan/space.h"

#include "library/core/distance/rule.h"
#include "library/core/options.h"
#include "library/methods/dbscan/globe.h"

#include <stdlib.h>

enum { MASS_BITS = 48, MOST_ROWS = INT32_MAX - GLC_TILE_SIDE };

static const glc_dbscan_options defaults = {.eps = 0.5, .min_points = 5};

void glc_dbscan_options_init(glc_dbscan_options *options, size_t size) {
    glc_options_init(options, size, &defaults, sizeof defaults);
}

static glc_status check(const glc_data *data, const glc_dbscan_options *options) {
    glc_context *ctx = data->ctx;
    GLC_TRY(glc_options_check_enum(ctx, "haversine", options->haversine, 2));
    if (!(options->eps >= 0) || isinf(options->eps))
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "eps is %g, expected a finite number, 0 or more",
                        options->eps);
    if (options->min_points == 0)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "min_points is 0, expected 1 or more");
    if (glc_is_sparse(&data->rows) || data->rows.metric == GLC_METRIC_RMSD)
        return glc_fail(ctx, GLC_ERR_UNSUPPORTED, "dbscan takes no %s; kcenters does",
                        glc_is_sparse(&data->rows) ? "sparse rows" : "rmsd");
    if (ctx->options.profile == GLC_PROFILE_2007)
        return glc_fail(ctx, GLC_ERR_UNSUPPORTED, "dbscan has no 2007 profile; leave it out");
    if (data->rows.n <= MOST_ROWS) return GLC_OK;
    return glc_fail(ctx, GLC_ERR_UNSUPPORTED, "dbscan takes at most %d rows", MOST_ROWS);
}

/* Whole weights stay exact. No row needs to weigh more than min_points, which bounds the sums. */
static glc_status weigh(glc_space *space) {
    space->core_mass = space->options.min_points;
    if (!space->rows.weights) return GLC_OK;
    const int shift = MASS_BITS - glc_log2_up(space->core_mass);
    const int exponent = shift - ilogb(space->data->frame.inverse_weight_unit);
    space->core_mass <<= shift;
    space->masses = glc_alloc(space->data->ctx, space->rows.n, sizeof *space->masses);
    if (!space->masses) return GLC_ERR_MEMORY;
    for (size_t place = 0; place < space->rows.n; place++) {
        const double mass = ldexp(glc_weight(&space->rows, space->tree.sources[place]), exponent);
        space->masses[place] = (uint64_t)fmin(round(mass), (double)space->core_mass);
    }
    return GLC_OK;
}

glc_status glc_space_create(const glc_data *data, const glc_dbscan_options *options,
                            glc_space *space) {
    *space = (glc_space){.data = data, .options = defaults};
    GLC_TRY(glc_data_check_finished(data));
    GLC_TRY(glc_options_read(data->ctx, &space->options, sizeof space->options, options));
    GLC_TRY(check(data, &space->options));
    space->rows = data->rows;
    if (space->options.haversine) {
        GLC_TRY(
            glc_globe_place(data, space->options.haversine - 1, &space->globe, &space->doubles));
        space->rows.x = space->globe;
        space->rows.d = space->rows.stride = 3;
    } else {
        space->doubles = data->doubles;
    }
    GLC_TRY(glc_kd_tree_build(data->ctx, &space->rows, &space->tree));
    return weigh(space);
}

void glc_space_free(glc_space *space) {
    glc_kd_tree_free(&space->tree);
    if (space->options.haversine) free(space->doubles.values);
    free(space->globe);
    free(space->masses);
}

/* Squares are compared, as scikit-learn does, so that pairs at exactly eps fall as they do there.
 * But the root of a whole number, a diagonal of a grid, takes that number in. */
static double dist2_at(const glc_space *space, double length) {
    if (!glc_metric_is_squared(space->rows.metric)) return length;
    const double whole = round(length * length);
    return sqrt(whole) == length ? whole : length * length;
}

glc_status glc_space_set_limit(glc_space *space) {
    double working = glc_globe_chord(space->options.eps);
    if (!space->globe)
        GLC_TRY(glc_doubles_threshold(space->data, "eps", space->options.eps, &working));
    space->limit = dist2_at(space, working);
    return glc_doubles_tighten(space->data->ctx, &space->doubles, &space->rows, working);
}

float glc_space_widen(const glc_space *space, double dist2) {
    const double length = glc_rule_length(space->rows.metric, dist2);
    const double widened =
        dist2_at(space, length + glc_doubles_slack(&space->doubles, &space->rows, length));
    if (widened < FLT_MIN) return 0;        /* distinct floats are no closer */
    return (float)fmin(widened, 0x1.8p127); /* which is beyond every dist2 */
}

double glc_space_length(const glc_space *space, double dist2) {
    double length = glc_rule_length(space->rows.metric, dist2);
    if (space->globe) return glc_globe_arc(length * (1 + 0x1p-48)); /* beyond the sines' rounding */
    if (dist2_at(space, length) < dist2) length = nextafter(length, INFINITY);
    return ldexp(length, glc_frame_length_exponent(&space->data->frame));
}
