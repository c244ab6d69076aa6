// Who hears one core's events, and in what order.
#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <initializer_list>

namespace ascendc_sim {

class Listener;

// Frequent events go only to the listeners that ask for them.
enum class Topic { Lifetimes, Suspects, Instructions, Sync, Meetings, Memory, Buffers, Queues, Flags, Count };

class Subscribers {
 public:
  void add(Listener& listener, std::initializer_list<Topic> topics) {
    append(Topic::Lifetimes, listener);
    add_without_lifetimes(listener, topics);
  }

  // For a member of a chorus.
  void add_without_lifetimes(Listener& listener, std::initializer_list<Topic> topics) {
    for (const Topic topic : topics) append(topic, listener);
  }

  // Ends with a null pointer.
  Listener* const* to(Topic topic) const { return lists_[static_cast<int>(topic)].listeners.data(); }

 private:
  static constexpr uint32_t kMostListeners = 15;

  struct List {
    std::array<Listener*, kMostListeners + 1> listeners = {};
    uint32_t count = 0;
  };

  void append(Topic topic, Listener& listener) {
    List& list = lists_[static_cast<int>(topic)];
    if (list.count == kMostListeners) std::abort();
    list.listeners[list.count++] = &listener;
  }

  std::array<List, static_cast<int>(Topic::Count)> lists_;
};

}  // namespace ascendc_sim
