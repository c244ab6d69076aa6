// LocalTensor and GlobalTensor: typed views whose every access goes through the runtime.
#pragma once

#include <cstddef>

#include "ascendc_sim/constants.h"
#include "ascendc_sim/data_format.h"
#include "ascendc_sim/dtype.h"
#include "ascendc_sim/language.h"

namespace AscendC {

enum class TPosition : uint8_t {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  SPM,
  SHM = SPM,
  TSCM,
  C2PIPE2GM,
  C2PIPE2LOCAL,
  MAX
};
using QuePosition = TPosition;

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };
enum class CacheMode { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT = 4 };
enum class CacheRwMode { READ = 1, WRITE = 2, RW = 3 };

constexpr int K_MAX_DIM = 8;

struct ShapeInfo {
  ShapeInfo() = default;
  ShapeInfo(uint8_t dims, const uint32_t sizes[], DataFormat format = DataFormat::ND)
      : ShapeInfo(dims, sizes, dims, sizes, format) {}
  ShapeInfo(uint8_t dims, const uint32_t sizes[], uint8_t originalDims, const uint32_t originalSizes[],
            DataFormat format);

  uint8_t shapeDim = 0;
  uint8_t originalShapeDim = 0;
  uint32_t shape[K_MAX_DIM] = {};
  uint32_t originalShape[K_MAX_DIM] = {};
  DataFormat dataFormat = DataFormat::ND;
};

uint64_t GetShapeSize(const ShapeInfo& shapeInfo);

}  // namespace AscendC

namespace ascendc_sim {

struct Allocation;

// The part of a LocalTensor that is no template.
struct Local {
  int64_t address_ = 0;
  uint32_t bytes_ = 0;
  uint32_t buffer_ = 0;         // 0: the tensor was never given memory
  DType dtype_ = DType::Other;  // only so that the stepper can show its values
};

// The untyped part of a GlobalTensor.
struct Global {
  uint64_t address_ = 0;
  uint64_t bytes_ = 0;
  Allocation* allocation_ = nullptr;  // found once, so that an index gone astray still names its argument
  bool bypasses_l2_ = false;
  bool has_size_ = false;
};

// For the assertions that CANN makes as it compiles. The runtime asks the chip's description.
constexpr AscendC::Hardware physical_memory(AscendC::TPosition position) {
  using P = AscendC::TPosition;
  using H = AscendC::Hardware;
  switch (position) {
    case P::GM:
    case P::CO2: return H::GM;
    case P::A1:
    case P::B1:
    case P::C1:
    case P::SPM:
    case P::TSCM: return H::L1;
    case P::A2: return H::L0A;
    case P::B2: return H::L0B;
    case P::CO1: return H::L0C;
    case P::C2: return H::BIAS;
    case P::C2PIPE2GM: return H::FIXBUF;
    default: return H::UB;
  }
}

// CANN keeps a LocalTensor's place in its public member `address_`, and shipped kernels assign to the fields. Each of
// these lies just after the Local that it belongs to.
enum class PlaceField { Position, Address, Bytes };
void set_place(Local& tensor, PlaceField field, uint32_t value, Site site);
uint32_t place_of(const Local& tensor, PlaceField field, Site site);

struct SitedValue {
  ASC_API SitedValue(uint32_t given, ASC_SITE) : value(given), where(site) {}
  uint32_t value;
  Site where;
};

template <PlaceField field>
struct PlaceMember {
  ASC_API void operator=(SitedValue given) { set_place(*((Local*)this - 1), field, given.value, given.where); }
  ASC_API operator uint32_t() const { return place_of(*((const Local*)this - 1), field, {}); }
};

union Place {
  PlaceMember<PlaceField::Position> logicPos;
  PlaceMember<PlaceField::Address> bufferAddr;
  PlaceMember<PlaceField::Bytes> dataLen;
};

// Marks our own conversions, so that no tensor can be made from one of another type.
struct Untyped {};

// An index that remembers its line: operators cannot take the hidden site parameter.
struct SitedIndex {
  ASC_API SitedIndex(int64_t index, ASC_SITE) : value(index), where(site) {}
  int64_t value;
  Site where;
};

// A lasting copy, so that a tensor need carry only a pointer.
const AscendC::ShapeInfo* keep_shape(const AscendC::ShapeInfo& shape);
AscendC::ShapeInfo shape_of(const AscendC::ShapeInfo* kept, Site site);
// A getter is called for what nothing has set.
void note_unset(const char* getter, const char* setter, Site site);
void bind_global(Global& tensor, const __gm__ void* pointer, uint64_t bytes);
void declare_static(Local& tensor, AscendC::TPosition position, uint32_t address, uint64_t bytes, Site site);
// For a form of a call that the simulator lacks, where only a value tells it from the others.
[[noreturn]] void refuse_form(const char* call, Site site);
void note_allocator(AscendC::Hardware memory, Site site);
AscendC::TPosition position_of(const Local& tensor, Site site);
void set_user_tag(const Local& tensor, int32_t tag, Site site);
int32_t user_tag_of(const Local& tensor, Site site);
void* pointer_to(const Local& tensor, int64_t offset, Site site);
void read_scalar(const Local& tensor, int64_t index, void* value, uint32_t bytes, Site site);
void read_scalar(const Global& tensor, int64_t index, void* value, uint32_t bytes, Site site);
void write_scalar(const Local& tensor, int64_t index, const void* value, uint32_t bytes, Site site);
void write_scalar(const Global& tensor, int64_t index, const void* value, uint32_t bytes, Site site);

}  // namespace ascendc_sim

