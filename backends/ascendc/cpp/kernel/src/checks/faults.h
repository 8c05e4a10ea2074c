// Places in the kernel's code, and the faults found at them.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

namespace npu_model {

__attribute__((format(printf, 1, 2))) std::string text(const char* format, ...);

// An instruction with the calls that led to it. Site 0 is nowhere.
struct Site {
    const char* instruction = "";
    std::vector<uint64_t> frames;  // offsets into the kernel's library, innermost first
};

class Sites {
public:
    Sites(const void* vector_code, const void* cube_code) : vector_(vector_code), cube_(cube_code) {}

    bool in_kernel(uintptr_t address) const { return vector_.holds(address) || cube_.holds(address); }
    // `addresses` lie within instructions; those outside the kernel's library are dropped.
    uint32_t intern(const char* instruction, const uintptr_t* addresses, int count);
    const Site& operator[](uint32_t site) const { return sites_[site]; }

private:
    struct Library {
        explicit Library(const void* code);
        bool holds(uintptr_t address) const { return address - begin < size; }

        uintptr_t begin;
        uintptr_t size = 0;
    };

    Library vector_;
    Library cube_;
    std::vector<Site> sites_{1};
    std::unordered_map<uint64_t, uint32_t> by_hash_;
};

struct Place {
    std::string note;
    uint32_t site;
};

struct Fault {
    const char* kind;
    std::string message;
    uint32_t site;
    uint32_t core = 0;
    std::vector<Place> related = {};
    bool warning = false;
    std::string rule = {};  // tells apart faults of one kind at one site
};

// Each fault is kept once, however many tiles and cores repeat it.
class Faults {
public:
    bool has(const char* kind, uint32_t site, bool warning = false, const std::string& rule = {}) const {
        return seen_.count({site, warning, kind, rule}) != 0;
    }
    bool any(const std::string& kind) const;
    void add(Fault fault);
    const std::vector<Fault>& all() const { return faults_; }

private:
    std::vector<Fault> faults_;
    std::set<std::tuple<uint32_t, bool, std::string, std::string>> seen_;
};

inline uint64_t mixed(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 29;
}

}  // namespace npu_model
