#include "report/terms.h"

namespace ascendc_sim {

void write_json(Json& json, const Phrase& phrase) {
  if (!phrase.is_term_) return void(json.value(phrase.text_));
  json.begin_object().field("term", phrase.text_);
  if (!phrase.values_.text().empty()) json.key("values").begin_object().splice(phrase.values_).end_object();
  json.end_object();
}

Phrase joined(Name joint, const std::vector<Phrase>& items) {
  if (items.empty()) return std::string();
  Phrase all = items[0];
  for (size_t i = 1; i < items.size(); ++i) all = joint.with("first", all).with("second", items[i]);
  return all;
}

}  // namespace ascendc_sim