namespace AscendC {

template <typename T>
using PrimT = T;
using TTagType = int32_t;

using TBufHandle = uint8_t*;

struct TBuffAddr {
  uint32_t dataLen;
  uint32_t bufferAddr;
  TBufHandle bufferHandle;
  uint8_t logicPos;
};

template <typename T>
class LocalTensor : public ascendc_sim::Local {
 public:
  using PrimType = T;

  ASC_API constexpr LocalTensor() : Local{0, 0, 0, ascendc_sim::kDType<T>} {}
  ASC_API LocalTensor(ascendc_sim::Untyped, const ascendc_sim::Local& untyped) : Local(untyped) {
    dtype_ = ascendc_sim::kDType<T>;
  }
  ASC_API LocalTensor(TPosition position, uint32_t address, uint32_t count, ASC_SITE) : LocalTensor() {
    ascendc_sim::declare_static(*this, position, address, count * sizeof(T) / ascendc_sim::kPerUnit<T>, site);
  }

  // The expressions of operators.h, such as a + b.
  template <typename Expression, typename = typename Expression::IsTensorExpression>
  ASC_API void operator=(const Expression& expression) {
    expression.assign_to(*this);
  }
  ASC_API LocalTensor operator[](uint32_t offset) const {
    LocalTensor rest = *this;
    const uint64_t skipped = offset * sizeof(T) / ascendc_sim::kPerUnit<T>;
    rest.Local::address_ += skipped;
    rest.bytes_ = skipped < bytes_ ? bytes_ - skipped : 0;
    return rest;
  }
  ASC_API __ubuf__ T& operator()(ascendc_sim::SitedIndex index) const {
    return *(__ubuf__ T*)(ascendc_sim::pointer_to(*this, index.value * sizeof(T), index.where));
  }
  ASC_API T GetValue(uint32_t index, ASC_SITE) const {
    T value;
    ascendc_sim::read_scalar(*this, index, &value, sizeof(T), site);
    return value;
  }
  template <typename U>
  ASC_API void SetValue(uint32_t index, U value, ASC_SITE) const {
    const T stored = static_cast<T>(value);
    ascendc_sim::write_scalar(*this, index, &stored, sizeof(T), site);
  }
  template <typename U>
  ASC_API LocalTensor<U> ReinterpretCast() const {
    return LocalTensor<U>(ascendc_sim::Untyped(), *this);
  }
  ASC_API uint64_t GetPhyAddr(uint32_t offset = 0, ASC_SITE) const {
    return reinterpret_cast<uint64_t>(
        ascendc_sim::pointer_to(*this, offset * sizeof(T) / ascendc_sim::kPerUnit<T>, site));
  }
  ASC_API int32_t GetPosition(ASC_SITE) const { return static_cast<int32_t>(ascendc_sim::position_of(*this, site)); }
  ASC_API uint32_t GetSize() const { return bytes_ * ascendc_sim::kPerUnit<T> / sizeof(T); }
  ASC_API uint32_t GetLength() const { return bytes_; }
  ASC_API void SetSize(uint32_t count) { bytes_ = count * sizeof(T) / ascendc_sim::kPerUnit<T>; }
  ASC_API void SetBufferLen(uint32_t bytes) { bytes_ = bytes; }
  ASC_API void SetUserTag(TTagType tag, ASC_SITE) { ascendc_sim::set_user_tag(*this, tag, site); }
  ASC_API TTagType GetUserTag(ASC_SITE) const { return ascendc_sim::user_tag_of(*this, site); }
  template <typename U>
  ASC_API void SetAddrWithOffset(LocalTensor<U>& src, uint32_t offset) {
    static_cast<Local&>(*this) = src[offset];
    dtype_ = ascendc_sim::kDType<T>;
  }
  ASC_API void SetAddr(const TBuffAddr& address, ASC_SITE) {
    ascendc_sim::declare_static(*this, TPosition{address.logicPos}, address.bufferAddr, address.dataLen, site);
  }
  ASC_API void InitBuffer(uint32_t bufferOffset, uint32_t bufferSize, ASC_SITE) {
    ascendc_sim::set_place(*this, ascendc_sim::PlaceField::Address, bufferOffset, site);
    ascendc_sim::set_place(*this, ascendc_sim::PlaceField::Bytes, bufferSize * sizeof(T), site);
  }
  ASC_API void SetShapeInfo(const ShapeInfo& shapeInfo) { shape_ = ascendc_sim::keep_shape(shapeInfo); }
  ASC_API ShapeInfo GetShapeInfo(ASC_SITE) const { return ascendc_sim::shape_of(shape_, site); }

