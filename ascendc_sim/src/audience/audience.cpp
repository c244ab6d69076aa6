#include "audience/audience.h"

#include "checks/core/checks.h"
#include "checks/cross_core/checks.h"
#include "checks/spoiled_stores.h"
#include "machine/machine.h"
#include "timing/cost_model.h"
#include "trace/trace.h"

namespace ascendc_sim {
namespace {

// Kept in a core's slot, so that they reuse their memory from launch to launch.
struct OwnChecks {
  Order order;
  std::unique_ptr<Listener> addresses = make_address_check();
  std::unique_ptr<Listener> buffer_states = make_buffer_state_check();
  std::unique_ptr<Listener> flags = make_flag_check();
  std::unique_ptr<Listener> static_tensors = make_static_tensor_check();
  std::unique_ptr<Listener> overlap = make_overlap_check();
  std::unique_ptr<Listener> local_races = make_local_race_check(order);
  std::unique_ptr<Listener> definedness;
  std::unique_ptr<Listener> lost_loads = make_lost_load_check();
};

bool wants_steps(const Launch& launch) { return launch.machine.settings.steps > 0; }

class FullAudience : public Audience {
  std::vector<LaunchListener*> listeners_for(const Launch& launch) override {
    std::vector<LaunchListener*> chosen{
        &order_,          &spoiled_stores_,  signals_.get(),    global_races_.get(), scalar_cache_.get(),
        same_tile_.get(), cost_model_.get(), footprints_.get(), activity_.get(),     buffer_map_.get()};
    if (wants_steps(launch)) chosen.push_back(steps_.get());
    return chosen;
  }

  // Checks come in the order in which one fault causes the next, so the cause is told first.
  void subscribe_to(Core& core) override {
    OwnChecks& own = core.slot_parts.get<OwnChecks>();
    if (!own.definedness) own.definedness = make_definedness_check(spoiled_stores_);
    order_.attach(core, own.order);
    Subscribers& all = core.subscribers;
    all.add(own.order, {Topic::Sync});
    all.add(order_, {Topic::Meetings});
    all.add(*own.addresses, {Topic::Instructions});
    all.add(*own.buffer_states, {Topic::Instructions, Topic::Buffers});
    all.add(*own.flags, {Topic::Flags});
    all.add(*own.static_tensors, {Topic::Instructions, Topic::Sync, Topic::Memory, Topic::Flags});
    all.add(*own.overlap, {Topic::Instructions});
    all.add(*own.local_races, {Topic::Instructions});
    all.add(*global_races_, {Topic::Instructions});
    all.add(*scalar_cache_, {Topic::Instructions});
    all.add(*own.definedness, {Topic::Instructions, Topic::Memory});
    all.add(*own.lost_loads, {Topic::Instructions});
    all.add(*same_tile_, {Topic::Instructions});
    all.add(*cost_model_, {Topic::Instructions, Topic::Sync, Topic::Meetings});
    all.add(*footprints_, {Topic::Instructions});
    all.add(*activity_, {Topic::Instructions, Topic::Sync});
    all.add(*buffer_map_, {});
    if (wants_steps(*core.launch)) all.add(*steps_, {Topic::Instructions, Topic::Sync, Topic::Meetings, Topic::Queues});
  }

  Clock& clock() override { return *cost_model_; }

  MeetingOrder order_;
  SpoiledStores spoiled_stores_;
  std::unique_ptr<LaunchListener> signals_ = make_signal_check();
  std::unique_ptr<LaunchListener> global_races_ = make_global_race_check(order_);
  std::unique_ptr<LaunchListener> scalar_cache_ = make_scalar_cache_check(order_);
  std::unique_ptr<LaunchListener> same_tile_ = make_same_tile_check();
  std::unique_ptr<TimeEstimator> cost_model_ = make_cost_model();
  std::unique_ptr<LaunchListener> footprints_ = make_footprints();
  std::unique_ptr<LaunchListener> activity_ = make_activity();
  std::unique_ptr<LaunchListener> buffer_map_ = make_buffer_map();
  std::unique_ptr<LaunchListener> steps_ = make_steps();
};

}  // namespace

std::unique_ptr<Audience> make_audience() { return std::make_unique<FullAudience>(); }

}  // namespace ascendc_sim
