// The tiling structs of the vector library, as the kernel sees them, and the enums that host and kernel share.
// Programs count the words of these structs, so each has all its fields. The calls read only the shape.
#pragma once

#include <cstdint>

#include "ascendc_sim/data_format.h"

// clang-format off
#define ASC_SOFTMAX_FIELDS(F) \
  F(uint32_t, srcM) F(uint32_t, srcK) F(uint32_t, srcSize) F(uint32_t, outMaxM) F(uint32_t, outMaxK) \
  F(uint32_t, outMaxSize) F(uint32_t, splitM) F(uint32_t, splitK) F(uint32_t, splitSize) F(uint32_t, reduceM) \
  F(uint32_t, reduceK) F(uint32_t, reduceSize) F(uint32_t, rangeM) F(uint32_t, tailM) F(uint32_t, tailSplitSize) \
  F(uint32_t, tailReduceSize)
#define ASC_RMS_NORM_FIELDS(F) \
  F(uint32_t, bLength) F(uint32_t, sLength) F(uint32_t, hLength) F(uint32_t, originalHLength) \
  F(float, reciprocalOfHLength) F(uint32_t, mainBshLength) F(uint32_t, mainBsLength) \
  F(uint32_t, mainBsLengthAlign) F(uint32_t, loopRound) F(uint32_t, inputTailPos) F(uint32_t, tailBshLength) \
  F(uint32_t, tailBsLength)
#define ASC_LAYER_NORM_FIELDS(F) \
  F(uint32_t, bLength) F(uint32_t, sLength) F(uint32_t, hLength) F(uint32_t, originalHLength) \
  F(uint32_t, inputXSize) F(uint32_t, meanVarSize) F(uint32_t, numberOfTmpBuf) F(uint32_t, meanTmpTensorPos) \
  F(uint32_t, meanTmpTensorSize) F(uint32_t, varianceTmpTensorPos) F(uint32_t, varianceTmpTensorSize) \
  F(uint32_t, tmpBufSize) F(uint32_t, oneTmpSize) F(uint32_t, firstTmpStartPos) F(uint32_t, secondTmpStartPos) \
  F(uint32_t, thirdTmpStartPos) F(uint32_t, loopRound) F(uint32_t, inputRoundSize) F(uint32_t, inputTailSize) \
  F(uint32_t, inputTailPos) F(uint32_t, meanVarRoundSize) F(uint32_t, meanVarTailSize) F(uint32_t, meanVarTailPos) \
  F(uint32_t, bshCurLength) F(uint32_t, bsCurLength) F(float, lastDimValueBack)
#define ASC_LAYER_NORM_SEPARATE_FIELDS(F) \
  F(uint32_t, aLength) F(uint32_t, rLength) F(uint32_t, halfAddRepeatTimes) F(uint32_t, rHeadLength) \
  F(float, k2Rec) F(float, k2RRec) F(uint32_t, inputXSize) F(uint32_t, meanVarSize) F(uint32_t, numberOfTmpBuf) \
  F(uint32_t, varianceTmpTensorPos) F(uint32_t, varianceTmpTensorSize) F(uint32_t, tmpBufSize) \
  F(uint32_t, oneTmpSize) F(uint32_t, firstTmpStartPos) F(uint32_t, secondTmpStartPos) \
  F(uint32_t, thirdTmpStartPos) F(uint32_t, loopRound) F(uint32_t, inputRoundSize) F(uint32_t, inputTailSize) \
  F(uint32_t, inputTailPos) F(uint32_t, meanVarRoundSize) F(uint32_t, meanVarTailSize) F(uint32_t, meanVarTailPos) \
  F(uint32_t, arCurLength) F(uint32_t, aCurLength) F(float, rValueBack)
