// ACL's start-up, devices, contexts and error reporting.
#include <set>

#include "acl/streams.h"
#include "instructions/numbers.h"

namespace ascendc_sim {
namespace {

struct Devices {
  bool initialised = false;
  bool finalised = false;
  int users = 0;
  char default_context = 0;
  std::set<aclrtContext> contexts;
};

Devices& devices() { return runtime().state<Devices>(); }

// What ACL keeps for each thread of the host.
struct HostThread {
  aclrtContext context = nullptr;
  aclError latest_code = ACL_SUCCESS;
  char latest_message[1024] = {};
};
thread_local HostThread host_thread;

aclError need_device(const AclCall& call, int64_t id) {
  if (id == 0) return ACL_SUCCESS;
  call.refuse("acl-misuse.device", ACL_ERROR_RT_INVALID_DEVICEID).with("device", id);
  return last_error();
}

aclError need_live_context(const AclCall& call, aclrtContext context) {
  if (devices().contexts.count(context) != 0) return ACL_SUCCESS;
  call.refuse("acl-misuse.handle", ACL_ERROR_RT_PARAM_INVALID).with("what", term("context"));
  return last_error();
}

}  // namespace

aclError last_error() { return host_thread.latest_code; }

aclError AclCall::fail(aclError code, const ErrorText& message) const {
  const ErrorText whole = name + " returned "_errmsg + std::to_string(code) + ": " + message;
  std::snprintf(host_thread.latest_message, sizeof host_thread.latest_message, "%s", whole.text.c_str());
  return host_thread.latest_code = code;
}

Finding AclCall::refuse(const char* finding, aclError code) const {
  fail(code, {finding});
  return std::move(Finding(finding, site).with("call", name).with("code", code));
}

aclError AclCall::need_context() const {
  if (!devices().finalised && devices().contexts.count(host_thread.context) != 0) return ACL_SUCCESS;
  refuse(host_thread.context == nullptr ? "acl-misuse.no-context" : "acl-misuse.after-reset",
         ACL_ERROR_RT_CONTEXT_NULL);
  return last_error();
}

aclError AclCall::need(const void* pointer, const char* parameter) const {
  if (pointer != nullptr) return ACL_SUCCESS;
  refuse("acl-misuse.null", ACL_ERROR_INVALID_PARAM).with("parameter", parameter);
  return last_error();
}

}  // namespace ascendc_sim

using namespace ascendc_sim;

aclError aclInit(const char*) {
  ASC_ACL_CALL;
  devices().finalised = false;
  return std::exchange(devices().initialised, true)
             ? call.fail(ACL_ERROR_REPEAT_INITIALIZE, "already initialised"_errmsg)
             : ACL_SUCCESS;
}

aclError aclFinalize() {
  ASC_ACL_CALL;
  drain_all_streams();
  devices().initialised = false;
  devices().finalised = true;
  return ACL_SUCCESS;
}

aclError aclrtGetDeviceCount(uint32_t* count) {
  ASC_ACL_CALL;
  ASC_RETURN_IF_FAILED(call.need(count, "count"));
  *count = 1;
  return ACL_SUCCESS;
}

aclError aclrtSetDevice(int32_t id) {
  ASC_ACL_CALL;
  ASC_RETURN_IF_FAILED(need_device(call, id));
  ++devices().users;
  devices().contexts.insert(host_thread.context = &devices().default_context);
  return ACL_SUCCESS;
}

aclError aclrtGetDevice(int32_t* id) {
  ASC_ACL_CALL;
  ASC_RETURN_IF_FAILED(call.need(id, "deviceId"));
  if (devices().contexts.count(host_thread.context) == 0)
    return call.fail(ACL_ERROR_RT_CONTEXT_NULL, "no device is set"_errmsg);
  *id = 0;
  return ACL_SUCCESS;
}

aclError aclrtResetDevice(int32_t id) {
  ASC_ACL_CALL;
  ASC_RETURN_IF_FAILED(need_device(call, id));
  drain_all_streams();
  if (devices().users > 0 && --devices().users == 0) devices().contexts.erase(&devices().default_context);
  return ACL_SUCCESS;
}

