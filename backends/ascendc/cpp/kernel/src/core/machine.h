// The state of the modelled chip during one run of a kernel.
#pragma once

#include <ucontext.h>

#include <algorithm>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "api/atomics.h"
#include "checks/faults.h"
#include "checks/history.h"
#include "checks/order.h"
#include "core/memories.h"
#include "core/numbers.h"
#include "launch.h"

namespace npu_model {

// Unwritten memory reads as NaN, so that its use shows in the numbers too.
constexpr uint8_t kJunkByte = 0xFF;
constexpr int kEventIds = 8;
constexpr uint32_t kArchitecture310P = 2002;

// A piece of UB that InitBuffer, or the kernel itself, set aside.
struct Buffer {
    enum State : uint8_t { kPlain, kFree, kHeld, kQueued };  // all but kPlain are of a queue's buffers

    int64_t address = 0;
    int64_t size = 0;
    uint32_t site = 0;
    State state = kPlain;
    uint32_t last_call = 0;  // the queue call that gave it this state
    Clock handed_over{};     // what had finished by that call
    int event_id = -1;       // that the call took, and from which pool
    int event_pool = 0;
    int32_t tag = 0;
    bool is_shared = false;  // in L1, where a vector core may fill it
};

struct Queue {
    pipe_t producer;
    pipe_t consumer;
    int32_t depth;
    uint32_t first_buffer;
    uint32_t buffer_count;
    uint32_t cursor = 0;
    std::deque<uint32_t> waiting = {};
};

struct RaisedFlag {
    Clock clock;
    uint32_t site;
};

struct Registers {
    bool counter_mode = false;
    uint64_t mask[2] = {~uint64_t{0}, ~uint64_t{0}};
    uint64_t compare_mask[2] = {};
    uint64_t compare_junk[2] = {~uint64_t{0}, ~uint64_t{0}};
    Atomic atomic = Atomic::none;
    DType atomic_type = DType::f32;
    bool has_dequantise_scale = false;
    uint64_t dequantise_scale = 0;
    bool has_pad_value = false;
    uint64_t pad_value = 0;
    bool saturates = false;
    // What a reduction and MrgSort leave for the scalar unit.
    uint64_t merged_counts = 0;
    uint64_t result = 0;
    bool result_is_junk = true;
};

// A core's memory, which is kept for the next block and the next launch.
struct Storage {
    static constexpr int64_t kSize = kEndOfMemories;
    static constexpr size_t kStack = 8 << 20;

    uint8_t* ub;  // at a multiple of 2^32
    uint8_t* junk;
    uint32_t* origins;  // of the junk in each block; 0 where it was never written
    uint8_t* stack;
    int64_t touched = 0;
    int64_t filled = 0;  // with junk, up to here
};

// The same read of global memory, over and over, may be a wait for another core.
struct Repetition {
    const uint8_t* address = nullptr;
    uint32_t site = 0;
    uint64_t count = 0;
    uint32_t others = 0;  // reads since it last came round
    std::array<uint64_t, 4> states{};
};

struct Core {
    uint32_t index = 0;  // cube cores are numbered after the vector cores
    bool is_cube = false;
    Storage storage{};
    Registers registers;
    Order order;
    History history;

    std::vector<Buffer> buffers{1};
    std::vector<Queue> queues{1};
    void* pipe = nullptr;        // the kernel's TPipe
    uint32_t first_of_pipe = 1;  // the first buffer since it was made or reset
    size_t pipe_buffers = 0;
    std::map<std::tuple<uint32_t, int64_t, int64_t>, uint32_t> placed;  // buffers by site, address and size
    int64_t ub_taken = 0;
    std::map<Memory, int64_t> cube_taken;
    uint32_t outgrown_at = 0;  // the first InitBuffer that did not fit, until it is reported

    std::map<int, std::deque<RaisedFlag>> flags;
    std::map<int, uint32_t> early_waits;  // WaitFlag calls that came before their SetFlag
    std::map<int, uint8_t> event_ids;     // the ids in use, for each pair of pipes
    Repetition repetition;
    std::map<const void*, std::shared_ptr<void>> objects;  // what the kernel's objects keep here, by their addresses

