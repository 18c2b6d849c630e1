/* --report: gathers what src/command/report shows of a finished job. */
#ifndef GLC_COMMAND_JOB_HTML_REPORT_H
#define GLC_COMMAND_JOB_HTML_REPORT_H

#include "command/job/job.h"
#include "command/report/report.h"

/* Needs the job's profile, and a table that can be rewound. */
bool html_report_write(const job *j, io_error *error);

/* The section on a range of k; nothing without one. */
bool html_report_curve(report_page *r, const sweep *w, io_error *error);

#endif
