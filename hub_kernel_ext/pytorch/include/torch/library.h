// PyTorch's own header, except that a TORCH_LIBRARY block is registered on request. PyTorch registers it while the
// library loads, where a mistake aborts the process and a second version of the block is one.
#pragma once

#include_next <torch/library.h>

#include <memory>
#include <string>
#include <vector>

namespace torch::detail {

struct __attribute__((visibility("hidden"))) DeferredBlock {
  DeferredBlock(Library::Kind of_kind, void (*filler)(Library&), const char* in,
                std::optional<c10::DispatchKey> for_key, const char* in_file, uint32_t on_line)
      : kind(of_kind == Library::DEF ? Library::FRAGMENT : of_kind),  // so that cells can share a namespace
        fill(filler),
        name_space(in),
        key(for_key),
        file(in_file),
        line(on_line),
        earlier(latest) {
    latest = this;
  }

  Library::Kind kind;
  void (*fill)(Library&);
  const char* name_space;
  std::optional<c10::DispatchKey> key;
  const char* file;
  uint32_t line;
  const DeferredBlock* earlier;
  mutable Library* registered = nullptr;

  static inline const DeferredBlock* latest = nullptr;

  // Tells `note` of each block, with what went wrong or null. Stops at the first that fails.
  using Note = void (*)(const char* name_space, const char* file, uint32_t line, const char* failure);
  bool register_up_to_this(Note note) const {
    if (earlier != nullptr && !earlier->register_up_to_this(note)) return false;
    try {
      registered = new Library(kind, name_space, key, file, line);
      fill(*registered);
      note(name_space, file, line, nullptr);
      return true;
    } catch (const c10::Error& error) {
      note(name_space, file, line, error.what_without_backtrace());
    } catch (const std::exception& error) {
      note(name_space, file, line, error.what());
    }
    return false;
  }
};

extern "C" __attribute__((weak, visibility("default"))) void ascendc_torch_register(DeferredBlock::Note note) {
  if (DeferredBlock::latest != nullptr) DeferredBlock::latest->register_up_to_this(note);
}

extern "C" __attribute__((weak, visibility("default"))) void ascendc_torch_unregister() {
  for (const DeferredBlock* block = DeferredBlock::latest; block != nullptr; block = block->earlier) {
    delete block->registered;
    block->registered = nullptr;
  }
}

}  // namespace torch::detail

#define TorchLibraryInit DeferredBlock
