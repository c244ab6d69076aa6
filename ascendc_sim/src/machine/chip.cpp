#include "machine/chip.h"

#include <cctype>
#include <cstdlib>
#include <iterator>
#include <map>
#include <sstream>

namespace ascendc_sim {
namespace {

constexpr char kDefaultChip[] =
#include "default_chip.inc"
    ;
constexpr const char* kMemoryNames[kMemories] = {"GM", "UB", "L1", "L0A",    "L0B",   "L0C",
                                                 "BT", "FB", "",   "L0A_MX", "L0B_MX"};

template <typename Enum>
Enum named(const std::string& name, int count) {
  for (int i = 0; i < count; ++i) {
    if (name == name_of(static_cast<Enum>(i))) return static_cast<Enum>(i);
  }
  throw std::out_of_range(name);
}

// A family has several, such as ascend910b and ascend910_93, and a model's name starts with its own.
std::string operator_name_of(std::string soc, const std::vector<std::string>& names) {
  for (char& letter : soc) letter = std::tolower(static_cast<unsigned char>(letter));
  for (const std::string& name : names) {
    if (soc.rfind(name, 0) == 0) return name;
  }
  return names.at(0);
}

}  // namespace

// Lines of key=value. A key that is missing is a fault of the description, and the exception names it.
class Chip::Description {
 public:
  explicit Description(const std::string& text) {
    std::istringstream lines(text);
    for (std::string key; std::getline(lines, key, '=');) std::getline(lines, values[key]);
  }

  const std::string& text(const std::string& key) const {
    if (values.count(key) == 0) throw std::out_of_range(key);
    return values.at(key);
  }

  template <typename T>
  std::vector<T> list(const std::string& key) const {
    std::istringstream items(text(key));
    // The program may have chosen a locale with a decimal comma.
    items.imbue(std::locale::classic());
    return {std::istream_iterator<T>(items), {}};
  }

  double number(const std::string& key) const { return list<double>(key).at(0); }

  std::map<std::string, std::string> values;
};

Chip::Chip() {
  const char* given = std::getenv("ASCENDC_SIM_CHIP");
  const char* amended = std::getenv("ASCENDC_SIM_CHIP_CHANGES");
  const Description description(std::string(given != nullptr ? given : kDefaultChip) +
                                (amended != nullptr ? amended : ""));
  soc = description.text("soc");
  name = description.text("name");
  operator_name = operator_name_of(soc, description.list<std::string>("operator_names"));
  architecture = description.number("software.macros.__NPU_ARCH__");
  cube_cores = description.number("model.cube_cores");
  vector_cores = description.number("model.vector_cores");
  megahertz = description.number("model.megahertz");
  l2_bytes = description.number("model.l2_mib") * (1 << 20);
  auto_sync = description.number("software.auto_sync") != 0;
  print_buffer_bytes = description.number("software.print_buffer_bytes");
  system_workspace_bytes = description.number("software.system_workspace_bytes");
  vector_scratch_bytes = description.number("software.vector_scratch_bytes");
  first_system_event = description.number("software.first_system_event");
  is_coupled = description.number("cores.coupled") != 0;
  has_registers = description.number("cores.has_registers") != 0;
  shares_memory_with_host = description.number("software.shares_memory_with_host") != 0;
  for (const auto& [kind, key] :
       {std::pair{CoreKind::Cube, "cores.cube_pipes"}, {CoreKind::Vector, "cores.vector_pipes"}}) {
    for (const std::string& pipe : description.list<std::string>(key))
      pipes_of_cores[static_cast<int>(kind)] |= 1 << named<pipe_t>(pipe, kPipes);
  }
  for (const std::string& call : description.list<std::string>("calls.absent")) absent_calls.insert(call);
  for (const std::string& call : description.list<std::string>("calls.unlisted")) unlisted_calls.insert(call);
  read_memories(description);
  read_paths(description);
#define ASC_READ(name) cost.name = description.number("cost." #name);
  ASC_COST_CONSTANTS(ASC_READ)
#undef ASC_READ
  const std::string prefix = "cycles.";
  for (const auto& [key, value] : description.values) {
    if (has_registers && key.rfind("cost.", 0) == 0) costs_[key.substr(key.find('.') + 1)] = description.number(key);
    if (key.rfind("simt.", 0) == 0) simt[key.substr(key.find('.') + 1)] = description.number(key);
    if (key.compare(0, prefix.size(), prefix) != 0) continue;
    const std::vector<float> listed = description.list<float>(key);
    cycles_.push_back({key.substr(prefix.size()), {listed.at(0), listed.at(1)}});
  }
}

std::array<float, 2> Chip::repeat_cycles(const char* call) const {
  for (const auto& [listed, cycles] : cycles_) {
    if (listed == call) return cycles;
  }
  return {1, 1};
}

void Chip::read_memories(const Description& description) {
  for (int i = 0; i < kMemories; ++i) {
    MemorySpec& spec = memories[i] = {kMemoryNames[i]};
    const std::string table = std::string("memories.") + spec.name;
    if (description.values.count(table + ".bytes") == 0) continue;
    spec.bytes = description.number(table + ".bytes");
    spec.alignment = description.number(table + ".alignment");
    spec.reserved = description.number(table + ".reserved");
    spec.core = description.text(table + ".core") == "cube" ? CoreKind::Cube : CoreKind::Vector;
    for (const std::string& pipe : description.list<std::string>(table + ".closed_to"))
      spec.closed_to |= 1 << named<pipe_t>(pipe, kPipes);
    for (const std::string& position : description.list<std::string>(table + ".positions"))
      homes_[static_cast<int>(named<TPosition>(position, kPositions))] = static_cast<Hardware>(i);
  }
}

void Chip::read_paths(const Description& description) {
  const auto matches = [&](const std::string& wanted, int position) {
    const auto at = static_cast<TPosition>(position);
    return wanted.empty() || wanted == name_of(at) || wanted == spec_of(memory_of(at)).name;
  };
  const auto table_of = [](int path) { return "queues.paths." + std::to_string(path); };
  int paths = 0;
  while (description.values.count(table_of(paths) + ".fills") != 0) ++paths;
  // Backwards, so that the first match is what stays.
  while (paths-- > 0) {
    const std::string path = table_of(paths);
    const std::string &source = description.text(path + ".source"), &target = description.text(path + ".target");
    const std::pair pipes{named<pipe_t>(description.text(path + ".fills"), kPipes),
                          named<pipe_t>(description.text(path + ".empties"), kPipes)};
    for (int from = 0; from < kPositions; ++from) {
      for (int to = 0; to < kPositions; ++to) {
        if (matches(source, from) && matches(target, to)) pipes_[from][to] = pipes;
      }
    }
  }
}

const char* name_of(TPosition position) {
  static const char* const kNames[] = {"GM",  "A1",   "A2",        "B1",           "B2",     "C1",
                                       "C2",  "CO1",  "CO2",       "VECIN",        "VECOUT", "VECCALC",
                                       "SPM", "TSCM", "C2PIPE2GM", "C2PIPE2LOCAL", "MAX"};
  return kNames[static_cast<int>(position)];
}

const char* name_of(pipe_t pipe) {
  static const char* const kNames[] = {"S", "V", "M", "MTE1", "MTE2", "MTE3", "FIX", "ALL"};
  return kNames[pipe];
}

}  // namespace ascendc_sim
