// Registering Matmul objects, and the calls that tell them what to multiply.
#include "machine/cross_core_flags.h"
#include "machine/finding.h"
#include "machine/machine.h"
#include "matmul/object.h"

namespace ascendc_sim {
namespace {

using Role = MatmulObject::Role;
using Objects = std::deque<MatmulObject>;

constexpr int64_t kMostServed = 4;

// Kernels that make their objects in a loop reuse these many.
constexpr size_t kMostKept = 64;

// Unique in the launch, since one cube core holds the matrices of several vector cores.
struct Versions {
  uint64_t latest = 0;
};

struct Registry {
  Objects objects;
  uint32_t made = 0;
};

Role role_of(const MatmulSpec& spec, const Core& core, Site site) {
  if (core.chip.is_coupled) return Role::Direct;
  if (core.launch->kernel.cubes_per_block == 0) {
    Finding("unsupported.matmul-without-cube", site);
    stop_core(Stop::Exception);
  }
  return core.kind == Core::Kind::Cube ? Role::Direct : spec.on_cube ? Role::Inert : Role::Client;
}

void make_object(MatmulHandle& handle, Site site) {
  const Core& core = core_at(site);
  Registry& registry = core.parts.get<Registry>();
  handle.id_ = ++registry.made;
  if (registry.objects.size() < kMostKept) registry.objects.push_back({{handle.spec_}});
  MatmulObject& object = registry.objects[(handle.id_ - 1) % kMostKept] = {{handle.spec_}};
  object.role = role_of(*handle.spec_, core, site);
  object.line = handle.id_;
  object.made_at = site;
  if (object.role != Role::Client) return;
  // The manual gives each served object two of the flags between cores.
  if (registry.made <= kMostServed)
    return note_hidden_flags(core, 2 * registry.made - 2, 2 * registry.made - 1, {"REGIST_MATMUL_OBJ", site});
  Finding("bad-parameter.range", site)
      .with("call", "REGIST_MATMUL_OBJ")
      .with("parameter", term("number-of-objects"))
      .with("value", registry.made)
      .with("least", 1)
      .with("most", kMostServed);
}

// A constant tiling overrides the given one, and may stand in for it.
TCubeTiling merged(const MatmulApiStaticTiling& constants, const TCubeTiling* given) {
  TCubeTiling tiling = given != nullptr ? *given : TCubeTiling();
#define ASC_FIELD(name) \
  if (constants.name >= 0) tiling.name = constants.name;
  ASC_CUBE_TILING_FIELDS(ASC_FIELD)
#undef ASC_FIELD
  if (given != nullptr) return tiling;
  tiling.M = tiling.singleCoreM;
  tiling.N = tiling.singleCoreN;
  tiling.Ka = tiling.Kb = tiling.singleCoreK;
  tiling.isBias = 1;
  return tiling;
}

constexpr const char* kSetters[] = {"SetTensorA",     "SetTensorB",      "SetBias",
                                    "SetQuantVector", "SetTensorScaleA", "SetTensorScaleB"};

Matrix& accept_input(MatmulObject& object, MatmulInput which, bool transposed, bool on_chip, Site site) {
  const MatmulSpec& spec = *object.spec;
  const char* call = kSetters[static_cast<int>(which)];
  const MatrixSpec* const types[] = {&spec.a, &spec.b, &spec.bias, &spec.bias, &spec.scale_a, &spec.scale_b};
  const MatrixSpec& type = *types[static_cast<int>(which)];
  if (transposed && !type.may_transpose) {
    Finding("bad-parameter.matmul-transpose", site)
        .with("call", call)
        .with("matrix", which == MatmulInput::A ? "A" : "B");
  } else if (which != MatmulInput::Scales && on_chip == (type.position == TPosition::GM)) {
    Finding("bad-parameter.matmul-position", site)
        .with("call", call)
        .with("given", on_chip ? "LocalTensor" : "GlobalTensor")
        .with("position", name_of(type.position));
  } else if (which == MatmulInput::Bias && (object.tiling.isBias == 0 || !object.config().enableSetBias)) {
    Finding("bad-parameter.matmul-bias", site);
  }
  Matrix* const matrices[] = {&object.a, &object.b, &object.bias, &object.scales, &object.scale_a, &object.scale_b};
  Matrix& matrix = *matrices[static_cast<int>(which)];
  matrix = {
      {}, {}, true, transposed != (type.format == CubeFormat::COLUMN_MAJOR), on_chip && current_chip().has_950_cube()};
  if (which != MatmulInput::Bias && which != MatmulInput::Scales) object.restart();
  return matrix;
}

// The cube core cannot read a vector core's memory, so the tensor goes by way of global memory.
void send_to_cube(const Global& passage, const Local& tensor, const char* call, Site site) {
  Instruction copy(call, Instruction::Kind::Copy, PIPE_MTE3, site);
  const Access& to = copy.add("dst", Use::Write, passage, tensor.bytes_, 1);
  const Access& from = copy.add("src", Use::Read, tensor, tensor.bytes_, 1);
  // All of the tensor is sent, but the product may use only a part.
  const std::function<void(const Instruction::Dependency&)> none = [](const Instruction::Dependency&) {};
  copy.dependencies = &none;
  if (from.memory == Hardware::L1) order_pipes(copy.core, PIPE_MTE1, PIPE_MTE3, call, site);
  pipe_barrier(PIPE_MTE3, site);
  if (copy.issue()) std::memcpy(copy.data(to), copy.data(from), tensor.bytes_);
}

}  // namespace

void refuse_on_a_cube(const char* name, Site site) {
  if (core_at(site).has_cube()) refuse_as_not_simulated(name, site);
}

void MatmulObject::restart() {
  uint64_t& versions = running_core->launch->parts.get<Versions>().latest;
  a.version = ++versions;
  b.version = ++versions;
  next_block = 0;
}

MatmulObject* object_of(const MatmulHandle& handle, const char* call, Site site) {
  const Core& core = core_at(site);
  if (role_of(*handle.spec_, core, site) == Role::Inert) return nullptr;
  Objects& objects = core.parts.get<Registry>().objects;
  const size_t index = (handle.id_ - 1) % kMostKept;
  if (handle.id_ == 0 || index >= objects.size() || objects[index].line != handle.id_ ||
      objects[index].role == Role::Closed) {
    Finding("bad-parameter.matmul-unregistered", site).with("call", call);
    stop_core(Stop::Exception);
  }
  return &objects[index];
}

MatmulSession::MatmulSession(const MatmulHandle& first, const void* workspace, Site site) : site_(site) {
  const Core& core = core_at(site);
  is_client_ = role_of(*first.spec_, core, site) == Role::Client;
  served = core.kind == Core::Kind::Cube && !first.spec_->on_cube && core.launch->kernel.vectors_per_block > 0;
  if (!is_client_ && !served) return;
  if (first.spec_->constants.cfg.enableMixDualMaster) refuse_as_not_simulated("enableMixDualMaster", site);
  const Allocation* allocation = device_memory().allocation_near(reinterpret_cast<uint64_t>(workspace));
  if (is_client_ && (allocation == nullptr || allocation->bytes < current_chip().system_workspace_bytes))
    Finding("gm-invalid-pointer.matmul-workspace", site).with("bytes", current_chip().system_workspace_bytes);
  if (served) serve_matmul(site);
}

MatmulSession::~MatmulSession() {
  if (!is_client_) return;
  const Core& core = core_at(site_);
  for (MatmulObject& object : core.parts.get<Registry>().objects) {
    object.await_replies(object.replies, "REGIST_MATMUL_OBJ", site_);
    object.role = Role::Closed;
  }
  leave_matmul_service(core);
}

void MatmulSession::enrol(MatmulHandle& object) { make_object(object, site_); }

void MatmulHandle::Init(const TCubeTiling* tiling, AscendC::TPipe*, Site site) {
  if (id_ == 0 && core_at(site).has_cube()) make_object(*this, site);
  MatmulObject* object = object_of(*this, "Init", site);
  if (object == nullptr) return;
  object->tiling = merged(spec_->constants, tiling);
  object->c_pitch = 0;
  object->restart();
  check_tiling(*object, site);
}

void MatmulHandle::SetOrgShape(int orgM, int orgN, int orgKa, int orgKb, int orgKc, Site site) {
  MatmulObject* object = object_of(*this, "SetOrgShape", site);
  if (object == nullptr) return;
  TCubeTiling& tiling = object->tiling;
  std::tie(tiling.M, tiling.N, tiling.Ka, tiling.Kb, object->c_pitch) = std::tie(orgM, orgN, orgKa, orgKb, orgKc);
  object->restart();
}

void MatmulHandle::SetTail(int tailM, int tailN, int tailK, Site site) {
  MatmulObject* object = object_of(*this, "SetTail", site);
  if (object == nullptr) return;
  if (tailM != -1) object->tiling.singleCoreM = tailM;
  if (tailN != -1) object->tiling.singleCoreN = tailN;
  if (tailK != -1) object->tiling.singleCoreK = tailK;
  object->restart();
}

void MatmulHandle::DisableBias(Site site) {
  if (MatmulObject* object = object_of(*this, "DisableBias", site)) object->bias = {};
}

void MatmulHandle::SetQuantScalar(uint64_t quantScalar, Site site) {
  MatmulObject* object = object_of(*this, "SetQuantScalar", site);
  if (object == nullptr) return;
  object->scale = quantScalar;
  object->scales = {};
}

void MatmulHandle::SetHF32(bool enableHF32, int32_t transMode, Site site) {
  if (MatmulObject* object = object_of(*this, "SetHF32", site))
    std::tie(object->hf32, object->hf32_ties_to_zero) = std::pair(enableHF32, transMode == 1);
}

void MatmulHandle::SetUserDefInfo(uint64_t tilingPtr, Site site) {
  if (MatmulObject* object = object_of(*this, "SetUserDefInfo", site)) object->callback_info = tilingPtr;
}

void MatmulHandle::SetSelfDefineData(uint64_t dataPtr, Site site) {
  if (MatmulObject* object = object_of(*this, "SetSelfDefineData", site)) object->callback_data = dataPtr;
}

void MatmulHandle::set_workspace(const Global& workspace, Site site) {
  if (MatmulObject* object = object_of(*this, "SetWorkspace", site)) object->workspace = workspace;
}

void MatmulHandle::set_input(MatmulInput which, const Global& tensor, bool transposed, Site site) {
  MatmulObject* object = object_of(*this, kSetters[static_cast<int>(which)], site);
  if (object == nullptr) return;
  Matrix& matrix = accept_input(*object, which, transposed, false, site);
  matrix.global = tensor;
  matrix.fingerprint = tensor.address_;
}

void MatmulHandle::set_input(MatmulInput which, const Local& tensor, bool transposed, Site site) {
  const char* call = kSetters[static_cast<int>(which)];
  MatmulObject* object = object_of(*this, call, site);
  if (object == nullptr) return;
  Matrix& matrix = accept_input(*object, which, transposed, true, site);
  if (object->role == Role::Direct && memory_of(core_at(site), tensor) != Hardware::UB) {
    matrix.resident = tensor;
    return;
  }
  matrix.global = object->passages[static_cast<int>(which)].reserve(tensor.bytes_, site);
  send_to_cube(matrix.global, tensor, call, site);
  matrix.fingerprint =
      std::hash<std::string_view>()({reinterpret_cast<const char*>(matrix.global.address_), tensor.bytes_});
}

}  // namespace ascendc_sim