#define ASC_LAYER_NORM_GRAD_FIELDS(F) \
  F(uint32_t, stackBufferSize) F(uint32_t, bLength) F(uint32_t, sLength) F(uint32_t, hLength) \
  F(uint32_t, originalHLength) F(uint32_t, oneCalSize) F(uint32_t, nohCalSize) F(uint32_t, loopNum) \
  F(uint32_t, tailSize) F(uint32_t, nohTailSize) F(uint32_t, tmpTensorBSHPos) F(uint32_t, tmpTensorBSHSize) \
  F(uint32_t, pdVarTensorPos) F(uint32_t, pdVarTensorSize) F(uint32_t, pdMeanTensorPos) \
  F(uint32_t, pdMeanTensorSize) F(uint32_t, x1TensorPos) F(uint32_t, x1TensorSize) F(uint32_t, x2TensorPos) \
  F(uint32_t, x2TensorSize) F(uint32_t, x3TensorPos) F(uint32_t, x3TensorSize) F(uint32_t, tmpTensorPos) \
  F(uint32_t, tmpTensorSize) F(uint32_t, tmpTensor1Pos) F(uint32_t, tmpTensor1Size) F(uint32_t, tmpTensor2Pos) \
  F(uint32_t, tmpTensor2Size) F(uint32_t, lastDimValueBack) F(uint32_t, lastDimValueBackMulTwo)
#define ASC_LAYER_NORM_GRAD_BETA_FIELDS(F) \
  F(uint32_t, stackBufferSize) F(uint32_t, bLength) F(uint32_t, sLength) F(uint32_t, hLength) \
  F(uint32_t, originalHLength) F(uint32_t, bshLength) F(uint32_t, bsLength) F(uint32_t, oneCalSize) \
  F(uint32_t, numberOfTmpBuf) F(uint32_t, loopRound) F(uint32_t, inputTailSize) F(uint32_t, inputTailPos) \
  F(uint32_t, bsTailSize) F(uint32_t, bshCurLength) F(uint32_t, bsCurLength) F(uint32_t, gammaTempTensorPos) \
  F(uint32_t, betaTempTensorPos) F(uint32_t, inputDyTmpTensorPos) F(uint32_t, resForGammaTmpTensorPos) \
  F(uint32_t, reserved)
#define ASC_TOPK_FIELDS(F) \
  F(uint32_t, tmpLocalSize) F(uint32_t, allDataSize) F(uint32_t, innerDataSize) F(uint32_t, sortRepeat) \
  F(int32_t, mrgSortRepeat) F(int32_t, kAlignFourBytes) F(int32_t, kAlignTwoBytes) F(int32_t, maskOffset) \
  F(int32_t, maskVreducev2FourBytes) F(int32_t, maskVreducev2TwoBytes) F(int32_t, mrgSortSrc1offset) \
  F(int32_t, mrgSortSrc2offset) F(int32_t, mrgSortSrc3offset) F(int32_t, mrgSortTwoQueueSrc1Offset) \
  F(int32_t, mrgFourQueueTailPara1) F(int32_t, mrgFourQueueTailPara2) F(int32_t, srcIndexOffset) \
  F(uint32_t, copyUbToUbBlockCount) F(int32_t, topkMrgSrc1MaskSizeOffset) F(int32_t, topkNSmallSrcIndexOffset) \
  F(uint32_t, vreduceValMask0) F(uint32_t, vreduceValMask1) F(uint32_t, vreduceIdxMask0) \
  F(uint32_t, vreduceIdxMask1) F(uint16_t, vreducehalfValMask0) F(uint16_t, vreducehalfValMask1) \
  F(uint16_t, vreducehalfValMask2) F(uint16_t, vreducehalfValMask3) F(uint16_t, vreducehalfValMask4) \
  F(uint16_t, vreducehalfValMask5) F(uint16_t, vreducehalfValMask6) F(uint16_t, vreducehalfValMask7)
