// Who last touched each byte of a memory. It is kept by ranges, so that its size follows the number of accesses.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <map>

namespace npu_model {

struct Access {
    uint32_t tick = 0;  // the core's count of instructions; 0 where there was no access
    uint32_t site = 0;
    uint16_t core = 0;
    uint8_t pipe = 0;
    bool atomic = false;

    explicit operator bool() const { return tick != 0; }
};

struct Past {
    Access write;
    // Reads and atomics since that write. Neither kind conflicts with its own.
    std::array<Access, 3> shared;
    uint32_t junk = 0;  // in global memory: where its junk came from, or 0 where it has none

    bool operator==(const Past& other) const { return std::memcmp(this, &other, sizeof other) == 0; }
};

class History {
public:
    explicit History(const Past& initial = {}) : ranges_{{0, initial}} {}

    // Calls `visit(begin, end, past)` for each part of the range.
    template <typename Visit>
    void look(int64_t begin, int64_t end, Visit visit) const {
        for (auto next = ranges_.upper_bound(begin); begin < end; ++next) {
            const int64_t stop = next == ranges_.end() ? end : std::min(end, next->first);
            visit(begin, stop, std::prev(next)->second);
            if (stop == end) break;
            begin = stop;
        }
    }

    // The same, and `visit` may change the past.
    template <typename Visit>
    void change(int64_t begin, int64_t end, Visit visit) {
        if (begin >= end) return;
        const auto first = split(begin);
        const auto last = split(end);
        for (auto part = first; part != last; ++part) visit(part->first, std::next(part)->first, part->second);
        const auto after = std::next(last);
        for (auto part = first == ranges_.begin() ? std::next(first) : first; part != after;) {
            part = part->second == std::prev(part)->second ? ranges_.erase(part) : std::next(part);
        }
    }

private:
    std::map<int64_t, Past>::iterator split(int64_t at) {
        const auto next = ranges_.upper_bound(at);
        const auto holder = std::prev(next);
        return holder->first == at ? holder : ranges_.emplace_hint(next, at, holder->second);
    }

    std::map<int64_t, Past> ranges_;  // by where each starts
};

}  // namespace npu_model
