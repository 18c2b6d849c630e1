/** The version, the limits and the status codes. */
#ifndef GLCLUSTER_BASE_H
#define GLCLUSTER_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GLC_VERSION "1.1.0"

#define GLC_MAX_COLUMNS 131072
#define GLC_MAX_CLUSTERS 65536

#if defined(_WIN32) && defined(GLC_BUILDING_LIBRARY)
#define GLC_EXPORT __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define GLC_EXPORT __attribute__((visibility("default")))
#else
#define GLC_EXPORT
#endif

#ifdef __cplusplus
#define GLC_API extern "C" GLC_EXPORT
#else
#define GLC_API GLC_EXPORT
#endif

typedef enum glc_status {
    GLC_OK = 0,
    GLC_ERR_ARGUMENT,    /* an option or a shape is wrong */
    GLC_ERR_DATA,        /* a value cannot be used: NaN, out of range, a negative weight */
    GLC_ERR_MEMORY,      /* host or GPU memory ran out */
    GLC_ERR_UNSUPPORTED, /* this machine or build cannot run the engine */
    GLC_ERR_GL,          /* the driver failed */
    GLC_ERR_CANCELED,    /* the progress callback asked to stop */
    GLC_ERR_GROUP        /* a callback of the group failed */
} glc_status;

/** The version of the library in use, which may be later than GLC_VERSION. */
GLC_API const char *glc_version(void);

#endif
