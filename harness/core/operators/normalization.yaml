aclnnAdaLayerNorm: {signature: "tensor x, tensor scale, tensor shift, tensor? weightOptional, tensor? biasOptional, double epsilon, out out", dtypes: floats}
aclnnAddLayerNorm: {signature: "tensor x1, tensor x2, tensor gamma, tensor beta, tensor? biasOptional, double epsilon, bool additionalOutput, out yOut, out meanOut, out rstdOut, out xOut", dtypes: floats}
aclnnAddLayerNormGrad: {signature: "tensor dy, tensor x1, tensor x2, tensor rstd, tensor mean, tensor gamma, tensor? dsumOptional, out dxOut, out dgammaOut, out dbetaOut", dtypes: floats}
aclnnAddRmsNorm: {signature: "tensor x1, tensor x2, tensor gamma, double epsilon, out yOut, out? rstdOut, out? xOut", dtypes: floats, narrow_intermediates: true}
aclnnBatchNorm: {signature: "tensor input, tensor? weight, tensor? bias, inout? runningMean, inout? runningVar, bool training, double momentum, double eps, out output, out? saveMean, out? saveInvstd", dtypes: floats}
aclnnBatchNormBackward: {signature: "tensor gradOut, tensor input, tensor? weight, tensor? runningMean, tensor? runningVar, tensor? saveMean, tensor? saveInvstd, bool training, double eps, bools outputMask, out? gradInput, out? gradWeight, out? gradBias", dtypes: floats}
aclnnBatchNormElemt: {signature: "tensor input, tensor? weight, tensor? bias, tensor mean, tensor invstd, double eps, out output", dtypes: floats}
aclnnBatchNormElemtBackward: {signature: "tensor gradOut, tensor input, tensor mean, tensor invstd, tensor? weight, tensor sumDy, tensor sumDyXmu, tensor counter, out gradInput", dtypes: floats}
aclnnBatchNormGatherStatsWithCounts: {signature: "tensor input, tensor mean, tensor invstd, inout? runningMean, inout? runningVar, double momentum, double eps, tensor counts, out meanAll, out invstdAll", dtypes: floats}
aclnnBatchNormReduceBackward: {signature: "tensor gradOut, tensor input, tensor mean, tensor invstd, tensor? weight, bool inputG, bool weightG, bool biasG, out? sumDy, out? sumDyXmu, out? gradWeight, out? gradBias", dtypes: floats}
aclnnDeepNorm: {signature: "tensor x, tensor gx, tensor beta, tensor gamma, double alpha, double epsilon, out meanOut, out rstdOut, out yOut", dtypes: floats}
aclnnDeepNormGrad: {signature: "tensor dy, tensor x, tensor gx, tensor gamma, tensor mean, tensor rstd, double alpha, out dxOut, out dgxOut, out dbetaOut, out dgammaOut", dtypes: floats}
aclnnEmbeddingRenorm: {signature: "inout selfRef, tensor indices, double maxNorm, double normType", dtypes: floats}
aclnnGemmaRmsNorm: {signature: "tensor x, tensor gamma, double epsilon, out yOut, out rstdOut", dtypes: floats}
aclnnGroupNorm: {signature: "tensor self, tensor? gamma, tensor? beta, int64 N, int64 C, int64 HxW, int64 group, double eps, out out, out meanOut, out rstdOut", dtypes: floats}
aclnnGroupNormBackward: {signature: "tensor gradOut, tensor input, tensor mean, tensor rstd, tensor? gamma, int64 N, int64 C, int64 HxW, int64 group, bools outputMask, out? gradInput, out? gradGammaOut, out? gradBetaOut", dtypes: floats}
aclnnGroupNormSilu: {signature: "tensor self, tensor? gamma, tensor? beta, int64 group, double eps, out out, out meanOut, out rstdOut", dtypes: floats}
aclnnGroupNormSiluV2: {signature: "tensor self, tensor? gamma, tensor? beta, int64 group, double eps, bool activateSilu, out out, out meanOut, out rstdOut", dtypes: floats}
aclnnGroupNormSwish: {signature: "tensor x, tensor gamma, tensor beta, int64 numGroups, string? dataFormatOptional, double eps, bool activateSwish, double swishScale, out yOut, out meanOut, out rstdOut", dtypes: floats}
aclnnGroupNormSwishGrad: {signature: "tensor dy, tensor mean, tensor rstd, tensor x, tensor gamma, tensor beta, int64 numGroups, string? dataFormatOptional, double swishScale, bool dgammaIsRequire, bool dbetaIsRequire, out dxOut, out dgammaOut, out dbetaOut", dtypes: floats}
aclnnLayerNorm: {signature: "tensor input, ints normalizedShape, tensor? weightOptional, tensor? biasOptional, double eps, out out, out? meanOutOptional, out? rstdOutOptional", dtypes: floats}
aclnnLayerNormBackward: {signature: "tensor gradOut, tensor input, ints normalizedShape, tensor mean, tensor rstd, tensor? weightOptional, tensor? biasOptional, bools outputMask, out? gradInputOut, out? gradWeightOut, out? gradBiasOut", dtypes: floats}
aclnnLayerNormWithImplMode: {signature: "tensor input, ints normalizedShape, tensor? weightOptional, tensor? biasOptional, double eps, out out, out? meanOutOptional, out? rstdOutOptional, int32 implMode", dtypes: floats}
aclnnLinalgVectorNorm: {signature: "tensor self, scalar ord, ints? dims, bool keepDims, dtype dtype, out out", dtypes: floats}
aclnnNorm: {signature: "tensor self, scalar pScalar, ints dim, bool keepdim, out out", dtypes: floats}
aclnnRenorm: {signature: "tensor self, scalar p, int64 dim, scalar maxNorm, out out", dtypes: floats}
aclnnInplaceRenorm: {signature: "inout selfRef, scalar p, int64 dim, scalar maxNorm", dtypes: floats}
aclnnRmsNorm: {signature: "tensor x, tensor gamma, double epsilon, out yOut, out rstdOut", dtypes: floats}
aclnnRmsNormGrad: {signature: "tensor dy, tensor x, tensor rstd, tensor gamma, out dxOut, out dgammaOut", dtypes: floats}
