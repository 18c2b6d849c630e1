/* A frame inside a stored file. */
#ifndef GLC_DATA_FRAME_ARCHIVE_H
#define GLC_DATA_FRAME_ARCHIVE_H

#include "library/core/archive.h"
#include "library/data/frame.h"

void glc_frame_put(glc_writer *writer, const glc_frame *frame);

/* glc_frame_free() it, after a failure too. */
glc_status glc_frame_get(glc_reader *reader, glc_frame *frame);

#endif
