// The simulator sends no words. Where a finding needs some, it names a term of the catalogue.
#pragma once

#include <vector>

#include "report/json.h"

namespace ascendc_sim {

class Phrase;

// An identifier of the language, such as `dst`, or a term that needs no values. Cheap to pass, and made of literals.
class Name {
 public:
  constexpr Name(const char* identifier) : text_(identifier) {}

  template <typename T>
  Phrase with(const char* key, const T& value) const;

  const char* text() const { return text_; }
  bool is_term() const { return is_term_; }
  // Tells the findings of one line apart.
  uint64_t variant() const { return reinterpret_cast<uintptr_t>(text_); }

 private:
  friend constexpr Name term(const char* name);

  const char* text_;
  bool is_term_ = false;
};

constexpr Name term(const char* name) {
  Name made(name);
  made.is_term_ = true;
  return made;
}

constexpr Name verb_for(bool writes) { return writes ? term("writes") : term("reads"); }

// A term with the values of its placeholders, or text from the learner's program.
class Phrase {
 public:
  Phrase(Name name) : text_(name.text()), is_term_(name.is_term()) {}
  Phrase(std::string text) : text_(std::move(text)) {}

  template <typename T>
  Phrase with(const char* key, const T& value) && {
    values_.field(key, value);
    return std::move(*this);
  }

 private:
  friend void write_json(Json& json, const Phrase& phrase);

  std::string text_;
  bool is_term_ = false;
  Json values_;
};

template <typename T>
Phrase Name::with(const char* key, const T& value) const {
  return Phrase(*this).with(key, value);
}

void write_json(Json& json, const Phrase& phrase);

// Joins the items with a term that has the placeholders `first` and `second`.
Phrase joined(Name joint, const std::vector<Phrase>& items);

}  // namespace ascendc_sim
