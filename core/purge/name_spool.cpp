#include "core/purge/name_spool.h"

#include "core/base/failure.h"
#include "core/base/tr.h"

#include <QDir>

#include <cstring>

namespace tidemark {

using Length = std::uint32_t;

void NameSpool::append(List& list, BytesView name) {
    constexpr std::size_t blockBytes = 24 << 10;
    constexpr std::size_t smallBlockBytes = 512; // among thousands of lists
    constexpr std::size_t mostHeld = 4 << 20;
    if (m_hasGivenUp)
        return;
    const auto length = std::bit_cast<std::array<char, sizeof(Length)>>(static_cast<Length>(name.size()));
    list.m_tail.append(length.data(), length.size()).append(name);
    m_held += sizeof(Length) + name.size();
    if (list.m_tail.size() < (m_held < mostHeld ? blockBytes : smallBlockBytes))
        return;
    const auto size = static_cast<qint64>(list.m_tail.size());
    if (!write(list.m_tail)) {
        m_hasGivenUp = true;
        if (m_file.isOpen())
            m_file.resize(0); // others may need the room
        return;
    }
    list.m_blocks.emplace_back(m_end, size);
    m_end += size;
    m_held -= list.m_tail.size();
    Bytes().swap(list.m_tail);
}

bool NameSpool::write(BytesView block) {
    // For a temporary folder that is missing, Qt takes the root.
    return (m_file.isOpen() || (QFileInfo(QDir::tempPath()).isDir() && m_file.open())) && m_file.seek(m_end) &&
           m_file.write(block.data(), static_cast<qint64>(block.size())) == std::ssize(block) && m_file.flush();
}

std::vector<Bytes> NameSpool::takeBlock(List& list) {
    if (m_hasGivenUp)
        list = {};
    Bytes block = std::exchange(list.m_tail, {});
    if (block.empty() && !list.m_blocks.empty()) {
        const auto [offset, size] = list.m_blocks.back();
        list.m_blocks.pop_back();
        block.resize(size);
        if (!m_file.seek(offset) || m_file.read(block.data(), size) != size)
            throw Failure(Tr::tr("The checked names cannot be read back from %1: run it again.").arg(QDir::tempPath()));
    }
    std::vector<Bytes> names;
    for (BytesView rest = block; !rest.empty();) {
        Length length = 0;
        std::memcpy(&length, rest.data(), sizeof length);
        names.emplace_back(rest.substr(sizeof length, length));
        rest.remove_prefix(sizeof length + length);
    }
    return names;
}

} // namespace tidemark
