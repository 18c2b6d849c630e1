#include "command/job/json_report.h"

#include "command/base/console.h"
#include "command/read/image/image.h"
#include "command/read/palette.h"
#include "command/runtime/ranks.h"

json_t *json_of_input(const dataset *input) {
    json_t *columns = json_array();
    for (size_t j = 0; j < input->d; j++)
        columns = json_appended(columns, json_of_text(input->names[j]));
    json_t *left_out = json_array();
    char number[24];
    for (size_t j = 0; j < table_column_count(input->source); j++)
        if (!input->used[j])
            left_out = json_appended(left_out, json_of_text(dataset_column_name(input, j, number)));

    json_t *shape = JSON_OBJECT_OF(
        {"n", json_of_count(input->rows)}, {"d", json_of_count(input->d)}, {"columns", columns},
        {"left_out", left_out}, {"dropped", json_of_count(input->dropped)});
    const image *picture = table_image(input->source);
    if (picture)
        shape = json_merged(shape, JSON_OBJECT_OF({"width", json_of_count(picture->width)},
                                                  {"height", json_of_count(picture->height)}));
    if (input->metric == GLC_METRIC_EUCLIDEAN) return shape;
    const char *metric = option_word(OPTION_METRIC, (int)input->metric);
    return json_merged(shape, JSON_OBJECT_OF({"metric", json_string(metric)}));
}

static json_t *json_of_scores(const scores *s) {
    score_entry entries[SCORE_ENTRIES];
    json_member members[SCORE_ENTRIES + 3];
    size_t count = scores_list(s, entries);
    if (count == 0) return json_object();
    for (size_t i = 0; i < count; i++)
        members[i] = (json_member){entries[i].key, json_of_real(entries[i].value)};
    if (s->internal.size) {
        members[count++] = (json_member){"rows", json_of_count(s->internal.n)};
        members[count++] = (json_member){"pairwise_rows", json_of_count(s->internal.pairwise_rows)};
    }
    if (s->agreement.size)
        members[count++] = (json_member){"truth_rows", json_of_count(s->agreement.n)};
    return JSON_OBJECT_OF({"scores", json_of_members(members, count)});
}

json_t *json_of_labeling(size_t k, const char *engine, const uint64_t *sizes, const scores *s) {
    json_t *report = JSON_OBJECT_OF({"k", json_of_count(k)}, {"engine", json_string(engine)});
    if (sizes) report = json_merged(report, JSON_OBJECT_OF({"sizes", json_of_counts(sizes, k)}));
    json_t *seconds = JSON_OBJECT_OF({"total", json_real(console_clock())});
    report = json_merged(report, JSON_OBJECT_OF({"seconds", seconds}));
    return json_merged(report, json_of_scores(s));
}

static json_t *json_of_precision(const job *j) {
    if (!j->settings->given[OPTION_PROFILE]) return json_object();
    return JSON_OBJECT_OF(
        {"profile", json_string(option_word(OPTION_PROFILE, j->settings->profile))},
        {"labels_changed", json_of_count(j->labels_changed)});
}

static json_t *json_of_sweep(const sweep *w) {
    if (w->count == 0) return json_object();
    json_t *steps = json_array();
    for (const sweep_step *step = w->steps; step < w->steps + w->count; step++) {
        json_t *fit = JSON_OBJECT_OF(
            {"k", json_of_count(step->k)}, {"iterations", json_integer(step->iterations)},
            {"converged", json_boolean(step->converged)}, {"hash", json_of_hash(step->hash)});
        steps = json_appended(steps, json_merged(fit, json_of_scores(&step->scores)));
    }
    const char *criterion = sweep_criterion(w, w->best).key;
    return JSON_OBJECT_OF({"chosen_by", json_string(criterion)}, {"sweep", steps});
}

