namespace l0op {

const aclTensor* Broken(const aclTensor* x, aclOpExecutor* executor) {
    return undeclared;  // does not compile
}

}  // namespace l0op
