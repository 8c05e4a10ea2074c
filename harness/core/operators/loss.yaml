aclnnBinaryCrossEntropy: {signature: "tensor self, tensor target, tensor? weight, int64 reduction, out out", dtypes: floats}
aclnnBinaryCrossEntropyBackward: {signature: "tensor gradOutput, tensor self, tensor target, tensor? weightOptional, int64 reduction, out out", dtypes: floats}
aclnnBinaryCrossEntropyWithLogits: {signature: "tensor self, tensor target, tensor? weightOptional, tensor? posWeightOptional, int64 reduction, out out", dtypes: floats}
aclnnBinaryCrossEntropyWithLogitsBackward: {signature: "tensor gradOutput, tensor self, tensor target, tensor? weightOptional, tensor? posWeightOptional, int64 reduction, out out", dtypes: floats}
aclnnChamferDistanceBackward: {signature: "tensor xyz1, tensor xyz2, tensor idx1, tensor idx2, tensor gradDist1, tensor gradDist2, out gradXyz1, out gradXyz2", dtypes: fp16 fp32}
aclnnCrossEntropyLoss: {signature: "tensor input, tensor target, tensor? weightOptional, string? reductionOptional, int64 ignoreIndex, double labelSmoothing, double lseSquareScaleForZloss, bool returnZloss, out lossOut, out logProbOut, out zlossOut, out lseForZlossOut", dtypes: floats}
aclnnCrossEntropyLossGrad: {signature: "tensor gradLoss, tensor logProb, tensor target, tensor? weightOptional, tensor? gradZlossOptional, tensor? lseForZlossOptional, string? reductionOptional, int64 ignoreIndex, double labelSmoothing, double lseSquareScaleForZloss, out out", dtypes: floats}
aclnnKlDivBackward: {signature: "tensor gradOutput, tensor self, tensor target, int64 reduction, bool logTarget, out out", dtypes: floats}
aclnnL1Loss: {signature: "tensor self, tensor target, int64 reduction, out out", dtypes: floats int64}
aclnnL1LossBackward: {signature: "tensor gradOutput, tensor self, tensor target, int64 reduction, out gradInput", dtypes: floats}
aclnnMseLoss: {signature: "tensor self, tensor target, int64 reduction, out out", dtypes: floats}
aclnnMseLossBackward: {signature: "tensor gradOutput, tensor self, tensor target, int64 reduction, out out", dtypes: floats}
aclnnMseLossOut: {signature: "tensor self, tensor target, int64 reduction, out out", dtypes: floats}
aclnnMultilabelMarginLoss: {signature: "tensor self, tensor target, int64 reduction, out out, out isTarget", dtypes: floats}
aclnnNLLLoss: {signature: "tensor self, tensor target, tensor weight, int64 reduction, int64 ignoreIndex, out out, out totalWeightOut", dtypes: floats}
aclnnNLLLoss2d: {signature: "tensor self, tensor target, tensor weight, int64 reduction, int64 ignoreIndex, out out, out totalWeightOut", dtypes: floats}
aclnnNLLLoss2dBackward: {signature: "tensor gradOutput, tensor self, tensor target, tensor weight, int64 reduction, int64 ignoreIndex, tensor totalWeight, out out", dtypes: floats}
aclnnNLLLossBackward: {signature: "tensor gradOutput, tensor self, tensor target, tensor weight, int64 reduction, int64 ignoreIndex, tensor totalWeight, out out", dtypes: floats}
aclnnSmoothL1Loss: {signature: "tensor self, tensor target, int64 reduction, float beta, out result", dtypes: floats}
aclnnSmoothL1LossBackward: {signature: "tensor gradOut, tensor self, tensor target, int64 reduction, float beta, out gradInput", dtypes: floats}
aclnnSoftMarginLoss: {signature: "tensor self, tensor target, int64 reduction, out out", dtypes: floats}
aclnnSoftMarginLossBackward: {signature: "tensor gradOutput, tensor self, tensor target, int64 reduction, out out", dtypes: floats}
