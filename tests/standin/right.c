/* Right kernels. All but aclnnEcho and aclnnScaleEach have the prototypes of CANN's own operators. */
#include "kernels.h"

/* aclnnScale */

static void scale_kernel(Task *task) {
    aclTensor *x = &task->tensors[0], *scale = x + 1, *bias = x + 2, *y = x + 3;
    int64_t repeats = task->numbers[0];
    EACH(i, x) {
        int64_t j = i / repeats % count(scale);
        float scaled = (float)get(x, i) * (float)get(scale, j);
        put(y, i, bias->address ? scaled + (float)get(bias, j) : scaled);
    }
}

aclnnStatus aclnnScaleGetWorkspaceSize(const aclTensor *x, const aclTensor *scale, const aclTensor *bias, int64_t axis,
                                       int64_t numAxes, bool scaleFromBlob, aclTensor *y, PLAN_RESULTS) {
    PRESENT(x, TENSOR);
    PRESENT(scale, TENSOR);
    PRESENT(y, TENSOR);
    if (bias) PRESENT(bias, TENSOR);
    REQUIRE(x->dtype == FP16 || x->dtype == BF16 || x->dtype == FP32);
    REQUIRE(scale->dtype == x->dtype && alike(x, y) && (!bias || alike(scale, bias)));
    REQUIRE(x->rank <= 8 && axis >= -x->rank && axis < x->rank && numAxes >= -1);
    int first = (axis + x->rank) % x->rank;
    int64_t covered = !scaleFromBlob ? scale->rank : numAxes == -1 ? x->rank - first : numAxes;
    REQUIRE(covered <= x->rank - first);
    bool single = count(scale) == 1 && (scaleFromBlob ? numAxes == 0 : scale->rank <= 1);
    REQUIRE(single || (scale->rank == covered && !memcmp(scale->dims, x->dims + first, covered * sizeof *x->dims)));
    Task task = {scale_kernel, {*x, *scale}, .tensor_count = 2};
    add_tensor(&task, bias);
    add_tensor(&task, y);
    add_number(&task, product(x->dims, first + covered, x->rank));
    return planned(&task, workspaceSize, executor);
}
PHASE_TWO(aclnnScale)

/* aclnnAdd and aclnnInplaceAdd, without broadcasting. The sum goes through the workspace. */

static void add_kernel(Task *task) {
    aclTensor *self = &task->tensors[0], *other = self + 1, *out = self + 2;
    size_t size = element_size(out->dtype);
    Number alpha = task->numbers[0];
    EACH(i, out) encode(touch(task->workspace + i * size, size), out->dtype, get(self, i) + alpha * get(other, i));
    EACH(i, out) memcpy(stored(out, position(out, i)), touch(task->workspace + i * size, size), size);
}

aclnnStatus aclnnAddGetWorkspaceSize(const aclTensor *self, const aclTensor *other, const aclScalar *alpha,
                                     aclTensor *out, PLAN_RESULTS) {
    PRESENT(self, TENSOR);
    PRESENT(other, TENSOR);
    PRESENT(alpha, SCALAR);
    PRESENT(out, TENSOR);
    REQUIRE(same_shape(self, other) && same_shape(self, out));
    Task task = {add_kernel, {*self, *other, *out}, {alpha->value}};
    task.workspace_size = count(out) * element_size(out->dtype);
    return planned(&task, workspaceSize, executor);
}
PHASE_TWO(aclnnAdd)

aclnnStatus aclnnInplaceAddGetWorkspaceSize(const aclTensor *selfRef, const aclTensor *other, const aclScalar *alpha,
                                            PLAN_RESULTS) {
    return aclnnAddGetWorkspaceSize(selfRef, other, alpha, (aclTensor *)selfRef, workspaceSize, executor);
}
PHASE_TWO(aclnnInplaceAdd)

/* aclnnCast */

static void cast_kernel(Task *task) {
    EACH(i, &task->tensors[0]) put(&task->tensors[1], i, get(&task->tensors[0], i));
}

aclnnStatus aclnnCastGetWorkspaceSize(const aclTensor *self, const aclDataType dtype, aclTensor *out, PLAN_RESULTS) {
    PRESENT(self, TENSOR);
    PRESENT(out, TENSOR);
    REQUIRE(same_shape(self, out) && out->dtype == dtype);
    return planned(&(Task){cast_kernel, {*self, *out}}, workspaceSize, executor);
}
PHASE_TWO(aclnnCast)

/* aclnnCat */

static void cat_kernel(Task *task) {
    aclTensor *out = &task->tensors[0];
    int64_t next = 0, axis = task->numbers[0];
    for (int64_t row = 0; row < product(out->dims, 0, axis); row++)
        for (aclTensor *part = out + 1; part < out + task->tensor_count; part++) {
            int64_t run = product(part->dims, axis, part->rank);
            for (int64_t i = 0; i < run; i++) put(out, next++, get(part, row * run + i));
        }
}