    ucontext_t context{};
    const uint8_t* kernel_frames = nullptr;  // the lowest address of the kernel's own stack frames
    bool finished = false;
    std::function<bool()> ready;
    std::function<std::string()> waits_for;
    uint32_t waits_at = 0;

    template <typename T>
    T& kept(const void* owner) {
        std::shared_ptr<void>& object = objects[owner];
        if (object == nullptr) object = std::make_shared<T>();
        return *static_cast<T*>(object.get());
    }
};

// The scalar stores to one line of global memory, since the last that was ordered after another core's.
struct StoredLine {
    Access last;
    Access earlier, later;                // the first two of different cores that nothing orders
    std::map<uint16_t, uint64_t> stored;  // by core, a bit for each byte

    // Cores that all store the same bytes write the same line back. Other values there are a race of their own.
    bool loses_a_store() const {
        return later && std::any_of(stored.begin(), stored.end(),
                                    [&](const auto& each) { return each.second != stored.begin()->second; });
    }
};

struct Region : AscendcRegion {
    History history;
    std::vector<uint8_t> before = {};  // what a defined region held, kept from its first write on
    std::map<int64_t, StoredLine> cache_lines = {};
};

// Where junk entered the computation.
struct Origin {
    std::string message;
    uint32_t site;
    uint32_t core;
    std::vector<Place> related;
};
constexpr uint32_t kNeverWritten = 1;

// Rounds of a meeting between cores.
struct Meeting {
    struct Round {
        std::set<uint32_t> arrived;
        Signal signal;
    };
    std::deque<Round> rounds;
    std::map<uint32_t, size_t> arrivals;
    std::map<uint32_t, size_t> waits;
};

// How a run differs from the plain one. See launch.cpp.
struct Experiment {
    double seconds = 0;  // the time limit, or 0 for none
    bool backwards = false;
    std::set<uint32_t> polls;  // sites that are known to wait for another core
    uint32_t altered_site = 0;
    uint8_t altered_junk = kJunkByte;  // what a scalar read finds there
};

struct Run {
    const AscendcLaunch& launch;
    Sites& sites;
    Experiment experiment;
    std::vector<Region> regions = {};

    Faults faults = {};
    bool finished = false;
    std::string printed = {};
    int64_t ub_used = 0;

    std::vector<Origin> origins{kNeverWritten + 1};
    std::map<std::pair<uint32_t, uint32_t>, uint32_t> origin_at = {};
    std::map<uint32_t, uint32_t> scalar_junk = {};  // the origin of what each site read
    uint64_t path = 0;                              // a hash of the instructions that ran
    uint64_t changes = 0;                           // to global memory
    std::set<uint32_t> polls = {};
    bool has_racing_read = false;
    std::map<std::tuple<int, uint64_t, int64_t>, Meeting> meetings = {};
    std::map<std::pair<uint32_t, int64_t>, std::deque<Signal>> cross_core_flags = {};  // that are set, by core and id
    std::map<const void*, Signal> atomics = {};
    // While an element is watched: by core and site, how many stores there were, and the tick of the last.
    std::map<std::pair<uint32_t, uint32_t>, std::pair<uint32_t, uint32_t>> stores = {};
    std::vector<Fault> trace = {};
};

extern Run* current_run;
extern Core* current_core;

inline Run& run() { return *current_run; }
inline Core& core() { return *current_core; }
inline uint32_t vector_cores() { return run().launch.block_dim * run().launch.vectors_per_block; }
inline uint32_t cube_cores() { return run().launch.cube_entry != nullptr ? run().launch.block_dim : 0; }

// The kernel's calls that led here.
uint32_t here(const char* instruction);
void report(Fault fault);
// Reports, and ends the launch.
[[noreturn]] void stop(Fault fault);

int64_t size_of(Memory memory);
std::string described(const Buffer& buffer);
Place allocation_of(const Buffer& buffer);
// Once a launch is over, since a core may yet store the bytes that it lacks.
void check_cache_lines(const Region& region);

}  // namespace npu_model
