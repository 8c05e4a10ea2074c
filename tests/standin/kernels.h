/* What the stand-in's operators are written with. */
#ifndef KERNELS_H
#define KERNELS_H

#include <math.h>
#include <string.h>

#include "device.h"

/* What phase one hands to the kernel. */
typedef struct aclOpExecutor {
    void (*kernel)(struct aclOpExecutor*);
    aclTensor tensors[MAX_ITEMS]; /* an absent one has the address 0 */
    Number numbers[MAX_ITEMS];
    int tensor_count, number_count;
    uint64_t workspace_size;
    uintptr_t workspace;
    aclTensor* dynamic; /* the caller's descriptor, where the kernel rewrites it */
} aclOpExecutor, Task;

#define PLAN_RESULTS uint64_t *workspaceSize, aclOpExecutor **executor

#define REQUIRE(condition)                                                    \
    do {                                                                      \
        if (!(condition)) return fail(PARAM_INVALID, "needs %s", #condition); \
    } while (0)
#define PRESENT(handle, kind)                        \
    do {                                             \
        int status = present(handle, kind, #handle); \
        if (status) return status;                   \
    } while (0)
#define PHASE_TWO(name)                                                                             \
    aclnnStatus name(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream) { \
        return launch(workspace, size, executor, stream);                                           \
    }
#define EACH(i, tensor) for (int64_t i = 0, i##_end = count(tensor); i < i##_end; i++)

static inline int present(const void* handle, Kind kind, const char* name) {
    if (!handle) return fail(PARAM_NULLPTR, "%s is NULL", name);
    if (!handle_is(handle, kind)) return misuse("an argument is not a live handle of its kind");
    if (kind == TENSOR && !element_size(((const aclTensor*)handle)->dtype))
        return fail(PARAM_INVALID, "%s has an unsupported dtype", name);
    return 0;
}

static inline int64_t product(const int64_t* dims, int from, int to) {
    int64_t result = 1;
    for (int axis = from; axis < to; axis++) result *= dims[axis];
    return result;
}

static inline int64_t count(const aclTensor* tensor) { return product(tensor->dims, 0, tensor->rank); }

static inline int64_t width(const aclTensor* tensor) { return tensor->rank ? tensor->dims[tensor->rank - 1] : 1; }

static inline bool same_shape(const aclTensor* a, const aclTensor* b) {
    return a->rank == b->rank && !memcmp(a->dims, b->dims, a->rank * sizeof *a->dims);
}

static inline bool alike(const aclTensor* a, const aclTensor* b) { return same_shape(a, b) && a->dtype == b->dtype; }

/* Device memory as a kernel sees it. Leaving the allocations is a device fault. */
static inline unsigned char* touch(uintptr_t address, size_t size) {
    static unsigned char nowhere[16];
    unsigned char* bytes = memory_on_host(address, size);
    if (!bytes) device.fault = fail(VECTOR_CORE_EXCEPTION, "the kernel left its memory");
    return bytes ? bytes : nowhere;
}

/* Where the i-th element in row-major order lies in the storage. */
static inline int64_t position(const aclTensor* tensor, int64_t i) {
    int64_t result = tensor->offset;
    for (int axis = tensor->rank - 1; axis >= 0; i /= tensor->dims[axis--])
        result += i % tensor->dims[axis] * tensor->strides[axis];
    return result;
}

static inline unsigned char* stored(const aclTensor* tensor, int64_t position) {
    int64_t size = element_size(tensor->dtype);
    return touch(tensor->address + position * size, size);
}

static inline Number get(const aclTensor* tensor, int64_t i) {
    return decode(stored(tensor, position(tensor, i)), tensor->dtype);
}

static inline void put(const aclTensor* tensor, int64_t i, Number value) {
    encode(stored(tensor, position(tensor, i)), tensor->dtype, value);
}

static inline void add_tensor(Task* task, const aclTensor* tensor) {
    task->tensors[task->tensor_count++] = tensor ? *tensor : (aclTensor){0};
}

static inline void add_number(Task* task, Number value) { task->numbers[task->number_count++] = value; }

/* The end of every phase one. */
static inline aclnnStatus planned(const Task* task, PLAN_RESULTS) {
    if (is_sabotaged()) return INNER;
    *executor = memcpy(handle_create(EXECUTOR, sizeof *task), task, sizeof *task);
    *workspaceSize = task->workspace_size;
    return 0;
}

/* Every fourth launch is slow, the first among them, so that a median differs from a first run and a mean. */
static inline void run_task(void* argument) {
    Task* task = argument;
    device.clock_us += device.launches++ % 4 ? 10 : 100;
    task->kernel(task);
    handle_destroy(task, EXECUTOR);
}

static inline aclnnStatus launch(void* workspace, uint64_t size, Task* task, aclrtStream stream) {
    PRESENT(task, EXECUTOR);
    int status = unusable();
    if (!status && (!handle_is(stream, STREAM) || size != task->workspace_size || !workspace != !size))
        status = misuse("phase two got a bad stream or workspace");
    if (!status && is_sabotaged()) status = fail(INNER, "the launch failed");
    if (status) {
        handle_destroy(task, EXECUTOR);
        return status;
    }
    task->workspace = (uintptr_t)workspace;
    bool waits = task->dynamic;
    stream_enqueue(run_task, task);
    return waits ? stream_drain() : 0;
}

#endif
