// documents.glsl: what the shaders of Geduldig's thesis share. The library's engines use none of
// them: they serve `glcluster reproduce geduldig2014`.
// A cosine ignores length, so a center is the sum of its documents. Those hold whole numbers, which
// makes a sum the same in any order.
layout(local_size_x = 64) in;

layout(std430, binding = 0) readonly buffer Documents { float documents[]; };
layout(std430, binding = 1) buffer Centers { int centers[]; }; // [center][dimension]
layout(std430, binding = 2) buffer Labels { int labels[]; };

layout(location = 0) uniform int u_n;
layout(location = 1) uniform int u_d; // a multiple of BATCH
layout(location = 2) uniform int u_k;
layout(location = 3) uniform ivec2 u_range; // of the outer loop, which drivers want short

// Values that a loop fetches before it uses any, so that it waits for memory once for them all.
const int BATCH = 8;

// Neighboring invocations should read neighboring words. Dimension-major suits an invocation per
// document (Table 4.2), and row-major one per dimension (Table 4.3).
float term(int document, int dimension) {
#if DIMENSION_MAJOR
    return documents[dimension * u_n + document];
#else
    return documents[document * u_d + dimension];
#endif
}