aclError aclrtGetDeviceInfo(uint32_t id, aclrtDevAttr attr, int64_t* value) {
  ASC_ACL_CALL;
  ASC_RETURN_IF_FAILED(need_device(call, id));
  ASC_RETURN_IF_FAILED(call.need(value, "value"));
  switch (attr) {
    case ACL_DEV_ATTR_AICORE_CORE_NUM:
    case ACL_DEV_ATTR_CUBE_CORE_NUM: *value = the_machine().chip.cube_cores; return ACL_SUCCESS;
    case ACL_DEV_ATTR_VECTOR_CORE_NUM: *value = the_machine().chip.vector_cores; return ACL_SUCCESS;
    case ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE: *value = ub_bytes(); return ACL_SUCCESS;
    case ACL_DEV_ATTR_L2_CACHE_SIZE: *value = the_machine().chip.l2_bytes; return ACL_SUCCESS;
    case ACL_DEV_ATTR_NPU_ARCH: *value = the_machine().chip.architecture; return ACL_SUCCESS;
  }
  call.refuse("not-simulated.name", ACL_ERROR_INVALID_PARAM)
      .with("name", term("device-attribute").with("number", static_cast<int64_t>(attr)));
  return last_error();
}

aclError aclrtGetRunMode(aclrtRunMode* mode) {
  ASC_ACL_CALL;
  ASC_RETURN_IF_FAILED(call.need(mode, "runMode"));
  *mode = the_machine().chip.shares_memory_with_host ? ACL_DEVICE : ACL_HOST;
  return ACL_SUCCESS;
}

// The run's own time limit, which the parent process keeps, is the only one.
aclError aclrtSetOpExecuteTimeOut(uint32_t) { return ACL_SUCCESS; }

aclError aclrtCreateContext(aclrtContext* context, int32_t id) {
  ASC_ACL_CALL;
  ASC_RETURN_IF_FAILED(call.need(context, "context"));
  ASC_RETURN_IF_FAILED(need_device(call, id));
  // Never freed, so that a stale handle is recognised.
  devices().contexts.insert(*context = host_thread.context = new char);
  return ACL_SUCCESS;
}

aclError aclrtDestroyContext(aclrtContext context) {
  ASC_ACL_CALL;
  ASC_RETURN_IF_FAILED(need_live_context(call, context));
  drain_all_streams();
  devices().contexts.erase(context);
  if (host_thread.context == context) host_thread.context = &devices().default_context;
  return ACL_SUCCESS;
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  ASC_ACL_CALL;
  ASC_RETURN_IF_FAILED(need_live_context(call, context));
  host_thread.context = context;
  return ACL_SUCCESS;
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  ASC_ACL_CALL;
  ASC_RETURN_IF_FAILED(call.need(context, "context"));
  *context = devices().contexts.count(host_thread.context) != 0 ? host_thread.context : nullptr;
  return *context != nullptr ? ACL_SUCCESS : call.fail(ACL_ERROR_RT_CONTEXT_NULL, "no device is set"_errmsg);
}

aclError aclrtPeekAtLastError(aclrtLastErrLevel) { return host_thread.latest_code; }
aclError aclrtGetLastError(aclrtLastErrLevel) { return std::exchange(host_thread.latest_code, ACL_SUCCESS); }
const char* aclGetRecentErrMsg() { return host_thread.latest_message; }
const char* aclrtGetSocName() { return the_machine().chip.soc.c_str(); }
float aclFloat16ToFloat(aclFloat16 value) { return widen_half(value); }
aclFloat16 aclFloatToFloat16(float value) { return half_bits(value); }

size_t aclDataTypeSize(aclDataType type) {
  switch (type) {
    case ACL_INT8:
    case ACL_UINT8:
    case ACL_HIFLOAT8:
    case ACL_FLOAT8_E5M2:
    case ACL_FLOAT8_E4M3FN:
    case ACL_FLOAT8_E8M0:
    case ACL_BOOL: return 1;
    case ACL_FLOAT16:
    case ACL_BF16:
    case ACL_INT16:
    case ACL_UINT16: return 2;
    case ACL_FLOAT:
    case ACL_INT32:
    case ACL_UINT32:
    case ACL_COMPLEX32: return 4;
    case ACL_DOUBLE:
    case ACL_INT64:
    case ACL_UINT64:
    case ACL_COMPLEX64: return 8;
    case ACL_COMPLEX128: return 16;
    default: return 0;
  }
}
