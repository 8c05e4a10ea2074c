// The stand-ins that compute. Each is launched with the inputs and attributes of CANN's operator of that type.
#include "stand_in.h"

namespace l0op {
namespace {

using npu_api::allocate;
using npu_api::Integers;
using npu_api::integers_of;

const aclTensor* elementwise(const char* type, const aclTensor* x, const aclTensor* y, aclOpExecutor* executor) {
    CHECK_RET(x != nullptr && y != nullptr, nullptr);
    op::Shape shape;
    OP_CHECK_BROADCAST_AND_INFER_SHAPE(x, y, shape, return nullptr)
    const aclTensor* result = executor->AllocTensor(shape, op::PromoteType(x->GetDataType(), y->GetDataType()));
    STAND_IN(type, OP_INPUT(x, y), OP_OUTPUT(result));
    return result;
}

const aclTensor* of_same_shape(const char* type, const aclTensor* x, const npu_api::Part& more,
                               aclOpExecutor* executor) {
    OP_CHECK_NULL(x, return nullptr)
    const aclTensor* result = allocate(x->GetViewShape(), x, executor);
    STAND_IN(type, OP_INPUT(x), more, OP_OUTPUT(result));
    return result;
}

const aclTensor* reduced(const char* type, const aclTensor* x, const aclIntArray* axes, bool keeps,
                         aclOpExecutor* executor) {
    CHECK_RET(x != nullptr && axes != nullptr, nullptr);
    op::Shape shape;
    const auto count = static_cast<int64_t>(axes->Size());
    CHECK_RET(Ops::Base::ReduceDims(&x->GetViewShape(), axes->GetData(), count, keeps, &shape) == ge::GRAPH_SUCCESS,
              nullptr);
    const aclTensor* result = executor->AllocTensor(shape, x->GetDataType());
    STAND_IN(type, OP_INPUT(x, executor->ConvertToTensor(axes, ge::DT_INT64)), OP_OUTPUT(result));
    return result;
}

}  // namespace

#define ELEMENTWISE(type)                                                                    \
    const aclTensor* type(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor) { \
        return elementwise(#type, x, y, executor);                                           \
    }
#define REDUCTION(function, type)                                                                                 \
    const aclTensor* function(const aclTensor* x, const aclIntArray* axes, bool keeps, aclOpExecutor* executor) { \
        return reduced(type, x, axes, keeps, executor);                                                           \
    }

ELEMENTWISE(Add)
ELEMENTWISE(Sub)
ELEMENTWISE(Mul)
ELEMENTWISE(Div)
ELEMENTWISE(RealDiv)
ELEMENTWISE(Pow)
ELEMENTWISE(Maximum)
ELEMENTWISE(Minimum)
REDUCTION(ReduceSumOp, "ReduceSum")
REDUCTION(ReduceMean, "ReduceMean")
REDUCTION(ReduceMax, "ReduceMax")
REDUCTION(ReduceMin, "ReduceMin")

const aclTensor* ZerosLike(const aclTensor* x, aclOpExecutor* executor) {
    return of_same_shape("ZerosLike", x, OP_EMPTY_ARG, executor);
}

const aclTensor* OnesLike(const aclTensor* x, aclOpExecutor* executor) {
    return of_same_shape("OnesLike", x, OP_EMPTY_ARG, executor);
}

const aclTensor* Muls(const aclTensor* x, float factor, aclOpExecutor* executor) {
    return of_same_shape("Muls", x, OP_ATTR(factor), executor);
}

const aclTensor* Cumsum(const aclTensor* x, const aclTensor* axis, aclOpExecutor* executor) {
    return of_same_shape("Cumsum", x, OP_INPUT(axis), executor);
}

const aclTensor* Fill(const aclTensor* sizes, const aclTensor* value, const aclIntArray* shape,
                      aclOpExecutor* executor) {
    OP_CHECK_NULL(value, return nullptr)
    const aclTensor* result = executor->AllocTensor(npu_api::shape_of(integers_of(shape)), value->GetDataType());
    STAND_IN("Fill", OP_INPUT(sizes, value), OP_OUTPUT(result));
    return result;
}

const aclTensor* PadV3(const aclTensor* x, const aclTensor* paddings, const aclTensor* value, const std::string& mode,
                       bool are_paired, aclOpExecutor* executor) {
    CHECK_RET(x != nullptr && paddings != nullptr, nullptr);
    const Integers amounts = integers_of(paddings);
    op::Shape shape = x->GetViewShape();
    const size_t rank = shape.GetDimNum();
    CHECK_RET(amounts.size() == 2 * rank, nullptr);
    for (size_t index = 0; index < amounts.size(); ++index) {
        shape[are_paired ? index / 2 : index % rank] += amounts[index];
    }
    const aclTensor* result = allocate(shape, x, executor);
    STAND_IN("PadV3", OP_INPUT(x, paddings, value), OP_OUTPUT(result), OP_ATTR(mode, are_paired));
    return result;
}

const aclTensor* Pad(const aclTensor* x, const aclTensor* paddings, aclOpExecutor* executor) {
    return PadV3(x, paddings, nullptr, "constant", true, executor);
}

std::tuple<aclTensor*, aclTensor*> Sort(const aclTensor* x, int64_t axis, bool descending, bool stable,
                                        op::DataType index_type, aclOpExecutor* executor) {
    if (x == nullptr || !npu_api::settle_axis(axis, x->GetViewShape().GetDimNum())) {
        return {};
    }
    aclTensor* values = allocate(x->GetViewShape(), x, executor);
    aclTensor* indices = executor->AllocTensor(x->GetViewShape(), index_type);
    STAND_IN("Sort", OP_INPUT(x), OP_OUTPUT(values, indices), OP_ATTR(axis, descending, stable));
    return {values, indices};
}

}  // namespace l0op
