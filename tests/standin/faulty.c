/* Three small operators, each right once and then with one fault planted at a time. */
#include <signal.h>
#include <unistd.h>

#include "kernels.h"

#define X (&task->tensors[0])
#define Y (&task->tensors[1])
#define OUT (&task->tensors[2])
#define WORKSPACE 96

/* out = x + y */

static aclnnStatus plan_plus(void (*kernel)(Task *), uint64_t workspace, const aclTensor *x, const aclTensor *y,
                             const aclTensor *out, PLAN_RESULTS) {
    PRESENT(x, TENSOR);
    PRESENT(y, TENSOR);
    PRESENT(out, TENSOR);
    REQUIRE(alike(x, y) && alike(x, out));
    return planned(&(Task){kernel, {*x, *y, *out}, .workspace_size = workspace}, workspaceSize, executor);
}

#define PLUS_WITH(name, workspace)                                                                             \
    static void name##_kernel(Task *task);                                                                     \
    aclnnStatus name##GetWorkspaceSize(const aclTensor *x, const aclTensor *y, aclTensor *out, PLAN_RESULTS) { \
        return plan_plus(name##_kernel, workspace, x, y, out, workspaceSize, executor);                        \
    }                                                                                                          \
    PHASE_TWO(name)                                                                                            \
    static void name##_kernel(Task *task)
#define PLUS(name) PLUS_WITH(name, 0)

static Number sum_at(Task *task, int64_t i) { return get(X, i) + get(Y, i); }

static void plus(Task *task) { EACH(i, OUT) put(OUT, i, sum_at(task, i)); }

/* How many elements fill 32 bytes. */
static int64_t block(const aclTensor *tensor) { return 32 / element_size(tensor->dtype); }

/* The position after the last element. */
static int64_t end(const aclTensor *tensor) { return count(tensor) ? position(tensor, count(tensor) - 1) + 1 : 0; }

PLUS(aclnnPlus) { plus(task); }

PLUS(aclnnPlusTail) { EACH(i, OUT) put(OUT, i, i < count(OUT) / 16 * 16 ? sum_at(task, i) : 0); }

PLUS(aclnnPlusRowAlignment) {
    int64_t whole = count(OUT) == width(OUT) ? width(OUT) : width(OUT) / block(OUT) * block(OUT);
    EACH(i, OUT) put(OUT, i, i % width(OUT) < whole ? sum_at(task, i) : 0);
}

PLUS(aclnnPlusRowPitch) {
    int64_t pitch = (width(OUT) + block(OUT) - 1) / block(OUT) * block(OUT);
    EACH(i, OUT) {
        int64_t source = i / width(OUT) * pitch + i % width(OUT);
        put(OUT, i, source < count(OUT) ? sum_at(task, source) : 0);
    }
}

PLUS(aclnnPlusStridesIgnored) {
    EACH(i, OUT) put(OUT, i, decode(stored(X, X->offset + i), X->dtype) + decode(stored(Y, Y->offset + i), Y->dtype));
}

PLUS(aclnnPlusTransposed) {
    int64_t rows = OUT->rank < 2 ? 1 : OUT->dims[OUT->rank - 2], columns = width(OUT);
    EACH(i, OUT) {
        int64_t within = i % (rows * columns);
        put(OUT, i, sum_at(task, i - within + within % rows * columns + within / rows));
    }
}

PLUS(aclnnPlusThroughFloat) { EACH(i, OUT) put(OUT, i, (float)get(X, i) + (float)get(Y, i)); }

PLUS(aclnnPlusTruncated) { EACH(i, OUT) put(OUT, i, narrow(sum_at(task, i), OUT->dtype, truncl)); }

PLUS(aclnnPlusScaled) { EACH(i, OUT) put(OUT, i, 2 * sum_at(task, i)); }

PLUS(aclnnPlusOffset) { EACH(i, OUT) put(OUT, i, sum_at(task, i) + 3); }

PLUS(aclnnPlusOperandIgnored) { EACH(i, OUT) put(OUT, i, get(X, i)); }

PLUS(aclnnPlusZeros) { EACH(i, OUT) put(OUT, i, 0); }

PLUS(aclnnPlusConstant) { EACH(i, OUT) put(OUT, i, sum_at(task, 0)); }

/* A 16-bit index stands in for a 32-bit one, which would take gigabytes to overflow. */
PLUS(aclnnPlusNarrowIndex) { EACH(i, OUT) put(OUT, i, sum_at(task, (uint16_t)i)); }

PLUS(aclnnPlusHalfUnwritten) { EACH(i, OUT) if (i < count(OUT) / 2) put(OUT, i, sum_at(task, i)); }

PLUS(aclnnPlusSkipsOneStore) { EACH(i, OUT) if (i != count(OUT) / 2) put(OUT, i, sum_at(task, i)); }

PLUS(aclnnPlusWritesBefore) {
    plus(task);
    encode(stored(OUT, -1), OUT->dtype, 0);
}

PLUS(aclnnPlusWritesAfter) {
    plus(task);
    for (int64_t i = 0; i < 4 * block(OUT); i++) encode(stored(OUT, end(OUT) + i), OUT->dtype, 0);
}

PLUS(aclnnPlusWritesSlack) {
    plus(task);
    encode(stored(OUT, end(OUT)), OUT->dtype, 0);
}

