/* A clustering in progress: its method, outputs, input and result, and the steps that all inputs
 * share. run.h takes a table through them. */
#ifndef GLC_COMMAND_JOB_JOB_H
#define GLC_COMMAND_JOB_JOB_H

#include "command/dataset/start.h"
#include "command/job/sweep.h"
#include "command/profile/profile.h"
#include "command/runtime/fit_checkpoint.h"
#include "command/write/output.h"

#include <jansson.h>
#include <stdio.h>

typedef struct job job;

/* What a command supplies. Every member but `fit` is optional. */
typedef struct job_method {
    /* Runs the algorithm on `j->input.data`. `k` is 0 when neither -k nor a start file gives it. */
    bool (*fit)(const job *j, uint32_t k, glc_result **out, io_error *error);
    /* The command's own state, for these functions. */
    void *user;
    /* More members for --json, as an object. */
    json_t *(*json)(const job *j);
    /* The end of the Result line, for a method that does not iterate until it converges. */
    void (*ending)(FILE *to, const job *j);
    /* More lines for the summary, after its Result line. */
    void (*print)(FILE *to, const job *j);
    /* A score of its own. It is listed first among the scores, and chooses k in a range. */
    score_entry (*criterion)(const glc_result *result);
    /* Writes j->plot in place of the picture of the clusters. A range still draws its scores. */
    bool (*plot)(const job *j, io_error *error);
    /* Writes more files, which the command planned in j->outputs. */
    bool (*write)(const job *j, io_error *error);
    /* Notes on a run that has succeeded. */
    void (*advise)(const job *j);
    /* The data set's metric is not the method's, so scores by distance would mislead. */
    bool has_own_distance;
} job_method;

struct job {
    const settings *settings;
    job_method method;
    output_set *outputs;
    /* Each is NULL when not asked for. */
    output *labels, *centers, *model, *annotated, *recolored, *plot, *report, *memberships;
    fit_checkpoint *fit_checkpoint; /* NULL without --checkpoint */
    dataset input;
    start_file start; /* empty unless --init names a file */
    glc_context *ctx;
    glc_result *result;      /* in a sweep, of the best k */
    profile profile;         /* of the result; empty if nothing shows it */
    scores scores;           /* of the result */
    uint64_t labels_changed; /* by the precision of --profile, where that is given */
    sweep sweep;
    double read_seconds, setup_seconds, fit_seconds, score_seconds;
};

/* As library_check(), for the status of a method's fit. */
bool job_check(const job *j, glc_status status, io_error *error);

/* Plans the outputs that all methods have. */
bool job_plan(job *j, const labeling *truth, io_error *error);

/* Runs the method, once or for each k of a range, and computes the scores that are wanted. */
bool job_fit(job *j, io_error *error);

void job_close(job *j);

#endif