aclnnStatus aclnnCatGetWorkspaceSize(const aclTensorList *tensors, int64_t dim, aclTensor *out, PLAN_RESULTS) {
    PRESENT(tensors, TENSOR_LIST);
    PRESENT(out, TENSOR);
    REQUIRE(dim >= -out->rank && dim < out->rank && tensors->size < MAX_ITEMS);
    Task task = {cat_kernel, {*out}, {(dim + out->rank) % out->rank}, .tensor_count = 1};
    int64_t total = 0;
    for (uint64_t i = 0; i < tensors->size; i++) {
        PRESENT(tensors->items[i], TENSOR);
        add_tensor(&task, tensors->items[i]);
        total += count(tensors->items[i]);
    }
    REQUIRE(total == count(out));
    return planned(&task, workspaceSize, executor);
}
PHASE_TWO(aclnnCat)

/* aclnnConstantPadNd. The numbers are the value, then the amount before each axis. */

static void pad_kernel(Task *task) {
    aclTensor *self = &task->tensors[0], *out = self + 1;
    EACH(i, out) {
        int64_t rest = i, source = 0;
        bool inside = true;
        for (int axis = out->rank - 1; axis >= 0; rest /= out->dims[axis--]) {
            int64_t index = rest % out->dims[axis] - task->numbers[1 + axis];
            inside &= index >= 0 && index < self->dims[axis];
            source += index * product(self->dims, axis + 1, self->rank);
        }
        put(out, i, inside ? get(self, source) : task->numbers[0]);
    }
}

aclnnStatus aclnnConstantPadNdGetWorkspaceSize(const aclTensor *self, const aclIntArray *pad, const aclScalar *value,
                                               aclTensor *out, PLAN_RESULTS) {
    PRESENT(self, TENSOR);
    PRESENT(pad, INT_ARRAY);
    PRESENT(value, SCALAR);
    PRESENT(out, TENSOR);
    REQUIRE(self->rank <= 8 && pad->size % 2 == 0 && pad->size / 2 <= (uint64_t)self->rank);
    Task task = {pad_kernel, {*self, *out}, {value->value}};
    aclTensor padded = *self;
    for (uint64_t pair = 0; pair < pad->size / 2; pair++) {
        int axis = self->rank - 1 - pair;
        task.numbers[1 + axis] = pad->items[2 * pair];
        padded.dims[axis] += pad->items[2 * pair] + pad->items[2 * pair + 1];
    }
    REQUIRE(alike(&padded, out));
    return planned(&task, workspaceSize, executor);
}
PHASE_TWO(aclnnConstantPadNd)

/* aclnnMaskedSelect, whose output's shape depends on the data. */

static void select_kernel(Task *task) {
    aclTensor *self = &task->tensors[0], *mask = self + 1, *out = self + 2;
    int64_t taken = 0;
    EACH(i, self) if (get(mask, i)) put(out, taken++, get(self, i));
    task->dynamic->dims[0] = taken;
}

aclnnStatus aclnnMaskedSelectGetWorkspaceSize(const aclTensor *self, const aclTensor *mask, aclTensor *out,
                                              PLAN_RESULTS) {
    PRESENT(self, TENSOR);
    PRESENT(mask, TENSOR);
    PRESENT(out, TENSOR);
    REQUIRE(same_shape(self, mask) && out->rank == 1 && count(out) == count(self));
    return planned(&(Task){select_kernel, {*self, *mask, *out}, .dynamic = out}, workspaceSize, executor);
}
PHASE_TWO(aclnnMaskedSelect)

/* aclnnMaxDim, along the last axis only. */

static void max_kernel(Task *task) {
    aclTensor *self = &task->tensors[0], *out = self + 1, *indices = self + 2;
    EACH(row, out) {
        int64_t start = row * width(self), best = 0;
        for (int64_t i = 1; i < width(self); i++)
            if (get(self, start + i) > get(self, start + best)) best = i;
        put(out, row, get(self, start + best));
        put(indices, row, best);
    }
}

aclnnStatus aclnnMaxDimGetWorkspaceSize(const aclTensor *self, int64_t dim, bool keepdim, aclTensor *out,
                                        aclTensor *indices, PLAN_RESULTS) {
    PRESENT(self, TENSOR);
    PRESENT(out, TENSOR);
    PRESENT(indices, TENSOR);
    REQUIRE((dim == -1 || dim == self->rank - 1) && out->rank == self->rank - !keepdim);
    REQUIRE(width(self) && count(out) * width(self) == count(self) && same_shape(out, indices));
    return planned(&(Task){max_kernel, {*self, *out, *indices}}, workspaceSize, executor);
}
PHASE_TWO(aclnnMaxDim)

