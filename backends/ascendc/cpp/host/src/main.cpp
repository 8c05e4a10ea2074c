// The host program: `host LIBRARY SECONDS list|describe|plan|call [NAME]`, with the chip's figures and then the
// request on standard input. It runs once for each request, so a crash or a hang in the user's code costs no more.
// Standard output holds one JSON reply. What the user's code prints goes to standard error.
#include <dlfcn.h>
#include <execinfo.h>
#include <sys/time.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "json.h"
#include "program.h"

namespace {

constexpr int kMostFrames = 64;

int reply_file = -1;
const char* library_path = "";
const char* volatile current_stage = "the operator's definition";

// It avoids the heap, which the crash may have damaged.
void report_signal(int signal) {
    void* frames[kMostFrames];
    const int count = backtrace(frames, kMostFrames);
    char reply[2048];
    int length = std::snprintf(reply, sizeof(reply), R"({"signal":%d,"stage":"%s","frames":[)", signal, current_stage);
    const char* separator = "";
    for (int index = 0; index < count; ++index) {
        Dl_info place;
        if (dladdr(frames[index], &place) != 0 && std::strcmp(place.dli_fname, library_path) == 0) {
            // Frame 2 is where the signal came. Later ones are return addresses, just past their calls.
            const auto offset =
                static_cast<char*>(frames[index]) - static_cast<char*>(place.dli_fbase) - (index > 2 ? 1 : 0);
            length +=
                std::snprintf(reply + length, sizeof(reply) - static_cast<size_t>(length), "%s%td", separator, offset);
            separator = ",";
        }
    }
    length += std::snprintf(reply + length, sizeof(reply) - static_cast<size_t>(length), "]}");
    _exit(write(reply_file, reply, static_cast<size_t>(length)) == length ? 0 : 1);
}

void catch_signals(double seconds) {
    static char spare_stack[1 << 17];  // for a stack that has overflowed
    const stack_t stack{spare_stack, 0, sizeof(spare_stack)};
    sigaltstack(&stack, nullptr);
    struct sigaction action {};
    action.sa_handler = report_signal;
    action.sa_flags = SA_ONSTACK;
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGALRM}) {
        sigaction(signal, &action, nullptr);
    }
    void* first_frame = nullptr;
    backtrace(&first_frame, 1);  // loads the unwinder now, and not in the handler
    const auto microseconds = static_cast<int64_t>(seconds * 1e6);
    const itimerval limit{{}, {microseconds / 1000000, microseconds % 1000000}};
    setitimer(ITIMER_REAL, &limit, nullptr);
}

void read_chip(std::istream& request) {
    size_t count = 0;
    request >> count;
    for (std::string section, key, value; count > 0 && request >> section >> key >> value; --count) {
        npu_host::chip().Set(section, key, value);
    }
}

std::string answer(const std::string& command, const std::string& name) {
    void* library = dlopen(library_path, RTLD_LAZY);
    if (library == nullptr) {
        return npu_host::json::object({{"unloadable", npu_host::json::text(dlerror())}});
    }
    if (command == "list") {
        return npu_host::json::object({{"types", npu_host::defined_types()}});
    }
    if (command == "call") {  // NPU_API_ENTRY defines it
        std::string reply;
        using Entry = void (*)(std::istream&, std::string&);
        reinterpret_cast<Entry>(dlsym(library, ("npu_api_" + name).c_str()))(std::cin, reply);
        return reply;
    }
    return command == "plan" ? npu_host::plan(name, std::cin) : npu_host::define(name)->describe();
}

}  // namespace

void npu_host::enter_stage(const char* stage) { current_stage = stage; }

int main(int count, char** words) {
    if (count < 4) {
        return 2;
    }
    library_path = words[1];
    reply_file = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    catch_signals(std::strtod(words[2], nullptr));
    read_chip(std::cin);
    const std::string reply = answer(words[3], count > 4 ? words[4] : "");
    return dprintf(reply_file, "%s", reply.c_str()) < 0 ? 1 : 0;
}
