/* Small jobs that between them call every public function. */
#ifndef GLC_TESTS_FAULTS_JOBS_H
#define GLC_TESTS_FAULTS_JOBS_H

#include "library/support.h"

typedef struct trial {
    glc_context *ctx;
    bool retries;       /* a method that fails is called again, on the same data set */
    bool joint;         /* the context is a rank, and only joint calls are made */
    bool brief;         /* streams stay too short for the paths that no engine has a part in */
    glc_status failure; /* the first, even if a second call then worked */
    char message[512];
    uint64_t hash; /* of all that the job computed */
} trial;

typedef struct job {
    const char *name;
    /* Either a method for a data set of this metric, or a whole job. */
    glc_status (*method)(glc_data *data, int variant, glc_result **out);
    glc_status (*whole)(trial *t, int variant);
    int variant;
    glc_metric metric;
    bool soft; /* its bits depend on the engine */
    bool slow; /* it runs only when asked for */
    bool over_ranks;
    bool in_2007; /* it runs in that profile too */
} job;

extern const job jobs[];
extern const size_t job_count;

/* Call once, before any job. */
void make_rows(void);

/* Notes a failure in the trial, and returns `status`. */
glc_status noted(trial *t, glc_status status);

/* Returns whether the job came to its end. */
bool run_job(const job *j, trial *t);

#endif
