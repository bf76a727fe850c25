/* sample_kernel.c includes this once for each precision, with REAL, NAMED(), BLAS() and
 * SAMPLE_VECTORS defined. */

void NAMED(lc_sample_products)(const LcSet *set, REAL *matrix, size_t stride, REAL *panel)
{
    const LcCalls *calls = set->context->calls;
    size_t padded = lc_padded_samples(calls->n_samples);
    for (size_t first = 0; first < set->shape.n_variants && lc_may_continue(set->stop, NULL);
         first += PANEL_VARIANTS) {
        size_t count = MIN(PANEL_VARIANTS, set->shape.n_variants - first);
        for (size_t j = 0; j < count; j++)
            NAMED(standardize)(set->context, set->variants[first + j], panel + j * padded);
        LcRankUpdate update = {calls->n_samples, count, padded, .stop = set->stop};
        NAMED(lc_rank_update)(update, 1, panel, NULL, matrix, stride);
    }
}

/* Turns inner products into the kernel with unit diagonal; returns its Frobenius norm. */
static double NAMED(apply_kernel)(const LcSet *set, REAL *matrix, size_t stride, REAL *weights)
{
    bool is_poly = set->shape.kernel == LC_KERNEL_POLY;
    REAL offset = (REAL)lc_kernel_offset(set);
    double squares = 0;
    for (size_t i = 0; i < set->shape.n_samples && lc_may_continue(set->stop, NULL); i++) {
        REAL *row = matrix + i * stride;
        REAL weight = offset + row[i] > 0 ? (REAL)(1 / sqrt((double)(offset + row[i]))) : 0;
        weights[i] = weight;
        for (size_t j = 0; j <= i; j++) {
            REAL cosine = (offset + row[j]) * weight * weights[j];
            row[j] = is_poly ? cosine * cosine : cosine;
        }
        squares += 2 * BLAS(dot)((int)i + 1, row, 1, row, 1);
    }
    return sqrt(squares);
}

/* Multiplies the kernel by the whitener on both sides, and returns the most by which that can
 * enlarge its rounding errors. */
static double NAMED(whiten)(const LcSet *set, REAL *matrix, size_t stride, REAL *work)
{
    size_t n = set->shape.n_samples, padded = lc_padded_samples(n);
    const float *whitener = lc_whitener_matrix(set->context->whitener);
    for (size_t i = 0; i < n && lc_may_continue(set->stop, NULL); i++) {
        for (size_t j = 0; j <= i; j++) {
            work[i * padded + j] = whitener[i * padded + j];
            matrix[j * stride + i] = matrix[i * stride + j];
        }
    }
    for (size_t j = 0; j < n && lc_may_continue(set->stop, NULL); j += WHITENED_AT_ONCE) {
        BLAS(trmm)
        (CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, (int)n,
         (int)MIN(WHITENED_AT_ONCE, n - j), 1, work, (int)padded, matrix + j, (int)stride);
    }
    /* Only the lower triangle is needed, and that depends on no later column. */
    for (size_t i = 0; i < n && lc_may_continue(set->stop, NULL); i += WHITENED_AT_ONCE) {
        size_t end = MIN(i + WHITENED_AT_ONCE, n);
        BLAS(trmm)
        (CblasRowMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, (int)(end - i), (int)end,
         1, work, (int)padded, matrix + i * stride, (int)stride);
    }
    return lc_whitener_gain(set->context->whitener);
}

/* With the fixed effects' basis as the rows of Q, and W = QK - (QKQ')Q / 2, the projected kernel
 * PKP is K - Q'W - W'Q. */
static void NAMED(project)(const LcSet *set, REAL *matrix, size_t stride, REAL *work)
{
    int n = (int)set->shape.n_samples;
    int rank = (int)set->shape.n_fixed_effects;
    int padded = (int)lc_padded_samples(set->shape.n_samples);
    const REAL *basis = set->context->SAMPLE_VECTORS;
    REAL *w = work;
    REAL *qkq = work + (size_t)rank * (size_t)padded;
    for (size_t row = 0; row < (size_t)rank && lc_may_continue(set->stop, NULL); row++) {
        BLAS(symv)
        (CblasRowMajor, CblasLower, n, 1, matrix, (int)stride, basis + row * (size_t)padded, 1, 0,
         w + row * (size_t)padded, 1);
    }
    BLAS(gemm)
    (CblasRowMajor, CblasNoTrans, CblasTrans, rank, rank, n, 1, w, padded, basis, padded, 0, qkq,
     rank);
    BLAS(gemm)
    (CblasRowMajor, CblasNoTrans, CblasNoTrans, rank, n, rank, (REAL)-0.5, qkq, rank, basis, padded,
     1, w, padded);
    LcRankUpdate update = {(size_t)n, (size_t)rank, (size_t)padded, .stop = set->stop};
    NAMED(lc_rank_update)(update, -1, basis, w, matrix, stride);
}

double NAMED(lc_sample_kernel)(const LcSet *set, REAL *matrix, size_t stride, REAL *work)
{
    double norm = NAMED(apply_kernel)(set, matrix, stride, work);
    if (set->shape.is_whitened)
        norm *= NAMED(whiten)(set, matrix, stride, work);
    NAMED(project)(set, matrix, stride, work);
    return norm;
}

#undef REAL
#undef NAMED
#undef BLAS
#undef SAMPLE_VECTORS