  union {
    const ShapeInfo* shape_ = nullptr;
    ascendc_sim::Place address_;
  };
};

template <typename T>
class GlobalTensor : public ascendc_sim::Global {
 public:
  using PrimType = T;

  GlobalTensor() = default;
  ASC_API GlobalTensor(ascendc_sim::Untyped, const ascendc_sim::Global& untyped) : Global(untyped) {}

  ASC_API void SetGlobalBuffer(__gm__ T* buffer, uint64_t count) {
    ascendc_sim::bind_global(*this, buffer, count * sizeof(T) / ascendc_sim::kPerUnit<T>);
    has_size_ = true;
  }
  ASC_API void SetGlobalBuffer(__gm__ T* buffer) {
    ascendc_sim::bind_global(*this, buffer, 0);
    has_size_ = false;
  }
  ASC_API GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor rest = *this;
    const uint64_t skipped = offset * sizeof(T) / ascendc_sim::kPerUnit<T>;
    rest.address_ += skipped;
    rest.bytes_ = skipped < bytes_ ? bytes_ - skipped : 0;
    return rest;
  }
  ASC_API __gm__ T& operator()(uint64_t index) const { return *GetPhyAddr(index); }
  ASC_API T GetValue(uint64_t index, ASC_SITE) const {
    std::remove_const_t<T> value;
    ascendc_sim::read_scalar(*this, index, &value, sizeof(T), site);
    return value;
  }
  ASC_API void SetValue(uint64_t index, T value, ASC_SITE) {
    ascendc_sim::write_scalar(*this, index, &value, sizeof(T), site);
  }
  template <typename U>
  ASC_API GlobalTensor<U> ReinterpretCast() const {
    static_assert(sizeof(U) == 0 || ASC_ARCHITECTURE == 3510, "ascendc:unsupported.global-reinterpret");
    return {ascendc_sim::Untyped(), *this};
  }
  template <CacheRwMode = CacheRwMode::RW>
  ASC_API void SetL2CacheHint(CacheMode mode) {
    bypasses_l2_ = mode == CacheMode::CACHE_MODE_DISABLE;
  }
  ASC_API const __gm__ T* GetPhyAddr() const { return GetPhyAddr(0); }
  ASC_API __gm__ T* GetPhyAddr(uint64_t offset) const {
    return reinterpret_cast<__gm__ T*>(address_ + offset * sizeof(T) / ascendc_sim::kPerUnit<T>);
  }
  ASC_API uint64_t GetSize(ASC_SITE) const {
    if (!has_size_) ascendc_sim::note_unset("GetSize", "SetGlobalBuffer(buffer, size)", site);
    return bytes_ * ascendc_sim::kPerUnit<T> / sizeof(T);
  }
  ASC_API void SetShapeInfo(const ShapeInfo& shapeInfo) { shape_ = ascendc_sim::keep_shape(shapeInfo); }
  ASC_API ShapeInfo GetShapeInfo(ASC_SITE) const { return ascendc_sim::shape_of(shape_, site); }

