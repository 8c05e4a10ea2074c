// Queues. EnQue and DeQue make the consumer's pipe wait for the producer's; FreeTensor and AllocTensor, the reverse.
#include <algorithm>

#include "api/pipes.h"
#include "core/flags.h"
#include "core/instruction.h"
#include "core/scheduler.h"

namespace npu_model {
namespace {

using AscendC::TPosition;

struct Ends {
    pipe_t producer;
    pipe_t consumer;
};

Ends ends_of(Route route) {
    switch (route.to) {
        case TPosition::A1:
        case TPosition::B1:
        case TPosition::TSCM:
            return {PIPE_MTE2, PIPE_MTE1};
        case TPosition::C1:
            return {PIPE_MTE2, PIPE_ALL};  // a bias goes on by MTE1, and scales by FIX
        case TPosition::A2:
        case TPosition::B2:
        case TPosition::C2:
            return {PIPE_MTE1, PIPE_M};
        case TPosition::C2PIPE2GM:
            return {PIPE_FIX, PIPE_FIX};
        default:
            break;
    }
    if (route.from == TPosition::CO1) return {PIPE_M, PIPE_FIX};
    if (route.from == TPosition::GM) return {PIPE_MTE2, PIPE_V};
    if (route.to == TPosition::GM) return {PIPE_V, PIPE_MTE3};
    // The documents do not say what a VECCALC queue orders, so it is given the benefit of the doubt.
    if (route.from == TPosition::VECCALC && route.to == TPosition::VECCALC) return {PIPE_ALL, PIPE_ALL};
    return {PIPE_MTE2, PIPE_MTE3};
}

Queue& queue_of(uint32_t id, const char* call) {
    if (id == 0 || id >= core().queues.size())
        stop({"queue_misuse", text("%s is called on a queue that has had no InitBuffer", call), here(call)});
    return core().queues[id];
}

Ends ends_of(const Queue& queue, const Route* route) {
    return route != nullptr ? ends_of(*route) : Ends{queue.producer, queue.consumer};
}

// A queue's flags take their ids from the same pools as the kernel's own.
void hand_over(Buffer& buffer, Buffer::State state, pipe_t from, pipe_t to, uint32_t site) {
    buffer.state = state;
    buffer.last_call = site;
    buffer.handed_over = core().order.release(from);
    buffer.event_pool = event_pool(from, to);
    buffer.event_id = take_event_id(buffer.event_pool);
}

Piece take_over(uint32_t id, pipe_t pipe, uint32_t site) {
    Buffer& buffer = core().buffers[id];
    core().order.acquire(pipe, buffer.handed_over);
    release_event_id(buffer.event_pool, buffer.event_id);
    buffer.event_id = -1;
    buffer.state = Buffer::kHeld;
    buffer.last_call = site;
    return {{buffer.address, id}, buffer.size};
}

// The buffer of a tensor that the kernel hands to a queue, or null where it is not the kernel's to hand over.
Buffer* held_buffer(const Instruction& call, const Local& tensor) {
    auto& buffers = core().buffers;
    Buffer* buffer = tensor.buffer < buffers.size() ? &buffers[tensor.buffer] : nullptr;
    if (buffer == nullptr || buffer->state == Buffer::kPlain) {
        report({"queue_misuse", text("%s is given a tensor that no queue allocated", call.name()), call.site()});
        return nullptr;
    }
    if (buffer->state == Buffer::kHeld) return buffer;
    const bool is_free = buffer->state == Buffer::kFree;
    report({"queue_misuse",
            text("%s is given %s, which %s", call.name(), described(*buffer).c_str(),
                 is_free ? "is already free" : "is still in the queue"),
            call.site(),
            0,
            {{is_free ? "it was freed here" : "it was enqueued here", buffer->last_call}, allocation_of(*buffer)}});
    return nullptr;
}

}  // namespace

uint32_t make_queue(Pool& pool, Route route, int32_t depth, int64_t count, int64_t size) {
    const auto id = static_cast<uint32_t>(core().queues.size());
    const Ends ends = ends_of(route);
    core().queues.push_back({ends.producer, ends.consumer, depth, static_cast<uint32_t>(core().buffers.size()),
                             static_cast<uint32_t>(count)});
    for (int64_t i = 0; i < count; ++i) {
        make_buffer(pool, route.to == TPosition::GM ? route.from : route.to, size);
        core().buffers.back().state = Buffer::kFree;
    }
    return id;
}

Piece alloc_tensor(uint32_t id) {
    Queue& queue = queue_of(id, "AllocTensor");
    const Instruction call("AllocTensor", PIPE_S);
    Fault fault{"queue_misuse", text("AllocTensor finds none of the queue's %u buffers free", queue.buffer_count),
                call.site()};
    for (uint32_t tried = 0; tried < queue.buffer_count; ++tried) {
        const uint32_t candidate = queue.first_buffer + queue.cursor++ % queue.buffer_count;
        const Buffer& buffer = core().buffers[candidate];
        if (buffer.state == Buffer::kFree) return take_over(candidate, queue.producer, call.site());
        fault.related.push_back({buffer.state == Buffer::kHeld ? "one was taken here, and not freed"
                                                               : "one was enqueued here, and not taken",
                                 buffer.last_call});
    }
    stop(fault);
}

void free_tensor(uint32_t id, const Local& tensor) {
    const Queue& queue = queue_of(id, "FreeTensor");
    const Instruction call("FreeTensor", PIPE_S);
    Buffer* buffer = held_buffer(call, tensor);
    if (buffer == nullptr) return;
    if (tensor.buffer < queue.first_buffer || tensor.buffer >= queue.first_buffer + queue.buffer_count) {
        // The documents do not say what comes of it. Where it orders the wrong pipes, that is found as well.
        const std::string message = "FreeTensor is given " + described(*buffer) + ", which belongs to another queue";
        report({"queue_misuse", message, call.site(), 0, {allocation_of(*buffer)}, true});
    }
    hand_over(*buffer, Buffer::kFree, queue.consumer, queue.producer, call.site());
}

void enqueue(uint32_t id, const Local& tensor, const Route* route) {
    Queue& queue = queue_of(id, "EnQue");
    const Instruction call("EnQue", PIPE_S);
    Buffer* buffer = held_buffer(call, tensor);
    if (queue.depth > 0 && queue.waiting.size() >= static_cast<size_t>(queue.depth)) {
        report({"queue_misuse",
                text("EnQue finds the queue full: its depth is %d", queue.depth),
                call.site(),
                0,
                {{"a tensor was enqueued here", core().buffers[queue.waiting.back()].last_call}}});
    }
    if (buffer == nullptr) end_launch();
    const Ends ends = ends_of(queue, route);
    hand_over(*buffer, Buffer::kQueued, ends.producer, ends.consumer, call.site());
    queue.waiting.push_back(tensor.buffer);
}

Piece dequeue(uint32_t id, const Route* route, const Local* tensor) {
    Queue& queue = queue_of(id, "DeQue");
    const Instruction call("DeQue", PIPE_S);
    const auto next = tensor == nullptr ? queue.waiting.begin()
                                        : std::find(queue.waiting.begin(), queue.waiting.end(), tensor->buffer);
    if (next == queue.waiting.end()) {
        stop(
            {"queue_misuse",
             tensor == nullptr ? "DeQue takes from an empty queue" : "DeQue is given a tensor that is not in the queue",
             call.site(),
             0,
             {{"the queue's buffers are allocated here",
               queue.buffer_count == 0 ? 0 : core().buffers[queue.first_buffer].site}}});
    }
    const uint32_t buffer = *next;
    queue.waiting.erase(next);
    return take_over(buffer, ends_of(queue, route).consumer, call.site());
}

int32_t count_in_queue(uint32_t id, QueueCount what) {
    if (id == 0) return 0;
    const Queue& queue = queue_of(id, "GetTensorCountInQue");
    if (what == QueueCount::waiting) return static_cast<int32_t>(queue.waiting.size());
    const auto first = core().buffers.begin() + queue.first_buffer;
    return static_cast<int32_t>(std::count_if(first, first + queue.buffer_count,
                                              [](const Buffer& each) { return each.state == Buffer::kFree; }));
}

void free_queue_events(uint32_t id) {
    if (id == 0) return;
    const Queue& queue = queue_of(id, "FreeAllEvent");
    for (uint32_t i = queue.first_buffer; i < queue.first_buffer + queue.buffer_count; ++i) {
        Buffer& buffer = core().buffers[i];
        if (buffer.state != Buffer::kFree) continue;
        take_over(i, queue.producer, buffer.last_call);
        buffer.state = Buffer::kFree;
    }
}

}  // namespace npu_model
