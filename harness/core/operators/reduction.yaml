aclnnAll: {signature: "tensor self, ints dim, bool keepdim, out out", dtypes: floats fp64 ints bool, exact: true}
aclnnAmax: {signature: "tensor self, ints dim, bool keepDim, out out", dtypes: floats fp64 ints bool, exact: true}
aclnnAmin: {signature: "tensor self, ints dim, bool keepDim, out out", dtypes: floats fp64 ints bool, exact: true}
aclnnAminmax: {signature: "tensor self, ints dim, bool keepDim, out minOut, out maxOut", dtypes: floats fp64 ints bool, exact: true}
aclnnAminmaxAll: {signature: "tensor self, out minOut, out maxOut", dtypes: floats fp64 ints bool, exact: true}
aclnnAminmaxDim: {signature: "tensor self, int64 dim, bool keepDim, out minOut, out maxOut", dtypes: floats fp64 ints bool, exact: true}
aclnnAny: {signature: "tensor self, ints dim, bool keepdim, out out", dtypes: floats fp64 ints bool, exact: true}
aclnnArgMax: {signature: "tensor self, int64 dim, bool keepdim, out out", dtypes: floats fp64 ints, exact: true}
aclnnArgMin: {signature: "tensor self, int64 dim, bool keepdim, out out", dtypes: floats fp64 ints, exact: true}
aclnnBatchNormStats: {signature: "tensor input, double eps, out mean, out invstd", dtypes: floats}
aclnnBincount: {signature: "tensor self, tensor? weights, int64 minlength, out out", dtypes: ints}
aclnnCummax: {signature: "tensor self, int64 dim, out valuesOut, out indicesOut", dtypes: floats fp64 ints bool, exact: true}
aclnnCummin: {signature: "tensor self, int64 dim, out valuesOut, out indicesOut", dtypes: floats fp64 ints bool, exact: true}
aclnnCumprod: {signature: "tensor input, scalar dim, dtype? dtype, out out", dtypes: floats fp64 ints uints}
aclnnInplaceCumprod: {signature: "inout input, scalar dim", dtypes: floats fp64 ints uints}
aclnnCumsum: {signature: "tensor self, int64 dim, dtype dtype, out out", dtypes: floats fp64 ints bool complex}
aclnnCumsumV2: {signature: "tensor self, int64 dim, bool exclusive, bool reverse, out out", dtypes: floats fp64 ints complex}
aclnnGlobalAveragePool: {signature: "tensor self, out out", dtypes: floats fp64}
aclnnGlobalMaxPool: {signature: "tensor self, out out", dtypes: fp16 fp32 fp64, exact: true}
aclnnHistc: {signature: "tensor self, int64 bins, scalar min, scalar max, out out", dtypes: fp16 fp32 ints}
aclnnKlDiv: {signature: "tensor self, tensor target, int64 reduction, bool logTarget, out out", dtypes: floats}
aclnnLogSumExp: {signature: "tensor self, ints dim, bool keepDim, out out", dtypes: floats ints bool}
aclnnMax: {signature: "tensor self, out out", dtypes: floats fp64 ints bool, exact: true}
aclnnMaxDim: {signature: "tensor self, int64 dim, bool keepdim, out out, out indices", dtypes: floats int32 int64 bool, exact: true}
aclnnMaxV2: {signature: "tensor self, ints dims, bool keepDims, bool noopWithEmptyDims, out out", dtypes: floats fp64 ints bool, exact: true}
aclnnMean: {signature: "tensor self, ints dim, bool keepDim, dtype dtype, out out", dtypes: floats fp64 ints complex}
aclnnMeanV2: {signature: "tensor self, ints dim, bool keepDim, bool noopWithEmptyAxes, out out", dtypes: floats fp64 ints complex}
aclnnMin: {signature: "tensor self, out out", dtypes: floats fp64 ints bool, exact: true}
aclnnMinDim: {signature: "tensor self, int64 dim, bool keepdim, out out, out indices", dtypes: floats int32 int64 bool, exact: true}
aclnnProd: {signature: "tensor self, dtype dtype, out out", dtypes: floats fp64 ints bool complex}
aclnnProdDim: {signature: "tensor self, int64 dim, bool keepDim, dtype dtype, out out", dtypes: floats fp64 ints bool complex}
aclnnReduceNansum: {signature: "tensor self, ints dim, bool keepDim, dtype dtype, out out", dtypes: floats ints bool}
aclnnReduceSum: {signature: "tensor self, ints dims, bool keepDims, dtype dtype, out out", dtypes: floats fp64 ints bool complex}
aclnnStd: {signature: "tensor self, ints? dim, int64 correction, bool keepdim, out out", dtypes: floats}
aclnnStdMeanCorrection: {signature: "tensor self, ints? dim, int64 correction, bool keepdim, out stdOut, out meanOut", dtypes: floats}
aclnnVar: {signature: "tensor self, ints? dim, bool unbiased, bool keepdim, out out", dtypes: floats}
aclnnVarCorrection: {signature: "tensor self, ints? dim, int64 correction, bool keepdim, out out", dtypes: floats}
aclnnVarMean: {signature: "tensor self, ints? dim, int64 correction, bool keepdim, out varOut, out meanOut", dtypes: floats}