/* aclnnNpuFormatCast, between ND and FRACTAL_NZ. */

static void format_kernel(Task *task) {
    aclTensor *source = &task->tensors[0], *target = source + 1;
    aclTensor *plain = source->format == FORMAT_ND ? source : target, *blocked = plain == source ? target : source;
    int64_t rows = plain->dims[plain->rank - 2], columns = width(plain);
    int64_t *tail = blocked->storage_dims + blocked->storage_rank - 4, padded_rows = tail[1] * tail[2], block = tail[3];
    for (int64_t i = 0; plain == source && i < product(blocked->storage_dims, 0, blocked->storage_rank); i++)
        encode(stored(blocked, i), blocked->dtype, 0);
    EACH(i, plain) {
        int64_t matrix = i / columns / rows, row = i / columns % rows, column = i % columns;
        int64_t block_row = (matrix * tail[0] + column / block) * padded_rows + row;
        void *in_block = stored(blocked, block_row * block + column % block);
        void *in_row = stored(plain, position(plain, i));
        memcpy(plain == source ? in_block : in_row, plain == source ? in_row : in_block, element_size(plain->dtype));
    }
}

aclnnStatus aclnnNpuFormatCastGetWorkspaceSize(const aclTensor *srcTensor, aclTensor *dstTensor, PLAN_RESULTS) {
    PRESENT(srcTensor, TENSOR);
    PRESENT(dstTensor, TENSOR);
    const aclTensor *plain = srcTensor->format == FORMAT_ND ? srcTensor : dstTensor;
    const aclTensor *blocked = plain == srcTensor ? dstTensor : srcTensor;
    REQUIRE(plain->format == FORMAT_ND && blocked->format == FORMAT_NZ && plain->dtype == blocked->dtype);
    REQUIRE(plain->rank >= 2 && blocked->storage_rank == plain->rank + 2);
    return planned(&(Task){format_kernel, {*srcTensor, *dstTensor}}, workspaceSize, executor);
}
PHASE_TWO(aclnnNpuFormatCast)

/* aclnnScaleEach: out[k] = x[k] * factors[k]. */

static void scale_each_kernel(Task *task) {
    for (int k = 0; k < task->number_count; k++) {
        aclTensor *x = &task->tensors[2 * k];
        EACH(i, x) put(x + 1, i, get(x, i) * task->numbers[k]);
    }
}

aclnnStatus aclnnScaleEachGetWorkspaceSize(const aclTensorList *x, const aclScalarList *factors, aclTensorList *out,
                                           PLAN_RESULTS) {
    PRESENT(x, TENSOR_LIST);
    PRESENT(factors, SCALAR_LIST);
    PRESENT(out, TENSOR_LIST);
    REQUIRE(factors->size == x->size && out->size == x->size && 2 * x->size <= MAX_ITEMS);
    Task task = {scale_each_kernel};
    for (uint64_t k = 0; k < x->size; k++) {
        REQUIRE(alike(x->items[k], out->items[k]));
        add_tensor(&task, x->items[k]);
        add_tensor(&task, out->items[k]);
        add_number(&task, factors->items[k]->value);
    }
    return planned(&task, workspaceSize, executor);
}
PHASE_TWO(aclnnScaleEach)

/* aclnnEcho writes out the numbers that reached it. Its output is const and not last, as some of CANN's are. */

static void echo_kernel(Task *task) {
    EACH(i, &task->tensors[0]) put(&task->tensors[0], i, task->numbers[i]);
}

aclnnStatus aclnnEchoGetWorkspaceSize(const aclScalar *scalar, const aclIntArray *ints, const aclFloatArray *floats,
                                      const aclBoolArray *bools, int8_t i8, int32_t i32, int64_t i64, uint64_t u64,
                                      float f32, double f64, bool flag, const char *text, aclDataType dtype,
                                      const aclTensor *out, int last, PLAN_RESULTS) {
    PRESENT(scalar, SCALAR);
    PRESENT(ints, INT_ARRAY);
    PRESENT(floats, FLOAT_ARRAY);
    PRESENT(bools, BOOL_ARRAY);
    PRESENT(out, TENSOR);
    REQUIRE(text && 10 + ints->size + floats->size + bools->size + strlen(text) <= MAX_ITEMS);
    Task task = {echo_kernel, {*out}, {scalar->value, i8, i32, i64, u64, f32, f64, flag, dtype, last}, 1, 10};
    const aclIntArray *arrays[] = {ints, floats, bools};
    for (int k = 0; k < 3; k++)
        for (uint64_t i = 0; i < arrays[k]->size; i++) add_number(&task, arrays[k]->items[i]);
    while (*text) add_number(&task, (unsigned char)*text++);
    REQUIRE(count(out) == task.number_count);
    return planned(&task, workspaceSize, executor);
}
PHASE_TWO(aclnnEcho)
