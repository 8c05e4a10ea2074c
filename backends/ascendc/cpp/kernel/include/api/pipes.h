// Pipes, queues and buffers
#pragma once

#include "api/sync.h"
#include "api/tensors.h"

namespace npu_model {

// A range of UB from which buffers are cut in order.
struct Pool {
    static constexpr int64_t kWholeUb = -1;

    int64_t begin = 0;
    int64_t size = 0;
    int64_t taken = 0;
};

struct Piece {
    Local place;
    int64_t bytes;
};

void open_pipe(void* pipe, Pool& pool);
void close_pipe();
void reset_pool(Pool& pool);
void* current_pipe();
void cut_pool(Pool& from, Pool& part, int64_t size, const Pool* shared);
Piece make_buffer(Pool& pool, AscendC::TPosition position, int64_t size);
Piece spare_buffer();

struct Route {
    AscendC::TPosition from;
    AscendC::TPosition to;
};
enum class QueueCount : uint8_t { waiting, free };

uint32_t make_queue(Pool& pool, Route route, int32_t depth, int64_t count, int64_t size);
Piece alloc_tensor(uint32_t queue);
void free_tensor(uint32_t queue, const Local& tensor);
// `route` is null for the queue's own. `tensor` is for a queue of depth 0, whose tensors keep their places.
void enqueue(uint32_t queue, const Local& tensor, const Route* route);
Piece dequeue(uint32_t queue, const Route* route, const Local* tensor);
int32_t count_in_queue(uint32_t queue, QueueCount what);
void free_queue_events(uint32_t queue);

// The two ends of a TQue, which names only the position that holds its data.
constexpr Route route_of(AscendC::TPosition position) {
    using AscendC::TPosition;
    if (position == TPosition::VECIN) return {TPosition::GM, position};
    return {position, position == TPosition::VECOUT ? TPosition::GM : position};
}

}  // namespace npu_model

namespace AscendC {

struct TQueConfig {
    bool nd2nz = false;
    bool nz2nd = false;
    bool scmBlockGroup = false;
    uint32_t bufferLen = 0;
    uint32_t bufferNumber = 0;
    uint32_t consumerSize = 0;
    TPosition consumer[8] = {};
    bool enableStaticEvtId = false;
    bool enableLoopQueue = false;
};

template <TPosition from, TPosition to, int32_t depth, auto mask = 0>
class TQueBind {
public:
    template <typename T>
    LocalTensor<T> AllocTensor() {
        return typed<T>(npu_model::alloc_tensor(id_));
    }
    template <typename T>
    void AllocTensor(LocalTensor<T>& tensor) {
        tensor = AllocTensor<T>();
    }
    template <typename T>
    void FreeTensor(const LocalTensor<T>& tensor) {
        npu_model::free_tensor(id_, tensor.handle);
    }
    template <typename T>
    bool EnQue(const LocalTensor<T>& tensor) {
        npu_model::enqueue(id_, tensor.handle, nullptr);
        return true;
    }
    template <TPosition source, TPosition target, typename T>
    bool EnQue(const LocalTensor<T>& tensor) {
        const npu_model::Route route{source, target};
        npu_model::enqueue(id_, tensor.handle, &route);
        return true;
    }
    template <typename T>
    LocalTensor<T> DeQue() {
        return typed<T>(npu_model::dequeue(id_, nullptr, nullptr));
    }
    void DeQue() { npu_model::dequeue(id_, nullptr, nullptr); }
    template <typename T>
    void DeQue(LocalTensor<T>& tensor) {
        tensor = typed<T>(npu_model::dequeue(id_, nullptr, depth == 0 ? &tensor.handle : nullptr));
    }
    template <TPosition source, TPosition target, typename T>
    LocalTensor<T> DeQue() {
        const npu_model::Route route{source, target};
        return typed<T>(npu_model::dequeue(id_, &route, nullptr));
    }

    int32_t GetTensorCountInQue() const { return npu_model::count_in_queue(id_, npu_model::QueueCount::waiting); }
    bool HasTensorInQue() const { return GetTensorCountInQue() > 0; }
    bool VacantInQue() const { return GetTensorCountInQue() < depth; }
    bool HasIdleBuffer() const { return npu_model::count_in_queue(id_, npu_model::QueueCount::free) > 0; }
    void FreeAllEvent() { npu_model::free_queue_events(id_); }

    void cut_from(npu_model::Pool& pool, int64_t count, int64_t size) {
        id_ = npu_model::make_queue(pool, {from, to}, depth, count, size);
    }

private:
    template <typename T>
    static LocalTensor<T> typed(const npu_model::Piece& piece) {
        return {piece.place, piece.bytes, to == TPosition::GM ? from : to};
    }

