/* libnnopbase.so. Creators copy what they are given, and a list owns its members. */
#include <stdlib.h>
#include <string.h>

#include "device.h"

static void *create(Kind kind, size_t size, bool valid) {
    if (valid) return is_sabotaged() ? NULL : handle_create(kind, size);
    fail(0, "the stand-in cannot describe this");
    return NULL;
}

static aclnnStatus destroy(const void *handle, Kind kind) { return handle ? handle_destroy(handle, kind) : 0; }

aclTensor *aclCreateTensor(const int64_t *dims, uint64_t rank, aclDataType dtype, const int64_t *strides,
                           int64_t offset, int format, const int64_t *storage_dims, uint64_t storage_rank, void *data) {
    bool valid = rank <= MAX_RANK && storage_rank <= MAX_RANK && offset >= 0 && (uintptr_t)data % 32 == 0;
    aclTensor *tensor = create(TENSOR, sizeof *tensor, valid);
    if (!tensor) return NULL;
    *tensor = (aclTensor){rank, storage_rank, format, dtype, .offset = offset, .address = (uintptr_t)data};
    int64_t dense = 1, last = offset, stored = 1;
    for (int axis = rank - 1; axis >= 0; axis--) {
        tensor->dims[axis] = dims[axis];
        tensor->strides[axis] = strides ? strides[axis] : dense;
        last += (dims[axis] - 1) * tensor->strides[axis];
        dense *= dims[axis];
    }
    for (uint64_t axis = 0; axis < storage_rank; axis++) stored *= tensor->storage_dims[axis] = storage_dims[axis];
    if (dense && last >= stored) misuse("a view reaches past its storage shape");
    return tensor;
}

aclScalar *aclCreateScalar(void *value, aclDataType dtype) {
    aclScalar *scalar = create(SCALAR, sizeof *scalar, element_size(dtype));
    if (scalar) *scalar = (aclScalar){dtype, decode(value, dtype)};
    return scalar;
}

#define ITEMS(Name, KIND, Item)                                       \
    acl##Name *aclCreate##Name(Item const *items, uint64_t size) {    \
        acl##Name *all = create(KIND, sizeof *all, size <= MAX_ITEMS); \
        if (!all) return NULL;                                        \
        all->size = size;                                             \
        for (uint64_t i = 0; i < size; i++) all->items[i] = items[i]; \
        return all;                                                   \
    }

ITEMS(IntArray, INT_ARRAY, int64_t)
ITEMS(FloatArray, FLOAT_ARRAY, float)
ITEMS(BoolArray, BOOL_ARRAY, bool)
ITEMS(TensorList, TENSOR_LIST, const aclTensor *)
ITEMS(ScalarList, SCALAR_LIST, const aclScalar *)

aclnnStatus aclDestroyTensor(const aclTensor *tensor) { return destroy(tensor, TENSOR); }
aclnnStatus aclDestroyScalar(const aclScalar *scalar) { return destroy(scalar, SCALAR); }
aclnnStatus aclDestroyIntArray(const aclIntArray *array) { return destroy(array, INT_ARRAY); }
aclnnStatus aclDestroyFloatArray(const aclFloatArray *array) { return destroy(array, FLOAT_ARRAY); }
aclnnStatus aclDestroyBoolArray(const aclBoolArray *array) { return destroy(array, BOOL_ARRAY); }
aclnnStatus aclDestroyAclOpExecutor(void *executor) { return destroy(executor, EXECUTOR); }

aclnnStatus aclDestroyTensorList(const aclTensorList *list) {
    for (uint64_t i = 0; handle_is(list, TENSOR_LIST) && i < list->size; i++) destroy(list->items[i], TENSOR);
    return destroy(list, TENSOR_LIST);
}

aclnnStatus aclDestroyScalarList(const aclScalarList *list) {
    for (uint64_t i = 0; handle_is(list, SCALAR_LIST) && i < list->size; i++) destroy(list->items[i], SCALAR);
    return destroy(list, SCALAR_LIST);
}

aclnnStatus aclGetViewShape(const aclTensor *tensor, int64_t **dims, uint64_t *rank) {
    if (!handle_is(tensor, TENSOR)) return misuse("the shape of something that is not a tensor was asked for");
    /* CANN uses new[]; delete[] is free underneath, so the caller can treat both alike. */
    *dims = memcpy(malloc(sizeof tensor->dims), tensor->dims, sizeof tensor->dims);
    *rank = tensor->rank;
    return 0;
}
