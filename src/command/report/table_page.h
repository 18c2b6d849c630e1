/* The whole report on a table, from its profile. */
#ifndef GLC_COMMAND_REPORT_TABLE_PAGE_H
#define GLC_COMMAND_REPORT_TABLE_PAGE_H

#include "command/report/clusters.h"

bool table_page_write(const table_page *t, output *out, io_error *error);

#endif
