#include "live/child.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <fstream>
#include <iterator>
#include <system_error>

namespace initbench {
namespace {

constexpr int moment_ms = 20;
constexpr std::size_t output_kept = 8000;
constexpr int first_free_descriptor = 4;

std::array<Descriptor, 2> connected_pair(bool two_way) {
  std::array<int, 2> ends{};
  if ((two_way ? socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) : pipe(ends.data())) != 0)
    throw std::system_error(errno, std::generic_category());
  // Clear of the numbers that a child's descriptors are given.
  const auto moved = [](int end) {
    const Descriptor old(end);
    return Descriptor(fcntl(old.number(), F_DUPFD_CLOEXEC, first_free_descriptor));
  };
  return {moved(ends[0]), moved(ends[1])};
}

// `streams` become its descriptors from 0, where -1 is /dev/null. A `group` of 0 is a new one.
pid_t spawn(std::vector<std::string> command, const std::vector<int>& streams, pid_t group) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int target = 0; const int source : streams) {
    if (source < 0) {
      posix_spawn_file_actions_addopen(&actions, target++, "/dev/null", O_RDWR, 0);
    } else {
      posix_spawn_file_actions_adddup2(&actions, source, target++);
    }
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  posix_spawnattr_setpgroup(&attributes, group);
  std::vector<char*> words(command.size() + 1);
  std::transform(command.begin(), command.end(), words.begin(),
                 [](std::string& word) { return word.data(); });
  pid_t child = 0;
  const int error = posix_spawnp(&child, command.at(0).c_str(), &actions, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category());
  return child;
}

// Waits a moment for more. False if there was none.
bool read_more(int from, std::string& text) {
  pollfd wanted{from, POLLIN, 0};
  if (poll(&wanted, 1, moment_ms) <= 0) return false;
  std::array<char, 1 << 16> block{};
  const ssize_t count = read(from, block.data(), block.size());
  if (count > 0) text.append(block.data(), static_cast<std::size_t>(count));
  if (count == 0) poll(nullptr, 0, moment_ms);  // a closed end is always ready
  return count > 0;
}

std::vector<pid_t> own_children() {
  std::ifstream list(fmt::format("/proc/self/task/{}/children", getpid()));
  return {std::istream_iterator<pid_t>(list), std::istream_iterator<pid_t>()};
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Child::Child(std::vector<std::string> command) {
  auto [guards_end, lifeline] = connected_pair(false);
  auto [ours, theirs] = connected_pair(true);
  auto [output, their_output] = connected_pair(false);
  // However this program ends, the lifeline closes, and the guard then kills the group.
  group_ = spawn({"/bin/sh", "-c", "read _; kill -9 0"}, {guards_end.number(), -1, -1}, 0);
  pid_ =
      spawn(std::move(command), {-1, their_output.number(), their_output.number(), theirs.number()}, group_);
  lifeline_ = std::move(lifeline);
  channel_ = std::move(ours);
  output_reader_ = std::thread([this, from = std::move(output)] { keep_output(from.number()); });
}

Child::~Child() { stop(); }

void Child::keep_output(int from) {
  // A process that left the group may go on printing, so the last reads are counted.
  for (int reads_left = 4; reads_left > 0; reads_left -= stopped_ ? 1 : 0) {
    const bool was_stopped = stopped_;
    if (!read_more(from, output_) && was_stopped) break;
    output_.erase(0, output_.size() - std::min(output_.size(), output_kept));
  }
}

void Child::write(std::string_view text) const {
  while (!text.empty()) {
    const ssize_t count = send(channel_.number(), text.data(), text.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return;  // it has ended, as its reader will find
    text.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
  }
}

std::optional<std::string> Child::try_read_line() {
  for (std::size_t searched = 0;;) {
    if (const std::size_t end = received_.find('\n', searched); end != std::string::npos) {
      std::string line = received_.substr(0, end);
      received_.erase(0, end + 1);
      return line;
    }
    searched = received_.size();
    if (!read_more(channel_.number(), received_)) return std::nullopt;
  }
}

std::optional<int> Child::status() {
  if (int found = 0; !status_ && waitpid(pid_, &found, WNOHANG) == pid_) status_ = found;
  return status_;
}

void Child::signal(int number) const {
  if (!status_) kill(pid_, number);
}

std::string Child::stop() {
  if (!output_reader_.joinable()) return output_;
  signal(SIGKILL);
  kill(-group_, SIGKILL);
  if (int found = 0; !status_ && waitpid(pid_, &found, 0) == pid_) status_ = found;
  waitpid(group_, nullptr, 0);
  stopped_ = true;
  output_reader_.join();
  return output_;
}

OrphanReaper::OrphanReaper() : spared_(own_children()) { prctl(PR_SET_CHILD_SUBREAPER, 1); }

OrphanReaper::~OrphanReaper() {
  // Each one that ends may leave orphans of its own.
  for (bool found = true; found;) {
    found = false;
    for (const pid_t child : own_children()) {
      if (std::count(spared_.begin(), spared_.end(), child) > 0 || kill(child, SIGKILL) != 0) continue;
      found = waitpid(child, nullptr, 0) == child || found;
    }
  }
  prctl(PR_SET_CHILD_SUBREAPER, 0);
}

}  // namespace initbench
