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
    const auto length = std::bit_cast<std::array<char, sizeof(Length)>>(static_cast<Length>(name.size()));
    list.m_tail.append(length.data(), length.size()).append(name);
    m_held += sizeof(Length) + name.size();
    if (list.m_tail.size() < (m_held < mostHeld ? blockBytes : smallBlockBytes))
        return;
    const auto size = static_cast<qint64>(list.m_tail.size());
    if ((!m_file.isOpen() && !m_file.open()) || !m_file.seek(m_end) || m_file.write(list.m_tail.data(), size) != size ||
        !m_file.flush())
        fail();
    list.m_blocks.emplace_back(m_end, size);
    m_end += size;
    m_held -= list.m_tail.size();
    Bytes().swap(list.m_tail);
}

std::vector<Bytes> NameSpool::takeBlock(List& list) {
    Bytes block = std::exchange(list.m_tail, {});
    if (block.empty() && !list.m_blocks.empty()) {
        const auto [offset, size] = list.m_blocks.back();
        list.m_blocks.pop_back();
        block.resize(size);
        if (!m_file.seek(offset) || m_file.read(block.data(), size) != size)
            fail();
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

void NameSpool::fail() const {
    throw Failure(Tr::tr("The checked names cannot be stored in %1 (%2): free some space there, or set TMPDIR.")
                      .arg(QDir::tempPath(), m_file.errorString()));
}

} // namespace tidemark
