#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace initbench {

// Processes in order of load: a circular list for each load, whose head is the process left alone longest.
class LoadOrder {
 public:
  LoadOrder(std::uint32_t processes, std::uint32_t most_load)
      : processes_(processes), least_(most_load), links_(std::size_t{processes} + most_load + 1) {
    for (std::uint32_t self = 0; self < links_.size(); ++self) links_[self] = {self, self};
  }

  // At least one process is listed.
  std::uint32_t least_load() const { return least_; }

  // Adds one to the load of the least loaded process, and returns that.
  std::uint32_t load_least() {
    const std::uint32_t anchor = processes_ + least_;
    const std::uint32_t process = links_[anchor].next;
    const std::uint32_t second = links_[process].next;
    links_[anchor].next = second;
    links_[second].previous = anchor;
    append(process, anchor + 1);
    least_ += second == anchor ? 1 : 0;
    return process;
  }

  // For a process whose load has fallen, or that is not listed.
  void list(std::uint32_t process, std::uint32_t load) {
    unlink(process);
    append(process, processes_ + load);
    least_ = std::min(least_, load);
  }

  void unlist(std::uint32_t process) {
    unlink(process);
    links_[process] = {process, process};
    while (links_[processes_ + least_].next >= processes_) ++least_;
  }

 private:
  struct Link {
    std::uint32_t previous;
    std::uint32_t next;
  };

  void unlink(std::uint32_t process) {
    const std::uint32_t previous = links_[process].previous;
    const std::uint32_t next = links_[process].next;
    links_[previous].next = next;
    links_[next].previous = previous;
  }

  void append(std::uint32_t process, std::uint32_t anchor) {
    const std::uint32_t last = links_[anchor].previous;
    links_[process] = {last, anchor};
    links_[last].next = links_[anchor].previous = process;
  }

  std::uint32_t processes_;
  std::uint32_t least_;
  std::vector<Link> links_;  // the processes, then an anchor for each load
};

}  // namespace initbench
