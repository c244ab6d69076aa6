// What aclGetRecentErrMsg gives a program. It is English, as CANN's is, and cannot be given to a finding.
#pragma once

#include <string>

namespace ascendc_sim {

struct ErrorText {
  std::string text;
};

inline ErrorText operator""_errmsg(const char* text, size_t length) { return {std::string(text, length)}; }
inline ErrorText operator+(const ErrorText& a, const ErrorText& b) { return {a.text + b.text}; }
inline ErrorText operator+(const ErrorText& a, const std::string& b) { return {a.text + b}; }
inline ErrorText operator+(const std::string& a, const ErrorText& b) { return {a + b.text}; }

}  // namespace ascendc_sim
