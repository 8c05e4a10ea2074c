// One launch. Two questions cannot be answered by watching a single run, and for those the kernel runs again:
// whether a read that races is really a wait for another core, and whether junk that the scalar unit read mattered.
#include "launch.h"

#include <algorithm>
#include <chrono>
#include <memory>

#include "checks/endings.h"
#include "core/machine.h"
#include "core/scheduler.h"

namespace npu_model {
namespace {

constexpr size_t kMostJunkSites = 8;
constexpr uint8_t kOtherJunk[] = {0x00, 0x7B, 0xFB};  // in any type: zero, very large, and negative

class Launcher {
public:
    explicit Launcher(const AscendcLaunch& launch)
        : launch_(launch),
          sites_(reinterpret_cast<const void*>(launch.entry), reinterpret_cast<const void*>(launch.cube_entry)) {}

    const AscendcResult* result() {
        std::unique_ptr<Run> first = attempt({});
        if (first->has_racing_read) first = with_polls_known(std::move(first));
        const bool is_suspect = !first->scalar_junk.empty() && launch_.watch == ASCENDC_WATCH_NOTHING;
        if (is_suspect && !first->faults.any("timeout")) try_other_junk(*first);
        for (const Fault& fault : first->trace) first->faults.add(fault);
        kept_ = std::move(first);
        return exported();
    }

private:
    using Memory = std::vector<std::vector<uint8_t>>;

    double seconds_left() const {
        const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - started_;
        return launch_.time_limit == 0 ? 0 : std::max(0.001, launch_.time_limit - spent.count());
    }

    std::unique_ptr<Run> attempt(Experiment experiment) {
        for (const auto& [address, bytes] : defined_) std::copy(bytes.begin(), bytes.end(), address);
        experiment.seconds = seconds_left();
        auto made = std::make_unique<Run>(Run{launch_, sites_, std::move(experiment)});
        for (uint32_t i = 0; i < launch_.region_count; ++i) {
            const AscendcRegion& region = launch_.regions[i];
            const bool is_defined = region.role == ASCENDC_INPUT || region.role == ASCENDC_IN_OUT;
            made->regions.push_back({region, History({{}, {}, is_defined ? 0 : kNeverWritten})});
        }
        current_run = made.get();
        made->finished = run_blocks();
        if (made->finished && launch_.watch != ASCENDC_WATCH_NAN) check_outputs();
        for (Region& region : made->regions) {
            if (!region.before.empty()) defined_.try_emplace(region.address, std::move(region.before));
        }
        return made;
    }

    // A wait that was already over looks like a plain read. With the cores in the other order it shows as a wait.
    std::unique_ptr<Run> with_polls_known(std::unique_ptr<Run> first) {
        const Memory results = saved();
        Experiment backwards;
        backwards.backwards = true;
        Experiment informed;
        informed.polls = attempt(backwards)->polls;
        informed.polls.insert(first->polls.begin(), first->polls.end());
        restore(results);
        return informed.polls.empty() ? std::move(first) : attempt(informed);
    }

    void try_other_junk(Run& first) {
        const Memory results = saved();
        size_t tried = 0;
        for (const auto& [site, origin] : first.scalar_junk) {
            if (++tried > kMostJunkSites) break;
            for (const uint8_t junk : kOtherJunk) {
                Experiment experiment = first.experiment;
                experiment.altered_site = site;
                experiment.altered_junk = junk;
                const std::unique_ptr<Run> other = attempt(experiment);
                const bool branches = other->path != first.path;
                if (!branches && !outputs_differ(first, results)) continue;
                const Origin& source = first.origins[origin];
                Fault fault{"uninitialised_read", source.message, source.site, source.core, source.related};
                fault.message += branches ? "; that decides a branch or an address" : "; that reaches an output";
                if (site != source.site) fault.related.push_back({"the scalar unit reads it here", site});
                first.faults.add(fault);
                break;
            }
        }
        restore(results);
    }

    bool outputs_differ(const Run& first, const Memory& results) const {
        bool differ = false;
        for (size_t i = 0; i < results.size(); ++i) {
            const Region& region = first.regions[i];
            region.history.look(
                0, static_cast<int64_t>(results[i].size()), [&](int64_t begin, int64_t end, const Past& past) {
                    differ |= past.junk == 0 &&
                              std::memcmp(region.address + begin, results[i].data() + begin, end - begin) != 0;
                });
        }
        return differ;
    }

    Memory saved() const {
        Memory memory;
        for (uint32_t i = 0; i < launch_.region_count; ++i) {
            const AscendcRegion& region = launch_.regions[i];
            memory.emplace_back(region.address, region.address + (region.role == ASCENDC_WORKSPACE ? 0 : region.size));
        }
        return memory;
    }

    void restore(const Memory& memory) const {
        for (size_t i = 0; i < memory.size(); ++i)
            std::copy(memory[i].begin(), memory[i].end(), launch_.regions[i].address);
    }

    const AscendcResult* exported() {
        for (const Fault& fault : kept_->faults.all()) {
            std::vector<AscendcPlace>& places = places_.emplace_back();
            const auto add = [&](const std::string& note, uint32_t site) {
                const std::vector<uint64_t>& frames = sites_[site].frames;
                places.push_back({note.c_str(), frames.data(), static_cast<uint32_t>(frames.size())});
            };
            add(fault.rule, fault.site);
            for (const Place& place : fault.related) add(place.note, place.site);
            faults_.push_back({fault.kind, fault.message.c_str(), fault.warning, fault.core, places.data(),
                               static_cast<uint32_t>(places.size())});
        }
        result_ = {kept_->finished, faults_.data(), static_cast<uint32_t>(faults_.size()), kept_->printed.c_str(),
                   static_cast<uint32_t>(kept_->ub_used)};
        kept_->regions.clear();
        defined_.clear();
        return &result_;
    }

    const AscendcLaunch& launch_;
    Sites sites_;
    std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
    std::map<uint8_t*, std::vector<uint8_t>> defined_;  // what inputs held before any run wrote to them
    std::unique_ptr<Run> kept_;
    std::deque<std::vector<AscendcPlace>> places_;
    std::vector<AscendcFault> faults_;
    AscendcResult result_{};
};

}  // namespace
}  // namespace npu_model

const AscendcResult* ascendc_launch(const AscendcLaunch* launch) {
    static std::unique_ptr<npu_model::Launcher> last;
    last = std::make_unique<npu_model::Launcher>(*launch);
    return last->result();
}