static json_t *seconds_of(const job *j) {
    const glc_seconds *s = j->result->seconds;
    const struct {
        const char *key;
        double seconds;
    } parts[] = {{"read", j->read_seconds},
                 {"setup", j->setup_seconds},
                 {"upload", s->upload},
                 {"init", s->init},
                 {"fit", s->fit},
                 {"assign", s->assign},
                 {"readback", s->readback},
                 {"update", s->update},
                 {"score", j->scores.internal.size ? j->score_seconds : -1},
                 {"total", console_clock()}};
    json_member known[sizeof parts / sizeof *parts];
    size_t count = 0;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (parts[i].seconds >= 0)
            known[count++] = (json_member){parts[i].key, json_real(parts[i].seconds)};
    return json_of_members(known, count);
}

/* A value costs jansson some 60 bytes and a microsecond, which a script that wants the hash of a
 * large fit should not pay. --centers has no limit. */
enum { MOST_CENTER_VALUES = 250000, MOST_PROFILES = 1000 };

static json_t *json_of_centers(const glc_result *r) {
    if (r->k > MOST_CENTER_VALUES / r->d) return json_null();
    json_t *centers = json_array();
    for (size_t c = 0; c < r->k; c++)
        centers = json_appended(centers, json_of_reals(r->centers + c * r->d, r->d));
    return centers;
}

static json_t *json_of_trait(const trait *t) {
    return JSON_OBJECT_OF({"column", json_of_text(t->column)},
                          {"value", t->category ? json_of_text(t->category) : json_null()},
                          {"mean", json_of_real(t->mean)}, {"overall", json_of_real(t->overall)},
                          {"others", json_of_real(t->rest)}, {"effect", json_of_real(t->effect)},
                          {"observed", json_of_count(t->observed)});
}

static json_t *json_of_profiles(const profile *p) {
    json_t *list = json_array();
    for (size_t i = 0; i < p->k && i < MOST_PROFILES; i++) {
        const cluster_profile c = profile_of_cluster(p, p->k <= MOST_PROFILES ? i : p->by_size[i]);
        json_t *traits = json_array();
        for (size_t t = 0; t < c.trait_count; t++)
            traits = json_appended(traits, json_of_trait(&c.traits[t]));
        list = json_appended(list, JSON_OBJECT_OF({"cluster", json_of_count(c.cluster)},
                                                  {"rows", json_of_count(c.rows)},
                                                  {"share", json_of_real(c.share)},
                                                  {"weight_share", json_of_real(c.weight_share)},
                                                  {"traits", traits}));
    }
    return list;
}

static json_t *json_of_palette(const job *j) {
    if (!palette_applies(j->input.source, j->input.metric)) return json_object();
    const glc_result *r = j->result;
    json_t *colors = json_array();
    for (size_t c = 0; c < r->k; c++) {
        const palette_color color = palette_color_of(j->input.source, r->centers + c * r->d);
        colors = json_appended(colors, json_string(color.hex));
    }
    return JSON_OBJECT_OF({"palette", colors});
}

static json_t *json_of_clusters(const job *j) {
    if (!j->profile.input) return json_object();
    return json_merged(JSON_OBJECT_OF({"centers", json_of_centers(j->result)},
                                      {"profiles", json_of_profiles(&j->profile)}),
                       json_of_palette(j));
}

json_t *json_of_fit(const job *j) {
    const glc_result *r = j->result;
    const json_member fit[] = {
        {"k", json_of_count(r->k)},
        {"engine", json_string(r->engine)},
        {"renderer", json_of_text(r->renderer)},
        {"ranks", json_of_count(ranks_place()->count)},
        {"iterations", json_integer(r->iterations)},
        {"assignments", json_integer(r->assignments)},
        {"streamed_bytes", json_integer((json_int_t)r->streamed_bytes)},
        {"converged", json_boolean(r->converged)},
        {"inertia", json_of_real(r->inertia)},
        {"sizes", json_of_counts(r->sizes, r->k)},
        {"hash", json_of_hash(glc_result_hash(r))},
        {"seconds", seconds_of(j)},
    };
    json_t *report = json_of_members(fit, sizeof fit / sizeof *fit);
    if (j->method.json) report = json_merged(report, j->method.json(j));
    report = json_merged(report, json_of_precision(j));
    report = json_merged(report, json_of_scores(&j->scores));
    report = json_merged(report, json_of_sweep(&j->sweep));
    return json_merged(report, json_of_clusters(j));
}
