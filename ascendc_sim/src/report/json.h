// Just enough of a JSON writer for the report.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>

namespace ascendc_sim {

// Other types join in through an overload of write_json(Json&, const T&).
class Json {
 public:
  Json& begin_object() { return open('{'); }
  Json& end_object() { return close('}'); }
  Json& begin_array() { return open('['); }
  Json& end_array() { return close(']'); }

  Json& key(std::string_view name) {
    value(name);
    text_ += ':';
    fresh_ = true;
    return *this;
  }

  template <typename T>
  Json& field(std::string_view name, const T& item) {
    return key(name).value(item);
  }

  // One whole-number member of each item, under its name. A trace is mostly these.
  template <typename Items, typename Get>
  Json& column(std::string_view name, const Items& items, Get get) {
    constexpr size_t kMostDigits = 20;
    key(name).begin_array();
    const size_t start = text_.size();
    text_.resize(start + (kMostDigits + 1) * items.size());
    char* end = text_.data() + start;
    for (const auto& item : items) {
      end = std::to_chars(end, end + kMostDigits, static_cast<int64_t>(std::invoke(get, item))).ptr;
      *end++ = ',';
    }
    text_.resize(end - text_.data() - !items.empty());
    return end_array();
  }

  template <typename T>
  Json& value(const T& item) {
    if constexpr (std::is_same_v<T, bool>) {
      literal(item ? "true" : "false");
    } else if constexpr (std::is_arithmetic_v<T>) {
      char digits[32];
      literal({digits, static_cast<size_t>(std::to_chars(digits, digits + sizeof digits, item).ptr - digits)});
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      quote(item);
    } else if constexpr (std::is_same_v<T, Json>) {
      splice(item);
    } else {
      write_json(*this, item);
    }
    return *this;
  }

  // Takes in what another writer has written: a value, or the fields of an object.
  Json& splice(const Json& other) {
    literal(other.text_);
    return *this;
  }

  // A value that is JSON already.
  static Json verbatim(std::string text) {
    Json json;
    json.text_ = std::move(text);
    return json;
  }

  const std::string& text() const { return text_; }

 private:
  void literal(std::string_view token) {
    if (!fresh_) text_ += ',';
    text_ += token;
    fresh_ = false;
  }

  void quote(std::string_view string) {
    literal("\"");
    const auto is_special = [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; };
    while (!string.empty()) {
      const size_t plain = std::find_if(string.begin(), string.end(), is_special) - string.begin();
      text_.append(string, 0, plain);
      if (plain == string.size()) break;
      constexpr char kDigits[] = "0123456789abcdef";
      text_.append({'\\', 'u', '0', '0', kDigits[string[plain] >> 4], kDigits[string[plain] & 15]});
      string.remove_prefix(plain + 1);
    }
    text_ += '"';
  }

  Json& open(char bracket) {
    literal({&bracket, 1});
    fresh_ = true;
    return *this;
  }

  Json& close(char bracket) {
    text_ += bracket;
    fresh_ = false;
    return *this;
  }

  std::string text_;
  bool fresh_ = true;
};

}  // namespace ascendc_sim
