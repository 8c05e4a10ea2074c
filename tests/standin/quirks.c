/* Right operators with the habits of some of CANN's own. Each computes out = x + y, except where it says otherwise. */
#include "kernels.h"

static void plus(Task *task) {
    aclTensor *x = task->tensors, *y = x + 1, *out = x + 2;
    EACH(i, out) put(out, i, get(x, i) + get(y, i));
}

static aclnnStatus plan_plus(const aclTensor *x, const aclTensor *y, const aclTensor *out, PLAN_RESULTS) {
    REQUIRE(alike(x, y) && alike(x, out));
    return planned(&(Task){plus, {*x, *y, *out}}, workspaceSize, executor);
}

/* out = x + the transpose of y. Like aclnnMatmulWeightNz, it turns the caller's own descriptor. */

static void turn(const aclTensor *given) {
    aclTensor *tensor = (aclTensor *)given, before = *given;
    for (int axis = 0; axis < 2; axis++) {
        tensor->dims[axis] = before.dims[1 - axis];
        tensor->strides[axis] = before.strides[1 - axis];
    }
}

aclnnStatus aclnnPlusTurnedGetWorkspaceSize(const aclTensor *x, const aclTensor *y, aclTensor *out, PLAN_RESULTS) {
    PRESENT(y, TENSOR);
    turn(y);
    return plan_plus(x, y, out, workspaceSize, executor);
}
PHASE_TWO(aclnnPlusTurned)

aclnnStatus aclnnPlusTurnedListGetWorkspaceSize(const aclTensor *x, const aclTensorList *y, aclTensor *out,
                                                PLAN_RESULTS) {
    PRESENT(y, TENSOR_LIST);
    return aclnnPlusTurnedGetWorkspaceSize(x, y->items[0], out, workspaceSize, executor);
}
PHASE_TWO(aclnnPlusTurnedList)

/* Like aclnnGaussianBlur, phase two takes all of phase one's arguments again. */

aclnnStatus aclnnPlusRepeatingGetWorkspaceSize(const aclTensor *x, const aclIntArray *sizes, double first,
                                               double second, const aclTensor *y, aclTensor *out, PLAN_RESULTS) {
    return planned(&(Task){plus, {*x, *y, *out}, {first, second}}, workspaceSize, executor);
}

aclnnStatus aclnnPlusRepeating(void *workspace, uint64_t size, const aclTensor *x, const aclIntArray *sizes,
                               double first, double second, const aclTensor *y, aclTensor *out, aclOpExecutor *executor,
                               aclrtStream stream) {
    PRESENT(executor, EXECUTOR);
    PRESENT(sizes, INT_ARRAY);
    PRESENT(x, TENSOR);
    PRESENT(y, TENSOR);
    PRESENT(out, TENSOR);
    REQUIRE(first == executor->numbers[0] && second == executor->numbers[1]);
    REQUIRE(x->address == executor->tensors[0].address && out->address == executor->tensors[2].address);
    return launch(workspace, size, executor, stream);
}

#define CHECKED_PLUS(name, check)                                                                              \
    aclnnStatus name##GetWorkspaceSize(const aclTensor *x, const aclTensor *y, aclTensor *out, PLAN_RESULTS) { \
        check;                                                                                                 \
        return plan_plus(x, y, out, workspaceSize, executor);                                                  \
    }                                                                                                          \
    PHASE_TWO(name)

/* A missing kernel package arrives under a status that has other causes too. */
CHECKED_PLUS(aclnnPlusNoBinary, return fail(INNER_NULLPTR, "EZ9999: Op Plus does not has any binary."))
CHECKED_PLUS(aclnnPlusNoTiling, return fail(INNER_NULLPTR, "EZ9999: Tiling failed."))

/* Some operators take only the formats that torch_npu sends, and some only ND. */

static bool has_format_of_rank(const aclTensor *tensor) {
    int rank = tensor->rank;
    return tensor->format == (rank == 3 ? FORMAT_NCL : rank == 4 ? FORMAT_NCHW : rank == 5 ? FORMAT_NCDHW : FORMAT_ND);
}

CHECKED_PLUS(aclnnPlusByRank, REQUIRE(has_format_of_rank(x) && has_format_of_rank(y) && has_format_of_rank(out)))
CHECKED_PLUS(aclnnPlusOnlyNd, REQUIRE(x->format == FORMAT_ND && y->format == FORMAT_ND && out->format == FORMAT_ND))
