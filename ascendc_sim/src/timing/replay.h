// Plays the recordings of a launch's cores together, in the order of their estimated time. So they share L2 and the
// bandwidth as they would on a device, in whatever order they were simulated.
#pragma once

#include <list>
#include <queue>

#include "timing/player.h"

namespace ascendc_sim {

class Replay {
 public:
  void reset(const Launch& launch);
  // In the order of the cores. It may be far from complete.
  void add(std::unique_ptr<Recording> recording) { unseated_.push_back(std::move(recording)); }
  std::deque<std::unique_ptr<Recording>> take_recordings() { return std::move(unseated_); }

  // As far as the complete recordings allow.
  void play();
  // All that has been recorded, now and from now on, with equal shares of the bandwidth.
  void play_early();

  double scalar_time_of(uint32_t core) const;
  double end() const { return end_; }
  void account(Json& json) const { stage_.profile.describe(json, *stage_.launch, stage_.memory.needs()); }
  void describe(Json& json) const;

 private:
  using Seated = std::list<Player>::iterator;

  struct Turn {
    double time;
    uint32_t core;
    Seated player;
    bool is_last;

    bool operator<(const Turn& other) const { return std::tie(time, core) > std::tie(other.time, other.core); }
  };

  // False if it has to wait for a recording.
  bool fill_seats();
  void give_turn(Seated player, double time, bool is_last = false);
  void take_turn();

  Stage stage_;
  bool is_early_ = false;
  uint32_t seated_ = 0;  // so far
  std::deque<std::unique_ptr<Recording>> unseated_;
  std::list<Player> players_;
  std::priority_queue<Turn> turns_;
  std::vector<Seated> at_meetings_, out_of_tape_;
  // By kind of core, when each came free. Blocks beyond the physical cores start then.
  std::array<std::priority_queue<double, std::vector<double>, std::greater<>>, 2> free_seats_;
  double end_ = 0;
};

}  // namespace ascendc_sim
