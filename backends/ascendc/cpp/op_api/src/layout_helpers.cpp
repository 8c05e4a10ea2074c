// The stand-ins that move elements or describe them anew. Most are a copy from a view with the right strides.
#include "record.h"
#include "stand_in.h"

namespace npu_api {

Integers integers_of(const aclIntArray* values) {
    return values != nullptr ? Integers(values->GetData(), values->GetData() + values->Size()) : Integers();
}

Integers integers_of(const aclTensor* on_host) {
    if (on_host->GetPlacement() != gert::kOnHost) {
        throw Unmodelled{"a helper operator whose sizes or axes lie on the device"};
    }
    Integers values;
    for (int64_t index = 0; index < on_host->Numel(); ++index) {
        const char* element =
            static_cast<char*>(on_host->GetData()) + ge::GetSizeInBytes(index, on_host->GetDataType());
        values.push_back(static_cast<int64_t>(load(element, on_host->GetDataType()).real()));
    }
    return values;
}

op::Shape shape_of(const Integers& sizes) {
    op::Shape shape;
    op::ToShape(sizes, shape);
    return shape;
}

bool settle_axis(int64_t& axis, size_t rank) {
    const auto count = static_cast<int64_t>(std::max<size_t>(rank, 1));
    NPU_API_REFUSE(axis < -count || axis >= count, return false, "the axis ", axis, " is outside rank ", rank)
    axis = (axis + count) % count;
    return true;
}

aclTensor* allocate(const op::Shape& shape, const aclTensor* like, aclOpExecutor* executor) {
    const bool keeps_rank = shape.GetDimNum() == like->GetViewShape().GetDimNum();
    return executor->AllocTensor(shape, like->GetDataType(), keeps_rank ? like->GetStorageFormat() : ge::FORMAT_ND);
}

namespace {

const aclTensor* copy(const char* name, const aclTensor* from, const aclTensor* to, aclOpExecutor* executor) {
    STAND_IN(name, OP_INPUT(from), OP_OUTPUT(to));
    return to;
}

// A kernel takes no notice of strides, and so neither does its stand-in.
op::Strides dense_strides(const aclTensor* x) {
    op::Strides strides;
    op::ToContiguousStrides(x->GetViewShape(), strides);
    return strides;
}

const aclTensor* dense(const aclTensor* x, aclOpExecutor* executor) {
    return executor->CreateView(x, x->GetViewShape(), x->GetViewOffset());
}

const aclTensor* gathered(const char* name, const aclTensor* x, const op::Shape& shape, const op::Strides& strides,
                          int64_t offset, const aclTensor* y, aclOpExecutor* executor) {
    const aclTensor* view = executor->CreateView(x, shape, x->GetStorageShape(), strides, x->GetViewOffset() + offset);
    return copy(name, view, y != nullptr ? y : allocate(shape, x, executor), executor);
}

void set_formats(aclTensor* tensor, op::Format format) {
    tensor->SetViewFormat(format);
    tensor->SetOriginalFormat(format);
    tensor->SetStorageFormat(format);
}

const aclTensor* viewed_as(const aclTensor* x, const op::Shape& shape, aclOpExecutor* executor) {
    aclTensor* view = executor->CreateView(x, shape, x->GetViewOffset());
    if (shape.GetDimNum() != x->GetViewShape().GetDimNum()) {
        set_formats(view, ge::FORMAT_ND);
    }
    return view;
}

const aclTensor* transposed(const aclTensor* x, Integers order, const aclTensor* y, aclOpExecutor* executor) {
    OP_CHECK_NULL(x, return nullptr)
    OP_CHECK_WRONG_DIMENSION(x, order.size(), return nullptr)
    op::Shape shape;
    op::Strides strides;
    for (int64_t& axis : order) {
        CHECK_RET(settle_axis(axis, order.size()), nullptr);
        shape.AppendDim(x->GetViewShape()[static_cast<size_t>(axis)]);
        strides.push_back(dense_strides(x)[static_cast<size_t>(axis)]);
    }
    return gathered("Transpose", x, shape, strides, 0, y, executor);
}

const aclTensor* sliced(const char* name, const aclTensor* x, const Integers& starts, Integers sizes,
                        const aclTensor* y, aclOpExecutor* executor) {
    OP_CHECK_NULL(x, return nullptr)
    OP_CHECK_WRONG_DIMENSION(x, starts.size(), return nullptr)
    OP_CHECK_WRONG_DIMENSION(x, sizes.size(), return nullptr)
    const op::Strides strides = dense_strides(x);
    int64_t offset = 0;
    for (size_t axis = 0; axis < starts.size(); ++axis) {
        const int64_t left = x->GetViewShape()[axis] - starts[axis];
        sizes[axis] = sizes[axis] == -1 ? left : sizes[axis];
        NPU_API_REFUSE(starts[axis] < 0 || sizes[axis] < 0 || sizes[axis] > left, return nullptr, name,
                       " goes past the end of axis ", axis)
        offset += starts[axis] * strides[axis];
    }
    return gathered(name, x, shape_of(sizes), strides, offset, y, executor);
}

const aclTensor* broadcast(const char* name, const aclTensor* x, const op::Shape& shape, const aclTensor* y,
                           aclOpExecutor* executor) {
    OP_CHECK_NULL(x, return nullptr)
    op::Shape joint;
    NPU_API_REFUSE(!op::BroadcastInferShape(x->GetViewShape(), shape, joint) || joint != shape, return nullptr,
                   NPU_API_SHAPE_OF(x), ", which does not broadcast to ", NPU_API_TEXT(shape))
    return copy(name, dense(x, executor), y != nullptr ? y : allocate(shape, x, executor), executor);
}

const aclTensor* squeezed(const aclTensor* x, Integers axes, aclOpExecutor* executor) {
    OP_CHECK_NULL(x, return nullptr)
    const op::Shape& given = x->GetViewShape();
    for (int64_t& axis : axes) {
        CHECK_RET(settle_axis(axis, given.GetDimNum()), nullptr);
    }
    op::Shape shape;
    for (size_t axis = 0; axis < given.GetDimNum(); ++axis) {
        if (given[axis] != 1 || (!axes.empty() && std::count(axes.begin(), axes.end(), axis) == 0)) {
            shape.AppendDim(given[axis]);
        }
    }
    return viewed_as(x, shape, executor);
}

const aclTensor* unsqueezed(const aclTensor* x, Integers axes, aclOpExecutor* executor) {
    OP_CHECK_NULL(x, return nullptr)
    Integers sizes = op::ToShapeVector(x->GetViewShape());
    for (int64_t& axis : axes) {
        CHECK_RET(settle_axis(axis, sizes.size() + axes.size()), nullptr);
    }
    std::sort(axes.begin(), axes.end());
    CHECK_RET(std::adjacent_find(axes.begin(), axes.end()) == axes.end(), nullptr);
    for (const int64_t axis : axes) {
        sizes.insert(sizes.begin() + axis, 1);
    }
    return viewed_as(x, shape_of(sizes), executor);
}

// Whether the launch that makes x may as well write into y. Only the 310P rounds its writes up to whole blocks.
bool may_move_into(const aclTensor* x, const aclTensor* y) {
    const aclTensor* owner = x->GetStorage()->owner;
    const bool is_whole = x->IsFromWorkspace() && owner != nullptr && x->GetViewOffset() == 0 &&
                          ge::GetSizeInBytes(owner->GetStorageShape().GetShapeSize(), owner->GetDataType()) ==
                              ge::GetSizeInBytes(x->Numel(), x->GetDataType());
    const bool is_last = y->GetStorageShape().GetShapeSize() == y->GetViewOffset() + y->Numel();
    return is_whole && op::IsContiguous(x) && op::IsContiguous(y) &&
           (is_last || op::GetCurrentPlatformInfo().GetCurNpuArch() != NpuArch::DAV_2002);
}

}  // namespace
}  // namespace npu_api

