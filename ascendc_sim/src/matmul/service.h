// In a mixed kernel the vector cores make the Matmul calls, and their block's cube core carries them out.
#pragma once

#include "matmul/engine.h"

namespace ascendc_sim {

// On the cube core: carries out requests until all of its vector cores have left.
void serve_matmul(Site site);
void leave_matmul_service(const Core& vector);

struct Request {
  const char* call;
  Site site;
  pipe_t after;               // the vector core's pipe whose work the cube core must see
  bool keeps_sums = false;    // until this core's next request, no other may use L0C
  bool fills_tensor = false;  // in the Unified Buffer, so the cube core must see the work of MTE2 as well
};

// Has the cube core do the work. The simulation returns when it is done, but only a reply orders it.
void request(const Request& request, const std::function<void(Engine&)>& work);
void give_up_sums(const Core& vector);

// Where two vector cores share a product, the first asks for it. The second offers its tensor, and awaits the reply.
void offer_tensor(const Receiver& second, const char* call, Site site);
const Receiver& offered_tensor(const Core& first, const char* call, Site site);
void accept_offer(const char* call, Site site);  // on the cube core

// Replies arrive in order, on a line for each Matmul object.
void reply(const Core& vector, uint32_t line, pipe_t after, const char* call, Site site);
void await_reply(uint32_t line, const char* call, Site site);

// Reports two vector cores of a block whose matching calls write the same part of C. Their cube core writes for
// both, so to the race check they are one writer.
void compare_with_sibling(const Core& vector, const Problem& problem, const Destination& to, int64_t rows,
                          int64_t row_bytes, int64_t pitch, Site site);

// Part of the system workspace, through which data passes between a vector core and its cube core.
class Passage {
 public:
  const Global& reserve(int64_t bytes, Site site);

 private:
  Global area_;
};

}  // namespace ascendc_sim
