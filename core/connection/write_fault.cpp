#include "core/connection/write_fault.h"

#include "core/base/tr.h"

namespace tidemark {

QString writeFaultText(WriteFault fault) {
    if (fault == WriteFault::Replicas)
        return Tr::tr("it has fewer replicas in step than min-replicas-to-write asks for");
    return fault == WriteFault::Save ? Tr::tr("its last save to disk failed")
                                     : Tr::tr("it cannot write to its append-only file");
}

std::optional<QString> writeFaultIn(const Reply& reply) {
    const BytesView text = reply.isError() ? reply.text() : BytesView();
    if (text.starts_with("NOREPLICAS"))
        return writeFaultText(WriteFault::Replicas);
    if (text.starts_with("MISCONF"))
        return writeFaultText(text.contains("AOF") ? WriteFault::Append : WriteFault::Save);
    return std::nullopt;
}

} // namespace tidemark
