// Makes a run again, as often as a report needs it. Only the last stretch before a fault is looked at closely, so a
// long run is kept at the start of that stretch, and is not made from its beginning each time.
#pragma once

#include <memory>

#include "search/script.hpp"

namespace cairn::search {

class Rerun {
 public:
  /// In steps. The story is told of so many, and the referee repeats them.
  static constexpr uint64_t kStretch = 4000000;

  /// The inputs must outlive it. `station`, if it is given, is the same run at some moment.
  Rerun(const machine::Executable& executable, const std::vector<Input>& inputs, machine::Layout layout,
        std::shared_ptr<const machine::Interpreter> station = nullptr)
      : executable_(executable), inputs_(inputs), layout_(layout), station_(std::move(station)) {}

  const machine::Executable& executable() const { return executable_; }
  const std::vector<Input>& inputs() const { return inputs_; }
  machine::Layout layout() const { return layout_; }

  /// At the start of the stretch that ends after so many steps.
  machine::Interpreter before(uint64_t end, Budget& budget);
  machine::Interpreter after(uint64_t steps, Budget& budget);

 private:
  machine::Interpreter from_station() const;

  const machine::Executable& executable_;
  const std::vector<Input>& inputs_;
  machine::Layout layout_;
  std::shared_ptr<const machine::Interpreter> station_;
};

}  // namespace cairn::search
