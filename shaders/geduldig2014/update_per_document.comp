// update_per_document.comp: each invocation adds its document to its center. Geduldig 2014, 4.1.3,
// first strategy. Documents of one cluster write the same words, so every addition is atomic.
// Dispatch: over the documents, for each u_range of dimensions. The centers start at zero.
// Example: DIMENSION_MAJOR=0
// Example: DIMENSION_MAJOR=1
#include "geduldig2014/documents.glsl"

void main() {
    int document = int(gl_GlobalInvocationID.x);
    if (document >= u_n) return;
    int start = labels[document] * u_d;
    for (int j = u_range.x; j < u_range.y; j++)
        atomicAdd(centers[start + j], int(term(document, j)));
}
