/* --report for documents. */
#ifndef GLC_COMMAND_COMMANDS_DOCUMENTS_PAGE_H
#define GLC_COMMAND_COMMANDS_DOCUMENTS_PAGE_H

#include "command/commands/documents/findings.h"

bool topics_page_write(const job *j, const collection *c, const findings *f, io_error *error);

#endif
