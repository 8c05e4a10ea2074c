// Sorting is from the largest score down. Equal scores keep their order, and a NaN counts as the largest.
#include "api/sort.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "core/instruction.h"

namespace npu_model {
namespace {

constexpr int kLists = AscendC::MRG_SORT_ELEMENT_LEN;
constexpr int64_t kIndexBytes = sizeof(uint32_t);
constexpr int64_t kProposalsPerRepeat = 16;

// Where a record keeps its parts. The documents do not say where a proposal keeps Sort's index.
struct Layout {
    explicit Layout(DType type) : type(type), element(bytes_of(type)), size(record_bytes(type)) {}

    Bytes record(const Bytes& all, int64_t position) const { return all.part(position * size, size); }
    Bytes score(const Bytes& record) const { return record.part(on_310p() ? 4 * element : 0, element); }
    static Bytes index(const Bytes& record) { return record.part(on_310p() ? 0 : kIndexBytes, kIndexBytes); }

    bool has_junk_score(const Bytes& record) const { return any_set(score(record).junk, element); }
    bool precedes(const Bytes& a, const Bytes& b) const {
        const double first = load_number(type, score(a).data);
        const double second = load_number(type, score(b).data);
        return std::isnan(first) ? !std::isnan(second) : first > second;
    }

    DType type;
    int64_t element;
    int64_t size;
    int64_t per_repeat = on_310p() ? kProposalsPerRepeat : 32;
};

// A junk score could have landed anywhere, so it leaves every position in doubt.
void write_records(Instruction& instruction, const Layout& layout, const Local& dst, int64_t first,
                   const std::vector<Bytes>& records) {
    const Bytes result =
        instruction.write(dst, first * layout.size, static_cast<int64_t>(records.size()) * layout.size);
    int64_t position = 0;
    for (const Bytes& record : records) layout.record(result, position++).copy_from(record);
    if (std::any_of(records.begin(), records.end(), [&](const Bytes& one) { return layout.has_junk_score(one); }))
        result.mark(true);
}

}  // namespace

bool sorts_proposals() { return on_310p(); }

int64_t record_bytes(DType type) { return on_310p() ? bytes_of(type, 8) : 8; }

void sort(const char* name, const Local& dst, const Local& src, const Local* indices, const Local* scratch,
          int64_t repeats) {
    Instruction instruction(name, PIPE_V);
    instruction.takes(src.type, indices != nullptr ? kHalfAndFloat : kNoTypes,
                      std::string_view(name) == "Sort32" ? kNoTypes : kHalfAndFloat);
    if (!instruction.in_range("a repeat count", repeats, 0, UINT8_MAX) || repeats == 0) return;
    instruction.aligned(dst, "its destination");
    instruction.aligned(src, "its source");
    const Layout layout(src.type);
    const int64_t count = repeats * layout.per_repeat;
    const Copied all(count * layout.size);
    const Bytes source = instruction.read(src, 0, on_310p() ? all.size : count * layout.element);
    if (on_310p()) all.copy_from(source);
    const Bytes numbers = indices != nullptr ? instruction.read(*indices, 0, count * kIndexBytes) : Bytes{};
    if (indices != nullptr) instruction.aligned(*indices, "its indices");

    const int64_t together = scratch != nullptr ? count : layout.per_repeat;
    if (together > layout.per_repeat) instruction.reaches(*scratch, 0, all.size, "writes");
    std::vector<Bytes> records;
    for (int64_t i = 0; i < count; ++i) {
        const Bytes record = records.emplace_back(layout.record(all, i));
        if (!on_310p()) layout.score(record).copy_from(source.part(i * layout.element, layout.element));
        if (indices != nullptr) Layout::index(record).copy_from(numbers.part(i * kIndexBytes, kIndexBytes));
    }
    for (auto begin = records.begin(); begin != records.end(); begin += together) {
        std::stable_sort(begin, begin + together,
                         [&](const Bytes& a, const Bytes& b) { return layout.precedes(a, b); });
        write_records(instruction, layout, dst, begin - records.begin(), {begin, begin + together});
    }
}

void merge(const Local& dst, const Local (&lists)[kLists], const AscendC::MrgSort4Info& params) {
    constexpr int64_t kLongestList = 4095;
    Instruction instruction("MrgSort", PIPE_V);
    instruction.takes(dst.type, kHalfAndFloat, kHalfAndFloat);
    const int used = __builtin_popcount(params.validBit);
    if (params.validBit != (1U << used) - 1 || used < 2 || used > kLists) {
        return instruction.broken_rule(text("takes a validBit of 3, 7 or 15, and is given %d", params.validBit));
    }
    instruction.in_range("a repeat count", params.repeatTimes, 0, UINT8_MAX);
    const Layout layout(dst.type);
    instruction.aligned(dst, "its destination", on_310p() ? layout.size : kBlock);
    const uint16_t* lengths = params.elementLengths;
    int64_t total = 0;
    for (int list = 0; list < used; ++list) {
        instruction.in_range("a list's length", lengths[list], 0, kLongestList);
        instruction.aligned(lists[list], "each list", layout.size);
        total += lengths[list];
    }
    for (int64_t repeat = 0; repeat < (params.repeatTimes & UINT8_MAX); ++repeat) {
        std::deque<Copied> sources;
        for (int list = 0; list < used; ++list)
            sources.emplace_back(
                instruction.read(lists[list], repeat * total * layout.size, lengths[list] * layout.size));
        uint16_t taken[kLists] = {};
        const auto head = [&](int list) { return layout.record(sources[list], taken[list]); };
        std::vector<Bytes> merged;
        for (bool goes_on = total > 0; goes_on;) {
            int best = -1;
            for (int list = 0; list < used; ++list) {
                if (taken[list] < lengths[list] && (best < 0 || layout.precedes(head(list), head(best)))) best = list;
            }
            merged.push_back(head(best));
            const bool is_exhausted = ++taken[best] == lengths[best];
            goes_on = static_cast<int64_t>(merged.size()) < total && !(is_exhausted && params.ifExhaustedSuspension);
        }
        write_records(instruction, layout, dst, repeat * total, merged);
        std::memcpy(&core().registers.merged_counts, taken, sizeof taken);
    }
}

uint64_t merged_counts() {
    return Instruction("GetMrgSortResult", PIPE_S).give_register(core().registers.merged_counts, 0);
}

void extract(const Local& values, const Local& indices, const Local& records, int64_t repeats) {
    Instruction instruction("Extract", PIPE_V);
    instruction.takes(values.type, kHalfAndFloat, kHalfAndFloat);
    if (!instruction.in_range("a repeat count", repeats, 0, UINT8_MAX) || repeats == 0) return;
    instruction.aligned(records, "its source");
    instruction.aligned(values, "its destination");
    instruction.aligned(indices, "its destination");
    const Layout layout(values.type);
    const int64_t count = repeats * layout.per_repeat;
    const Copied all(instruction.read(records, 0, count * layout.size));
    const Bytes scores = instruction.write(values, 0, count * layout.element);
    const Bytes numbers = instruction.write(indices, 0, count * kIndexBytes);
    for (int64_t i = 0; i < count; ++i) {
        scores.part(i * layout.element, layout.element).copy_from(layout.score(layout.record(all, i)));
        numbers.part(i * kIndexBytes, kIndexBytes).copy_from(Layout::index(layout.record(all, i)));
    }
}

void move_field(const Local& proposals, const Local& elements, bool into_proposals, int64_t repeats, int64_t field) {
    constexpr int64_t kLastField = 5;
    Instruction instruction(into_proposals ? "ProposalConcat" : "ProposalExtract", PIPE_V);
    instruction.takes(elements.type, kNoTypes, kHalfAndFloat);
    if (!instruction.in_range("a repeat count", repeats, 0, UINT8_MAX) ||
        !instruction.in_range("modeNumber", field, 0, kLastField))
        return;
    instruction.aligned(proposals, "its proposals");
    instruction.aligned(elements, "its elements");
    const Layout layout(elements.type);
    for (int64_t i = 0; i < repeats * kProposalsPerRepeat; ++i) {
        const int64_t in_proposals = i * layout.size + field * layout.element;
        const int64_t in_elements = i * layout.element;
        const Bytes from = into_proposals ? instruction.read(elements, in_elements, layout.element)
                                          : instruction.read(proposals, in_proposals, layout.element);
        instruction
            .write(into_proposals ? proposals : elements, into_proposals ? in_proposals : in_elements, layout.element)
            .copy_from(from);
    }
}

}  // namespace npu_model
