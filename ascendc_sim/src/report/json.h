// Just enough of a JSON writer for the report.
#pragma once

#include <charconv>
#include <cstdio>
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

  template <typename... T>
  Json& row(const T&... items) {
    if constexpr (((std::is_integral_v<T> && !std::is_same_v<T, bool>) && ...)) {
      // A trace is thousands of these.
      constexpr size_t kMostDigits = 20;
      char text[(kMostDigits + 1) * sizeof...(items) + 1];
      char* end = text;
      ((*end++ = ',', end = std::to_chars(end, end + kMostDigits, items).ptr), ...);
      text[0] = '[';
      *end++ = ']';
      literal({text, static_cast<size_t>(end - text)});
      return *this;
    } else {
      begin_array();
      (value(items), ...);
      return end_array();
    }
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
    } else {
      write_json(*this, item);
    }
    return *this;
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
    for (const unsigned char c : string) {
      char escaped[8];
      if (c < ' ' || c == '"' || c == '\\') {
        text_.append(escaped, std::snprintf(escaped, sizeof escaped, "\\u%04x", c));
      } else {
        text_ += static_cast<char>(c);
      }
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
