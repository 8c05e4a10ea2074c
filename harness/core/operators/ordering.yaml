aclnnArgsort: {signature: "tensor self, int64 dim, bool descending, out out", dtypes: floats ints uints, exact: true, ties: {indices: out, of: self, along: dim}}
aclnnKthvalue: {signature: "tensor self, int64 k, int64 dim, bool keepdim, out valuesOut, out indicesOut", dtypes: floats ints uints, exact: true, ties: {indices: indicesOut, of: self, along: dim}}
aclnnMedian: {signature: "tensor self, out valuesOut", dtypes: floats ints, exact: true}
aclnnMedianDim: {signature: "tensor self, int64 dim, bool keepDim, out valuesOut, out indicesOut", dtypes: floats ints, exact: true, ties: {indices: indicesOut, of: self, along: dim}}
aclnnNanMedian: {signature: "tensor self, out out", dtypes: floats ints, exact: true}
aclnnNanMedianDim: {signature: "tensor self, int64 dim, bool keepDim, out valuesOut, out indicesOut", dtypes: floats ints, exact: true, ties: {indices: indicesOut, of: self, along: dim}}
aclnnSearchSorted: {signature: "tensor sortedSequence, tensor self, bool outInt32, bool right, tensor? sorter, out out", dtypes: fp16 fp32 fp64 ints, exact: true}
aclnnSearchSorteds: {signature: "tensor sortedSequence, scalar self, bool outInt32, bool right, tensor? sorter, out out", dtypes: fp16 fp32 fp64 ints, exact: true}
aclnnSort: {signature: "tensor self, bool stable, int64 dim, bool descending, out valuesOut, out indicesOut", dtypes: floats ints uints bool, exact: true, ties: {indices: indicesOut, of: self, along: dim, stable: stable}}
aclnnTopk: {signature: "tensor self, int64 k, int64 dim, bool largest, bool sorted, out valuesOut, out indicesOut", dtypes: floats fp64 ints uints, exact: true, ties: {indices: indicesOut, of: self, along: dim, values: valuesOut, sorted: sorted}}
aclnnUnique: {signature: "tensor self, bool sorted, bool returnInverse, dynamic valueOut, out inverseOut", dtypes: floats fp64 ints uints bool, exact: true}
aclnnUnique2: {signature: "tensor self, bool sorted, bool returnInverse, bool returnCounts, dynamic valueOut, out inverseOut, dynamic countsOut", dtypes: floats fp64 ints uints bool, exact: true}
aclnnUniqueDim: {signature: "tensor self, bool sorted, bool returnInverse, int64 dim, dynamic valueOut, out inverseOut, dynamic countsOut", dtypes: floats fp64 ints uints bool, exact: true}
