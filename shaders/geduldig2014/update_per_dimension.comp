// update_per_dimension.comp: each invocation adds one dimension of every document. Geduldig 2014,
// 4.1.3, third strategy. Nothing conflicts or diverges, but in the layout that suits assign.comp
// neighbors read words that lie N apart.
// Dispatch: over the dimensions, for each u_range of documents. The centers start at zero.
// Example: DIMENSION_MAJOR=0
// Example: DIMENSION_MAJOR=1
#include "geduldig2014/documents.glsl"

void main() {
    int j = int(gl_GlobalInvocationID.x);
    if (j >= u_d) return;
    for (int document = u_range.x; document < u_range.y; document++)
        centers[labels[document] * u_d + j] += int(term(document, j));
}