    uint32_t id_ = 0;
};

template <TPosition position, int32_t depth, auto mask = 0>
class TQue : public TQueBind<npu_model::route_of(position).from, npu_model::route_of(position).to, depth, mask> {};

template <TPosition source, int32_t depth = 1, auto mask = 0>
using TSCM = TQueBind<source, TPosition::TSCM, depth, mask>;

template <TPosition position = TPosition::VECCALC>
class TBuf {
public:
    template <typename T>
    LocalTensor<T> Get() const {
        return {whole_.place, whole_.bytes, position};
    }
    template <typename T>
    LocalTensor<T> Get(uint32_t count) const {
        return GetWithOffset<T>(count, 0);
    }
    template <typename T>
    LocalTensor<T> GetWithOffset(uint32_t count, uint32_t offset) const {
        // Asking for more than there is does no harm by itself: an instruction that uses the excess is reported.
        return {{whole_.place.address + offset, whole_.place.buffer}, count * npu_model::kBits<T> / 8, position};
    }
    // A TBuf answers to a queue's calls too, and they order nothing.
    template <typename T>
    LocalTensor<T> AllocTensor() const {
        return Get<T>();
    }
    template <typename T>
    LocalTensor<T> DeQue() const {
        return Get<T>();
    }
    template <typename T>
    void EnQue(const LocalTensor<T>& /*tensor*/) const {}
    template <typename T>
    void FreeTensor(const LocalTensor<T>& /*tensor*/) const {}

    void cut_from(npu_model::Pool& pool, int64_t size) { whole_ = npu_model::make_buffer(pool, position, size); }

private:
    npu_model::Piece whole_{};
};

}  // namespace AscendC

namespace npu_model {

// What TPipe and TBufPool share.
class BufferSource {
public:
    template <typename Queue>
    bool InitBuffer(Queue& queue, uint8_t count, uint32_t size) {
        queue.cut_from(pool, count, size);
        return true;
    }
    template <AscendC::TPosition position>
    bool InitBuffer(AscendC::TBuf<position>& buffer, uint32_t size) {
        buffer.cut_from(pool, size);
        return true;
    }
    bool InitBufPool(BufferSource& part, uint32_t size) {
        cut_pool(pool, part.pool, size, nullptr);
        return true;
    }
    bool InitBufPool(BufferSource& part, uint32_t size, BufferSource& shared) {
        cut_pool(pool, part.pool, size, &shared.pool);
        return true;
    }
    void Reset() { reset_pool(pool); }

    Pool pool;
};

}  // namespace npu_model

namespace AscendC {

template <TPosition position, uint32_t mostBuffers = 4>
class TBufPool : public npu_model::BufferSource {};

class TPipe : public npu_model::BufferSource {
public:
    TPipe() { Init(); }
    void Init() { npu_model::open_pipe(this, pool); }
    void Destroy() { Reset(); }
    void DestroyWithoutPipeAll() { npu_model::close_pipe(); }

    TEventID FetchEventID(HardEvent event) {
        return npu_model::event_id(npu_model::setter(event), npu_model::waiter(event), false);
    }
    template <HardEvent event>
    TEventID FetchEventID() {
        return FetchEventID(event);
    }
    template <HardEvent event>
    TEventID AllocEventID() {
        return npu_model::event_id(npu_model::setter(event), npu_model::waiter(event), true);
    }
    template <HardEvent event>
    void ReleaseEventID(TEventID id) {
        npu_model::give_back_event_id(npu_model::setter(event), npu_model::waiter(event), id);
    }
};

inline TPipe* GetTPipePtr() { return static_cast<TPipe*>(npu_model::current_pipe()); }

template <typename T, TPosition position>
bool PopStackBuffer(LocalTensor<T>& tensor) {
    const npu_model::Piece rest = npu_model::spare_buffer();
    tensor = {rest.place, rest.bytes, position};
    return true;
}

template <Hardware memory = Hardware::UB>
class LocalMemAllocator {
public:
    template <TPosition position, typename T>
    LocalTensor<T> Alloc(uint32_t count) {
        const npu_model::Piece piece = npu_model::make_buffer(pool_, position, count * npu_model::kBits<T> / 8);
        return {piece.place, piece.bytes, position};
    }
    template <typename T>
    LocalTensor<T> Alloc(uint32_t count) {
        constexpr TPosition kUsual[] = {TPosition::GM, TPosition::VECCALC, TPosition::A1, TPosition::A2,
                                        TPosition::B2, TPosition::CO1,     TPosition::C2, TPosition::C2PIPE2GM};
        return Alloc<kUsual[static_cast<int>(memory)], T>(count);
    }
    template <TPosition position, typename T, uint32_t count>
    LocalTensor<T> Alloc() {
        return Alloc<position, T>(count);
    }
    template <typename T, uint32_t count>
    LocalTensor<T> Alloc() {
        return Alloc<T>(count);
    }
    uint32_t GetCurAddr() const { return static_cast<uint32_t>(pool_.taken); }

private:
    npu_model::Pool pool_{0, npu_model::Pool::kWholeUb};
};

}  // namespace AscendC

using AscendC::GetTPipePtr;
