aclnnArgsort: {signature: "tensor self, int64 dim, bool descending, out out", dtypes: floats ints uints}
aclnnKthvalue: {signature: "tensor self, int64 k, int64 dim, bool keepdim, out valuesOut, out indicesOut", dtypes: floats ints uints}
aclnnMedian: {signature: "tensor self, out valuesOut", dtypes: floats ints}
aclnnMedianDim: {signature: "tensor self, int64 dim, bool keepDim, out valuesOut, out indicesOut", dtypes: floats ints}
aclnnNanMedian: {signature: "tensor self, out out", dtypes: floats ints}
aclnnNanMedianDim: {signature: "tensor self, int64 dim, bool keepDim, out valuesOut, out indicesOut", dtypes: floats ints}
aclnnSearchSorted: {signature: "tensor sortedSequence, tensor self, bool outInt32, bool right, tensor? sorter, out out", dtypes: fp16 fp32 fp64 ints}
aclnnSearchSorteds: {signature: "tensor sortedSequence, scalar self, bool outInt32, bool right, tensor? sorter, out out", dtypes: fp16 fp32 fp64 ints}
aclnnSort: {signature: "tensor self, bool stable, int64 dim, bool descending, out valuesOut, out indicesOut", dtypes: floats ints uints bool}
aclnnTopk: {signature: "tensor self, int64 k, int64 dim, bool largest, bool sorted, out valuesOut, out indicesOut", dtypes: floats fp64 ints uints}
aclnnUnique: {signature: "tensor self, bool sorted, bool returnInverse, dynamic valueOut, out inverseOut", dtypes: floats fp64 ints uints bool}
aclnnUnique2: {signature: "tensor self, bool sorted, bool returnInverse, bool returnCounts, dynamic valueOut, out inverseOut, dynamic countsOut", dtypes: floats fp64 ints uints bool}
aclnnUniqueDim: {signature: "tensor self, bool sorted, bool returnInverse, int64 dim, dynamic valueOut, out inverseOut, dynamic countsOut", dtypes: floats fp64 ints uints bool}