PLUS(aclnnPlusWritesGaps) {
    for (int64_t i = 0; i < end(OUT); i++) encode(stored(OUT, i), OUT->dtype, 0);
    plus(task);
}

PLUS_WITH(aclnnPlusOverrunsWorkspace, WORKSPACE) {
    plus(task);
    for (int i = 0; i < 2 * WORKSPACE; i++) *touch(task->workspace + i, 1) = 0;
}

PLUS(aclnnPlusModifiesInput) {
    plus(task);
    if (count(Y)) *stored(Y, position(Y, 0)) ^= 1;
}

/* One bit of one element, which no tolerance for floats notices. */
PLUS(aclnnPlusRace) {
    plus(task);
    if (count(OUT)) *stored(OUT, position(OUT, 0)) ^= device.launches % 2;
}

PLUS_WITH(aclnnPlusReadsWorkspace, WORKSPACE) {
    plus(task);
    if (count(OUT)) *stored(OUT, position(OUT, 0)) ^= *touch(task->workspace, 1) & 1;
}

/* A lane past the end is masked by multiplying with 0, which is harmless unless a NaN lies there. */
PLUS(aclnnPlusStrayRead) {
    plus(task);
    if (count(OUT)) put(OUT, 0, sum_at(task, 0) + 0 * decode(stored(X, end(X)), X->dtype));
}

PLUS(aclnnPlusLosesNan) { EACH(i, OUT) put(OUT, i, isnan(sum_at(task, i)) ? 0 : sum_at(task, i)); }

PLUS(aclnnPlusSegfault) { raise(SIGSEGV); }

PLUS(aclnnPlusHang) { for (;;) pause(); }

PLUS(aclnnPlusPoison) { device.fault = fail(VECTOR_CORE_EXCEPTION, "EZ9999: the vector core raised an exception"); }

PLUS(aclnnPlusRankZero) { OUT->rank ? plus(task) : (void)touch(0, 1); }

PLUS_WITH(aclnnPlusHugeWorkspace, UINT64_MAX - 8) { plus(task); }

PLUS_WITH(aclnnPlusLargeWorkspace, 1 << 30) { plus(task); }

/* Adds in two steps, so the result is wrong only where it overwrites x. */
static void aliased(Task *task) {
    EACH(i, OUT) {
        put(OUT, i, get(Y, i));
        put(OUT, i, get(OUT, i) + get(X, i));
    }
}

aclnnStatus aclnnInplacePlusAliasedGetWorkspaceSize(aclTensor *x, const aclTensor *y, PLAN_RESULTS) {
    return plan_plus(aliased, 0, x, y, x, workspaceSize, executor);
}
PHASE_TWO(aclnnInplacePlusAliased)

/* Operators of one input */

static aclnnStatus plan_unary(void (*kernel)(Task *), bool reduces, const aclTensor *x, const aclTensor *out,
                              PLAN_RESULTS) {
    PRESENT(x, TENSOR);
    PRESENT(out, TENSOR);
    aclTensor result = *x;
    result.rank -= reduces && x->rank;
    REQUIRE(alike(&result, out));
    return planned(&(Task){kernel, {*x, [2] = *out}}, workspaceSize, executor);
}

#define UNARY(name, reduces)                                                               \
    static void name##_kernel(Task *task);                                                 \
    aclnnStatus name##GetWorkspaceSize(const aclTensor *x, aclTensor *out, PLAN_RESULTS) { \
        return plan_unary(name##_kernel, reduces, x, out, workspaceSize, executor);        \
    }                                                                                      \
    PHASE_TWO(name)                                                                        \
    static void name##_kernel(Task *task)

/* out = x summed over its last axis */

static Number row_sum(Task *task, int64_t row, aclDataType accumulator) {
    Number sum = 0;
    for (int64_t i = 0; i < width(X); i++) sum = narrow(sum + get(X, row * width(X) + i), accumulator, nearbyintl);
    return sum;
}

static aclDataType wide(Task *task) { return is_float(X->dtype) ? FP64 : INT64; }

UNARY(aclnnRowSum, true) { EACH(row, OUT) put(OUT, row, row_sum(task, row, wide(task))); }

UNARY(aclnnRowSumLowPrecision, true) {
    EACH(row, OUT) put(OUT, row, row_sum(task, row, X->dtype == BF16 ? BF16 : FP16));
}

UNARY(aclnnRowSumUncleared, true) { EACH(row, OUT) put(OUT, row, get(OUT, row) + row_sum(task, row, wide(task))); }

/* Each one-element row is copied out as a 32-byte block, last row first, over its neighbours. */
UNARY(aclnnRowSumShortRow, true) {
    for (int64_t row = count(OUT) - 1; row >= 0; row--)
        for (int64_t i = row; i < row + block(OUT) && i < count(OUT); i++)
            put(OUT, i, i == row ? row_sum(task, row, wide(task)) : 0);
}

/* out = x rounded to the nearest whole number, ties to even */

UNARY(aclnnNearest, false) { EACH(i, OUT) put(OUT, i, nearbyintl(get(X, i))); }

UNARY(aclnnNearestTruncates, false) { EACH(i, OUT) put(OUT, i, truncl(get(X, i))); }