  const ShapeInfo* shape_ = nullptr;
};

// Hands out addresses upward from 0 and never frees: the memory model of kernels without a TPipe.
template <Hardware hard = Hardware::UB>
class LocalMemAllocator {
 public:
  ASC_API LocalMemAllocator(ASC_SITE) { ascendc_sim::note_allocator(hard, site); }
  ASC_API uint32_t GetCurAddr() const { return next_; }
  template <TPosition position, typename T>
  ASC_API LocalTensor<T> Alloc(uint32_t count, ASC_SITE) {
    static_assert(ascendc_sim::physical_memory(position) == hard && hard != Hardware::GM,
                  "ascendc:unsupported.allocator-position");
    const LocalTensor<T> tensor(position, next_, count, site);
    next_ += (tensor.GetLength() + kAlignment - 1) / kAlignment * kAlignment;
    return tensor;
  }
  template <TPosition position, typename T, uint32_t count>
  ASC_API LocalTensor<T> Alloc(ASC_SITE) {
    return Alloc<position, T>(count, site);
  }
  template <typename T>
  ASC_API LocalTensor<T> Alloc(uint32_t count, ASC_SITE) {
    return Alloc<kPositions[static_cast<int>(hard)], T>(count, site);
  }
#if !ASC_HAS_CANN(900)
  // This release takes a count of any other type for a layout.
  template <typename T, typename Count>
  ASC_API LocalTensor<T> Alloc(const Count&) {
    ASC_SINCE_9_0(T, Alloc<T>(int), Alloc<T>(static_cast<uint32_t>(count)));
    return {};
  }
#endif
  template <typename T, uint32_t count>
  ASC_API LocalTensor<T> Alloc(ASC_SITE) {
    return Alloc<T>(count, site);
  }

 private:
  static constexpr TPosition kPositions[static_cast<int>(Hardware::MAX)] = {
      TPosition::GM, TPosition::VECCALC, TPosition::A1, TPosition::A2,
      TPosition::B2, TPosition::CO1,     TPosition::C2, TPosition::C2PIPE2GM};
  static constexpr uint32_t kAlignment = hard <= Hardware::L1 ? 32 : hard <= Hardware::L0B ? 512 : 64;
  uint32_t next_ = 0;
};

}  // namespace AscendC

// Where the instructions are whose dtypes and forms differ on Ascend 950.
#if ASC_ARCHITECTURE == 3510
#include "ascendc_sim/ascend950/instructions.h"
#define ASC_UNIT ascendc_sim::ascend950
#else
#define ASC_UNIT ascendc_sim
#endif
