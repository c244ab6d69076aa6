#include "timing/replay.h"

#include <limits>

#include "machine/machine.h"
#include "timing/launch_costs.h"

namespace ascendc_sim {
namespace {

// How far a core may run ahead of the others.
constexpr double kLeadCycles = 1024;

}  // namespace

void Replay::reset(const Launch& launch) {
  stage_.launch = &launch;
  stage_.cost = costs_of(launch);
  stage_.memory.reset(launch);
  stage_.timeline.reset(launch);
  stage_.profile.reset();
  stage_.meetings.clear();
  is_early_ = false;
  seated_ = 0;
  unseated_.clear();
  players_.clear();
  turns_ = {};
  at_meetings_.clear();
  out_of_tape_.clear();
  free_seats_ = {};
  end_ = 0;
}

void Replay::play() {
  for (const Seated player : std::exchange(out_of_tape_, {})) give_turn(player, player->time());
  while (fill_seats() && !turns_.empty()) take_turn();
}

void Replay::play_early() {
  is_early_ = true;
  stage_.memory.share_equally();
  play();
}

bool Replay::fill_seats() {
  const Launch& launch = *stage_.launch;
  const uint32_t per_block = launch.cores_per_block();
  for (; seated_ < launch.blocks * per_block; ++seated_) {
    const bool is_first_wave = seated_ < stage_.timeline.lanes();
    auto& seats = free_seats_[static_cast<int>(launch.kind_of_core(seated_))];
    if (!is_first_wave && seats.empty() && !turns_.empty()) return true;
    if (unseated_.empty() || !(is_early_ || unseated_.front()->is_complete)) return is_early_;
    const double dispatched = seated_ / per_block * stage_.cost.dispatch_us * launch.machine.chip.megahertz;
    const double start = is_first_wave ? dispatched : seats.empty() ? end_ : seats.top();
    if (!is_first_wave && !seats.empty()) seats.pop();
    give_turn(players_.emplace(players_.end(), stage_, std::move(unseated_.front()), start), start);
    unseated_.pop_front();
  }
  return true;
}

void Replay::give_turn(Seated player, double time, bool is_last) {
  turns_.push({time, player->recording().core, player, is_last});
}

void Replay::take_turn() {
  const auto [time, core, player, is_last] = turns_.top();
  turns_.pop();
  if (is_last) {
    player->leave();
    free_seats_[static_cast<int>(stage_.launch->kind_of_core(core))].push(time);
    end_ = std::max(end_, time);
    players_.erase(player);
    return;
  }
  const double horizon = turns_.empty() ? std::numeric_limits<double>::infinity() : turns_.top().time + kLeadCycles;
  switch (player->play(horizon)) {
    case Player::Pause::Horizon: return give_turn(player, player->time());
    case Player::Pause::Meeting: return at_meetings_.push_back(player);
    case Player::Pause::OutOfTape:
      return player->recording().is_complete ? give_turn(player, player->end(), true) : out_of_tape_.push_back(player);
    case Player::Pause::Published:
      give_turn(player, player->time());
      for (size_t i = at_meetings_.size(); i-- > 0;) {
        if (!at_meetings_[i]->can_meet()) continue;
        give_turn(at_meetings_[i], at_meetings_[i]->time());
        at_meetings_.erase(at_meetings_.begin() + i);
      }
  }
}

void Replay::describe(Json& json) const {
  stage_.timeline.describe(json, stage_.memory.busy_cycles());
  json.column("busy_by_origin", stage_.profile.busy_by_origin(*stage_.launch), [](double busy) { return busy + 0.5; });
}

double Replay::scalar_time_of(uint32_t core) const {
  const auto is_it = [&](const Player& player) { return player.recording().core == core; };
  return std::find_if(players_.begin(), players_.end(), is_it)->scalar_time();
}

}  // namespace ascendc_sim
