/* The course of a clustering command, around its algorithm:
 *
 *     job_open, the command's own checks, job_load, job_fit, job_report, job_close
 *
 * Everything that can fail quickly does so in job_open. A method other than k-means sets `method`
 * after it. */
#ifndef GLC_CLI_JOB_H
#define GLC_CLI_JOB_H

#include "cli/keeper.h"
#include "cli/sweep.h"
#include "output/output.h"

#include <jansson.h>
#include <stdio.h>

typedef struct job job;

/* What a method adds to the course. Every member is optional. */
typedef struct job_method {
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
    /* The data set's metric is not the method's, so scores by distance would mislead. */
    bool has_own_distance;
} job_method;

struct job {
    const settings *settings;
    job_method method;
    const void *user; /* as given to job_fit, for the method's functions */
    output_set *outputs;
    output *labels, *centers, *model, *annotated, *plot, *memberships; /* NULL when not asked for */
    keeper *keeper; /* NULL without --checkpoint */
    dataset input;
    glc_context *ctx;
    glc_result *result;      /* in a sweep, of the best k */
    scores scores;           /* of the result */
    uint64_t labels_changed; /* by the precision of --profile, where that is given */
    sweep sweep;
    double read_seconds, setup_seconds, fit_seconds, score_seconds;
};

/* Runs the algorithm on `j->input.data`. `k` is 0 when -k was not given. */
typedef bool (*job_algorithm)(const job *j, uint32_t k, const void *user, glc_result **out,
                              io_error *error);

/* Checks the outputs and finds the input's columns. Close the job, on failure too. */
bool job_open(job *j, const settings *s, output_set *outputs, io_error *error);

/* The first half of job_open, for an input that is no table. */
bool job_plan(job *j, const labeling *truth, io_error *error);

/* Opens the engine and reads the rows. */
bool job_load(job *j, io_error *error);

/* Runs the algorithm, once or for each k of a range, and computes the scores that are wanted. */
bool job_fit(job *j, job_algorithm algorithm, const void *user, io_error *error);

/* Writes the result's files, and prints its summary or its JSON. */
bool job_report(job *j, io_error *error);

void job_close(job *j);

#endif