namespace op {

const aclTensor* CopyToNpu(const aclTensor* source, aclOpExecutor* executor) {
    OP_CHECK_NULL(source, return nullptr)
    return executor->CreateView(source, source->GetViewShape(), source->GetStorageShape(), source->GetViewStrides(),
                                source->GetViewOffset());
}

aclnnStatus CopyNpuToNpu(const aclTensor* source, const aclTensor* target, aclOpExecutor* executor) {
    CHECK_RET(source != nullptr && target != nullptr && source->Numel() <= target->Numel(), ACLNN_ERR_INNER);
    const aclTensor* start = executor->CreateView(target, source->GetViewShape(), target->GetViewOffset());
    npu_api::copy("CopyNpuToNpu", npu_api::dense(source, executor), start, executor);
    return ACLNN_SUCCESS;
}

}  // namespace op

namespace l0op {

using namespace npu_api;  // NOLINT(google-build-using-namespace)

const aclTensor* Contiguous(const aclTensor* x, aclOpExecutor* executor) {
    OP_CHECK_NULL(x, return nullptr)
    if (op::IsPrivateFormat(x->GetStorageFormat())) {
        return x;
    }
    return op::IsContiguous(x) ? dense(x, executor)
                               : copy("Contiguous", x, allocate(x->GetViewShape(), x, executor), executor);
}

const aclTensor* ViewCopy(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor) {
    OP_CHECK_NULL(x, return nullptr)
    OP_CHECK_NULL(y, return nullptr)
    NPU_API_REFUSE(y->IsFromWorkspace(), return nullptr, "ViewCopy cannot write into an intermediate tensor")
    const aclTensor* result = x;
    const aclTensor* output = y;
    OP_CHECK_DTYPE_NOT_SAME(result, output, return nullptr)
    NPU_API_REFUSE(x->GetStorageFormat() != y->GetStorageFormat() && x->GetStorageFormat() != ge::FORMAT_ND,
                   return nullptr, "the result is ", NPU_API_TEXT(x->GetStorageFormat()), ", but the output ",
                   NPU_API_TEXT(y->GetStorageFormat()))
    CHECK_RET(CheckReduceOutShape(x, y), nullptr);
    if (may_move_into(x, y)) {  // as CANN does, so the kernel's own writes meet the output's guards
        x->SetFromWorkspace(false);
        x->SetStorageAddr(y->GetData());
        return y;
    }
    const bool is_there = x->GetData() == y->GetData() && op::IsContiguous(x) && op::IsContiguous(y);
    return is_there ? y : copy("ViewCopy", x, y, executor);
}

const aclTensor* PickViewAsContiguous(const aclTensor* x, aclOpExecutor* executor) {
    CHECK_RET(x != nullptr && op::CanPickViewAsContiguous(x), nullptr);
    return dense(x, executor);
}

const aclTensor* TensorMove(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor) {
    return op::CopyNpuToNpu(x, y, executor) == ACLNN_SUCCESS ? y : nullptr;
}

const aclTensor* Cast(const aclTensor* x, op::DataType type, aclOpExecutor* executor) {
    OP_CHECK_NULL(x, return nullptr)
    if (x->GetDataType() == type) {
        return x;
    }
    aclTensor* y = allocate(x->GetViewShape(), x, executor);
    y->SetDataType(type);
    return copy("Cast", dense(x, executor), y, executor);
}

const aclTensor* Reshape(const aclTensor* x, const op::Shape& shape, aclOpExecutor* executor) {
    OP_CHECK_NULL(x, return nullptr)
    NPU_API_REFUSE(!op::IsContiguous(x), return nullptr, "Reshape needs a contiguous tensor")
    Integers sizes = op::ToShapeVector(shape);
    if (const auto open = std::find(sizes.begin(), sizes.end(), -1); open != sizes.end() && shape.GetShapeSize() != 0) {
        *open = 1;
        *open = x->Numel() / shape_of(sizes).GetShapeSize();
    }
    const bool is_positive = std::all_of(sizes.begin(), sizes.end(), [](int64_t size) { return size > 0; });
    NPU_API_REFUSE(!is_positive || shape_of(sizes).GetShapeSize() != x->Numel(), return nullptr, NPU_API_SHAPE_OF(x),
                   ", which Reshape cannot make ", NPU_API_TEXT(shape))
    return viewed_as(x, shape_of(sizes), executor);
}

const aclTensor* Reshape(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor) {
    return Reshape(x, shape_of(integers_of(shape)), executor);
}

const aclTensor* ReFormat(const aclTensor* x, const op::Format& format, aclOpExecutor* executor) {
    OP_CHECK_NULL(x, return nullptr)
    if (format != ge::FORMAT_ND && !op::IsPrivateFormat(format)) {  // its name has a letter for each axis
        OP_CHECK_WRONG_DIMENSION(x, std::strlen(ge::GetFormatName(format)), return nullptr)
    }
    auto* view = const_cast<aclTensor*>(executor != nullptr ? dense(x, executor) : x);
    set_formats(view, format);
    return view;
}

const aclTensor* TransData(const aclTensor* x, op::Format format, int64_t /*groups*/, aclOpExecutor* /*executor*/) {
    OP_CHECK_NULL(x, return nullptr)
    if (op::GetPrimaryFormat(x->GetStorageFormat()) != format) {
        throw Unmodelled{npu_host::joined("l0op::TransData from ", NPU_API_TEXT(x->GetStorageFormat()), " to ",
                                          NPU_API_TEXT(format))};
    }
    return x;
}

const aclTensor* TransDataSpecial(const aclTensor* x, op::Format format, int64_t groups, aclOpExecutor* executor) {
    return TransData(x, format, groups, executor);
}

const aclTensor* Transpose(const aclTensor* x, const aclIntArray* order, aclOpExecutor* executor) {
    return transposed(x, integers_of(order), nullptr, executor);
}

const aclTensor* Transpose(const aclTensor* x, const aclTensor* y, const aclTensor* order, aclOpExecutor* executor) {
    return transposed(x, integers_of(order), y, executor);
}

const aclTensor* Slice(const aclTensor* x, const aclIntArray* starts, const aclIntArray* sizes,
                       aclOpExecutor* executor) {
    return sliced("Slice", x, integers_of(starts), integers_of(sizes), nullptr, executor);
}

const aclTensor* Slice(const aclTensor* x, const aclTensor* y, const aclTensor* starts, const aclTensor* sizes,
                       aclOpExecutor* executor) {
    return sliced("Slice", x, integers_of(starts), integers_of(sizes), y, executor);
}

const aclTensorList* SplitV(const aclTensor* x, const aclIntArray* sizes, int64_t axis, aclOpExecutor* executor) {
    CHECK_RET(x != nullptr && !x->GetViewShape().IsScalar() && settle_axis(axis, x->GetViewShape().GetDimNum()),
              nullptr);
    Integers shape = op::ToShapeVector(x->GetViewShape());
    Integers starts(shape.size(), 0);
    std::vector<const aclTensor*> pieces;
    for (const int64_t size : integers_of(sizes)) {
        shape[static_cast<size_t>(axis)] = size;
        pieces.push_back(sliced("SplitV", x, starts, shape, nullptr, executor));
        OP_CHECK_NULL(pieces.back(), return nullptr)
        starts[static_cast<size_t>(axis)] += size;
    }
    return executor->AllocTensorList(pieces.data(), pieces.size());
}

const aclTensor* SqueezeNd(const aclTensor* x, const aclIntArray* axes, aclOpExecutor* executor) {
    return squeezed(x, integers_of(axes), executor);
}

const aclTensor* SqueezeNd(const aclTensor* x, int64_t axis, aclOpExecutor* executor) {
    return squeezed(x, {axis}, executor);
}

const aclTensor* UnsqueezeNd(const aclTensor* x, const aclIntArray* axes, aclOpExecutor* executor) {
    return unsqueezed(x, integers_of(axes), executor);
}

const aclTensor* UnsqueezeNd(const aclTensor* x, int64_t axis, aclOpExecutor* executor) {
    return unsqueezed(x, {axis}, executor);
}

const aclTensor* BroadcastTo(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor) {
    return broadcast("BroadcastTo", x, shape_of(integers_of(shape)), nullptr, executor);
}

const aclTensor* BroadcastTo(const aclTensor* x, const aclTensor* y, const aclTensor* shape, aclOpExecutor* executor) {
    return broadcast("BroadcastTo", x, shape_of(integers_of(shape)), y, executor);
}

const aclTensor* Expand(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor) {
    OP_CHECK_NULL(x, return nullptr)
    Integers sizes = integers_of(shape);
    const Integers given = op::ToShapeVector(x->GetViewShape());
    for (size_t from_end = 1; from_end <= std::min(sizes.size(), given.size()); ++from_end) {
        int64_t& size = sizes[sizes.size() - from_end];
        size = size == -1 ? given[given.size() - from_end] : size;
    }
    return broadcast("Expand", x, shape_of(sizes), nullptr, executor);
}

}  // namespace l0op
