#include "core/scheduler.h"

#include <execinfo.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <csetjmp>
#include <cstdlib>
#include <ctime>
#include <memory>

#include "checks/endings.h"
#include "checks/raw_access.h"

namespace npu_model {

volatile std::sig_atomic_t out_of_time = 0;

namespace {

constexpr int kMostArguments = 256;
constexpr int kMostFrames = 48;
constexpr size_t kGuard = 1 << 20;
constexpr int kCrashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};

ucontext_t scheduler;
sigjmp_buf ended;
std::vector<std::unique_ptr<Core>> live;
std::vector<Storage> spare;

// What a signal handler saw.
int caught = 0;
void* caught_frames[kMostFrames];
int caught_count = 0;

uint8_t* mapped(uintptr_t hint, size_t size) {
    void* memory = mmap(reinterpret_cast<void*>(hint), size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) std::abort();
    return static_cast<uint8_t*>(memory);
}

// Kernels cut a pointer to UB down to 32 bits, and take that for its offset.
uint8_t* mapped_ub() {
    static uintptr_t hint = uintptr_t{16} << 32;
    for (;;) {
        hint += uintptr_t{1} << 32;
        uint8_t* memory = mapped(hint, Storage::kSize);
        if (static_cast<uint32_t>(reinterpret_cast<uintptr_t>(memory)) == 0 || hint >> 46 != 0) return memory;
        munmap(memory, Storage::kSize);
    }
}

Storage take_storage(int64_t needed) {
    if (spare.empty()) {
        uint8_t* guard = mapped(0, kGuard + Storage::kStack);
        mprotect(guard, kGuard, PROT_NONE);
        auto* origins = reinterpret_cast<uint32_t*>(mapped(0, Storage::kSize / kBlock * sizeof(uint32_t)));
        spare.push_back({mapped_ub(), mapped(0, Storage::kSize), origins, guard + kGuard});
    }
    Storage storage = spare.back();
    spare.pop_back();
    if (needed > storage.filled) storage.touched = storage.filled = needed;
    std::memset(storage.ub, kJunkByte, storage.touched);
    std::memset(storage.junk, 0xFF, storage.touched);
    std::fill_n(storage.origins, round_up(storage.touched, kBlock) / kBlock, 0);
    storage.touched = 0;
    return storage;
}

void run_kernel() {
    // A copy on the core's own stack, since the kernel may touch no other memory of the host.
    uint8_t* arguments[kMostArguments];
    std::copy_n(run().launch.arguments, std::min<uint32_t>(run().launch.argument_count, kMostArguments), arguments);
    (core().is_cube ? run().launch.cube_entry : run().launch.entry)(arguments);
    finish_raw_store();
    check_end_of_core();
    core().finished = true;
}

void start(uint32_t index) {
    Core& fresh = *live.emplace_back(std::make_unique<Core>());
    fresh.index = index;
    fresh.is_cube = index >= vector_cores();
    fresh.order = Order(index);
    fresh.storage = take_storage(fresh.is_cube ? Storage::kSize : run().launch.chip.ub_bytes);
    if (fresh.is_cube) {  // it has no UB, and the code that it shares with the vector cores reads zeros there
        fresh.storage.touched = run().launch.chip.ub_bytes;
        std::memset(fresh.storage.ub, 0, fresh.storage.touched);
        std::memset(fresh.storage.junk, 0, fresh.storage.touched);
    }
    fresh.registers.saturates = run().launch.chip.architecture == kArchitecture310P;
    getcontext(&fresh.context);
    fresh.context.uc_stack = {fresh.storage.stack, 0, Storage::kStack};
    fresh.context.uc_link = &scheduler;
    makecontext(&fresh.context, run_kernel, 0);
}

// Returns the position of the next live core.
size_t resume(size_t position) {
    current_core = live[position].get();
    swapcontext(&scheduler, &core().context);
    if (!core().finished) return position + 1;
    spare.push_back(core().storage);
    current_core = nullptr;
    live.erase(live.begin() + static_cast<ptrdiff_t>(position));
    return position;
}

// A mixed or cube kernel takes whole AI cores, which have two vector cores each.
uint32_t most_blocks_at_once() { return run().launch.chip.cores / (cube_cores() != 0 ? 2 : 1); }

std::vector<uint32_t> cores_in_starting_order() {
    const AscendcLaunch& launch = run().launch;
    std::vector<uint32_t> indices;
    for (uint32_t block = 0; block < launch.block_dim; ++block) {
        if (cube_cores() != 0) indices.push_back(vector_cores() + block);
        for (uint32_t i = 0; i < launch.vectors_per_block; ++i) indices.push_back(block * launch.vectors_per_block + i);
    }
    if (run().experiment.backwards) std::reverse(indices.begin(), indices.end());
    return indices;
}

[[noreturn]] void stop_for_deadlock(uint32_t unstarted) {
    current_core = live.front().get();
    Fault fault{"deadlock", core().waits_for(), core().waits_at};
    if (unstarted != 0) {
        fault.message += text("; %u of the %u blocks cannot start, as the chip has %u cores", unstarted,
                              run().launch.block_dim, most_blocks_at_once());
    }
    std::set<uint32_t> seen{fault.site};
    for (const auto& other : live) {
        if (seen.insert(other->waits_at).second)
            fault.related.push_back({text("core %u waits here", other->index), other->waits_at});
    }
    stop(fault);
}

void schedule() {
    const std::vector<uint32_t> indices = cores_in_starting_order();
    const size_t per_block = indices.size() / run().launch.block_dim;
    for (size_t started = 0; started < indices.size() || !live.empty();) {
        bool moved = false;
        for (size_t position = 0; position < live.size();) {
            const bool is_ready = live[position]->ready();
            moved |= is_ready;
            position = is_ready ? resume(position) : position + 1;
        }
        for (; started < indices.size() && live.size() < most_blocks_at_once() * per_block; ++started) {
            start(indices[started]);
            resume(live.size() - 1);
            moved = true;
        }
        if (!moved) stop_for_deadlock((indices.size() - started + per_block - 1) / per_block);
    }
}

// In a backtrace from a handler, the handler and the system's trampoline come before the interrupted instruction.
constexpr int kInterrupted = 2;

void on_signal(int number) {
    caught_count = backtrace(caught_frames, kMostFrames);
    if (number == SIGRTMIN) {
        // Only the kernel's own code can be left at any point. The model looks at the flag before each instruction.
        out_of_time = 1;
        if (caught_count <= kInterrupted ||
            !run().sites.in_kernel(reinterpret_cast<uintptr_t>(caught_frames[kInterrupted])))
            return;
    }
    caught = number;
    siglongjmp(ended, 1);
}

Fault timeout_at(uint32_t site) { return {"timeout", "the kernel was still running here when its time ran out", site}; }

void report_signal() {
    uintptr_t addresses[kMostFrames];
    for (int i = 0; i < caught_count; ++i)
        addresses[i] = reinterpret_cast<uintptr_t>(caught_frames[i]) - (i > kInterrupted ? 1 : 0);
    const uint32_t site = run().sites.intern("", addresses, caught_count);
    const char* cause = caught == SIGFPE ? "an integer division by zero" : strsignal(caught);
    Fault fault = caught == SIGRTMIN ? timeout_at(site) : Fault{"crash", text("the kernel crashed: %s", cause), site};
    fault.core = current_core != nullptr ? core().index : 0;
    run().faults.add(fault);
}

// While it lives, a crash or the time limit ends the launch and not the process.
class Traps {
public:
    explicit Traps(double seconds) {
        backtrace(caught_frames, 1);  // its first call loads a library, which a handler must not do
        static std::vector<uint8_t> handler_stack(size_t{256} * 1024);
        const stack_t stack{handler_stack.data(), 0, handler_stack.size()};
        sigaltstack(&stack, &old_stack_);
        for (const int number : kCrashes) install(number);
        install(SIGRTMIN);
        caught = out_of_time = 0;
        sigevent event{};
        event.sigev_notify = SIGEV_THREAD_ID;
        event.sigev_signo = SIGRTMIN;
        event._sigev_un._tid = static_cast<pid_t>(syscall(SYS_gettid));
        timer_create(CLOCK_MONOTONIC, &event, &timer_);
        const auto whole = static_cast<time_t>(seconds);
        const itimerspec times{{0, 1000000}, {whole, static_cast<long>((seconds - static_cast<double>(whole)) * 1e9)}};
        timer_settime(timer_, 0, &times, nullptr);
    }
    ~Traps() {
        timer_delete(timer_);
        for (const auto& [number, action] : old_actions_) sigaction(number, &action, nullptr);
        sigaltstack(&old_stack_, nullptr);
    }
    Traps(const Traps&) = delete;
    Traps& operator=(const Traps&) = delete;

private:
    void install(int number) {
        struct sigaction action {};
        action.sa_handler = on_signal;
        action.sa_flags = SA_ONSTACK | SA_RESTART;
        sigfillset(&action.sa_mask);
        sigaction(number, &action, &old_actions_[number]);
    }

    std::map<int, struct sigaction> old_actions_;
    stack_t old_stack_{};
    timer_t timer_{};
};

}  // namespace

bool run_blocks() {
    const Traps traps(run().experiment.seconds);
    if (sigsetjmp(ended, 1) == 0) {
        schedule();
        return true;
    }
    if (caught != 0) report_signal();
    forget_raw_store();
    for (const auto& each : live) spare.push_back(each->storage);
    live.clear();
    current_core = nullptr;
    return false;
}

void wait_until(uint32_t site, std::function<bool()> ready, std::function<std::string()> waits_for) {
    Core& self = core();
    self.waits_at = site;
    self.ready = std::move(ready);
    self.waits_for = std::move(waits_for);
    swapcontext(&self.context, &scheduler);
}

void end_launch() { siglongjmp(ended, 1); }

void stop_for_time(uint32_t site) { stop(timeout_at(site)); }

}  // namespace npu_model
