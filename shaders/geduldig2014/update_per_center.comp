// update_per_center.comp: each invocation scans all labels and adds its own documents. Geduldig
// 2014, 4.1.3, second strategy. Nothing conflicts, but there are only K invocations, and while one
// adds a document its neighbors wait.
// Dispatch: over the centers, for each u_range of documents. The centers start at zero.
// Example: DIMENSION_MAJOR=0
// Example: DIMENSION_MAJOR=1
#include "geduldig2014/documents.glsl"

void main() {
    int center = int(gl_GlobalInvocationID.x);
    if (center >= u_k) return;
    for (int document = u_range.x; document < u_range.y; document++) {
        if (labels[document] != center) continue;
        for (int j = 0; j < u_d; j += BATCH) {
            int sums[BATCH];
            for (int b = 0; b < BATCH; b++)
                sums[b] = centers[center * u_d + j + b] + int(term(document, j + b));
            for (int b = 0; b < BATCH; b++) centers[center * u_d + j + b] = sums[b];
        }
    }
}
