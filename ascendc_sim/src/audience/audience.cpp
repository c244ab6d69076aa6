#include "audience/audience.h"

#include "audience/chorus.h"
#include "checks/core/checks.h"
#include "checks/core/definedness.h"
#include "checks/core/local_races.h"
#include "checks/core/lost_loads.h"
#include "checks/core/overlap.h"
#include "checks/core/static_tensors.h"
#include "checks/cross_core/global_races.h"
#include "checks/cross_core/neighbours.h"
#include "checks/cross_core/same_tile.h"
#include "checks/cross_core/scalar_cache.h"
#include "checks/cross_core/signals.h"
#include "machine/neighbours.h"
#include "timing/cost_model.h"
#include "trace/activity.h"
#include "trace/footprints.h"
#include "trace/trace.h"

namespace ascendc_sim {
namespace {

// They hear every core.
struct OfLaunch {
  MeetingOrder order;
  SpoiledStores spoiled_stores;
  SignalCheck signals;
  GlobalRaceCheck global_races{order};
  ScalarCacheCheck scalar_cache{order};
  SameTileCheck same_tile;
  std::unique_ptr<NeighbourCheck> neighbours = make_neighbour_check != nullptr ? make_neighbour_check(order) : nullptr;
  CostModel cost_model;
  Footprints footprints;
  Activity activity;
  std::unique_ptr<LaunchListener> buffer_map = make_buffer_map();
  std::unique_ptr<LaunchListener> steps = make_steps();
};

// Kept in a core's slot, so that they reuse their memory from launch to launch.
struct OfCore {
  explicit OfCore(OfLaunch& shared)
      : definedness(shared.spoiled_stores),
        chorus(order, static_tensors, overlap, local_races, shared.global_races, shared.scalar_cache, definedness,
               lost_loads, shared.same_tile, shared.cost_model, shared.footprints, shared.activity) {}

  std::unique_ptr<Listener> addresses = make_address_check();
  std::unique_ptr<Listener> buffer_states = make_buffer_state_check();
  std::unique_ptr<Listener> flags = make_flag_check();
  Order order;
  StaticTensorCheck static_tensors;
  OverlapCheck overlap;
  LocalRaceCheck local_races{order};
  DefinednessCheck definedness;
  LostLoadCheck lost_loads;
  // Checks come in the order in which one fault causes the next, so the cause is told first.
  Chorus<Order, StaticTensorCheck, OverlapCheck, LocalRaceCheck, GlobalRaceCheck, ScalarCacheCheck, DefinednessCheck,
         LostLoadCheck, SameTileCheck, CostModel, Footprints, Activity>
      chorus;
};

bool wants_steps(const Launch& launch) { return launch.machine.settings.steps > 0; }

class FullAudience : public Audience {
  std::vector<LaunchListener*> listeners_for(const Launch& launch) override {
    std::vector<LaunchListener*> chosen{&all_.order,        &all_.spoiled_stores, &all_.signals,    &all_.global_races,
                                        &all_.scalar_cache, &all_.same_tile,      &all_.cost_model, &all_.footprints,
                                        &all_.activity,     all_.buffer_map.get()};
    if (wants_steps(launch)) chosen.push_back(all_.steps.get());
    return chosen;
  }

  void subscribe_to(Core& core) override {
    Subscribers& list = core.subscribers;
    if (core.launch->machine.settings.only_estimates)
      return list.add(all_.cost_model, {Topic::Instructions, Topic::Sync, Topic::Meetings});
    std::optional<OfCore>& own = core.slot_parts.get<std::optional<OfCore>>();
    if (!own) {
      core.slot_parts.get<UnwrittenOfSlot>().check = &own.emplace(all_).definedness;
      // For the checks of threads, which judge each access as it happens.
      core.slot_parts.get<const DefinednessCheck*>() = &own->definedness;
      core.slot_parts.get<const MeetingOrder*>() = &all_.order;
    }
    all_.order.attach(core, own->order);
    list.add(all_.order, {Topic::Meetings});
    list.add(*own->addresses, {Topic::Suspects});
    list.add(*own->buffer_states, {Topic::Suspects, Topic::Buffers});
    list.add(*own->flags, {Topic::Flags});
    if (core.chip.has_950_cube()) list.add_without_lifetimes(all_.order, {Topic::Sync});
    NeighbourCheck* const neighbours = has_neighbours(*core.launch) ? all_.neighbours.get() : nullptr;
    if (neighbours != nullptr) {
      neighbours->attach(core, own->definedness, own->local_races);
      list.add(*neighbours, {Topic::Instructions, Topic::Meetings});
    }
    own->chorus.subscribe_to(core);
    if (neighbours != nullptr) list.add_without_lifetimes(*neighbours, {Topic::Memory});
    list.add_without_lifetimes(own->static_tensors, {Topic::Flags});
    list.add_without_lifetimes(all_.cost_model, {Topic::Meetings});
    list.add(*all_.buffer_map, {});
    if (wants_steps(*core.launch))
      list.add(*all_.steps,
               {Topic::Instructions, Topic::Sync, Topic::Meetings, Topic::Queues, Topic::Memory, Topic::Buffers});
  }

  Clock& clock() override { return all_.cost_model; }
  std::unique_ptr<Audience> another() const override { return make_audience(); }

  OfLaunch all_;
};

}  // namespace

std::unique_ptr<Audience> make_audience() { return std::make_unique<FullAudience>(); }

}  // namespace ascendc_sim
