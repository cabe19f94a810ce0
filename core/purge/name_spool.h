#pragma once

#include "core/base/bytes.h"

#include <QTemporaryFile>

#include <map>

namespace tidemark {

/// Lists of checked key names, held in a private, unnamed temporary file so that memory stays small however many
/// there are. A short list never reaches the file. If the file cannot be written, it gives all the lists up.
class NameSpool {
public:
    /// One list's place in the file.
    class List {
    public:
        [[nodiscard]] bool isEmpty() const { return m_blocks.empty() && m_tail.empty(); }

    private:
        friend NameSpool;
        std::vector<std::pair<qint64, qint64>> m_blocks; ///< offset and length
        Bytes m_tail;
    };

    void append(List& list, BytesView name);
    /// Takes some names off the list.
    std::vector<Bytes> takeBlock(List& list);

    /// Then the names must be found again.
    [[nodiscard]] bool hasGivenUp() const { return m_hasGivenUp; }

private:
    bool write(BytesView block);

    QTemporaryFile m_file;
    bool m_hasGivenUp = false;
    qint64 m_end = 0;
    std::size_t m_held = 0; ///< bytes appended and not written
};

} // namespace tidemark
