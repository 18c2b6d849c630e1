/* A join's operands, sorted into queries, streams and files. */
#ifndef GLC_COMMAND_COMMANDS_JOIN_REQUEST_H
#define GLC_COMMAND_COMMANDS_JOIN_REQUEST_H

#include "command/arguments/options.h"

#include <glcluster/join.h>

typedef struct request {
    char *queries[GLC_MAX_JOIN_QUERIES];
    size_t query_count;
    char *names[GLC_MAX_JOIN_STREAMS];
    size_t stream_count;
    const char *paths[GLC_MAX_JOIN_STREAMS]; /* one for each stream, or one for all */
    size_t path_count;
    bool is_interleaved; /* the streams are then those that the queries name */
} request;

/* `r` starts zeroed, and is freed after a failure too. */
bool request_parse(request *r, const settings *s, io_error *error);
void request_free(request *r);

/* A name as spelled wins over one in other letter case. `stream_count` if there is none. */
size_t request_find_stream(const request *r, span name);

#endif