#define ASC_PAD_FIELDS(F) \
  F(uint32_t, srcHeight) F(uint32_t, srcWidth) F(uint32_t, srcOriWidth) F(uint32_t, widthWithoutLastBlock) \
  F(uint32_t, blocksPerRow) F(uint32_t, heightTiling) F(uint32_t, heightFractal) F(uint32_t, heightFractalTail) \
  F(uint32_t, mainLoopOffset) F(uint32_t, tailBlockOffset) F(uint32_t, tmpBuffer1BlockNum) \
  F(uint32_t, tmpBuffer1RowNum) F(uint32_t, tmpBuffer2Offset) F(uint32_t, widthTiling) F(uint32_t, widthFractal) \
  F(uint32_t, widthFractalTail) F(uint32_t, widthFractalTailAlingned) F(uint32_t, brcbTiling) \
  F(uint32_t, brcbFractal) F(uint32_t, brcbFractalTail) F(uint32_t, maxRepeatTimes) \
  F(uint32_t, brcbTilingRepeatTimes) F(uint32_t, brcbTilingRepeatTimesTail) F(uint32_t, brcbFractalTailRepeatTimes) \
  F(uint32_t, brcbFractalTailRepeatTimesTail) F(uint32_t, reserved)
#define ASC_UNPAD_FIELDS(F) \
  F(uint32_t, srcHeight) F(uint32_t, srcWidth) F(uint32_t, tmpBuffer1BlockNum) F(uint32_t, tmpBuffer1RowNum) \
  F(uint32_t, tmpBuffer2Offset) F(uint32_t, widthTiling) F(uint32_t, widthFractal) F(uint32_t, widthFractalTail)
#define ASC_TRANSPOSE_FIELDS(F) \
  F(uint32_t, param0) F(uint32_t, param1) F(uint32_t, param2) F(uint32_t, param3) F(uint32_t, param4) \
  F(uint32_t, param5) F(uint32_t, param6) F(uint32_t, param7) F(uint32_t, param8) F(uint32_t, param9) \
  F(uint32_t, param10) F(uint32_t, param11) F(uint32_t, param12) F(uint32_t, param13) F(uint32_t, param14) \
  F(uint32_t, param15) F(uint32_t, param16) F(uint32_t, param17)

#define ASC_LIBRARY_TILINGS(X) \
  X(ConfusionTransposeTiling, ASC_TRANSPOSE_FIELDS) \
  X(SoftMaxTiling, ASC_SOFTMAX_FIELDS) \
  X(LogSoftMaxTiling, ASC_SOFTMAX_FIELDS) \
  X(RmsNormTiling, ASC_RMS_NORM_FIELDS) \
  X(LayerNormTiling, ASC_LAYER_NORM_FIELDS) \
  X(DeepNormTiling, ASC_LAYER_NORM_FIELDS) \
  X(LayerNormSeparateTiling, ASC_LAYER_NORM_SEPARATE_FIELDS) \
  X(LayerNormGradTiling, ASC_LAYER_NORM_GRAD_FIELDS) \
  X(LayerNormGradBetaTiling, ASC_LAYER_NORM_GRAD_BETA_FIELDS) \
  X(TopkTiling, ASC_TOPK_FIELDS) \
  X(PadTiling, ASC_PAD_FIELDS) \
  X(UnPadTiling, ASC_UNPAD_FIELDS)
// clang-format on

#define ASC_PLAIN_FIELD(type, name) type name = 0;
#define ASC_PLAIN_TILING(name, FIELDS) \
  namespace AscendC::tiling {          \
  struct name {                        \
    FIELDS(ASC_PLAIN_FIELD)            \
  };                                   \
  }                                    \
  using AscendC::tiling::name;
ASC_LIBRARY_TILINGS(ASC_PLAIN_TILING)
#undef ASC_PLAIN_TILING
#undef ASC_PLAIN_FIELD

namespace AscendC {
enum class ReducePattern : uint32_t { AR = 0, RA, R, ARA, ARAR, ARARA, RAR, RARA };
enum class TopKMode { TOPK_NORMAL, TOPK_NSMALL };
}  // namespace AscendC
