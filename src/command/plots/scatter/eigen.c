/* Subspace iteration with Rayleigh-Ritz steps. With V the vectors and W = A V, a step diagonalizes
 * the small matrix V^T W = R L R^T by Jacobi's rotations, and orthonormalizes W R into the next V.
 * The error of vector j shrinks by the ratio of eigenvalue EIGEN_BLOCK + 1 to eigenvalue j. */
#include "command/plots/scatter/eigen.h"

#include "command/plots/scatter/scramble.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { B = EIGEN_BLOCK, JACOBI_SWEEPS = 8 };

static double dot(eigen_row *a, int i, eigen_row *b, int j, size_t d) {
    double sum = 0;
    for (size_t c = 0; c < d; c++) sum += a[c][i] * b[c][j];
    return sum;
}

/* Gram-Schmidt, twice over for accuracy. A column that adds only rounding error becomes zero. */
static void orthonormalize(eigen_row *v, size_t d) {
    for (int j = 0; j < B; j++) {
        const double before = dot(v, j, v, j, d);
        for (int i = 0; i < 2 * j; i++) {
            const double overlap = dot(v, i % j, v, j, d);
            for (size_t c = 0; c < d; c++) v[c][j] -= overlap * v[c][i % j];
        }
        const double after = dot(v, j, v, j, d);
        const double factor = after > 1e-28 * before ? 1 / sqrt(after) : 0;
        for (size_t c = 0; c < d; c++) v[c][j] *= factor;
    }
}

bool eigen_start(eigen_search *search, size_t d) {
    *search = (eigen_search){d, calloc(d, sizeof(eigen_row)), calloc(d, sizeof(eigen_row))};
    if (!search->vectors || !search->product) return false;
    for (size_t c = 0; c < d; c++)
        for (size_t j = 0; j < B; j++) search->vectors[c][j] = scramble(c * B + j) - 0.5;
    orthonormalize(search->vectors, d);
    return true;
}

void eigen_add_row(eigen_search *search, const double *z) {
    eigen_row along = {0};
    for (size_t c = 0; c < search->d; c++)
        for (int j = 0; j < B; j++) along[j] += z[c] * search->vectors[c][j];
    for (size_t c = 0; c < search->d; c++) {
        const double value = z[c];
        for (int j = 0; j < B; j++) search->product[c][j] += value * along[j];
    }
}

static void turn(double *a, double *b, double cosine, double sine) {
    const double first = *a;
    *a = cosine * first + sine * *b;
    *b = cosine * *b - sine * first;
}

/* Each rotation zeroes h[i][j] and leaves the greater of the two diagonal values first, so the
 * eigenvalues come out sorted. */
static void diagonalize(eigen_row *h, eigen_row *rotation) {
    for (int i = 0; i < B; i++) rotation[i][i] = 1;
    for (int sweep = 0; sweep < JACOBI_SWEEPS; sweep++) {
        for (int i = 0; i < B; i++) {
            for (int j = i + 1; j < B; j++) {
                const double angle = atan2(h[i][j] + h[j][i], h[i][i] - h[j][j]) / 2;
                const double cosine = cos(angle);
                const double sine = sin(angle);
                for (int m = 0; m < B; m++) turn(&h[m][i], &h[m][j], cosine, sine);
                for (int m = 0; m < B; m++) turn(&h[i][m], &h[j][m], cosine, sine);
                for (int m = 0; m < B; m++) turn(&rotation[m][i], &rotation[m][j], cosine, sine);
            }
        }
    }
}

static void rotate(eigen_row *w, size_t d, eigen_row *rotation) {
    for (size_t c = 0; c < d; c++) {
        eigen_row rotated = {0};
        for (int i = 0; i < B; i++)
            for (int j = 0; j < B; j++) rotated[j] += w[c][i] * rotation[i][j];
        memcpy(w[c], rotated, sizeof rotated);
    }
}

double eigen_end_step(eigen_search *search) {
    const size_t d = search->d;
    eigen_row *v = search->vectors;
    eigen_row *w = search->product;
    eigen_row h[B] = {{0}};
    for (size_t c = 0; c < d; c++)
        for (int i = 0; i < B; i++)
            for (int j = 0; j < B; j++) h[i][j] += v[c][i] * w[c][j];
    eigen_row rotation[B] = {{0}};
    diagonalize(h, rotation);
    rotate(w, d, rotation);
    orthonormalize(w, d);

    double turned = 0;
    for (int j = 0; j < 2; j++)
        turned = fmax(turned, dot(w, j, w, j, d) - fabs(dot(v, j, w, j, d)));
    memset(v, 0, d * sizeof *v);
    search->vectors = w;
    search->product = v;
    return turned;
}

void eigen_destroy(eigen_search *search) {
    free(search->vectors);
    free(search->product);
}
