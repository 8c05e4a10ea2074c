// JSON, and the log that goes into a reply.
#include <cmath>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "json.h"
#include "npu_host/log.h"
#include "program.h"

namespace npu_host {

namespace json {

std::string text(const std::string& value) {
    std::string quoted = "\"";
    for (const char character : value) {
        if (character == '"' || character == '\\' || static_cast<unsigned char>(character) < ' ') {
            char escape[8];
            std::snprintf(escape, sizeof(escape), "\\u%04x", character);
            quoted += escape;
        } else {
            quoted += character;
        }
    }
    return quoted + '"';
}

std::string hex(const uint8_t* bytes, size_t count) {
    std::string digits = "\"";
    for (size_t index = 0; index < count; ++index) {
        digits += {"0123456789abcdef"[bytes[index] / 16], "0123456789abcdef"[bytes[index] % 16]};
    }
    return digits + '"';
}

std::string real(double value) {
    if (!std::isfinite(value)) {  // as Python's reader spells them
        return std::isnan(value) ? "NaN" : std::string(value < 0 ? "-" : "") + "Infinity";
    }
    char digits[32];
    std::snprintf(digits, sizeof(digits), "%.17e", value);
    return digits;
}

std::string list(const std::vector<std::string>& items) {
    std::string joined;
    for (const std::string& item : items) {
        joined += (joined.empty() ? "" : ",") + item;
    }
    return '[' + joined + ']';
}

std::string object(const Members& members) {
    std::string joined;
    for (const auto& [key, value] : members) {
        joined += (joined.empty() ? "" : ",") + text(key) + ':' + value;
    }
    return '{' + joined + '}';
}

}  // namespace json

namespace {

constexpr size_t kErrorsKept = 16;

std::vector<std::string>& errors() {
    static std::vector<std::string> kept;
    return kept;
}

}  // namespace

bool is_logged(int level) {
    const char* lowest = std::getenv("ASCEND_GLOBAL_LOG_LEVEL");
    return level >= DLOG_ERROR || (lowest != nullptr && *lowest != '\0' && level >= *lowest - '0');
}

void log(int level, const char* file, int line, const char* format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(message, sizeof(message), format, arguments);
    va_end(arguments);
    if (level < DLOG_ERROR) {
        std::fprintf(stderr, "%s:%d: %s\n", file, line, message);
    } else if (errors().size() < kErrorsKept) {
        errors().push_back(json::list({json::text(message), json::text(file), json::of(line)}));
    }
}

std::string logged_errors() { return json::list(errors()); }

}  // namespace npu_host
